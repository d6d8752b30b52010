package client

import (
	"maps"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/net/wire"
)

// maxSaves bounds the files that one server can have a client write.
const maxSaves = 4 * results.MaxEvening

// Party is what outlasts a match: the host's arrangements and the evening's
// results. Its slices and its map are replaced and never changed.
type Party struct {
	proto.Lobby
	proto.Personal
	Bracket proto.Bracket
	// Arenas are those that the players may vote for, and Cards describes those that have been asked about.
	Arenas []string
	Cards  map[string]*proto.Card
	// Result is the present match's, once that is over.
	Evening results.Evening
	Result  *results.Match
	// MyID is the viewer's in results.
	MyID results.ID
}

// Paused reports whether the host, a vote or a missing duellist has stopped the match.
func (p *Party) Paused() bool { return p.Pause != proto.NotPaused }

// EliminationRound is the state of a match that is played in rounds. Number is 0 in any other.
type EliminationRound struct {
	Number int
	Stage  entities.RoundStage
	Left   time.Duration
}

// party keeps what the server tells of the Party.
type party struct {
	client *Client
	Party
	// latest is the result that came last, which the Notice of its winner follows.
	latest *results.Match
	saves  int
	// savedHeader is the evening's as it was last given to OnEvening.
	savedHeader string
	// hadInput is set if the player has touched a control since the server was told so, at activeAt.
	hadInput bool
	activeAt time.Time
	// incoming is the arena that a leaving host is sending, and kept gives the hashes of those that have been stored.
	incoming []byte
	kept     chan [32]byte
}

// Evening returns the evening so far. Its matches must not be changed.
func (c *Client) Evening() results.Evening { return c.party.Evening }

// NoteInput keeps the player from becoming idle, for input that is not among the Controls.
func (c *Client) NoteInput() { c.party.hadInput = true }

// AskCard has an arena described in the Party's Cards.
func (c *Client) AskCard(name string) { c.send(&proto.AskCard{Name: name}) }

// catchUp asks for what was missed. It is called once on each connection.
func (p *party) catchUp() {
	var request proto.CatchUp
	for _, m := range p.Evening.Matches {
		request.Has = append(request.Has, m.ID)
	}
	p.client.send(&request)
}

// update tells the server what it is waiting to hear.
func (p *party) update(now time.Time) {
	// The server counts to IdleSeconds, so it need not hear of every key.
	const reportsPerIdleTime = 20
	active := p.hadInput || p.client.options.Pilot != nil
	if idleTime := time.Duration(p.IdleSeconds) * time.Second; active && (idleTime > 0 || p.Idle) && now.Sub(p.activeAt) >= max(idleTime, time.Second)/reportsPerIdleTime {
		p.hadInput, p.activeAt = false, now
		p.client.send(&proto.Active{})
	}
	select {
	case hash := <-p.kept:
		p.client.send(&proto.ArenaKept{Hash: hash})
	default:
	}
}

func (p *party) receive(message wire.Message) {
	switch msg := message.(type) {
	case *proto.Lobby:
		if msg.ResumeIn != p.ResumeIn && msg.ResumeIn > 0 {
			p.client.effects.play(scene.Effect{Kind: scene.Countdown, Amount: msg.ResumeIn})
		}
		if msg.Poll.Subject != "" && p.Poll.Subject == "" {
			p.client.effects.play(scene.Effect{Kind: scene.Chat})
		}
		p.Lobby = *msg
	case *proto.Personal:
		if msg.IdleIn > 0 && p.IdleIn == 0 {
			p.client.effects.play(scene.Effect{Kind: scene.Chat})
		}
		p.Personal = *msg
	case *proto.Bracket:
		p.Bracket = *msg
	case *proto.Champion:
		p.client.notices.record(Line{LogEntry: msg.LogEntry()}, !msg.OfEvening)
	case *proto.Arenas:
		p.Arenas, p.Cards = append([]string(nil), msg.Names...), nil
	case *proto.Card:
		p.addCard(*msg)
	case *proto.ArenaPart:
		p.addArenaPart(msg)
	case *results.Header:
		p.Evening.SetHeader(*msg)
		p.saveHeader()
	case *results.Match:
		p.add(*msg)
	}
}

func (p *party) addCard(card proto.Card) {
	cards := map[string]*proto.Card{}
	if len(p.Cards) <= proto.MaxArenas {
		maps.Copy(cards, p.Cards)
	}
	cards[card.Name] = &card
	p.Cards = cards
}

// addArenaPart stores an arena of the host's rotation once it is whole, for when this player hosts.
func (p *party) addArenaPart(part *proto.ArenaPart) {
	if part.Offset == 0 {
		p.incoming = nil
	}
	if part.Offset != len(p.incoming) {
		return
	}
	p.incoming = append(p.incoming, part.Data...)
	if len(p.incoming) < part.Size {
		return
	}
	packed, hash, kept := p.incoming, part.Hash, make(chan [32]byte, 1)
	p.incoming, p.kept = nil, kept
	arenas := p.client.options.Arenas
	p.client.options.Background(func() {
		_, _ = arenas.Keep("arena", hash, packed) // one that is damaged is left off this player's ballot later, with the reason
		kept <- hash
	})
}

func (p *party) add(result results.Match) {
	result.CleanText()
	p.latest = &result
	if uint64(result.ID) == p.client.Net.Round().ID {
		p.Result = &result
	}
	// Somebody whose place was held gets a result both as it was announced and by catching up.
	if p.Evening.Match(result.ID) != nil {
		return
	}
	p.Evening.Add(&result)
	if save := p.client.options.OnResult; save != nil && result.Evening != 0 && p.maySave() {
		save(&result)
	}
	p.saveHeader()
}

// saveHeader waits for the evening's first match, so that looking in on an empty server does not end the user's own evening.
func (p *party) saveHeader() {
	save := p.client.options.OnEvening
	header, _ := wire.Marshal(&p.Evening.Header) // it has just been read
	if save != nil && len(p.Evening.Matches) > 0 && string(header) != p.savedHeader && p.maySave() {
		p.savedHeader = string(header)
		save(p.Evening.Header)
	}
}

func (p *party) maySave() bool {
	p.saves++
	return p.saves <= maxSaves
}

// current returns the Party as of now.
func (p *party) current() Party {
	id := results.ID(p.client.Net.Round().ID)
	if p.Result != nil && p.Result.ID != id {
		p.Result = nil
	}
	p.MyID = results.ID(p.client.roster.at(p.client.roster.me).Key)
	return p.Party
}
