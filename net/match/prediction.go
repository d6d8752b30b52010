package match

import (
	"errors"
	"math"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/predict"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	maxExtrapolation = 200 * time.Millisecond
	// correctionHalfLife is the time in which half of a correction is eased in.
	correctionHalfLife = 58 * time.Millisecond
	// On a link with no loss a command is sent cleanRepeats more times.
	// Otherwise, and for cautionTime after the server has missed one, it is repeated
	// until it is confirmed, for up to maxRepeatTime.
	cleanRepeats  = 2
	cautionTime   = 5 * time.Second
	maxRepeatTime = 2 * time.Second / 3
	// maxInput leaves room in a datagram for the session's own bytes.
	maxInput = 1100
)

// A prediction is a client's part in one round: its commands, the state that
// they lead to, and the snapshots that check it.
type prediction[P comparable, C any] struct {
	client *Client[P, C]
	rate   tickRate
	mirror *replica.Mirror
	view   *replica.View
	clock  *predict.Clock
	pacer  *predict.Pacer
	// seen is the moment that the game last drew, if gameSetsSeen.
	seen         float64
	gameSetsSeen bool
	assembler    snapshotAssembler

	// entities runs the game's predicted kinds ahead, in the ticks after snapshotTick.
	entities     *replica.Prediction
	kinds        predictedKinds
	snapshotTick int64

	predictor *predict.Predictor[P, pendingCommand[C]]
	smoother  *replica.Smoother[P]
	replaying bool
	own       *replica.Entity
	confirmed P
	// newest is the number of the latest command. Command queue.last was meant
	// for the game's tick anchor, and each later one for the tick after.
	newest       predict.Seq
	queue        queueState
	anchor       int64
	carefulUntil time.Time
	// commandOffset is the newest snapshot's tick less its last command; see snapshotPacket.inStep.
	commandOffset predict.Seq

	// These are kept here so that using them does not allocate.
	codec  wire.Codec
	input  input[C]
	packet inputPacket
}

type pendingCommand[C any] struct {
	timedCommand[C]
	seq predict.Seq
}

func newPrediction[P comparable, C any](c *Client[P, C]) *prediction[P, C] {
	g, rate := c.game, tickRate(c.loader.TickRate)
	p := &prediction[P, C]{
		client: c, rate: rate, mirror: g.registry().NewMirror(int(rate)), kinds: g.predictedKinds(),
		clock: predict.NewClock(rate.period()), pacer: predict.NewPacer(rate.period()),
		input: input[C]{layout: g.Command, aims: g.Aims, stamp: c.loader.stamp},
	}
	p.view = p.mirror.View()
	p.entities = p.mirror.NewPrediction(p.kinds.shown, p.halfLife())
	p.predictor = predict.New(p.step)
	return p
}

func (p *prediction[P, C]) halfLife() float64 {
	return float64(correctionHalfLife) / float64(p.rate.period())
}

// tick returns the Tick in which a command runs.
func (p *prediction[P, C]) tick(seq predict.Seq) Tick {
	number := p.tickOf(seq)
	return Tick{
		Number: number, Rate: int(p.rate), Replayed: p.replaying, Ahead: int(max(number-p.snapshotTick, 0)),
		World: p.entities.World(), Player: p.client.members.self, Level: p.client.loader.level, predicted: p.kinds.byKind,
	}
}

// step runs one command and the rest of its tick, as the server will.
func (p *prediction[P, C]) step(state P, cmd pendingCommand[C]) P {
	g, world, tick := p.client.game, p.entities.World(), p.tick(cmd.seq)
	state = g.Player.Quantize(g.Step(tick, state, cmd.command))
	if len(p.kinds.all) == 0 || p.own == nil {
		return state
	}
	g.Player.Set(world, p.own.ID(), state)
	// A command that is late runs in a tick that the snapshot already has.
	if tick.Ahead > 0 {
		g.simulate(tick)
	}
	if simulated, ok := g.Player.Get(world, p.own.ID()); ok {
		return simulated
	}
	return state
}

// gameTick is the game's last tick in the newest snapshot.
func (p *prediction[P, C]) gameTick() int64 {
	return int64(p.client.clock.gameTime(float64(p.mirror.Tick())))
}

