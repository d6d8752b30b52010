// Package net is the root of a networking library for LAN games, in pure Go. It
// has no code of its own, and its packages know nothing of any one game or engine.
//
// Most games need only these:
//
//   - match: solo, host, join and serve from a game's rules, with prediction,
//     lag compensation, interest management and host migration
//   - match/matchtest: whole matches in virtual time, over bad links
//   - replica: how a game's structs travel, in delta snapshots
//
// Package match is assembled from the rest, each of which also works by itself:
//
//   - session: encrypted connections, typed messages, channels, statistics
//   - discover: finding servers on the LAN
//   - transport: UDP and memory sockets
//   - ws: WebSockets, for players in a browser
//   - wire: the bit codec for messages
//   - netsim: a bad link on demand
//   - spatial: finding what is near a point
//   - workers: one tick's work, shared among the cores
//   - replay: a folder of replays
//
// Package config reads a settings file, and package prune keeps a folder within a size.
//
// The tutorial in docs/networking.md builds a whole game in 100 lines.
package net
