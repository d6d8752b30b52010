package client

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/replica"
)

// A round is what the client knows of one match, from entering it on.
type round struct {
	client *Client
	// arena is as the mode has it.
	arena *arena.Arena
	rules sim.Rules
	rate  sim.Rate
	// state is as the server last sent it. started is set by the first snapshot.
	state   entities.MatchState
	started bool
	// countdown is the seconds left in the phase as last drawn.
	countdown int

	own       ownPlayer
	figures   figures
	items     items
	movers    movers
	announcer announcer

	// The rest comes from the newest snapshot too, but only when a frame or a pilot asks; see refresh.
	stale bool
	// scoresUpTo is the snapshot up to which the roster has the scores.
	scoresUpTo int64
	// health is by slot and regrows by pickup, as in sim.World.
	health  [sim.MaxSeats]uint8
	regrows []int64
	flags   [2]sim.Flag
}

func newRound(c *Client, a *arena.Arena, rules sim.Rules) *round {
	a = a.In(rules.Mode)
	r := &round{client: c, arena: a, rules: rules, rate: rules.Rate(), regrows: make([]int64, len(a.Pickups)), scoresUpTo: -1}
	r.own = ownPlayer{round: r, level: proto.Level{Env: rules.Env(a)}, killer: sim.Nobody}
	r.figures, r.items = figures{round: r}, items{round: r, heard: map[int]uint8{}, drawn: map[replica.ID]drawnProjectile{}}
	r.movers = movers{round: r, drawn: r.own.level.Space(0)}
	return r
}

// tick is sim.World.Tick as of the newest snapshot.
func (r *round) tick() int64 { return r.client.Net.Timing().Tick + 1 }

func (r *round) duration(ticks int64) time.Duration { return r.rate.Duration(max(ticks, 0)) }

// readSnapshot plays what only the server can tell.
func (r *round) readSnapshot() {
	phase := r.state.Phase
	for e := range entities.MatchStates.Newest(r.client.Net.View()) {
		r.state = entities.MatchStates.Latest(e)
	}
	_, confirmed := r.client.Net.State()
	r.stale = true
	if r.started {
		r.own.confirm(confirmed)
		r.own.announcePhase(phase)
	} else {
		r.refresh()
	}
	r.own.confirmed, r.started = confirmed, true
}

// refresh reads the scores, flags, pickups and team-mates' health from the newest snapshot.
func (r *round) refresh() {
	if !r.stale {
		return
	}
	r.stale = false
	view, roster, tick := r.client.Net.View(), &r.client.roster, r.tick()
	for e := range entities.TeamVitals.Newest(view) {
		vitals := entities.TeamVitals.Latest(e)
		r.health[vitals.Slot] = vitals.Health
	}
	clear(r.regrows)
	for e := range entities.TakenPickups.Newest(view) {
		if taken := entities.TakenPickups.Latest(e); taken.Pickup < len(r.regrows) {
			r.regrows[taken.Pickup] = entities.FullTick(taken.Returns, tick)
		}
	}
	r.flags = [2]sim.Flag{{Carrier: sim.Nobody}, {Carrier: sim.Nobody}}
	for e := range entities.FlagStates.Newest(view) {
		flag := entities.FlagStates.Latest(e)
		r.flags[sim.Side(flag.Team)] = sim.Flag{State: flag.State, Carrier: flag.Carrier, Pos: flag.Pos}
	}
	known := r.scoresUpTo
	if known < 0 {
		roster.forgetScores()
	}
	for e := range entities.Scores.Newest(view) {
		if changed := e.Tick(); changed > known {
			r.scoresUpTo = max(r.scoresUpTo, changed)
			roster.setScore(entities.Scores.Latest(e))
		}
	}
	roster.blankMissingScores(r.rules.Spec().Queue)
	roster.duellistsAlike = false
	if r.rules.Spec().Queue {
		roster.tellDuellistsApart()
	}
}

// Observe fills a bot's view from the newest snapshot, for a Pilot.
func (c *Client) Observe(v *bot.View) {
	r, view := c.round, c.Net.View()
	r.refresh()
	v.Tick = c.Net.Timing().Predicted + 1
	v.Rules = r.rules
	v.Slot = c.roster.me
	v.Team = c.roster.myTeam()
	v.Regrows = r.regrows
	v.Flags = r.flags
	v.Movers = r.own.level.Movers
	v.Others, v.Projectiles = v.Others[:0], v.Projectiles[:0]
	for e := range entities.Projectiles.Newest(view) {
		if p := entities.Projectiles.Latest(e); !p.Burst {
			v.Projectiles = append(v.Projectiles, bot.Projectile{Owner: p.Owner, Team: c.roster.teamOf(p.Owner), Pos: p.Pos, Vel: p.Vel})
		}
	}
	for e := range entities.Figures.Newest(view) {
		if f := entities.Figures.Latest(e); !f.Dead {
			v.Others = append(v.Others, bot.Other{Slot: f.Slot, Team: c.roster.teamOf(f.Slot), Shielded: f.Shielded, Pos: f.Pos, Vel: f.Vel})
		}
	}
}

// won reports whether the player, or the player's team, has the best score.
func (r *round) won() bool {
	r.refresh()
	roster := &r.client.roster
	if team := roster.myTeam(); team == entities.Orange || team == entities.Blue {
		return r.state.Points[sim.Side(team)] > r.state.Points[1-sim.Side(team)]
	}
	mine := roster.at(roster.me).score.Points
	for _, other := range roster.entries {
		if other.score.Points > mine {
			return false
		}
	}
	return true
}