func (p *prediction[P, C]) tickOf(seq predict.Seq) int64 {
	return p.anchor + int64(int16(seq-p.queue.last))
}

// runTicks makes, predicts and sends the commands that are due.
func (p *prediction[P, C]) runTicks(input func() C) {
	c := p.client
	due := p.pacer.Due(c.now)
	if due == 0 {
		return
	}
	if !c.game.hasAvatars() {
		p.acknowledge()
		return
	}
	for range due {
		switch {
		case c.stage != Playing:
		case c.clock.stopped:
			// Corrections are still eased in.
			p.smoother.Step(p.predictor.State())
			p.entities.Step()
		default:
			p.runCommand(input)
		}
	}
	if c.stage != Ended {
		p.sendInput(due)
	}
}

func (p *prediction[P, C]) runCommand(input func() C) {
	var cmd C
	if input != nil {
		// The command is predicted as the server will receive it.
		cmd = p.client.game.Command.Quantize(input())
	}
	seen := max(p.view.Moment(), 0)
	if p.gameSetsSeen {
		seen = p.seen
	}
	p.newest++
	timed := timedCommand[C]{cmd, seenAt(int64(math.Round(seen*seenSteps))) % (1 << seenBits)}
	before, after := p.predictor.State(), p.predictor.Apply(pendingCommand[C]{timed, p.newest})
	p.smoother.Step(after)
	p.entities.Step()
	if stepped := p.client.Stepped; stepped != nil {
		stepped(before, after)
	}
}

// acknowledge is sendInput for a game with no commands, which is silent while no snapshot comes.
func (p *prediction[P, C]) acknowledge() {
	if ack := p.mirror.Ack(); ack != p.input.ack {
		p.input.ack = ack
		p.packet.data, _ = p.codec.Append(p.packet.data[:0], &p.input) // it has no limit to break
		_ = p.client.node.Send(session.Unreliable, &p.packet)          // if it is lost, another snapshot comes
	}
}

// sendInput sends the fresh newest commands, and repeats earlier ones in case they were lost.
func (p *prediction[P, C]) sendInput(fresh int) {
	c, in := p.client, &p.input
	// Those in the server's queue have arrived and need no repeating.
	needed := min(int(p.newest-p.queue.last)-max(p.queue.lead+p.queue.late, 0), int(p.rate.ticks(maxRepeatTime)))
	count := max(needed, 0)
	if c.now.After(p.carefulUntil) && c.node.Stats().Loss == 0 {
		count = min(count, fresh+cleanRepeats)
	}
	in.ack, in.complete = p.mirror.Ack(), count >= needed
	for {
		var pending []pendingCommand[C]
		in.first, pending = p.predictor.Pending(count)
		in.commands, in.seen = in.commands[:0], in.seen[:0]
		for _, cmd := range pending {
			in.commands, in.seen = append(in.commands, cmd.command), append(in.seen, cmd.seen)
		}
		p.packet.data, _ = p.codec.Append(p.packet.data[:0], in) // a layout brings every value within its limits
		if len(p.packet.data) <= maxInput || count <= 1 {
			break
		}
		count /= 2
	}
	// An input that cannot be queued is a lost one, and the next repeats it.
	_ = c.node.Send(session.Unreliable, &p.packet)
}

func (p *prediction[P, C]) readSnapshot(packet *snapshotPacket) error {
	c := p.client
	err := p.mirror.Read(packet.data)
	if errors.Is(err, replica.ErrStale) {
		return nil
	}
	if err != nil {
		return err
	}
	c.totals.Snapshots++
	c.node.SetProgress(time.Duration(p.mirror.Tick()) * p.rate.period())
	p.clock.Observe(c.now, p.mirror.Tick())
	c.inbox.markReady(c.now, p.mirror.Tick(), p.mirror.Complete())
	if c.game.hasAvatars() {
		if packet.inStep {
			packet.last = predict.Seq(p.mirror.Tick()) - p.commandOffset
		}
		p.commandOffset = predict.Seq(p.mirror.Tick()) - packet.last
		if !p.findOwn() {
			return nil
		}
		p.followQueue(packet.queueState)
		p.reconcile()
	}
	c.stage, c.events = Playing, append(c.events, Event{Kind: Snapshot})
	return nil
}

