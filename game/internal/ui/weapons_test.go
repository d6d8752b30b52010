package ui

import (
	"encoding/binary"
	"image"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/render/model"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/game/internal/sound"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
)

// firingRange is a match at 100 ms in which a shooter, in slot 0, faces a
// victim from within the best range of a weapon, and carries all weapons.
func firingRange(t *testing.T, w entities.Weapon, shooterOptions func(*lab.Lab) client.Options) (l *lab.Lab, shooter, victim *lab.Participant) {
	distance := min(sim.Specs[w].Far-10, 300)
	options := server.Options{Settings: lab.Settings(), Arena: testmap.Room(testmap.Box(-600, -600, 0, 600, 600, 400)).Spawn(0, 0, 0).Arena()}
	options.WarmUp = time.Hour
	l, link := lab.New(options), netsim.Link{Lag: 100 * time.Millisecond}
	shooter = l.Join(shooterOptions(l), link, session.Identity{})
	require.True(t, l.Settle())
	victim = l.Join(client.Options{Name: "Victim"}, link, session.Identity{})
	require.True(t, l.Settle())
	l.Server.Inspect(func(world *sim.World) {
		p := &world.Seats[1].Player
		p.Pos, p.Warps = sim.Fix(geom.V(distance, 0, 24.125), entities.PosScale), p.Warps+1
	})
	l.Run(2*time.Second, nil)
	return l, shooter, victim
}

// TestEveryWeaponWorksFromTheKeyToTheSpeaker fails for a row of sim.Specs that
// some part of the game does not know.
func TestEveryWeaponWorksFromTheKeyToTheSpeaker(t *testing.T) {
	var mixer sound.Mixer
	mixer.Load()
	mixer.SetVolume(100)
	for w := range entities.AllWeapons {
		t.Run(w.String(), func(t *testing.T) {
			l, shooter, victim := firingRange(t, w, func(*lab.Lab) client.Options { return client.Options{Name: "Shooter"} })
			var own, seen []scene.Effect
			isShot := func(e scene.Effect) bool { return e.Kind == scene.Fire && e.Weapon == w }
			var shotAt, pressedAt time.Time
			play := func(d time.Duration, controls client.Controls) {
				l.Frames(d, 60, func() {
					shooter.Control(shooter.Now, controls)
					own, seen = append(own, shooter.Frame(shooter.Now).Scene.Effects...), append(seen, victim.Frame(victim.Now).Scene.Effects...)
					if shotAt.IsZero() && slices.ContainsFunc(own, isShot) {
						shotAt = l.Now
					}
				})
			}
			play(time.Second, client.Controls{Select: int(w) + 1})
			pressedAt = l.Now
			play(20*time.Millisecond, client.Controls{Fire: true})
			play(time.Second, client.Controls{})

			require.False(t, shotAt.IsZero(), "the shooter sees no shot")
			assert.Less(t, shotAt.Sub(pressedAt), 50*time.Millisecond, "the shot is not predicted")
			assert.Zero(t, shooter.Totals().Corrections)
			assert.True(t, slices.ContainsFunc(own, func(e scene.Effect) bool { return e.Kind == scene.HitConfirmed }), "it does no damage")
			require.True(t, slices.ContainsFunc(seen, isShot), "the victim sees no shot of this weapon")
			assert.Equal(t, w, victim.Frame(victim.Now).Scene.Players[0].Weapon)

			assert.NotEmpty(t, model.Weapons[w].Body, "it has no model")
			assert.NotZero(t, scene.WeaponColour(w), "it has no colour")
			assert.NotZero(t, paint.Guns[w], "it has no icon")
			assert.NotEmpty(t, input.LoadBindings(nil)[input.Weapon1+input.Action(w)], "it has no key")
			assert.Contains(t, hudTexts(shooter.Frame(shooter.Now)), w.String())

			mixer.Hear(&scene.Scene{Effects: []scene.Effect{seen[slices.IndexFunc(seen, isShot)]}})
			samples := make([]float32, 1<<18)
			require.NoError(t, binary.Read(&mixer, binary.LittleEndian, samples))
			assert.Greater(t, slices.Max(samples), float32(0.05), "it has no sound")
			require.Zero(t, samples[len(samples)-1], "its sound would count for the next weapon")
		})
	}
}

func hudTexts(f *client.Frame) (texts []string) {
	u, h := new(kit.UI), hud.HUD{Look: settings.DefaultLook}
	u.Begin(image.Pt(960, 540), new(input.State), 0)
	h.Draw(u, f, hud.View{Project: func(geom.Vec) (paint.Point, bool) { return paint.Point{}, false }, Key: func(input.Action) string { return "" }})
	for _, label := range u.Labels {
		texts = append(texts, label.Text)
	}
	return texts
}

func TestABotOverTheNetworkFragsWithEveryWeapon(t *testing.T) {
	for w := range entities.AllWeapons {
		l, shooter, victim := firingRange(t, w, func(l *lab.Lab) client.Options { return l.Piloted("Shooter", bot.Hard) })
		deaths := 0
		assert.True(t, l.Until(30*time.Second, func() bool {
			l.Server.Inspect(func(world *sim.World) {
				p := &world.Seats[0].Player
				p.Owned, p.Weapon, p.Health = 1<<w, w, sim.FullHealth
			})
			victim.Control(victim.Now, client.Controls{})
			for _, entry := range shooter.TakeLog() {
				if entry.Victim == "Victim" && entry.Weapon == w {
					deaths++
				}
			}
			return deaths > 1
		}), "the %v", w)
	}
}

func TestTheWheelStepsThroughEveryWeaponInBothDirections(t *testing.T) {
	l, p, _ := firingRange(t, entities.Rapid, func(*lab.Lab) client.Options { return client.Options{Name: "Shooter"} })
	const count = int(entities.AllWeapons)
	for _, direction := range []int{1, -1} {
		for step := 1; step <= count; step++ {
			p.Control(p.Now, client.Controls{Cycle: direction})
			l.Run(50*time.Millisecond, nil)
			assert.EqualValues(t, (count+direction*step)%count, p.Self().Weapon)
		}
	}
}

func TestAnEmptyWeaponGivesWayToTheBestGunButNeverToTheSaw(t *testing.T) {
	l, p, _ := firingRange(t, entities.Rapid, func(*lab.Lab) client.Options { return client.Options{Name: "Shooter"} })
	p.Control(p.Now, client.Controls{Select: int(entities.Precise) + 1, Tilt: 1})
	l.Server.Inspect(func(w *sim.World) {
		w.Seats[0].Player.Ammo = [entities.AmmoKinds]uint8{entities.Precise: 1, entities.Spread: 1}
		w.Seats[0].Player.Owned &^= 1 << entities.Beam
	})
	var drawn []entities.Weapon
	l.Frames(6*time.Second, 60, func() {
		p.Control(p.Now, client.Controls{Fire: len(drawn) > 0 && p.Self().Ammo[entities.Rocket] == 0})
		if w := p.Self().Weapon; w != entities.Rapid || len(drawn) > 0 {
			drawn = slices.Compact(append(drawn, w))
		}
	})
	assert.Equal(t, []entities.Weapon{entities.Precise, entities.Spread, entities.Rapid}, drawn)
}
