package ui

import (
	"math"
	"net/netip"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sound"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
	"github.com/lanfall-game/lanfall/net/discover"
)

func newHome(t *testing.T) settings.Dirs {
	home := t.TempDir()
	return settings.Dirs{Config: home, Arenas: filepath.Join(home, "arenas")}
}

func TestTheMainMenuLeadsWithTheBusiestMatchThatHasRoom(t *testing.T) {
	t.Parallel()
	d := drive(t, nil)
	assert.False(t, d.shows("Join now"))
	play := d.place("Play")
	server := func(name string, port uint16, players int, compatible bool) discover.Server {
		return discover.Server{
			Info: discover.Info{Name: name, Players: players, MaxPlayers: 8, Locked: true},
			Addr: netip.AddrPortFrom(netip.IPv6Loopback(), port), Compatible: compatible,
		}
	}
	d.lan.source = fakeList{servers: []discover.Server{
		server("Quiet", 1, 1, true), server("Full", 2, 8, true), server("Old", 3, 7, false), server(widest(0, 40), 4, 5, true),
	}}
	d.frame(input.State{})
	assert.Equal(t, play, d.place("Play"), "nothing moves under the pointer")
	d.press(input.Enter)
	assert.Equal(t, "[::1]:4", d.top().(*passwordPage).address)
}

func TestOnlyTheFirstMatchHasEasyBots(t *testing.T) {
	t.Parallel()
	solo := func(o *Options) { o.Start, o.Play.Player = Solo, "Ada" }
	chosen := driveIn(t, newHome(t), func(o *Options) { solo(o); o.SkillChosen = true })
	assert.Equal(t, bot.Normal, chosen.opts.Play.Skill)

	home := newHome(t)
	first := driveIn(t, home, solo)
	first.await("Repeater")
	assert.Equal(t, bot.Easy, first.match.Hosted.Status().Skill)
	first.saver.save()
	assert.Equal(t, bot.Normal, driveIn(t, home, solo).opts.Play.Skill)
}

func TestJoinAsksForANameAtTheFirstStart(t *testing.T) {
	t.Parallel()
	d := driveIn(t, newHome(t), func(o *Options) { o.Start, o.Address = Join, "127.0.0.1:9" })
	require.True(t, d.shows("call you?"))
	assert.Nil(t, d.match)
	d.write("Bea")
	d.press(input.Enter)
	require.NotNil(t, d.match)
	assert.Equal(t, "Bea", d.playOptions().Player)
}

func TestARenamedPlayerIsTheSameOne(t *testing.T) {
	t.Parallel()
	d := drive(t, func(o *Options) { o.Play.Player = "Bob" })
	before := d.playOptions()
	d.click("Bob")
	d.write("by")
	require.NotEqual(t, "Bob", d.name())
	assert.Equal(t, before.Account, d.playOptions().Account)
}

func TestHowToPlayHasEveryWeaponAndThePlayersOwnKeys(t *testing.T) {
	t.Parallel()
	d := drive(t, nil)
	d.keys.Bind(input.Jump, input.PageUp)
	d.click("How to play")
	d.tour("how to play")
	for weapon := range entities.AllWeapons {
		assert.NotEmpty(t, hud.ItemUse(weapon.Item()))
		assert.True(t, d.shows(weapon.String()) && d.shows(hud.ItemUse(weapon.Item())), weapon)
	}
	assert.True(t, d.shows("Jump Page Up") && d.shows("Overdrive"))
}

func TestAJoinerIsToldTheObjectiveAndEachItemOnce(t *testing.T) {
	t.Parallel()
	d := playing(t)
	m := d.match
	require.True(t, d.shows(hud.Objective(&m.Frame.Frame)))
	eye := m.Scene.Camera
	ahead := geom.V(math.Cos(eye.Yaw), math.Sin(eye.Yaw), 0)
	namesArmourAt := func(distance float64) bool {
		d.Now += 10
		m.Scene.Pickups = []scene.Pickup{{Item: entities.Armour, Pos: eye.Pos.Along(ahead, distance), Present: true}}
		d.prefs.KnownItems = m.hud.Introduce(&m.Frame.Frame, d.Now, d.prefs.KnownItems)
		d.look("an item")
		return d.shows(hud.ItemUse(entities.Armour))
	}
	assert.False(t, namesArmourAt(900), "far away")
	assert.False(t, namesArmourAt(-100), "behind")
	assert.True(t, namesArmourAt(100))
	assert.False(t, namesArmourAt(100), "a second time")
}

