package server

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/net/wire"
)

// partyState is what the host and the players have arranged, as it passes to the next host.
type partyState struct {
	start     startState
	teams     teamState
	poll      poll
	scorer    scorerState
	usualMode entities.Mode
	bans      []Ban
}

func (p *partyState) wire(c *wire.Codec) {
	wireMode(c, &p.usualMode)
	p.poll.wire(c)
	p.scorer.wire(c)
	p.start.wire(c)
	c.Bool(&p.teams.locked)
	c.Bool(&p.teams.arranged)
	wire.Slice(c, &p.bans, maxBans, wireBan)
}

func wireMode(c *wire.Codec, mode *entities.Mode) {
	wire.Bits(c, mode, 8)
	if *mode >= entities.AllModes {
		c.Fail(wire.ErrRange)
	}
}

func (h *handover) partyState() partyState {
	return partyState{h.starter.startState, h.teams.teamState, h.polls.poll, h.scorer.scorerState, h.rotation.usualMode, h.bans.list}
}

func (h *handover) restoreParty(p *partyState) {
	h.starter.startState, h.teams.teamState, h.polls.poll, h.rotation.usualMode = p.start, p.teams, p.poll, p.usualMode
	h.scorer.scorerState, h.scorer.finished = p.scorer, h.scorer.recorded()
	h.bans.inherit(p.bans)
}
