package client

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/replica"
)

const neverSurveyed = -2

// others is what the snapshots say of everybody and everything else. It is
// worked out only when a frame or a pilot asks.
type others struct {
	// surveyed is the tick of the last survey.
	surveyed          int64
	figures, missiles []*replica.Entity
	noises            []entities.Noise
	// health is by slot and regrows by pickup, as in sim.World.
	health  []uint8
	regrows []int64
	flags   [2]sim.Flag

	// What the last frame showed, for telling what is new.
	drawn        []drawnFigure
	heard        map[int32]uint8
	burst        map[missileKey]bool
	drawnRegrows []int64
	drawnAt      float64
	shots        []figureShot
	countdown    int

	figure entities.Figure
	noise  entities.Noise
	vitals entities.Vitals
	gap    entities.Gap
	flag   entities.Flag
	score  entities.Score
}

// survey sorts the newest snapshot's entities by kind.
func (c *Client) survey() {
	g := c.game
	o, tick := &g.others, g.mirror.Tick()
	if o.regrows == nil {
		o.regrows, o.health = make([]int64, len(g.arena.Pickups)), make([]uint8, sim.MaxSeats)
	} else if o.surveyed == tick {
		return
	}
	last := o.surveyed
	o.surveyed, o.figures, o.missiles, o.noises = tick, o.figures[:0], o.missiles[:0], o.noises[:0]
	clear(o.regrows)
	o.flags = [2]sim.Flag{{Carrier: sim.Nobody}, {Carrier: sim.Nobody}}
	for e := range g.mirror.All() {
		switch state, changed := e.Latest(); e.Kind() {
		case entities.FigureKind:
			o.figures = append(o.figures, e)
		case entities.MissileKind:
			o.missiles = append(o.missiles, e)
		case entities.NoiseKind:
			g.packer.Unpack(state, &o.noise)
			o.noises = append(o.noises, o.noise)
		case entities.VitalsKind:
			g.packer.Unpack(state, &o.vitals)
			o.health[o.vitals.Slot] = o.vitals.Health
		case entities.GapKind:
			if g.packer.Unpack(state, &o.gap); int(o.gap.Pickup) < len(o.regrows) {
				o.regrows[o.gap.Pickup] = recent(o.gap.Tick, tick) + sim.DefaultRate.Ticks(sim.RegrowTime(g.arena.Pickups[o.gap.Pickup].Item))
			}
		case entities.FlagKind:
			g.packer.Unpack(state, &o.flag)
			flag := &o.flags[sim.Side(o.flag.Team)]
			if flag.State, flag.Pos = min(o.flag.State, entities.FlagDropped), sim.Unfix(o.flag.Pos, 1); flag.State == entities.FlagCarried {
				flag.Carrier = int(o.flag.Carrier)
			}
		case entities.ScoreKind:
			if changed <= last {
				continue
			}
			if g.packer.Unpack(state, &o.score); c.roster.at(int(o.score.Slot)).present {
				c.roster.members[o.score.Slot].score = o.score
			}
		}
	}
}

// recent is the latest tick up to now that ends in the 16 bits of low.
func recent(low uint16, now int64) int64 { return now - int64(uint16(now)-low) }
