package match

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/net/internal/protocol"
	"github.com/lanfall-game/lanfall/net/internal/replayfile"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
)

// Saved games are users' data, so format 1 is frozen: a savedGame as JSON, in gzip.
// It shares nothing with the checkpoints, which may change in any release.
const (
	savedGameFormat = 1
	// maxSavedGame bounds the JSON, in bytes.
	maxSavedGame = 256 << 20
)

type savedGame struct {
	Format   int    `json:"format"`
	Game     string `json:"game"`
	TickRate int    `json:"tickRate"`
	Tick     int64  `json:"tick"`
	Paused   bool   `json:"paused,omitempty"`
	// Identity is the host's, if the game stores none itself, so that the host is the same player again.
	Identity []byte `json:"identity,omitempty"`

	Round       uint64          `json:"round"`
	Setup       json.RawMessage `json:"setup,omitempty"`
	ContentHash []byte          `json:"contentHash"`
	Content     []byte          `json:"content,omitempty"`

	// Types names the entities' values, so that they can be read after the layouts have changed.
	Types    []replayfile.Type `json:"types"`
	Entities []savedEntity     `json:"entities"`
	IDsUsed  int64             `json:"idsUsed"`
	Players  []savedPlayer     `json:"players"`
	Tally    map[uint64]Counts `json:"tally,omitempty"`
	State    []byte            `json:"state,omitempty"`
	Private  []byte            `json:"private,omitempty"`
}

type savedEntity struct {
	Index      int     `json:"index"`
	Generation uint16  `json:"generation"`
	Type       int     `json:"type"`
	Values     []int32 `json:"values"`
}

type savedPlayer struct {
	ID        int             `json:"id"`
	Key       uint64          `json:"key"`
	Name      string          `json:"name"`
	AskedName string          `json:"askedName"`
	Info      json.RawMessage `json:"info,omitempty"`
	Bot       bool            `json:"bot,omitempty"`
	Memo      []byte          `json:"memo,omitempty"`
	Team      uint64          `json:"team,omitempty"`
	// A bot has an Entity. A person has the State that they come back in.
	Entity replica.ID   `json:"entity,omitempty"`
	State  *savedEntity `json:"state,omitempty"`
}

// SaveGame returns the match for [Options.Resume]: the round, the entities, the
// players, the Tally, and the results of [Rules.Save] and [Rules.SavePrivate]. It holds
// the hidden state too. Entities are stored by the names of their types and fields,
// so the game still loads after a layout has changed; see [ReplayFormat.Renamed].
//
// A person gets their state and Memo back when they join with the same
// [Options.Identity]. The host's own player does so in any case.
func (s *Server) SaveGame() ([]byte, error) {
	s.needsMutex()
	if s.rules.restore == nil {
		return nil, errors.New("match: the Rules have no Save and Restore: give both, even if they do nothing")
	}
	codec, round := s.recorder.codec, s.rounds.info
	saved := savedGame{
		State: s.rules.save(), Private: s.rules.savePrivate(),
		Format: savedGameFormat, Game: codec.Name, TickRate: int(s.rate), Tick: s.clock.gameTick, Paused: s.Paused(),
		Round: round.ID, Setup: storeBytes(round.Setup, codec.Setup), ContentHash: round.Hash[:], IDsUsed: s.World().IDsUsed(),
	}
	saved.Tally = s.tally.rows
	if s.options.madeIdentity {
		saved.Identity = s.options.Identity[:]
	}
	if round.checksummed {
		saved.Content = s.rounds.contentLoader()()
	}
	for _, info := range s.registry.Describe(int(s.rate)) {
		stored := replayfile.Type{Name: info.Name}
		for _, f := range info.Fields {
			stored.Fields = append(stored.Fields, storedField(f, nil))
		}
		saved.Types = append(saved.Types, stored)
	}
	s.savePlayersAndEntities(&saved)

	var out bytes.Buffer
	packer := gzip.NewWriter(&out)
	err := errors.Join(json.NewEncoder(packer).Encode(&saved), packer.Close())
	return out.Bytes(), err
}

func entityOf(slot replica.Slot) savedEntity {
	return savedEntity{slot.Index, slot.Generation, int(slot.Kind), slices.Clone(slot.State)}
}

