package proto

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// News puts an event into words. who gives a slot's name and team, and an empty
// name for sim.Nobody.
func (d GameEvent) News(who func(slot int) (string, entities.Team)) News {
	n := News{Kind: Flags}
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

// IsNews reports whether the event has a line in the feeds and in a server's log.
func (d GameEvent) IsNews() bool {
	return d.Kind == sim.Killed || d.Kind >= sim.FlagTaken && d.Kind <= sim.FlagCaptured
}
