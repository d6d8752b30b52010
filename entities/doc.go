// Package entities holds what Lanfall's snapshots carry: each entity in a file
// of its own with its layout on the wire, the [Command] that moves a player, and
// the names of weapons, items, teams and modes.
//
// Stored replays find entities and fields by their Go names, and hold the numbers
// of the constants here. So add a constant only at the end of its list, and enter
// a new name for an entity or a field in the replay format of package proto.
package entities
