// Package bench measures the figures that the documentation quotes. It sends
// only to loopback and to memory.
package bench

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/arena"
)

// Figure is one result.
type Figure struct {
	Bench string  `json:"bench"`
	Case  string  `json:"case"`
	What  string  `json:"what"`
	Value float64 `json:"value"`
	Unit  string  `json:"unit"`
}

// String is the figure as a line of a table.
func (f Figure) String() string {
	decimals := min(max(2-int(math.Floor(math.Log10(max(math.Abs(f.Value), 1)))), 0), 2)
	if f.Value == math.Trunc(f.Value) {
		decimals = 0
	}
	return fmt.Sprintf("%-10s %-28s %-34s %10s %s", f.Bench, f.Case, f.What, strconv.FormatFloat(f.Value, 'f', decimals, 64), f.Unit)
}

// run is one benchmark being run.
type run struct {
	ctx context.Context
	// arena, if not nil, replaces the built-in arenas in the benchmarks that go through them all.
	arena *arena.Arena
	// length is how long each case measures, in real or in virtual time.
	length time.Duration
	put    func(caseName, what string, value float64, unit string)
}

type benchmark struct {
	name string
	run  func(*run) error
	// onRequest marks one that takes too long to run with the others.
	onRequest bool
}

// The server benchmark comes first, so that the others do not add to the memory that it measures.
var benchmarks = []benchmark{
	{"server", serverLoad, false},
	{"bandwidth", bandwidth, false},
	{"aim", aim, false},
	{"sight", sight, false},
	{"thousand", thousand, false},
	{"crowd", crowd, false},
	{"migration", migration, false},
	{"replay", replayCosts, false},
	{"throughput", throughput, false},
	{"delay", delay, false},
	{"day", day, true},
	{"soak", soak, true},
}

// Names lists the benchmarks.
func Names() (names []string) {
	for _, b := range benchmarks {
		names = append(names, b.name)
	}
	return names
}

// Run runs the named benchmark, or with no name all but the long ones.
// Given an arena, bandwidth and sight measure that one in place of the built-in ones.
func Run(ctx context.Context, name string, length time.Duration, a *arena.Arena, report func(Figure)) error {
	for _, b := range benchmarks {
		if name != b.name && (name != "" || b.onRequest) {
			continue
		}
		r := &run{ctx: ctx, arena: a, length: length, put: func(caseName, what string, value float64, unit string) {
			report(Figure{b.name, caseName, what, value, unit})
		}}
		if err := b.run(r); err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
	}
	return nil
}

// durations is a series of timings.
type durations []time.Duration

func (d durations) mean() time.Duration {
	var sum time.Duration
	for _, v := range d {
		sum += v
	}
	return sum / time.Duration(max(len(d), 1))
}

func (d durations) p99() time.Duration {
	if len(d) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(d))[len(d)*99/100]
}

func ms(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
func us(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }
