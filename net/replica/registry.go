package replica

import (
	"fmt"
	"hash/fnv"
	"reflect"
)

// A Registry lists a game's entity types. The zero value is empty and ready.
// Both sides must [Define] the same types in the same order, before the first
// World or Mirror is made; after that any number of them may share it.
type Registry struct {
	layouts []*Layout
}

// Define adds the struct T to a Registry. layout runs once, and names each
// field that travels:
//
//	var tanks = replica.Define(&schema, func(l *replica.Layout, t *Tank) {
//		replica.Float(l, &t.X, 1.0/16, 4096).Smooth()
//		replica.Angle(l, &t.Heading, 10)
//		replica.Int(l, &t.Health, 0, 100)
//	})
//
// Define panics on a mistake in the layout, and past 64 types.
func Define[T any](r *Registry, layout func(l *Layout, v *T)) *Type[T] {
	if len(r.layouts) == maxKinds {
		panic(fmt.Sprintf("replica: cannot define %v: a Registry holds at most %d types", reflect.TypeFor[T](), maxKinds))
	}
	l := describe(layout)
	r.layouts = append(r.layouts, l)
	t := &Type[T]{registry: r, kind: Kind(len(r.layouts) - 1), layout: l}
	for _, n := range l.fields {
		t.fields = append(t.fields, n.field)
	}
	return t
}

// NewWorld returns an empty World at a tick, for a game of rate ticks a second.
func (r *Registry) NewWorld(rate int, tick int64) *World { return newWorld(r, r.format(rate), tick) }

// NewMirror returns an empty Mirror for a World of rate ticks a second.
func (r *Registry) NewMirror(rate int) *Mirror {
	f := r.format(rate)
	return &Mirror{
		format: f, registry: r, tick: -1, complete: never, pages: make(pages, f.history), read: make([]readSnapshot, f.history),
		scratch: make([]int32, maxLayoutFields),
	}
}

func (r *Registry) format(rate int) format {
	if rate < 1 {
		panic(fmt.Sprintf("replica: a rate of %d ticks a second: give the game's tick rate", rate))
	}
	made := format{kinds: make([]kindInfo, len(r.layouts)), history: minHistory, chainTicks: int64(rate / chainsPerSecond)}
	if rate > 2*minHistory {
		made.history = maxHistory
	}
	for i, l := range r.layouts {
		kind := &made.kinds[i]
		for _, n := range l.fields {
			f := n.field
			f.slope = n.perSecond / float64(rate)
			kind.add(f)
		}
		kind.weight, kind.interval = l.weight, l.interval
		kind.owner = l.owner
		kind.lasting = l.lasting
		kind.public = !l.filtered && !kind.ownerOnly()
		for axis, n := range l.position {
			kind.position, kind.positionStep[axis] = append(kind.position, n.number), n.step
		}
	}
	return made
}

// Fingerprint is a hash of every layout, with the names of its fields. Two
// programs with different fingerprints cannot read each other's snapshots.
func (r *Registry) Fingerprint() uint32 {
	h := fnv.New32a()
	for _, l := range r.layouts {
		for _, m := range l.members {
			fmt.Fprintln(h, m.storage, m.low, m.high)
		}
		for _, n := range l.fields {
			fmt.Fprintf(h, "%s %v %.6g %.6g\n", n.name, n.field, n.step, n.perSecond)
		}
		fmt.Fprintln(h, l.owner)
	}
	return h.Sum32()
}
