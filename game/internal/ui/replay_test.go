package ui

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/client/replays"
	"github.com/lanfall-game/lanfall/game/internal/client/spectate"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
)

func keptReplay(t *testing.T) []byte {
	data, err := os.ReadFile("../client/replays/testdata/format1.replay")
	require.NoError(t, err)
	return data
}

func TestADroppedReplayIsSteeredByKeysAndPointer(t *testing.T) {
	t.Parallel()
	d := drive(t, nil)
	d.drops.take(fstest.MapFS{"notes.txt": {Data: []byte("no")}, "final (1).bin": {Data: keptReplay(t)}})
	d.await("Leave")
	p := d.watching()
	player, replay := p.player, p.player.Replay
	d.press(input.Space, input.Home)
	assert.InDelta(t, replay.Start, player.Position(), 1000)
	d.press(input.Right, input.Key(ebiten.KeyPeriod), input.Key(ebiten.KeyPeriod), input.Key(ebiten.KeyComma))
	assert.InDelta(t, replay.Start+5*time.Second+time.Second/time.Duration(replay.TickRate), player.Position(), 1000)
	d.press(input.Up, input.Up, input.Up)
	assert.True(t, d.shows("4×"))
	d.press(input.Down, input.Down, input.Down, input.Down, input.Down)
	assert.True(t, d.shows("0.25×"))

	d.press(input.PageDown)
	d.click("Eyes")
	assert.Equal(t, spectate.Eyes, p.frame.Watching.View)
	assert.True(t, p.frame.Scene.Gun.Shown)
	for _, d.size = range sizes {
		d.look("through a player's eyes")
	}
	d.checkReadable("a replay")
	d.click("Free")
	from := p.frame.Scene.Camera.Pos
	d.frame(input.State{Held: d.keys[input.Back]})
	assert.NotEqual(t, from, p.frame.Scene.Camera.Pos, "the free camera flies during a pause")

	left := []input.Control{input.MouseLeft}
	d.frame(input.State{Held: left, Pressed: left, CursorX: float64(d.size.X) / 2, CursorY: (p.bar.area.Y + 21) * d.Scale})
	d.frame(input.State{})
	assert.InDelta(t, 0.5, player.Position().Seconds()/replay.Length.Seconds(), 0.05, "a click on the bar seeks")
	d.frame(input.State{Held: d.keys[input.Scores]})
	assert.True(t, d.shows("Deaths"))
	d.press(input.Escape)
	assert.True(t, d.shows("Quit"))

	d.drops.take(fstest.MapFS{"x.replay": {Data: keptReplay(t)[:100]}})
	d.await("x.replay is damaged")
}

func TestAReplayOpensOnTheViewerAndStepsThroughTheirFrags(t *testing.T) {
	t.Parallel()
	source := replays.Bytes("kept.replay", keptReplay(t))
	replay, err := source.Open()
	require.NoError(t, err)
	people := slices.DeleteFunc(slices.Clone(replay.Result.Players), func(p results.Participation) bool { return p.Bot })
	viewer := people[0].Name
	d := drive(t, func(o *Options) { o.Play.Player = viewer })
	p := d.watch(source)
	d.await("Own frags")
	d.press(input.Space)
	followed, _ := p.frame.Row(p.frame.Watching.Followed.Slot)
	assert.Equal(t, viewer, followed.Name)
	d.touching = true
	for _, d.size = range phones {
		d.frame(input.State{})
	}
	d.touching = false

	// The player with the first frag may be a bot, and is sure to have one.
	slot := replay.Marks[0].Slot
	count := func() (marks int) {
		p.player.Camera.Followed = slot
		for p.player.Control.Seek(replay.Length); p.player.PreviousMark() && marks <= len(replay.Marks); marks++ {
			d.frame(input.State{})
			assert.True(t, !p.player.FollowedOnly || p.player.Camera.Followed == slot)
			if p.player.Position() == 0 {
				return marks + 1
			}
		}
		return marks
	}
	own := count()
	d.click("Own frags")
	assert.Positive(t, own)
	assert.Less(t, own, count())
}

