package server

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	// In a match of up to maxCheckpointed players a frag is saved before it is
	// announced. A larger one has so many that it relies on the regular saves.
	maxCheckpointed = 64
	// keepBodyFor is how long somebody who left can come back as they stood, so
	// that a broken link costs no weapons and leaving heals no wounds.
	keepBodyFor = 30 * time.Second
	// teamsKey is the row of the Tally that holds the teams' points.
	teamsKey = 1
)

// handover saves the match for the next host, and restores it there. It has
// four parts: the scores in the Tally, a Memo for each player, the savedState
// that everybody is sent, and the whole world, which only the first heirs are.
type handover struct{ *Server }

// savedState is enough to carry a match on with everybody spawning anew. Every
// player is sent it, so it holds no position.
type savedState struct {
	Settings
	clock      sim.Clock
	queue      []int
	rotationAt int
	ballot     []choice
	party      partyState
}

// Wire keeps what changes in whole bytes, because only changed bytes travel.
func (s *savedState) Wire(c *wire.Codec) {
	const longestName = 4 * proto.MaxServerName
	wire.Bits(c, &s.clock.PhaseEnds, 64)
	wire.Bits(c, &s.clock.Phase, 8)
	wire.Bits(c, &s.rotationAt, 16)
	s.party.wire(c)
	s.wire(c)
	c.Bool(&s.clock.Timed)
	c.Bool(&s.clock.Waiting)
	wire.Slice(c, &s.queue, sim.MaxSeats, func(c *wire.Codec, slot *int) { wire.Bits(c, slot, 16) })
	wire.Slice(c, &s.ballot, entities.MaxBallot, func(c *wire.Codec, entry *choice) {
		c.String(&entry.name, longestName)
		c.Array(entry.hash[:])
		wire.Bits(c, &entry.at, 16)
		wireMode(c, &entry.mode)
		entry.name, entry.at = wire.Clean(entry.name, proto.MaxServerName), max(entry.at, -1)
	})
	if s.clock.Phase > entities.Over {
		c.Fail(wire.ErrRange)
	}
}

// savedWorld is the sim.World, with who had each seat.
type savedWorld struct {
	// keys is indexed by slot, with 0 in the free ones.
	keys  []uint64
	world []byte
}

func (s *savedWorld) Wire(c *wire.Codec) {
	wire.Slice(c, &s.keys, sim.MaxSeats, func(c *wire.Codec, key *uint64) { wire.Bits(c, key, 64) })
	c.Rest(&s.world)
}

// A memo is what is kept of one player.
type memo struct {
	team entities.Team
	// vote and body hold only within the round, and body only up to tick until.
	round uint32
	vote  int8
	body  []entities.Self
	until int64
	// ready holds only within the round.
	ready bool
	voter voter
}

func (m *memo) Wire(c *wire.Codec) {
	wire.Bits(c, &m.round, 32)
	wire.Bits(c, &m.team, 2)
	wire.Bits(c, &m.vote, 3)
	c.Bool(&m.ready)
	m.voter.wire(c)
	entities.Selves.WireRun(c, &m.body, 1)
	wire.Int(c, &m.until)
}

// checkpoint has what is about to be announced saved first.
func (h *handover) checkpoint() {
	if h.lobby.count <= maxCheckpointed {
		h.Net.Checkpoint()
	}
}

func (h *handover) save() []byte {
	for m := range h.lobby.all {
		h.writeScore(m)
		h.writeMemo(m, nil)
	}
	h.Net.Tally().Set(teamsKey, match.Counts{int32(h.world.TeamPoints[0]), int32(h.world.TeamPoints[1])})
	state := savedState{Settings: h.settings, clock: h.world.Clock, queue: h.world.Queue, rotationAt: -1, ballot: h.rotation.ballot, party: h.partyState()}
	// Paths are of no use to an heir, and no business of the other players.
	state.Rotation = nil
	for i, name := range h.settings.Rotation {
		if name == filepath.Base(name) {
			state.Rotation = append(state.Rotation, name)
		}
		if i == h.rotation.at {
			state.rotationAt = len(state.Rotation) - 1
		}
	}
	b, _ := wire.Marshal(&state) // without it, the next host starts a new match and says so
	return b
}

func (h *handover) saveWorld() []byte {
	saved := savedWorld{keys: make([]uint64, len(h.lobby.members))}
	for m := range h.lobby.seated {
		saved.keys[m.ID] = m.Key
	}
	saved.world, _ = h.world.Save() // without it, everybody spawns anew under the next host
	b, _ := wire.Marshal(&saved)
	return b
}

// restore takes up the match of an earlier host.
func (h *handover) restore(public, private []byte) error {
	var state savedState
	var setup proto.Setup
	round := h.Net.Round()
	if err := errors.Join(wire.Unmarshal(public, &state), wire.Unmarshal(round.Setup, &setup)); err != nil {
		return err
	}
	a := h.options.Arena
	if a.Hash != round.Hash || setup.Rules.Rate() != h.rate || a.Supports(setup.Rules.Mode) != nil || h.Net.Tick() < 0 {
		return errors.New("this player has not loaded the match's arena")
	}
	h.adoptSettings(&state)
	h.load(a, wire.Clean(setup.Arena, proto.MaxServerName))
	h.Net.SetContent(h.arena.content())

	var saved savedWorld
	var err error
	if wire.Unmarshal(private, &saved) == nil {
		h.world, err = sim.Restore(a.In(setup.Rules.Mode), saved.world)
	}
	if h.world == nil || err != nil || h.world.Rules != setup.Rules || h.world.Tick != h.Net.Tick() {
		h.world, saved.keys = sim.NewWorld(a.In(setup.Rules.Mode), setup.Rules, h.Net.Tick(), h.options.Seed), nil
		h.world.Resume(state.clock)
		h.world.Queue = slices.DeleteFunc(state.queue, func(slot int) bool { return slot >= sim.MaxSeats || h.Net.Player(slot) == nil })
	}
	if err := h.restoreMembers(saved.keys); err != nil {
		return err
	}
	h.readScores()
	h.restoreParty(&state.party)
	h.publisher.reset()
	if h.world.Phase == entities.Over {
		h.rotation.resumeBallot(state.ballot)
	}
	return nil
}

