package web

import (
	"bytes"
	"context"
	"encoding/hex"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/render/baked"
)

const (
	// maxBaked parts are kept, which is all four of eight arenas and about 20 MB.
	maxBaked = 32
	// bakeTimeout is how long a visitor waits for a part. The baking goes on without them.
	bakeTimeout = 2 * time.Minute
)

// A baker makes the level, textures and light that a browser would take seconds over,
// when they are first asked for. It uses one core for each kind of part at most.
type baker struct {
	ctx     context.Context
	cache   string
	current func() *arena.Arena
	running sync.WaitGroup
	// turns holds a mutex for each of baked.Parts.
	turns [len(baked.Parts)]sync.Mutex

	mu sync.Mutex
	// jobs is ordered from oldest to newest.
	jobs []*bakeJob
}

type bakeJob struct {
	arena [32]byte
	part  string
	// done is closed once the rest is set.
	done   chan struct{}
	result baked.Part
	err    error
}

// job returns the job for a part of the present arena or of a built-in one, or else nil.
func (b *baker) job(hash [32]byte, part string) *bakeJob {
	kind := slices.Index(baked.Parts[:], part)
	b.mu.Lock()
	defer b.mu.Unlock()
	if part == baked.Light {
		if finished := b.find(hash, baked.FinishedLight); finished != nil && finished.isDone() {
			return finished
		}
	}
	if job := b.find(hash, part); job != nil || kind < 0 || b.ctx.Err() != nil {
		return job
	}
	a, known := b.current(), true
	if a == nil || a.Hash != hash {
		a, known = arena.Library{}.Find(hash)
	}
	if !known {
		return nil
	}
	job := &bakeJob{arena: hash, part: part, done: make(chan struct{})}
	b.jobs = append(b.jobs[max(len(b.jobs)+1-maxBaked, 0):], job)
	b.running.Go(func() {
		defer close(job.done)
		b.turns[kind].Lock()
		defer b.turns[kind].Unlock()
		job.result, job.err = baked.Make(b.ctx, a, part, b.cache)
	})
	return job
}

func (b *baker) find(hash [32]byte, part string) *bakeJob {
	if i := slices.IndexFunc(b.jobs, func(job *bakeJob) bool { return job.arena == hash && job.part == part }); i >= 0 {
		return b.jobs[i]
	}
	return nil
}

func (j *bakeJob) isDone() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

// wait returns when the jobs have ended. The context must have ended first.
func (b *baker) wait() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.running.Wait()
}

func (s *Site) serveBaked(w http.ResponseWriter, r *http.Request) {
	// A game that has followed the match here belongs to the old host's page.
	w.Header().Set("Access-Control-Allow-Origin", "*")
	extend(w, bakeTimeout+chunkTimeout)
	var job *bakeJob
	if hash, err := hex.DecodeString(r.PathValue("hash")); err == nil && len(hash) == len(job.arena) {
		job = s.baker.job([32]byte(hash), r.PathValue("part"))
	}
	if job == nil {
		http.NotFound(w, r)
		return
	}
	select {
	case <-job.done:
	case <-r.Context().Done():
	case <-time.After(bakeTimeout):
	}
	if !job.isDone() || job.err != nil {
		http.Error(w, "That is not baked yet.", http.StatusServiceUnavailable)
		return
	}
	// Another release may bake the same arena otherwise, so a browser asks whether its copy is still right.
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", `"`+job.result.Tag+`"`)
	if strings.HasPrefix(job.result.Type, "image/") {
		w.Header().Set("Content-Type", job.result.Type)
		s.downloads.serve(w, r, bytes.NewReader(job.result.Data))
	} else {
		s.serveGzip(w, r, job.result.Type, job.result.Data)
	}
}
