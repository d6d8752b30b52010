package match

import (
	"fmt"
	"math"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/migrate"
	"github.com/lanfall-game/lanfall/net/internal/replayfile"
	"github.com/lanfall-game/lanfall/net/replica"
)

const (
	// maxPlaybackSpeed bounds [Playback.Speed].
	maxPlaybackSpeed = 16
	// maxPlaybackStep is the most real time that one Update plays, so that a stalled program does not skip.
	maxPlaybackStep = 250 * time.Millisecond
	// seekRecall is for how long back a seek reports the messages before it.
	seekRecall = 10 * time.Second
)

// A Playback is a Client that plays a Replay in place of a server's match, so a
// game draws it with the code that it has. It goes through the same stages and
// yields the same events, and shows every entity.
//
// The viewer is none of the players: Self reports false, and Others yields
// everybody. Me is a state that only this client has, which the input moves
// through the game's Step in real time. It can serve as a free camera.
type Playback[P comparable, C any] struct {
	*Client[P, C]
	// Speed is 1 at first, and counts as 16 at most. It and Paused may be changed at any time.
	Speed  float64
	Paused bool

	replay *Replay
	rate   tickRate
	cursor *replayfile.Cursor
	// moment is the frame being shown, and the cursor stands at the first whole one from there on.
	moment float64
	// seeking is set while the moment has been moved and the entities have not.
	seeking bool
	viewer  P

	// widths holds each slot's number of fields as the game has them, and values their sum.
	widths []int
	values int
	state  []int32
}

// Playback starts to play a replay from its beginning.
func (g Game[P, C]) Playback(replay *Replay) (*Playback[P, C], error) {
	if err := g.check(Options{}, true); err != nil {
		return nil, err
	}
	c := newClient(&g, Options{Driver: Driver{Manual: true}})
	p := &Playback[P, C]{Client: c, Speed: 1, replay: replay, rate: tickRate(replay.TickRate), cursor: replay.file.NewCursor(), seeking: true}
	// A Node that has never dialled sends nothing and measures nothing.
	c.node, c.playback = new(migrate.Node), p.update
	c.loader = loader{hash: replay.Hash, data: replay.Content(), size: len(replay.Content())}
	c.beginRound(&roundStart{roundInfo: roundInfo{Round: replay.Round}})
	return p, nil
}

// Replay returns what is being played.
func (p *Playback[P, C]) Replay() *Replay { return p.replay }

// Position returns the time being shown, from zero to the replay's Length, where playing stops.
func (p *Playback[P, C]) Position() time.Duration {
	return time.Duration(math.Round(p.moment * float64(p.rate.period())))
}

// Seek has the next Update show another time; see [Seeked].
func (p *Playback[P, C]) Seek(to time.Duration) {
	p.moment, p.seeking = p.clamp(float64(to)/float64(p.rate.period())), true
}

// Step pauses, and moves by a number of ticks to a whole one.
func (p *Playback[P, C]) Step(ticks int) {
	p.moment, p.Paused = p.clamp(math.Round(p.moment)+float64(ticks)), true
	p.seeking = p.seeking || ticks <= 0 || ticks > int(p.rate)
}

func (p *Playback[P, C]) clamp(moment float64) float64 {
	return min(max(moment, 0), float64(p.replay.file.Frames-1))
}

// SetMe replaces the viewer's state, which is the zero P at first.
func (p *Playback[P, C]) SetMe(state P) {
	if !p.game.hasAvatars() {
		return
	}
	p.viewer = p.game.Player.Quantize(state)
	if play := p.play; play != nil {
		play.smoother = p.game.Player.NewSmoother(p.viewer, 1)
		p.confirmViewer()
	}
}

// confirmViewer stands in for the server, which would confirm the viewer's commands.
func (p *Playback[P, C]) confirmViewer() {
	play := p.play
	play.confirmed = p.viewer
	play.queue.last = play.newest
	play.anchor = p.cursor.Tick
	play.predictor.Confirm(play.newest)
	play.predictor.Replay(p.viewer)
	// Whatever the viewer's commands have launched is dropped.
	play.entities.RollBack(nil, nil)
}

// update is the body of Client.Update.
func (p *Playback[P, C]) update(now time.Time, input func() C) {
	c := p.Client
	elapsed := min(max(now.Sub(c.now), 0), maxPlaybackStep)
	c.now = now
	var err error
	switch {
	case c.stage == Downloading:
		err = fmt.Errorf("%w (it lacks its level)", ErrDamagedReplay)
	case c.play == nil:
		return
	case p.seeking:
		err = p.seek()
	case !p.Paused && p.Speed > 0:
		p.moment = p.clamp(p.moment + min(p.Speed, maxPlaybackSpeed)*float64(elapsed)/float64(p.rate.period()))
	}
	for err == nil && float64(p.cursor.Frame) < p.moment {
		err = p.nextFrame()
	}
	if err != nil {
		c.end(err)
		return
	}
	p.show(input)
}