func (h *handover) adoptSettings(state *savedState) {
	// The old host must not be able to have this machine's files opened.
	known := h.options.Library.Names()
	isUnknown := func(entry string) bool {
		name, _ := SplitEntry(entry, 0)
		return !slices.ContainsFunc(known, func(other string) bool { return strings.EqualFold(other, name) })
	}
	h.rotation.at = len(slices.DeleteFunc(slices.Clone(state.Rotation[:min(max(state.rotationAt+1, 0), len(state.Rotation))]), isUnknown)) - 1
	state.Rotation = slices.DeleteFunc(state.Rotation, isUnknown)
	state.Name, state.TickRate = wire.Clean(state.Name, proto.MaxServerName), h.rate
	h.settings = state.Settings
	h.applySwitches()
}

// restoreMembers matches the players to the saved world's seats. The two may be a moment apart.
func (h *handover) restoreMembers(keys []uint64) error {
	for p := range h.Net.Players() {
		if p.ID >= sim.MaxSeats {
			return errors.New("there are more players than seats")
		}
		m := h.lobby.add(p)
		m.seated = p.ID < min(len(keys), len(h.world.Seats)) && keys[p.ID] == p.Key && h.world.Seats[p.ID].Taken
	}
	for slot := range h.world.Seats {
		if h.world.Seats[slot].Taken && (h.Net.Player(slot) == nil || !h.lobby.members[slot].seated) {
			h.world.Leave(slot)
		}
	}
	return nil
}

// counted lists the numbers of a seat that add up from host to host, in the order of their Counts.
func counted(seat *sim.Seat) [8]*int {
	s := &seat.Stats
	return [...]*int{&seat.Points, &seat.Deaths, &s.Frags, &s.Damage, &s.Shots, &s.Hits, &s.Captures, &s.Medals}
}

// countsOf is a member's row of the Tally, as of now.
func (h *handover) countsOf(m *member) (counts match.Counts) {
	if !m.seated {
		return h.Net.Tally().Get(m.Key)
	}
	for i, count := range counted(&h.world.Seats[m.ID]) {
		counts[i] = int32(*count)
	}
	return counts
}

func (h *handover) writeScore(m *member) { h.Net.Tally().Set(m.Key, h.countsOf(m)) }

func (h *handover) readScore(m *member) {
	counts := h.Net.Tally().Get(m.Key)
	for i, count := range counted(&h.world.Seats[m.ID]) {
		*count = int(counts[i])
	}
}

// readScores takes every score from the Tally.
func (h *handover) readScores() {
	for m := range h.lobby.seated {
		h.readScore(m)
	}
	points := h.Net.Tally().Get(teamsKey)
	h.world.TeamPoints = [2]int{int(points[0]), int(points[1])}
}

// remember keeps what a member who is leaving may come back to.
func (h *handover) remember(m *member) {
	h.writeScore(m)
	var body []entities.Self
	if m.seated && h.world.Phase == entities.Playing && h.world.Seats[m.ID].Player.Status == entities.Alive {
		body = []entities.Self{{Player: h.world.Seats[m.ID].Player}}
	}
	h.writeMemo(m, body)
}

func (h *handover) writeMemo(m *member, body []entities.Self) {
	kept := memo{team: h.lobby.wishOf(m), round: uint32(h.Net.Round().ID), vote: int8(m.vote), body: body, ready: m.ready, voter: m.voter}
	if body != nil {
		kept.until = h.world.Tick + h.rate.Ticks(keepBodyFor)
	}
	m.Memo, _ = wire.Marshal(&kept) // every value is within its field
}

func (h *handover) readMemo(m *member) {
	var kept memo
	if wire.Unmarshal(m.Memo, &kept) != nil {
		return
	}
	m.wish, m.returning, m.voter = kept.team, true, kept.voter
	// Another host's count of ticks may be ahead of this one's.
	m.voter.mayCallAt = min(m.voter.mayCallAt, h.Net.World().Tick()+h.rate.Ticks(callEvery))
	if kept.round != uint32(h.Net.Round().ID) {
		return
	}
	m.vote, m.ready = min(max(int(kept.vote), noVote), entities.MaxBallot-1), kept.ready
	if len(kept.body) > 0 && h.world.Tick < kept.until {
		m.body = &kept.body[0].Player
	}
}

// restoreSeat gives a member who has just been seated its score, and its body if it had one.
func (h *handover) restoreSeat(m *member) {
	h.readScore(m)
	p, was := &h.world.Seats[m.ID].Player, m.body
	m.body = nil
	if was == nil || p.Status != entities.Alive || h.world.Arena.Sweep(sim.Position(was), sim.Position(was)).StartSolid {
		return
	}
	p.Pos, p.Vel, p.Turn, p.OnGround = was.Pos, was.Vel, was.Turn, was.OnGround
	p.Health, p.Armour, p.Weapon, p.Owned, p.Ammo = max(was.Health, 1), was.Armour, was.Weapon, was.Owned, was.Ammo
	// To the player's client the same life goes on, so it keeps the view's pitch.
	p.Life = was.Life
	p.ShieldedUntil, p.PowerUntil = p.Age, p.Age+max(was.PowerUntil-was.Age, 0)
}
