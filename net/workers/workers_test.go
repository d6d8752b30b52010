package workers_test

import (
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanfall-game/lanfall/net/workers"
)

func TestEveryItemIsDoneOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2 * workers.Max))
	for _, count := range []int{0, 1, 19, 20, 21, 1000, 4099} {
		var byWorker [workers.Max][]int
		workers.Each(count, 10, func(worker, item int) { byWorker[worker] = append(byWorker[worker], item) })
		done := slices.Sorted(slices.Values(slices.Concat(byWorker[:]...)))
		assert.Len(t, done, count)
		for i, item := range done {
			assert.Equal(t, i, item)
		}
		if count < 20 {
			assert.Len(t, byWorker[0], count, "so few are left to the caller")
		}
	}
}

func TestWorkersRunAtTheSameTime(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	var bothBegun sync.WaitGroup
	bothBegun.Add(2)
	var workerOf [2]int
	workers.Each(2, 1, func(worker, item int) {
		workerOf[item] = worker
		bothBegun.Done()
		bothBegun.Wait()
	})
	assert.ElementsMatch(t, []int{0, 1}, workerOf)
}