// findOwn reports whether the player's own entity has arrived.
func (p *prediction[P, C]) findOwn() bool {
	if p.own != nil {
		return true
	}
	self, _ := p.client.Self()
	for e := range p.client.game.Player.Newest(p.view) {
		if e.ID() == self.Entity {
			p.own = e
		}
	}
	return p.own != nil
}

// followQueue takes the server's report on the player's command queue, and steers the pacer by it.
func (p *prediction[P, C]) followQueue(queue queueState) {
	c := p.client
	queue.last = nearestSeq(queue.last, p.newest)
	p.queue, p.snapshotTick = queue, p.gameTick()
	p.anchor = p.snapshotTick - int64(queue.late)
	if queue.missing {
		p.carefulUntil = c.now.Add(cautionTime)
	}
	if queue == (queueState{}) && p.newest < 1<<8 {
		// No command has run yet, so the first one's tick is a guess.
		p.anchor += max(p.rate.ticks(c.node.Stats().RTT)-int64(p.newest), 0)
	} else if !c.clock.stopped {
		p.pacer.Steer(queue.lead)
	}
}

// reconcile checks the prediction against the server's state.
func (p *prediction[P, C]) reconcile() {
	layout := p.client.game.Player
	p.confirmed = layout.Latest(p.own)
	if p.smoother == nil {
		p.smoother = layout.NewSmoother(p.confirmed, p.halfLife())
	}
	if !p.predictor.Confirm(p.queue.last) {
		return
	}
	p.rollBack()
	p.replaying = true
	if p.predictor.Settled() != p.confirmed || !p.entities.AtRest() {
		p.predictor.Replay(p.confirmed)
	} else if !p.entities.Empty() {
		// The commands have gone as predicted. Running them again against each new
		// guess at the Unseen entities would only move the player to and fro.
		_, pending := p.predictor.Pending(math.MaxInt)
		for _, cmd := range pending {
			if tick := p.tick(cmd.seq); tick.Ahead > 0 {
				p.client.game.simulate(tick)
			}
		}
	}
	p.replaying = false
	phase := p.phase()
	ownMoved, othersMoved := p.smoother.Correct(p.predictor.State(), phase), p.entities.Correct(phase)
	if ownMoved || othersMoved {
		p.client.totals.Corrections++
	}
}

func (p *prediction[P, C]) rollBack() {
	self, _ := p.client.Self()
	p.entities.RollBack(p.kinds.all, func(e *replica.Entity) bool {
		wanted := p.kinds.byKind[e.Kind()].wanted
		return wanted == nil || wanted(self, e)
	})
}

func (p *prediction[P, C]) momentToDraw() float64 {
	if !p.client.Techniques.Interpolation {
		return float64(p.mirror.Tick())
	}
	return p.clock.At(p.client.now)
}

// phase is how much of the latest predicted tick has passed.
func (p *prediction[P, C]) phase() float64 {
	if p.client.clock.stopped {
		return 1
	}
	return p.pacer.Phase(p.client.now)
}

// advanceView moves the view to a moment, and reports the entities that come and go on the way.
func (p *prediction[P, C]) advanceView(moment float64) {
	c := p.client
	p.view.SetPrediction(nil, 0)
	if c.Techniques.Prediction && c.playback == nil {
		p.view.SetPrediction(p.entities, p.phase())
	}
	p.view.MaxExtrapolation = 0
	if c.Techniques.Extrapolation && !c.clock.stopped && c.playback == nil {
		p.view.MaxExtrapolation = float64(p.rate.ticks(maxExtrapolation))
	}
	for _, change := range p.view.Advance(moment) {
		c.events = append(c.events, entityEvent(change))
	}
}

func (p *prediction[P, C]) timing() Timing {
	c := p.client
	t := Timing{
		Tick: p.gameTick(), Drawn: c.clock.gameTime(p.view.Moment()),
		Predicted: p.tickOf(p.newest), Phase: p.phase(),
		Queued: time.Duration(max(p.queue.lead+p.queue.late, 0)) * p.rate.period(), Paused: c.clock.paused,
	}
	if c.Techniques.Interpolation {
		t.Interpolation = p.clock.Delay()
	}
	return t
}
