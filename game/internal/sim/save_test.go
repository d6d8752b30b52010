package sim

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/net/wire"
)

// pit is a small arena with some of everything, where random input makes a fight.
func pit() *arena.Arena {
	return testmap.Room(box(-300, -300, 0, 300, 300, 300)).Spawn(-200, -200, 0).Spawn(200, 200, 0).Spawn(0, 0, 0).
		Fill("*lava", box(240, -300, 0, 300, -200, 4)).Teleporter(box(-300, 200, 0, -280, 300, 90), geom.V(0, 0, 0), 0).
		Put("item_overdrive", geom.V(100, 0, 0)).Put("weapon_launcher", geom.V(-100, -100, 0)).Put("item_armour", geom.V(0, 150, 0)).
		Put("item_flag_team1", geom.V(-150, 0, 0)).Put("item_flag_team2", geom.V(-60, 60, 0)).Arena()
}

// brawl plays ticks of random input, in which players also come, go and change team.
func brawl(w *World, players int, seed uint64, ticks int) {
	chance := rand.New(rand.NewPCG(seed, 0))
	cmds := make([]entities.Command, players)
	for range ticks {
		switch slot := chance.IntN(players); {
		case !w.Seats.taken(slot):
			w.seat(slot, entities.Free, slot%3 == 0)
		case chance.IntN(400) == 0:
			w.Leave(slot)
		case chance.IntN(100) == 0:
			w.SetTeam(slot, entities.Team(chance.IntN(4)))
		case chance.IntN(20) == 0 && w.Seats[slot].Player.Status == entities.Alive:
			w.env.Give(&w.Seats[slot].Player, entities.Item(chance.IntN(int(entities.AllItems))))
		}
		for slot := range cmds {
			if chance.IntN(20) == 0 {
				cmds[slot] = entities.Command{
					Forward: 3, Fire: chance.IntN(4) > 0, Jump: chance.IntN(5) == 0, Yaw: uint16(chance.Uint32()),
					Pitch: int16(-chance.IntN(2000)), Weapon: entities.Weapon(chance.IntN(int(entities.AllWeapons))),
				}
			}
			// Some commands are lost, so that owners and their projectiles drift apart.
			if w.Seats.taken(slot) && chance.IntN(10) > 0 {
				w.Run(w.Tick, slot, cmds[slot], nil)
			}
		}
		w.EndTick()
	}
}

func saved(t testing.TB, w *World) []byte {
	state, err := w.Save()
	require.NoError(t, err)
	return state
}

func restored(t testing.TB, w *World) *World {
	again, err := Restore(w.Arena, saved(t, w))
	require.NoError(t, err)
	return again
}

func TestARestoredWorldPlaysOnIdentically(t *testing.T) {
	a, seen := pit(), map[EventKind]bool{}
	for seed := range uint64(15 / stride()) {
		rules := Rules{
			Mode: entities.Mode(seed) % entities.AllModes, TickRate: MinRate + Rate(seed*7), Instagib: seed%7 == 6, Blocking: seed%2 == 0,
			WarmUp: time.Second, TimeLimit: 25 * time.Second, EndPause: time.Second,
		}
		w := NewWorld(a, rules, int64(seed)<<30, seed)
		for part := range uint64(20) {
			w.Events = nil
			again := restored(t, w)
			brawl(w, 8, seed<<8+part, 120)
			brawl(again, 8, seed<<8+part, 120)
			require.Equal(t, w.Events, again.Events, "%+v", rules)
			require.Equal(t, w.Seats, again.Seats, "%+v", rules)
			require.Equal(t, fmt.Sprint(w.Projectiles), fmt.Sprint(again.Projectiles), "%+v", rules)
			require.Equal(t, saved(t, w), saved(t, again), "%+v", rules)
			for _, n := range w.Events {
				seen[n.Kind] = true
			}
		}
	}
	if !testing.Short() {
		assert.Len(t, seen, int(EventKinds), "the kinds of event that the input causes: %v", seen)
	}
}

// notSaved lists what Restore is given, works out, or has no use for.
var notSaved = strings.Fields(`.Arena .Events .PastBounds .OnRays .Missing .env .mode .spawnChoices .bodies .targets.pos .Seats.target
	.Projectiles.Weapon .Projectiles.Fired .Projectiles.Pos .Projectiles.Vel
	.Projectiles.flight.Yaw .Projectiles.flight.Pitch .Projectiles.flight.Range
	.Seats.Player.Rockets.Yaw .Seats.Player.Rockets.Pitch .Seats.Player.Rockets.Range`)

