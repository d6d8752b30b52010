package client

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/match"
)

// maxOverrun is for how long the scene's clock runs on at the end of a replay, so that the last explosion plays out.
const maxOverrun = 3 * time.Second

// A Playback is a Client that watches a replay, as a spectator who has no place on the roster.
type Playback struct {
	*Client
	// Control pauses, seeks and sets the speed.
	Control *match.Playback[entities.Self, entities.Command]
	// Overrun is the time that has passed in the scene since the replay's end was reached.
	Overrun time.Duration
}

// Watch starts to play a replay. Of the Options only those about arenas count.
func Watch(game proto.Game, replay *match.Replay, opts Options) (*Playback, error) {
	p := new(Playback)
	var err error
	p.Client, err = Connect(game, opts, func(game proto.Game) (*proto.Client, error) {
		p.Control, err = game.Playback(replay)
		if err != nil {
			return nil, err
		}
		return p.Control.Client, nil
	})
	if err != nil {
		return nil, err
	}
	p.replaying = true
	p.watcher.active = true
	p.Switches.Prediction = false
	return p, nil
}

// Play moves the replay on to a real time, and returns what to show. controls
// steer the camera. The Frame is valid until the next call.
func (p *Playback) Play(now time.Time, controls Controls) *Frame {
	c, control := p.Client, p.Control
	wasAtEnd, seeked := p.AtEnd(), false
	if c.Stage() != Ended {
		c.loader.follow()
		for ev := range c.Net.Update(now, nil) {
			c.now, seeked = p.time().Add(-ev.Ago), seeked || ev.Kind == match.Seeked
			p.handle(ev)
		}
	}
	switch {
	case !p.AtEnd():
		p.Overrun = 0
	case wasAtEnd && !control.Paused && !c.framedAt.IsZero():
		p.Overrun = min(p.Overrun+time.Duration(control.Speed*float64(now.Sub(c.framedAt))), maxOverrun)
	}
	c.clock = (control.Position() + p.Overrun).Seconds()
	c.Control(now, controls)
	f := c.Frame(now)
	if seeked {
		// What happened before the moment sought is read, but not heard.
		f.Scene.Effects = f.Scene.Effects[:0]
	}
	c.notices.unread = nil
	// The feeds fade by the replay's time, so they stay while it is paused.
	f.Kills, f.Messages = aged(f.Kills, c.notices.kills, p.time()), aged(f.Messages, c.notices.messages, p.time())
	return f
}

// AtEnd reports whether the last tick is being shown.
func (p *Playback) AtEnd() bool {
	return p.Stage() == Playing && p.Control.Position() >= p.Control.Replay().Length
}

// time is the replay's position on the clock by which lines age.
func (p *Playback) time() time.Time { return time.Time{}.Add(p.Control.Position()) }

func (p *Playback) handle(ev match.Event) {
	c := p.Client
	switch {
	case c.err != nil:
		return
	case ev.Kind == match.Seeked:
		c.roster = roster{me: sim.Nobody, outsider: true}
		c.notices = notices{client: c}
		c.party = party{client: c}
		c.round = newRound(c, c.loader.arena, c.loader.setup.Rules)
		// Without a player to follow, the camera starts where one would.
		p.Control.SetMe(entities.Self{Player: entities.Player{Status: entities.Watching, Pos: sim.Fix(c.round.arena.Spawns[0].Pos, entities.PosScale)}})
	case ev.Kind == match.Message:
		// A line takes its colours from the teams, which are in the scores.
		c.round.refresh()
	}
	c.handle(ev)
}

// Replays is what a live client has been sent of recordings.
type Replays struct {
	// LastFrag is a few seconds around the last frag of the match that is over, or nil.
	LastFrag *match.FetchedReplay
	// Fetching is set from FetchReplay until there is a Fetched or an Err. Progress runs from 0 to 1.
	Fetching bool
	Progress float64
	Fetched  *match.FetchedReplay
	Err      error
}

// FetchReplay asks the server for the replay of a finished match; see Frame.Replays.
func (c *Client) FetchReplay(round uint64) {
	c.replays.Fetching = true
	c.replays.Fetched = nil
	c.replays.Err = nil
	c.Net.FetchReplay(round)
}

func (r *Replays) receive(ev match.Event) {
	if ev.Kind == match.HighlightArrived {
		r.LastFrag = ev.Replay
	} else {
		r.Fetching = false
		r.Fetched = ev.Replay
		r.Err = ev.Err
	}
}

func (r *Replays) current(net *proto.Client) Replays {
	if r.LastFrag != nil && r.LastFrag.Round != net.Round().ID {
		r.LastFrag = nil
	}
	r.Progress = net.FetchProgress()
	return *r
}