func (s *Server) savePlayersAndEntities(saved *savedGame) {
	scratch, ofPeople := s.registry.NewWorld(int(s.rate), 0), map[replica.ID]bool{}
	add := func(p *Player) {
		stored := savedPlayer{ID: p.ID, Key: p.Key, Name: p.Name, AskedName: p.askedName, Info: storeBytes(p.Info, s.recorder.codec.Info), Bot: p.Bot, Memo: p.Memo, Team: p.Team}
		state := p.left
		if p.Bot {
			stored.Entity = p.Entity
		} else if p.Entity != 0 {
			state, ofPeople[p.Entity] = s.rules.saveState(s.World(), p.Entity), true
		}
		if len(state) > 0 {
			if slot, ok := scratch.Slot(s.rules.loadState(scratch, state)); ok {
				stored.State = new(entityOf(slot))
			}
		}
		saved.Players = append(saved.Players, stored)
	}
	for _, a := range s.roster.latestAbsent() {
		add(a.Player)
	}
	for p := range s.roster.all {
		add(p)
	}
	if s.rules.rebuildsEntities {
		return
	}
	for slot := range s.World().Slots() {
		if !ofPeople[slot.ID()] {
			saved.Entities = append(saved.Entities, entityOf(slot))
		}
	}
}

// readSavedGame decodes Options.Resume, and completes opts from it.
func (g *Game[P, C]) readSavedGame(opts *Options) (*savedGame, error) {
	saved := new(savedGame)
	unpacker, err := gzip.NewReader(bytes.NewReader(opts.Resume))
	var text []byte
	if err == nil {
		text, err = io.ReadAll(io.LimitReader(unpacker, maxSavedGame))
	}
	if err == nil {
		err = json.Unmarshal(text, saved)
	}
	switch name := g.replayCodec().Name; {
	case saved.Format > savedGameFormat:
		return nil, fmt.Errorf("the saved game is from a newer release, in format %d; use that release", saved.Format)
	case err != nil || saved.Format < 1 || tickRate(saved.TickRate).check() != nil || len(saved.Players) > MaxPlayers+maxSavedAbsent:
		return nil, errDamagedGame
	case saved.Game != name:
		return nil, fmt.Errorf("the saved game is one of %q, not of %s", protocol.Clean(saved.Game, MaxName), name)
	}
	opts.TickRate, opts.FirstTick = saved.TickRate, saved.Tick
	if opts.Identity == (session.Identity{}) && len(saved.Identity) == len(opts.Identity) {
		opts.Identity, opts.madeIdentity = session.Identity(saved.Identity), true
	}
	return saved, nil
}

var errDamagedGame = errors.New("the saved game is damaged, or is none; use another copy")

// load continues a saved game on a new server.
func (s *Server) load(saved *savedGame) error {
	codec := s.recorder.codec
	setup, err := loadBytes(saved.Setup, codec.Setup)
	if err != nil || len(setup) > MaxData || len(saved.ContentHash) != len(Round{}.Hash) {
		return errDamagedGame
	}
	from := &continuation{content: NewContent(saved.Content), hidden: hiddenState{game: saved.Private}}
	from.public = publicState{paused: saved.Paused, idsUsed: saved.IDsUsed, game: saved.State}
	from.public.round = roundInfo{Round: Round{saved.Round, saved.TickRate, setup, [32]byte(saved.ContentHash)}, checksummed: len(saved.Content) > 0}
	for key, counts := range saved.Tally {
		from.public.tally.Set(key, counts)
	}

	conversions, _ := codec.conversions(&replayfile.Header{TickRate: saved.TickRate, Types: saved.Types})
	// put leaves out the entities of a type that the game no longer has.
	put := func(w *replica.World, entities ...savedEntity) error {
		var slots []replica.Slot
		for _, e := range entities {
			if e.Type < 0 || e.Type >= len(conversions) || len(e.Values) != len(saved.Types[e.Type].Fields) {
				return errDamagedGame
			}
			if c := &conversions[e.Type]; c.known {
				slots = append(slots, replica.Slot{Index: e.Index, Generation: e.Generation, Kind: c.kind, State: c.convert(e.Values, nil)})
			}
		}
		return w.Put(slices.Values(slots))
	}
	from.putEntities = func(w *replica.World) error { return put(w, saved.Entities...) }

	for _, stored := range saved.Players {
		info, _ := loadBytes(stored.Info, codec.Info) // a player whose Info cannot be used has none
		if stored.ID < 0 || stored.ID >= MaxPlayers || len(info) > MaxData || len(stored.Memo) > MaxData {
			return errDamagedGame
		}
		p := &Player{Memo: stored.Memo, Team: stored.Team, askedName: protocol.Clean(stored.AskedName, MaxName)}
		p.Member = Member{ID: stored.ID, Key: stored.Key, Name: protocol.Clean(stored.Name, MaxName), Info: info, Bot: stored.Bot}
		if e := stored.State; e != nil {
			scratch := s.registry.NewWorld(int(s.rate), 0)
			if err := put(scratch, savedEntity{0, 1, e.Type, e.Values}); err != nil {
				return err
			}
			p.left = s.rules.saveState(scratch, replica.Slot{Generation: 1}.ID())
		}
		if p.Bot {
			p.Entity, p.entered = stored.Entity, true
			from.public.players = append(from.public.players, p)
		} else {
			from.public.absent = append(from.public.absent, absence{p, math.MaxInt64})
		}
	}
	return s.restore(from)
}
