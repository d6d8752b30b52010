package replays_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/client/replays"
	"github.com/lanfall-game/lanfall/game/internal/client/spectate"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/server"
)

var keepAs = flag.String("keep", "", "record a new replay into testdata under this `name`, with what it shows today")

// A transcript is what a replay shows. Places are compared loosely, since a later release may keep them less exactly.
type transcript struct {
	Facts  []string
	Places map[string]geom.Vec
}

func transcribe(t *testing.T, replay *replays.Replay) transcript {
	out := transcript{Places: map[string]geom.Vec{}}
	note := func(facts ...any) { out.Facts = append(out.Facts, strings.TrimSpace(fmt.Sprintln(facts...))) }
	note(replay.Setup.Server, replay.Setup.Rules.Mode, replay.Setup.Rules.ScoreLimit, replay.TickRate, replay.Start, replay.Length, replay.Finished)
	require.NoError(t, replay.Check(func(at time.Duration, n proto.LogEntry) {
		note(at.Round(time.Millisecond), n.Player, n.Victim, uint8(n.Weapon), n.Text)
	}))
	for _, p := range replay.Result.Players {
		note(p.Name, p.Team, p.Score, p.Frags, p.Deaths, p.Damage, p.Accuracy, p.Captures)
	}
	note(len(replay.Marks), "marks")
	v := watch(t, replay)
	v.Camera.View, v.Camera.Followed, v.Control.Paused = spectate.Chase, 1, true
	for at := 2 * time.Second; at < replay.Length; at += replay.Length / 6 {
		v.Control.Seek(at.Truncate(time.Second))
		out.add(t, fmt.Sprint(at.Truncate(time.Second)), v.pass(0))
	}
	return out
}

func (out *transcript) add(t *testing.T, at string, f *client.Frame) {
	require.NoError(t, f.Err)
	note := func(facts ...any) { out.Facts = append(out.Facts, at+" "+strings.TrimSpace(fmt.Sprintln(facts...))) }
	followed := f.Watching.Followed
	note("phase", uint8(f.Phase), f.TeamPoints, "followed", followed.Health, followed.Armour, followed.Ammo[entities.Rapid])
	for _, row := range f.Rows {
		p := f.Scene.Players[slices.IndexFunc(f.Scene.Players, func(p scene.Figure) bool { return p.ID == row.Slot })]
		note(row.Name, row.Team, row.Bot, row.Points, row.Deaths, uint8(p.Weapon), p.Dead)
		out.Places[at+" "+row.Name] = p.Pos
		out.Places[at+" "+row.Name+" aims"] = geom.Facing(geom.Angle(p.Yaw), int16(geom.Angle(p.Pitch))).Scale(50)
	}
	for _, line := range f.Messages {
		if line.Kind == proto.Talk {
			note(line.Player, line.Text)
		}
	}
	for _, p := range f.Scene.Pickups {
		note("pickup", uint8(p.Item), p.Present)
	}
	note(len(f.Scene.Rockets), "rockets")
	for _, flag := range f.Scene.Flags {
		out.Places[fmt.Sprint(at, " flag ", flag.Team)] = flag.Pos
	}
	out.Places[at+" lift"] = f.Scene.Movers[0].Offset
}

// These files are users' data. If this test fails, mend the code, as proto.replayFormat
// explains, and never the files. Add one for a new release with -keep.
func TestReplaysOfEarlierReleasesStillPlay(t *testing.T) {
	if *keepAs != "" {
		keep(t, filepath.Join("testdata", *keepAs))
	}
	paths, err := filepath.Glob("testdata/*.replay")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		text, err := os.ReadFile(strings.TrimSuffix(path, ".replay") + ".json")
		require.NoError(t, err)
		var want transcript
		require.NoError(t, json.Unmarshal(text, &want))
		replay := open(t, replays.File(path))
		assert.Empty(t, replay.Unknown(), "these were renamed or removed: enter each in Renamed in package proto, with \"\" if it is gone for good")
		got := transcribe(t, replay)
		assert.Equal(t, want.Facts, got.Facts)
		for what, place := range want.Places {
			assert.Less(t, got.Places[what].Dist(place), 1.0, what)
		}
	}
}

func keep(t *testing.T, stem string) {
	r := record(t, func(o *server.Options) {
		o.Mode, o.CaptureLimit, o.Bots, o.TickRate = entities.CaptureTheFlag, 2, 3, 30
	})
	text, err := json.MarshalIndent(transcribe(t, r.open(t)), "", " ")
	require.NoError(t, err)
	data, err := os.ReadFile(r.path)
	require.NoError(t, err)
	require.NoFileExists(t, stem+".replay")
	require.NoError(t, os.WriteFile(stem+".replay", data, 0o644))
	require.NoError(t, os.WriteFile(stem+".json", append(text, '\n'), 0o644))
}

func TestAFileThatCannotBePlayedIsExplained(t *testing.T) {
	whole, err := os.ReadFile("testdata/format1.replay")
	require.NoError(t, err)
	flipped, newer := slices.Clone(whole), slices.Clone(whole)
	flipped[len(whole)-200] ^= 1
	newer[8]++
	for want, data := range map[string][]byte{
		`^x.replay is not a replay; give a .replay file that Lanfall has recorded$`:    []byte("hello, world"),
		`^x.replay is damaged \(after \w+ of play\); get another copy of it$`:          flipped,
		`^x.replay is from a newer release \(its format is 2.*update Lanfall to watch`: newer,
	} {
		_, err := replays.Bytes("folder/x.replay", data).Open()
		assert.Regexp(t, want, err)
	}
	_, err = replays.File("testdata").Open()
	assert.EqualError(t, err, "testdata is not a file: give the path of a .replay file")

	cut := open(t, replays.Bytes("cut", whole[:len(whole)/2]))
	v := watch(t, cut)
	for v.Control.Speed = 4; !v.AtEnd(); {
		require.NoError(t, v.pass(250*time.Millisecond).Err)
	}
	assert.True(t, cut.CutShort && cut.Result == nil && cut.Length > 5*time.Second)
}
