// Package workers shares the work of one tick among the processor's cores.
//
// Package match encodes snapshots with it. A game can use it for whatever it
// does for each player in turn, such as choosing what that player is sent.
package workers

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Max is the most workers that [Each] uses.
const Max = 8

// Each calls do for every item from 0 to count-1, and returns when all are done.
//
// Waking another core takes time, so it uses one worker for each perWorker items.
// The caller is worker 0. A worker's calls follow each other, so do may use the
// number, which is below [Max], to pick working memory.
func Each(count, perWorker int, do func(worker, item int)) {
	workers := min(count/max(perWorker, 1), Max)
	if workers > 1 {
		workers = min(workers, runtime.GOMAXPROCS(0))
	}
	if workers <= 1 {
		for item := range count {
			do(0, item)
		}
		return
	}
	// Taking a few items at a time keeps the workers from contending for the counter.
	const turnsPerWorker = 32
	batch := count/(workers*turnsPerWorker) + 1
	var taken atomic.Int64
	work := func(worker int) {
		for {
			first := int(taken.Add(int64(batch))) - batch
			if first >= count {
				return
			}
			for item := first; item < min(first+batch, count); item++ {
				do(worker, item)
			}
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < workers; worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
}
