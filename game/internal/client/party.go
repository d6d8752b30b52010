package client

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/net/wire"
)

// maxResults bounds the files that one server can have a client write.
const maxResults = 4096

// Party is what outlasts a match: the host's arrangements and the evening's results.
type Party struct {
	proto.Lobby
	// Arenas are those that the players may vote for.
	Arenas []string
	// Evening holds the finished matches, oldest first, and Result is the present one's once it is over.
	Evening []*results.Match
	Result  *results.Match
	// MyID is the viewer's in results.
	MyID results.ID
}

// Round is the state of a match that is played in rounds. Number is 0 in any other.
type Round struct {
	Number int
	Stage  entities.RoundStage
	Left   time.Duration
}

// party keeps what the server tells of the Party.
type party struct {
	client *Client
	Party
	received int
}

// Results returns the evening's finished matches, oldest first. They must not be changed.
func (c *Client) Results() []*results.Match { return c.party.Evening }

// catchUp asks for what was missed. It is called once on each connection.
func (p *party) catchUp() {
	var request proto.CatchUp
	for _, m := range p.Evening {
		request.Has = append(request.Has, m.ID)
	}
	p.client.send(&request)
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
		p.Poll.Caller, p.Poll.Subject = wire.Clean(p.Poll.Caller, proto.MaxName), wire.Clean(p.Poll.Subject, proto.MaxChat)
	case *proto.Arenas:
		p.Arenas = nil
		for _, name := range msg.Names {
			p.Arenas = append(p.Arenas, wire.Clean(name, proto.MaxServerName))
		}
	case *results.Match:
		p.add(*msg)
	}
}

func (p *party) add(result results.Match) {
	result.CleanText()
	p.Evening = results.Evening(results.Add(p.Evening, &result))
	if uint64(result.ID) == p.client.Net.Round().ID {
		p.Result = &result
	}
	p.received++
	if save := p.client.options.OnResult; save != nil && p.received <= maxResults {
		save(&result)
	}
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
