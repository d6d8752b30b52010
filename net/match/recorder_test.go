package match_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/match/matchtest"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/replay"
)

func (r *rink) nextRound() {
	s := r.Server()
	s.Do(func() { s.NewRound(nil, match.NewContent(rinkLevel)) })
}

func TestAFullDiskStopsTheRecordingAndNotTheMatch(t *testing.T) {
	var full atomic.Bool
	full.Store(true)
	match.SpoilDisk(t, func(size int) bool { return size < 3000 || !full.Load() })
	r := newRink(t.TempDir())
	s := r.Serve()
	guest := r.Join(netsim.Link{})
	r.Run(20 * time.Second)
	r.finish()
	r.Run(time.Second)
	assert.Equal(t, []error{syscall.ENOSPC}, r.failures)
	assert.Equal(t, match.Playing, guest.Stage())
	s.Do(func() { assert.Empty(t, s.Recorder().Path()) })
	files, err := r.folder.List()
	require.NoError(t, err)
	require.Len(t, files, 1)
	_, last := watchRink(t, readFile(t, filepath.Join(r.folder.Dir, files[0].Name))).requireTrue(t, r)
	assert.Greater(t, last, int64(rinkRate), "what was written still plays")

	full.Store(false)
	r.nextRound()
	r.Run(20 * time.Second)
	assert.True(t, watchRink(t, readFile(t, r.finish())).Replay().Finished)
	assert.Len(t, r.failures, 1)
}

func TestADiskThatHangsHoldsUpNoTick(t *testing.T) {
	wake := make(chan struct{})
	match.SpoilDisk(t, func(int) bool { <-wake; return true })
	r := newRink(t.TempDir())
	r.Serve()
	r.Run(30 * time.Second)
	close(wake)
	_, last := watchRink(t, readFile(t, r.finish())).requireTrue(t, r)
	assert.GreaterOrEqual(t, last, int64(30*rinkRate))
}

func TestTheOldestReplaysGoFirstButNeverAKeptOne(t *testing.T) {
	r := newRink(t.TempDir())
	own := filepath.Join(r.folder.Dir, "My best goal.REPLAY")
	require.NoError(t, os.WriteFile(own, make([]byte, 100_000), 0o644))
	require.NoError(t, os.Chtimes(own, time.Time{}, time.Unix(1, 0)))
	r.Options.Replays.Limit = 12_000
	r.Serve()
	var paths []string
	for round := range 8 {
		r.Run(10 * time.Second)
		paths = append(paths, r.finish())
		require.NoError(t, os.Chtimes(paths[round], time.Time{}, time.Unix(int64(1000+round), 0)))
		if round == 1 {
			require.NoError(t, r.folder.SetKept(filepath.Base(paths[1]), true))
		}
		r.nextRound()
	}
	files, err := r.folder.List()
	require.NoError(t, err)
	require.Greater(t, len(files), 3)
	var total int64
	for i, file := range files[:len(files)-2] {
		assert.Equal(t, filepath.Base(paths[7-i]), file.Name)
		total += file.Size
	}
	assert.LessOrEqual(t, total, int64(12_000))
	assert.Greater(t, total+files[0].Size*5/4, int64(12_000), "no more is deleted than must be")
	assert.FileExists(t, paths[1])
	assert.FileExists(t, own)
	assert.Regexp(t, `^2001-09-0\d_[-\d]+_the-rink_[0-9a-f]{8}\.replay$`, filepath.Base(paths[0]))

	r.Run(5 * time.Minute)
	r.finish()
	r.Run(time.Second)
	require.Len(t, r.failures, 1)
	assert.EqualError(t, r.failures[0], "it has reached the limit of 0.012 MB")
}

func (r *rink) fetch(t *testing.T, p *matchtest.Player[skater, stride], round uint64) (answer match.Event) {
	p.OnEvent = func(ev match.Event) {
		if ev.Kind == match.ReplayArrived {
			answer = ev
		}
	}
	p.FetchReplay(round)
	require.True(t, r.Until(time.Minute, func() bool { return answer.Kind != 0 }))
	return answer
}