func TestInstagibShowsOnlyTheLance(t *testing.T) {
	t.Parallel()
	d := drive(t, func(o *Options) { o.Start, o.Play.Player, o.Play.Instagib = Solo, "Ada", true })
	d.await("Lance")
	assert.NotContains(t, d.texts(), "100", "health")
	assert.NotContains(t, d.texts(), "7", "a slot's key")
}

func TestEnterOnTheKeyForBackAsksForAKey(t *testing.T) {
	t.Parallel()
	d := drive(t, nil)
	p := &settingsPage{tab: controlsTab}
	d.push(p)
	d.frame(input.State{})
	d.press(input.Down, input.Down, input.Enter)
	require.Equal(t, []page{p}, d.pages)
	assert.Equal(t, input.Back, p.action)
	d.press(input.Enter)
	assert.Equal(t, []input.Control{input.Enter}, d.keys[input.Back], "Enter can be bound, although there is a button")
}

func TestAnInterruptionShowsOverTheChatLine(t *testing.T) {
	t.Parallel()
	d := playing(t)
	d.push(&chatPage{text: "half a line"})
	d.match.Interruption = "Reconnecting"
	d.look("reconnecting")
	assert.True(t, d.shows("Reconnecting"))
	d.match.Interruption = ""
	d.look("back again")
	assert.True(t, d.shows("half a line"))
}

func TestAPlayerWhoReachesNobodyGetsThePointerAndAChoice(t *testing.T) {
	t.Parallel()
	d := playing(t)
	d.match.Interruption, d.match.Alone = "Nobody else can be reached.", true
	d.look("alone")
	assert.True(t, d.shows("Play on alone"))
	assert.False(t, d.aiming())
}

func TestMusicPlaysInTheMenuAndAfterAMatch(t *testing.T) {
	t.Parallel()
	assert.Equal(t, sound.MenuTune, drive(t, nil).tune())
	d := playing(t)
	assert.Equal(t, sound.NoTune, d.tune())
	d.match.Phase = entities.Over
	assert.Equal(t, sound.FinaleTune, d.tune())
}

func TestAimAssistIsMildAndOnlyForEnemiesInView(t *testing.T) {
	t.Parallel()
	f := playing(t).match.Frame.Frame
	f.Scene.Camera = scene.Camera{Pos: geom.V(0, 0, 40)}
	assisted := func(c client.Controls, p scene.Figure) client.Controls {
		p.ID, f.Scene.Players = 9, nil
		f.Scene.Players = append(f.Scene.Players, p)
		assistAim(&c, &f, 0.02)
		return c
	}
	walking, enemy := client.Controls{Side: 1}, scene.Figure{Pos: geom.V(400, 20, 40)}
	assert.InDelta(t, 0.003, assisted(walking, enemy).Turn, 0.002, "a little to the left")
	assert.InDelta(t, 0.65, assisted(client.Controls{Turn: 1}, enemy).Turn, 0.15, "slower")
	assert.Zero(t, assisted(client.Controls{}, enemy), "not for one who does nothing")
	assert.Equal(t, walking, assisted(walking, scene.Figure{Pos: enemy.Pos, Mate: true}))
	assert.Equal(t, walking, assisted(walking, scene.Figure{Pos: geom.V(400, 90, 40)}), "too far to the side")
	f.Scene.Camera.Pitch = -math.Pi / 4
	assert.Equal(t, walking, assisted(walking, scene.Figure{Pos: geom.V(100, 5, -60)}), "under the floor")
}
