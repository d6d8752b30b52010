package predict_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/internal/predict"
)

const period = time.Second / 60

func add(position, move int) int { return position + move }

func TestARightPredictionIsNotReplayed(t *testing.T) {
	steps := 0
	p := predict.New(func(position, move int) int { steps++; return position + move })
	p.Apply(1)
	p.Apply(2)
	assert.False(t, reconcile(p, 1, 1))
	assert.Equal(t, 3, p.State())
	assert.Equal(t, 2, steps)
}

func TestOldAndImpossibleNewsIsIgnored(t *testing.T) {
	p := predict.New(add)
	for range 3 {
		p.Apply(1)
	}
	assert.True(t, reconcile(p, 2, 10))
	assert.False(t, reconcile(p, 1, 99))
	assert.False(t, reconcile(p, 4, 99))
	assert.Equal(t, 11, p.State())
	assert.True(t, reconcile(p, 2, 20), "the server may move a player without running a command")
	assert.Equal(t, 21, p.State())
}

func TestAServerThatNeverAnswersCostsBoundedMemory(t *testing.T) {
	p := predict.New(add)
	for range 5000 {
		p.Apply(1)
	}
	first, pending := p.Pending(1 << 20)
	assert.Len(t, pending, 1024)
	assert.EqualValues(t, 5000-1024+1, first)
	assert.Equal(t, 5000, p.State())
}

func TestEveryCommandRunsOnceThroughLossReorderingAndWrapAround(t *testing.T) {
	type packet struct {
		first predict.Seq
		cmds  []int
	}
	chance := rand.New(rand.NewPCG(1, 1))
	step := func(hash, cmd int) int { return hash*31 + cmd }
	p, server := predict.New(step), 0
	var queue predict.Queue[int]
	var inFlight []packet
	for tick := range 3<<16 + 100 {
		if tick%10 != 0 && tick < 3<<16+50 {
			p.Apply(chance.Int())
		}
		if first, cmds := p.Pending(64); chance.IntN(10) >= 3 {
			inFlight = append(inFlight, packet{first, slices.Clone(cmds)})
		}
		for len(inFlight) > chance.IntN(3) {
			i := chance.IntN(len(inFlight))
			queue.Put(inFlight[i].first, inFlight[i].cmds)
			inFlight = slices.Delete(inFlight, i, i+1)
		}
		for cmd := range queue.Tick() {
			server = step(server, cmd)
		}
		if chance.IntN(10) >= 3 && reconcile(p, queue.Last(), server) {
			require.FailNow(t, "a command was lost or run twice", "at tick %d", tick)
		}
	}
	assert.Equal(t, p.State(), server)
}

func TestAQueueBanksAtMostEightTicks(t *testing.T) {
	var queue predict.Queue[int]
	for range 100 {
		assert.Empty(t, slices.Collect(queue.Tick()))
	}
	assert.Equal(t, 100, queue.Starved())
	ran := 0
	for tick := range 50 {
		queue.Put(predict.Seq(1+tick*20), make([]int, 20))
		ran += len(slices.Collect(queue.Tick()))
		assert.Less(t, queue.Lead(), 24)
	}
	assert.Equal(t, 50+8, ran)
}

func TestHoldDelaysCommandsWithoutCountingAsBacklog(t *testing.T) {
	queue := predict.Queue[int]{Hold: 3}
	var ran [][]int
	for tick := range 5 {
		queue.Put(predict.Seq(tick+1), []int{tick})
		ran = append(ran, slices.Collect(queue.Tick()))
	}
	assert.Equal(t, [][]int{nil, nil, nil, {0}, {1}}, ran)
	assert.Zero(t, queue.Lead()+queue.Late())
}

func TestAPacerHoldsItsRateOnCoarseTimersAndDoesNotRaceAfterAStall(t *testing.T) {
	pacer, now, ticks := predict.NewPacer(period), time.Unix(1, 0), 0
	for end := now.Add(time.Minute); now.Before(end); now = now.Add(15600 * time.Microsecond) {
		ticks += pacer.Due(now)
	}
	assert.InDelta(t, 3600, ticks, 1)
	now = now.Add(time.Minute)
	assert.Equal(t, 8, pacer.Due(now))
	assert.Zero(t, pacer.Due(now))
	assert.InDelta(t, 0.75, pacer.Phase(pacer.Next().Add(-period/4)), 1e-6)
}

func TestAClockStaysBehindTheSnapshotsAndNeverRunsBackwards(t *testing.T) {
	delayWith := func(jitter time.Duration) time.Duration {
		chance, clock, start := rand.New(rand.NewPCG(2, 2)), predict.NewClock(period), time.Unix(1, 0)
		var last float64
		early := 0
		for tick := range int64(2000) {
			now := start.Add(time.Duration(tick)*period + time.Duration(chance.Float64()*float64(jitter)))
			moment := clock.At(now)
			if tick > 200 && moment > float64(1e6+tick-1) {
				early++
			}
			require.GreaterOrEqual(t, moment, last)
			last = moment
			clock.Observe(now, 1e6+tick)
		}
		assert.Less(t, early, 20, "frames that had to guess")
		return clock.Delay()
	}
	assert.InDelta(t, 25*time.Millisecond, delayWith(0), float64(time.Millisecond))
	assert.Greater(t, delayWith(16*time.Millisecond), 26*time.Millisecond)
}

func TestAPredictorThatIsKeptAcrossAReconnectGoesOn(t *testing.T) {
	p := predict.New(func(sum, cmd int) int { return sum + cmd })
	for range 40000 {
		p.Apply(1)
	}
	var queue predict.Queue[int]
	queue.Put(p.Pending(1))
	assert.Equal(t, []int{1}, slices.Collect(queue.Tick()))
	assert.EqualValues(t, 40000, queue.Last())
}

func TestCommandsKeepTheirOwnTicksThroughAStall(t *testing.T) {
	queue := predict.Queue[int]{Period: time.Second / 128}
	const stall = 16 // 125 ms
	for tick := range 40 {
		if tick < 5 || tick >= 5+stall {
			commands := make([]int, tick+1)
			for i := range commands {
				commands[i] = i
			}
			queue.Put(1, commands)
		}
		for meantFor := range queue.Tick() {
			require.Equal(t, meantFor, tick-queue.Late())
		}
	}
	assert.EqualValues(t, 40, queue.Last())
	assert.Zero(t, queue.Lead()+queue.Late())
}

// reconcile does with a server's state what a client does, and reports whether that was a correction.
func reconcile[S comparable, C any](p *predict.Predictor[S, C], last predict.Seq, state S) bool {
	if !p.Confirm(last) || p.Settled() == state {
		return false
	}
	p.Replay(state)
	return true
}