func TestAGuestFetchesAFinishedMatchButNoneInProgress(t *testing.T) {
	r := newRink(t.TempDir())
	s := r.Serve()
	guest := r.Join(netsim.Link{Lag: 150 * time.Millisecond, Loss: 0.1})
	r.Run(2 * time.Minute)
	round := guest.Round().ID
	assert.EqualError(t, r.fetch(t, guest, round).Err, "the match is not over")
	assert.EqualError(t, r.fetch(t, guest, round+1).Err, "this host has no replay of that match")
	var path string
	s.Do(func() { path = s.Recorder().Path() })
	require.Eventually(t, func() bool { _, err := os.Stat(path); return err == nil }, time.Minute, time.Millisecond)
	_, err := r.folder.OpenFinished(filepath.Base(path))
	assert.ErrorIs(t, err, replay.ErrUnfinished)

	r.finish()
	r.nextRound()
	fetched := r.fetch(t, guest, round)
	require.NoError(t, fetched.Err)
	assert.Equal(t, readFile(t, path), fetched.Replay.Data)
	assert.Greater(t, len(fetched.Replay.Data), 30_000)

	home := replay.Folder{Dir: filepath.Join(t.TempDir(), "new")}
	assert.Empty(t, home.Find(round))
	saved, err := home.Add(fetched.Replay.Name, fetched.Replay.Data)
	require.NoError(t, err)
	assert.Equal(t, saved, home.Find(round))
	file, err := home.OpenFinished(filepath.Base(saved))
	require.NoError(t, err)
	require.NoError(t, file.Close())
	inner := replay.Folder{Dir: filepath.Join(home.Dir, "inner")}
	for _, name := range []string{"../" + filepath.Base(saved), saved, "", "settings.json", `..\a.replay`} {
		_, err := inner.OpenFinished(name)
		assert.ErrorIs(t, err, fs.ErrNotExist, name)
	}
	require.NoError(t, s.Close())
}

func TestTheRecordingGoesOnUnderANewHost(t *testing.T) {
	r := newRink(t.TempDir())
	host := r.Host()
	r.Options.Replays.Dir = t.TempDir()
	heir := r.Join(netsim.Link{})
	r.Run(6 * time.Second)
	round := heir.Round().ID
	require.NoError(t, host.Close())
	before := watchRink(t, readFile(t, r.folder.Find(round)))
	_, handedOver := before.requireTrue(t, r)
	assert.False(t, before.Replay().Finished || before.Replay().CutShort || before.Replay().Resumed)
	_, err := r.folder.OpenFinished(filepath.Base(r.folder.Find(round)))
	assert.ErrorIs(t, err, replay.ErrUnfinished, "the match goes on elsewhere")

	require.True(t, r.Settle(5*time.Second))
	r.Run(6 * time.Second)
	after := watchRink(t, readFile(t, r.finish()))
	resumed, _ := after.requireTrue(t, r)
	assert.Equal(t, handedOver+1, resumed)
	assert.True(t, after.Replay().Finished && after.Replay().Resumed)
	assert.Equal(t, round, after.Replay().ID)
	assert.Equal(t, rinkLevel, after.Replay().Content())
}

func TestAHighlightShowsEverybodyEvenWithNoFolder(t *testing.T) {
	r := newRink("")
	s := r.Serve()
	guest := r.Join(netsim.Link{Lag: 100 * time.Millisecond, Loss: 0.05})
	var highlight *match.FetchedReplay
	guest.OnEvent = func(ev match.Event) {
		if ev.Kind == match.HighlightArrived {
			highlight = ev.Replay
		}
	}
	var marked int64
	for range 2 {
		r.Run(21 * time.Second)
		s.Do(func() {
			marked = s.Tick()
			s.Recorder().MarkHighlight()
		})
	}
	r.Run(time.Minute)
	s.Do(s.Recorder().SendHighlight)
	r.Run(2 * time.Second)
	require.NotNil(t, highlight)

	replay, err := openRink(highlight.Data)
	require.NoError(t, err)
	game := rinkGame()
	game.LoadsContent = true
	p, err := game.Playback(replay)
	require.NoError(t, err)
	p.Ready()
	v := &rinkViewer{Playback: p, now: r.Now, onEvent: func(match.Event) {}}
	v.pass(0)
	first, last := v.requireTrue(t, r)
	assert.InDelta(t, 7*rinkRate, marked-first, 3*rinkRate)
	assert.InDelta(t, 1.5*rinkRate, last-marked, 0.6*rinkRate)
	assert.EqualError(t, r.fetch(t, guest, guest.Round().ID).Err, "this host does not record its matches")
}
