// Command determinism plays one fixed input through the rules, in an arena of its own
// and in each built-in one, and prints a hash of every state on the way. Builds
// that print the same lines can play together.
package main

import (
	"crypto/sha256"
	"encoding/binary"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"time"

	"github.com/lanfall-game/lanfall/assets"
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
)

const (
	players = 15
	// The course takes a minute to try everything. The other arenas only add their geometry.
	courseLength, otherLength = time.Minute, 15 * time.Second
)

func main() {
	builtIn := flag.Bool("built-in", true, "play the built-in arenas too")
	flag.Parse()
	var others []assets.Arena
	if *builtIn {
		others = assets.Arenas() // an arena.Library has none of them in a browser
	}
	if err := report(os.Stdout, others); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func report(out io.Writer, others []assets.Arena) error {
	own := course()
	fmt.Fprintln(out, own.Name, replay(own, courseLength, func(*sim.World) {}))
	for _, other := range others {
		a, err := arena.Parse(other.Name, other.Source)
		if err != nil {
			return err
		}
		fmt.Fprintln(out, a.Name, replay(a, otherLength, func(*sim.World) {}))
	}
	return nil
}

// course has some of everything that takes arithmetic, at awkward angles.
func course() *arena.Arena {
	v, box := geom.V, testmap.Box
	return testmap.Room(box(-448, -448, 0, 448, 448, 400)).
		Prism(v(0, 0, 400), v(-448, 130, 0), v(-171, 448, 0), v(-448, 448, 0)).
		Prism(v(13, -7, 170), v(-40, -33, 0), v(61, -52, 0), v(47, 39, 0), v(-21, 58, 0)).
		Prism(v(37, 150, 0), v(-330, -400, 0), v(-210, -400, 0), v(-283, -400, 97)).
		Ramp(box(97, 250, 0, 320, 448, 101)).Stairs(box(180, -448, 0, 320, -300, 101), 7).
		Solid(box(320, -448, 0, 448, 448, 101)).
		Fill("*water", box(-448, -200, 0, -300, 60, 90)).Fill("*lava", box(-60, -448, 0, 20, -380, 4)).
		Pad(box(130, -60, 0, 200, 10, 8), v(391, 77, 101)).
		Teleporter(box(-120, 400, 0, 40, 448, 90), v(377, -201, 101), 163).
		Mover("func_plat", box(230, 60, 85, 320, 170, 101), "height", "97").Mover("func_door", box(-250, -260, 0, -60, -244, 130), "angle", "17").
		Put("item_overdrive", v(100, 130, 0)).Put("item_heavy_armour", v(-150, 90, 0)).Put("item_megahealth", v(30, -200, 0)).
		Put("item_flag_team1", v(-170, -120, 0)).Put("item_flag_team2", v(230, 140, 0)).
		Spawn(-200, 0, 0).Spawn(200, -180, 0).Spawn(0, 250, 0).Spawn(380, 300, 101).Arena()
}

// replay calls watch after each tick, and returns the hash.
func replay(a *arena.Arena, length time.Duration, watch func(*sim.World)) string {
	// A warm-up hands out every weapon; the match after it has pickups and scores.
	w := sim.NewWorld(a, sim.Rules{Mode: entities.CaptureTheFlag, Blocking: true, WarmUp: length * 2 / 3}, 0, 1)
	w.Join(0, entities.Spectator)
	for slot := 1; slot < players; slot++ {
		w.Join(slot, entities.Free)
	}
	var hands [players]hand
	input, hash := rand.NewPCG(1, 3), sha256.New()
	for range w.Rules.Rate().Ticks(length) {
		for slot := range hands {
			w.Run(w.Tick, slot, hands[slot].next(input), nil)
		}
		w.EndTick()
		for i := range w.Seats {
			s := &w.Seats[i]
			// Writing fixed-size values to a hash cannot fail.
			_ = binary.Write(hash, binary.LittleEndian, &s.Player)
			// The state is rounded, which hides most differences. A sweep shows every bit.
			pos, shot := sim.Position(&s.Player), sim.Shot{Weapon: entities.Spread, Yaw: s.Yaw, Pitch: s.Pitch}
			_ = binary.Write(hash, binary.LittleEndian, a.Sweep(pos, pos.Along(shot.Pellet(i), sim.ShotRange)))
			fmt.Fprintln(hash, s.Points, s.Deaths, s.Dealt, s.Suffered, s.Threat)
		}
		fmt.Fprintln(hash, w.Events, w.Flags, w.Regrows, w.TeamPoints)
		watch(w)
		w.Events = w.Events[:0]
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:12])
}

// A hand makes commands from whole numbers alone.
type hand struct {
	cmd  entities.Command
	turn uint16
}

func (h *hand) next(input *rand.PCG) entities.Command {
	below := func(n uint64) int { return int(input.Uint64() % n) }
	if below(25) == 0 {
		h.cmd.Forward, h.cmd.Side = int8(min(below(12)-3, entities.FullMove)), int8(below(7)-3)
		h.cmd.Jump, h.cmd.Fire = below(5) == 0, below(3) > 0
		h.cmd.Pitch, h.turn = int16((below(9000)-7000)>>below(8)), uint16(below(801)-400)
	}
	if below(120) == 0 {
		h.cmd.Weapon = entities.Weapon(below(uint64(entities.AllWeapons)))
	}
	h.cmd.Yaw += h.turn
	return h.cmd
}