// seek starts afresh from the whole frame at or before the moment.
func (p *Playback[P, C]) seek() error {
	c, play, frame := p.Client, p.play, int(p.moment)
	if err := p.cursor.Seek(frame); err != nil {
		return err
	}
	play.mirror = c.game.registry().NewMirror(int(p.rate))
	play.view = play.mirror.View()
	p.seeking = false
	p.widths = p.widths[:0]
	p.values = 0
	all := make([]int, len(p.cursor.Entities))
	for slot := range all {
		all[slot] = slot
	}
	if err := p.apply(all); err != nil {
		return err
	}
	if c.stage != Playing {
		c.stage = Playing
		p.SetMe(p.viewer)
	}

	c.members, c.events = memberList{self: -1}, append(c.events, Event{Kind: Seeked})
	recalled := frame - int(p.rate.ticks(seekRecall))
	err := p.replay.file.Events(recalled, frame, func(stored *replayfile.Event) {
		// Only a forged file reaches the limit on the players' events.
		const maxMessages, maxEvents = 4 * MaxPlayers, 16 * MaxPlayers
		first := len(c.events)
		if stored.Type == "" && first < maxEvents || stored.Frame >= recalled && first < maxMessages {
			c.events = p.replay.appendEvents(c.events, &c.members, stored)
		}
		for i := first; i < len(c.events); i++ {
			c.events[i].Earlier, c.events[i].Ago = true, p.since(stored.Frame)
		}
	})
	c.events = append(c.events, Event{Kind: Snapshot})
	return err
}

func (p *Playback[P, C]) nextFrame() error {
	c := p.Client
	if err := p.cursor.Next(); err != nil {
		return err
	}
	first := len(c.events)
	for i := range p.cursor.Events {
		if stored := &p.cursor.Events[i]; stored.Roster == nil {
			c.events = p.replay.appendEvents(c.events, &c.members, stored)
		}
	}
	for i := first; i < len(c.events); i++ {
		c.events[i].Ago = p.since(p.cursor.Frame)
	}
	c.events = append(c.events, Event{Kind: Snapshot})
	return p.apply(p.cursor.Changed)
}

// since is the time from a frame to the moment, or zero if the frame is yet to be drawn.
func (p *Playback[P, C]) since(frame int) time.Duration {
	return max(p.Position()-time.Duration(frame)*p.rate.period(), 0)
}

// apply copies slots from the cursor's frame into the mirror, whose ticks are the frames' numbers.
func (p *Playback[P, C]) apply(slots []int) (err error) {
	c, cursor := p.Client, p.cursor
	c.clock = clockState{snapshotTick: int64(cursor.Frame), gameTick: cursor.Tick}
	c.totals.Snapshots++
	for len(p.widths) < len(cursor.Entities) {
		p.widths = append(p.widths, 0)
	}
	c.play.mirror.Apply(int64(cursor.Frame), func(yield func(replica.Slot) bool) {
		for _, index := range slots {
			slot := p.convert(index)
			// A small type in the file may be a large one today, so the file's own limit is not enough.
			p.values, p.widths[index] = p.values-p.widths[index]+len(slot.State), len(slot.State)
			if p.values > 2*replayfile.MaxValues {
				err = fmt.Errorf("%w (it has too many entities)", ErrDamagedReplay)
				return
			}
			yield(slot)
		}
	})
	return err
}

func (p *Playback[P, C]) convert(index int) replica.Slot {
	e := &p.cursor.Entities[index]
	if e.Generation == 0 || !p.replay.conversions[e.Type].known {
		return replica.Slot{Index: index}
	}
	conversion := &p.replay.conversions[e.Type]
	p.state = conversion.convert(e.Values, p.state)
	return replica.Slot{Index: index, Generation: e.Generation, Kind: conversion.kind, State: p.state}
}

// show moves the viewer, and the view to the moment.
func (p *Playback[P, C]) show(input func() C) {
	c, play := p.Client, p.play
	if c.game.hasAvatars() {
		for range play.pacer.Due(c.now) {
			play.runCommand(input)
		}
		p.viewer = play.predictor.State()
		p.confirmViewer()
	}
	play.advanceView(p.moment)
}
