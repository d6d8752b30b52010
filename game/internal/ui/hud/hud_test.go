package hud

import (
	"image"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

func screen(now float64) *kit.UI {
	u := new(kit.UI)
	u.Begin(image.Pt(960, 540), new(input.State), now)
	return u
}

func texts(u *kit.UI) (all []string) {
	for _, l := range u.Labels {
		all = append(all, l.Text)
	}
	return all
}

func TestOnlyTeamMatesAreNamedThroughWalls(t *testing.T) {
	a, err := arena.Library{}.Open("")
	require.NoError(t, err)
	here := a.Spawns[0].Pos
	buried := here.Up(-200)
	f := &client.Frame{Arena: a}
	f.Scene.Camera.Pos = here
	f.Scene.Players = []scene.Figure{{ID: 0, Pos: here}, {ID: 1, Pos: buried}, {ID: 2, Pos: buried, Mate: true}, {ID: 3, Pos: here, Dead: true}}
	for slot, name := range []string{"In sight", "Hidden", "Mate", "Dead"} {
		f.Rows = append(f.Rows, client.Row{Slot: slot, Name: name})
	}
	u, y := screen(0), 100.0
	drawTags(u, f, func(geom.Vec) (paint.Point, bool) { y += 40; return paint.Pt(100, y), true })
	assert.Equal(t, []string{"In sight", "Mate"}, texts(u))
}

func TestDamageComesFromItsSide(t *testing.T) {
	assert.InDelta(t, -math.Pi/2, bearing(geom.V(0, 1, 0), 0), 1e-9, "facing +X, +Y is on the left")
	assert.InDelta(t, 0, bearing(geom.V(0, 1, 0), math.Pi/2), 1e-9)
}

func TestARunOfHitsAddsUpAndFades(t *testing.T) {
	var m aim
	shown := func(now float64) []string {
		u := screen(now)
		m.drawMarks(u, scene.Camera{})
		return texts(u)
	}
	hit := scene.Effect{Kind: scene.HitConfirmed, Amount: 8}
	m.note(hit, 1)
	m.note(hit, 1.1)
	assert.Equal(t, []string{"16"}, shown(1.2))
	assert.Empty(t, shown(3))
	m.note(hit, 3)
	assert.Equal(t, []string{"8"}, shown(3))
}

func TestTheViewersKillOutlastsACrowds(t *testing.T) {
	kills := []client.Line{{LogEntry: proto.LogEntry{Victim: "stale"}, Mine: true, Age: time.Minute}, {LogEntry: proto.LogEntry{Victim: "mine"}, Mine: true}}
	for i := range 20 {
		kills = append(kills, client.Line{LogEntry: proto.LogEntry{Victim: itoa(i)}})
	}
	u := screen(0)
	drawKills(u, killsArea(u), kills)
	assert.Equal(t, []string{"mine", "16", "17", "18", "19"}, texts(u))
}

func TestVerdict(t *testing.T) {
	free := func(mine, theirs int) client.Standings {
		return client.Standings{Rows: []client.Row{{Name: "Bo", Points: theirs}, {Name: "Me", Me: true, Points: mine}}}
	}
	teams := func(mine entities.Team, orange, blue int) client.Standings {
		return client.Standings{Mode: entities.TeamDeathmatch, TeamPoints: [2]int{orange, blue}, Rows: []client.Row{{Name: "Me", Me: true, Team: mine}}}
	}
	for want, s := range map[string]client.Standings{
		"Victory: You win": free(5, 4), "Draw: Nobody is ahead": free(4, 4), "Match over: Bo wins. You came 2nd": free(-1, 4),
		"Victory: Blue wins by 3 to 1": teams(entities.Blue, 1, 3), "Defeat: Orange wins by 2 to 0": teams(entities.Blue, 2, 0),
		"Match over: Blue wins by 1 to 0": teams(entities.Spectator, 0, 1),
	} {
		word, sentence := Verdict(&s)
		assert.Equal(t, want, word+": "+sentence)
	}
}

func TestWording(t *testing.T) {
	for n, want := range map[int]string{1: "1st", 4: "4th", 11: "11th", 22: "22nd", 113: "113th", 123: "123rd"} {
		assert.Equal(t, want, ordinal(n))
	}
	assert.Equal(t, "1:00", Clock(59100*time.Millisecond))
	assert.Equal(t, "1.0 MB/s", Rate(999_990))
}