func TestNoFieldIsLeftOutOfTheSavedState(t *testing.T) {
	w := NewWorld(pit(), Rules{Mode: entities.Duel}, 0, 1)
	w.Join(0, entities.Free)
	for p := &w.Seats[0].Player; len(w.Projectiles) == 0; {
		w.Run(w.Tick, 0, entities.Command{Weapon: entities.Rocket, Fire: true}, nil)
		require.Less(t, p.Age, int32(second))
	}
	before := saved(t, w)

	// visit changes each value in turn, and expects the saved state to change with it.
	var visit func(v reflect.Value, path string)
	visit = func(v reflect.Value, path string) {
		for _, skipped := range notSaved {
			if path == skipped {
				return
			}
		}
		v = reflect.NewAt(v.Type(), unsafe.Pointer(v.UnsafeAddr())).Elem() // to reach unexported fields
		old := reflect.ValueOf(v.Interface())
		switch {
		case v.Kind() == reflect.Struct:
			for i := range v.NumField() {
				visit(v.Field(i), path+"."+v.Type().Field(i).Name)
			}
			return
		case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
			require.Positive(t, v.Len(), "fill %s in this test", path)
			visit(v.Index(0), path)
			return
		case v.Kind() == reflect.Bool:
			v.SetBool(!v.Bool())
		case v.CanInt():
			v.SetInt(v.Int() ^ 1)
		case v.CanUint():
			v.SetUint(v.Uint() ^ 1)
		case v.CanFloat():
			v.SetFloat(v.Float() + 1)
		default:
			require.Failf(t, "unknown kind of field", "save %s, or list it in notSaved", path)
		}
		after, _ := wire.Marshal((*savedWorld)(w)) // a refused value was looked at too
		assert.NotEqual(t, before, after, "%s is not saved", path)
		v.Set(old)
	}
	visit(reflect.ValueOf(w).Elem(), "")
}

func TestOvertimeAndAPhasesLastTickSurviveASave(t *testing.T) {
	for _, played := range []int{99, 100, 500} {
		g := newGame(hall(), Rules{TimeLimit: lasting(100), EndPause: lasting(10)}, 2)
		g.wait(played)
		g.World = restored(t, g.World)
		g.wait(5)
		require.True(t, g.Overtime(), played)
		g.slay(1, 0)
		g.wait(1)
		require.Equal(t, entities.Over, g.Phase, "the next frag wins")
		g.wait(9)
		g.World = restored(t, g.World)
		require.False(t, g.Finished())
		g.wait(1)
		assert.True(t, g.Finished())
	}
}

func TestAStateOfAnotherArenaIsRefused(t *testing.T) {
	_, err := Restore(hall().Arena(), saved(t, NewWorld(pit(), Rules{}, 0, 1)))
	assert.ErrorContains(t, err, "another arena")
}

func TestAStateThatContradictsItselfIsRefused(t *testing.T) {
	for want, spoil := range map[string]func(w *World){
		"has no owner":     func(w *World) { w.Projectiles[0].Owner = 9 },
		"out of order":     func(w *World) { w.lastProjectile = 0 },
		"who is not there": func(w *World) { w.Seats[0].attacker = 9 },
		"wrong carrier":    func(w *World) { w.Flags[0] = Flag{State: entities.FlagCarried, Carrier: 9} },
		"of the living":    func(w *World) { w.targets = w.targets[1:] },
		"wrong team":       func(w *World) { w.Seats[0].Team = entities.Free },
		"queue twice":      func(w *World) { w.Queue = []int{1, 1} },
	} {
		g := lineUp(field(), entities.CaptureTheFlag, 0, 900)
		g.fire(0, entities.Rocket, g.chest(1))
		spoil(g.World)
		_, err := Restore(g.Arena, saved(t, g.World))
		assert.ErrorContains(t, err, want)
	}
}

// playsOn checks that a state is either refused or gives a world that runs and can be saved again.
func playsOn(t *testing.T, a *arena.Arena, state []byte) {
	if w, err := Restore(a, state); err == nil {
		brawl(w, 6, 1, 20)
		w.NextQueue()
		w.Restart()
		_, _ = w.Save() // a counter at its limit may be refused, but must not panic
	}
}

func brawled(t testing.TB, a *arena.Arena, mode entities.Mode) []byte {
	w := NewWorld(a, Rules{Mode: mode, Blocking: true}, 0, 1)
	brawl(w, 4, 1, 400)
	return saved(t, w)
}

func TestNoChangedBitOfAStatePanics(t *testing.T) {
	a := pit()
	for _, mode := range []entities.Mode{entities.CaptureTheFlag, entities.Duel} {
		state := brawled(t, a, mode)
		for bit := 0; bit < 8*len(state); bit += stride() {
			state[bit/8] ^= 1 << (bit % 8)
			playsOn(t, a, state)
			state[bit/8] ^= 1 << (bit % 8)
		}
	}
}

func FuzzRestore(f *testing.F) {
	a := pit()
	for mode := range entities.AllModes {
		f.Add(brawled(f, a, mode))
	}
	f.Fuzz(func(t *testing.T, state []byte) { playsOn(t, a, state) })
}

func BenchmarkSave256(b *testing.B) {
	w := NewWorld(pit(), Rules{}, 0, 1)
	brawl(w, 256, 1, 2000)
	for b.Loop() {
		b.ReportMetric(float64(len(saved(b, w))), "bytes")
	}
}