func TestReplaysAreListedKeptAndDeleted(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	d := drive(t, func(o *Options) { o.Play.Replays = folder })
	d.click("Replays")
	d.await("No replays yet")
	d.click("Back")
	recorded := filepath.Join(folder, "2026-01-02_03-04-05_ctf-yard_0123abcd.replay")
	require.NoError(t, os.WriteFile(recorded, keptReplay(t), 0o644))
	junk := filepath.Join(folder, widest(0, 200)+".replay")
	require.NoError(t, os.WriteFile(junk, []byte("junk"), 0o644))
	require.NoError(t, os.Chtimes(junk, time.Time{}, time.Unix(1e9, 0)))
	d.click("Replays")
	d.await(" won")
	d.tour("the replays")
	d.click("Keep")
	assert.FileExists(t, recorded+".keep")
	d.click("Watch", "Leave", "Delete", "Cancel")
	assert.FileExists(t, recorded)
	d.click("Delete", "Delete")
	assert.NoFileExists(t, recorded)
	assert.NoFileExists(t, recorded+".keep")
	d.await("is not a replay")
	d.tour("a foreign file")
}

func TestAMatchEndsWithItsLastFragAndCanBeWatchedFromItsResult(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	d := drive(t, func(o *Options) {
		o.Start, o.Play.Player, o.Play.Replays = Solo, "Ada", folder
		o.Play.Bots, o.Play.FragLimit, o.Play.Instagib, o.Play.EndPause = 2, 1, true, time.Hour
	})
	d.await("The last frag")
	assert.True(t, d.shows(" fragged "))
	assert.Same(t, &d.match.lastFrag.frame.Scene, d.scene())
	d.checkReadable("the last frag")
	d.click("Replay")
	d.await("Leave")
	assert.Equal(t, folder, filepath.Dir(d.watching().source.Name))
	assert.NotEmpty(t, d.watching().player.Replay.Marks)
	d.click("Leave")
	d.await("Next match in")

	// A guest has no such file, and fetches it.
	d.opts.Play.Replays = t.TempDir()
	d.click("Replay", "Leave")
	saved, err := replays.List(d.opts.Play.ReplayFolder())
	require.NoError(t, err)
	require.Len(t, saved, 1)
	assert.True(t, saved[0].Finished)
}

func TestALessonIsOneClickAndIsUndone(t *testing.T) {
	t.Parallel()
	d := playing(t)
	m := d.match
	d.press(d.keys[input.NetPanel][0])
	d.click("Shots that miss")
	d.until("the lesson", func() bool {
		return !m.Network.LagCompensation && m.Me.Weapon == entities.Precise && len(m.Scene.Players) == 1 && m.Scene.Players[0].Vel.Len() > sim.RunSpeed/2
	})
	assert.Equal(t, 120*time.Millisecond, m.Link.Lag)
	assert.True(t, d.shows("Shoot the runner"))
	d.press(input.Escape, flipKey)
	d.until("lag compensation", func() bool { return m.Network.LagCompensation })
	assert.True(t, d.aiming() && d.shows("Your last shot"), "the lesson stays on screen during play")

	d.press(flipKey, d.keys[input.NetPanel][0])
	d.click("Close")
	d.until("all to be as before", func() bool { return m.Network.LagCompensation && len(m.Rows) == 1 })
	assert.Zero(t, m.Link)
}

func TestTheNetworkPanelFitsAndLeavesTheMiddleFree(t *testing.T) {
	t.Parallel()
	d := playing(t)
	m := d.match
	crowd(m.Frame, entities.Deathmatch, 256)
	m.Network.Lesson = client.Lesson{
		HasShot: true, HasSight: true, On: client.HitRate{Hits: 999, Shots: 999}, Off: client.HitRate{Shots: 999},
		Shot:  client.JudgedShot{ShotReport: proto.ShotReport{Actual: geom.V(300, 900, 0), Rewind: 250, Compensated: true}, Aim: geom.V(1, 0, 0), OnTarget: true},
		Sight: proto.SightReport{Counts: [3]uint16{88, 88, 88}, Others: []proto.Sighted{{Known: proto.Heard}}},
	}
	for i := -1; i < len(experiments); i++ {
		if i >= 0 {
			m.panel.experiment = &experiments[i]
		}
		d.pages, m.graphs, d.In = nil, true, new(input.State)
		for _, d.size = range sizes {
			d.look("a lesson in play")
		}
		d.checkReadable("a lesson in play")
		d.push(networkPage{})
		m.panel.tab = (i + 1) % len(networkTabs)
		d.tour("the network panel")
		d.checkReadable("the network panel")
		for _, label := range d.Labels {
			assert.False(t, label.Area.Overlaps(d.Screen.Centre().Around(240, 400)), label.Text)
		}
	}
}
