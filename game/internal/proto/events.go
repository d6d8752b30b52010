package proto

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// LogEntry puts an event into words. who gives a slot's name and team, and an empty
// name for sim.Nobody.
func (d GameEvent) LogEntry(who func(slot int) (string, entities.Team)) LogEntry {
	n := LogEntry{Kind: Flags}
	n.Player, n.Team = who(d.Slot)
	flag := " the " + d.Team.String() + " flag"
	switch d.Kind {
	case sim.Killed:
		n.Kind, n.Weapon = Kill, d.Weapon
		n.Telefrag, n.Forfeit = d.Cause == sim.ByTelefrag, d.Cause == sim.ByLeaving
		n.Victim, n.VictimTeam = who(d.Other)
	case sim.FlagTaken:
		n.Text = n.Player + " took" + flag
	case sim.FlagDropped:
		n.Text = n.Player + " dropped" + flag
	case sim.FlagCaptured:
		n.Text = n.Player + " captured" + flag
	default:
		n.Text = n.Player + " returned" + flag
		if n.Player == "" {
			n.Text = "The " + d.Team.String() + " flag is back at its base"
		}
	}
	return n
}

// IsLogged reports whether the event has a line in the feeds and in a server's log.
func (d GameEvent) IsLogged() bool {
	return d.Kind == sim.Killed || d.Kind >= sim.FlagTaken && d.Kind <= sim.FlagCaptured
}
