package server

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	// idleWarning is the last part of Settings.IdleTime, in which a player is warned.
	idleWarning = 10 * time.Second
	// keepBodyFor is how long somebody who left can come back as they stood, so
	// that a broken connection costs no weapons and leaving heals no wounds.
	keepBodyFor = 30 * time.Second
)

// presence takes people out of the arena while they are not there: the idle, who
// watch until they press a key, and those whose place is held for their return.
type presence struct {
	*common
	teams     *teams
	organiser *organiser
}

// idling is how long a member has given no input.
type idling struct {
	ticks int64
	// While the member is idle, team and queuePlace are what they return to.
	idle       bool
	team       entities.Team
	queuePlace int
}

func (i *idling) wire(c *wire.Codec) {
	c.Bool(&i.idle)
	wire.Bits(c, &i.team, 2)
	wire.Uint(c, &i.queuePlace)
}

// A keptBody is how a member stood on leaving the arena. It holds up to the match's tick until.
type keptBody struct {
	player entities.Player
	until  int64
}

func (b *keptBody) wire(c *wire.Codec) {
	var body []entities.Self
	if b.until != 0 {
		body = []entities.Self{{Player: b.player}}
	}
	entities.Selves.WireRun(c, &body, 1)
	wire.Int(c, &b.until)
	if c.Reading() && len(body) > 0 {
		b.player = body[0].Player
	}
}

// idleTicks is how long a player may give no input, or 0 for any time.
func (p *presence) idleTicks() int64 {
	if p.solo {
		return 0
	}
	return p.rate.Ticks(p.settings.IdleTime)
}

func (p *presence) update() {
	if p.net.Regrouping() {
		return
	}
	limit := p.idleTicks()
	// Nobody is expected to touch a key while the match stands still.
	counting := limit > 0 && !p.net.Paused() && !p.world.Unscored
	for m := range p.seated {
		switch {
		case m.Bot:
		case m.Feed() == nil:
			p.setAside(m)
		case p.seatOf(m).Away:
			p.bringBack(m)
		case counting && !m.idling.idle && p.expectsInput(m):
			m.idling.ticks++
			if m.idling.ticks >= limit {
				p.makeIdle(m)
			}
		}
	}
}

// expectsInput reports whether a member has anything to do. After a match, only those have who hold up the next one.
func (p *presence) expectsInput(m *member) bool {
	plays := p.wishOf(m) != entities.Spectator
	if p.world.Phase == entities.Over {
		return p.world.Finished() && p.world.Waiting && plays && !m.ready
	}
	return !p.isOut(m) && (plays || p.organiser.stillIn(m))
}

// warningFor is the seconds until a member is idle, once they are few, or else 0.
func (p *presence) warningFor(m *member) int {
	limit := p.idleTicks()
	left := limit - m.idling.ticks
	if m.idling.idle || left > min(p.rate.Ticks(idleWarning), limit/2) {
		return 0
	}
	return p.wholeSeconds(left)
}

func (p *presence) makeIdle(m *member) {
	returnTo := idling{idle: true, team: p.wishOf(m), queuePlace: p.teams.queuePlace(m)}
	p.teams.place(m, entities.Spectator)
	m.idling = returnTo
	m.ready = false
	p.announce(m.Name + " is idle, and watches.")
}

// noteInput brings an idle member back into the match.
func (p *presence) noteInput(m *member) {
	was := m.idling
	m.idling = idling{}
	if !was.idle || was.team == entities.Spectator {
		return
	}
	if !p.teams.hasPlace(m, was.team) {
		p.refuse(m, errFull)
		return
	}
	if !p.teams.locked && !p.teams.hasRoom(m, was.team) {
		was.team = entities.Free
	}
	p.teams.place(m, was.team)
	if was.queuePlace > 0 && m.seated {
		p.teams.setQueuePlace(m, was.queuePlace)
	}
}

// setAside takes somebody who has dropped out or is loading out of the arena, so
// that they are no free frags. A duellist stays, because the duel waits.
func (p *presence) setAside(m *member) {
	seat := p.seatOf(m)
	inDuel := p.world.Rules.Spec().Queue && p.world.Phase == entities.Playing && seat.Playing()
	if !seat.Away && !inDuel {
		p.keepBody(m)
		p.world.SetAway(m.ID, true)
	}
}

func (p *presence) bringBack(m *member) {
	if p.seatOf(m).Away {
		p.world.SetAway(m.ID, false)
		p.restoreBody(m)
	}
}

// keepBody notes how a member stands who is about to leave the arena.
func (p *presence) keepBody(m *member) {
	if m.seated && p.world.Phase == entities.Playing && p.seatOf(m).Player.Status == entities.Alive {
		m.body = keptBody{p.seatOf(m).Player, p.world.Tick + p.rate.Ticks(keepBodyFor)}
	}
}

// restoreBody puts a member who has just spawned back as they stood, if that is not too long ago.
func (p *presence) restoreBody(m *member) {
	player := &p.seatOf(m).Player
	was := m.body.player
	until := m.body.until
	m.body = keptBody{}
	pos := sim.Position(&was)
	if p.world.Tick >= until || player.Status != entities.Alive || p.world.Arena.Sweep(pos, pos).StartSolid {
		return
	}
	player.Pos, player.Vel = was.Pos, was.Vel
	player.Turn = was.Turn
	player.OnGround = was.OnGround
	player.Health, player.Armour = max(was.Health, 1), was.Armour
	player.Weapon, player.Owned = was.Weapon, was.Owned
	player.Ammo = was.Ammo
	// To the player's client the same life goes on, so it keeps the view's pitch.
	player.Life = was.Life
	player.ShieldedUntil = player.Age
	player.PowerUntil = player.Age + max(was.PowerUntil-was.Age, 0)
}
