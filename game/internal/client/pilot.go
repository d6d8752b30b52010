package client

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// Observe fills a bot's view from the newest snapshot, for a Pilot.
func (c *Client) Observe(v *bot.View) {
	g := c.game
	o := &g.others
	c.survey()
	v.Tick, v.Rules.Mode, v.Slot, v.Team = g.mirror.Tick(), c.setup.Mode, c.roster.me, c.roster.myTeam()
	v.Regrows, v.Flags, v.Others = o.regrows, o.flags, v.Others[:0]
	for _, e := range o.figures {
		state, _ := e.Latest()
		if g.packer.Unpack(state, &o.figure); o.figure.Looks&entities.LooksDead == 0 {
			_, team := c.roster.who(int(o.figure.Slot))
			v.Others = append(v.Others, bot.Other{
				Slot: int(o.figure.Slot), Team: team, Shielded: o.figure.Looks&entities.LooksShielded != 0,
				Pos: sim.Unfix(o.figure.Pos, entities.FigureScale), Vel: sim.Unfix(o.figure.Vel, entities.FigureScale).Scale(sim.Second),
			})
		}
	}
}
