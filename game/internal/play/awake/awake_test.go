package awake

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestTheRequestIsHeldOnlyWhileNeeded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var needed atomic.Bool
		var held atomic.Int32
		ctx, stop := context.WithCancel(t.Context())
		go follow(ctx, needed.Load, func() func() {
			held.Add(1)
			return func() { held.Add(-1) }
		})
		for _, want := range []int32{0, 1, 1, 0, 1} {
			needed.Store(want == 1)
			time.Sleep(3 * checkEvery)
			assert.Equal(t, want, held.Load())
		}
		stop()
		synctest.Wait()
		assert.Zero(t, held.Load())
	})
}

func TestTheSystemsRequestCanBeMadeAndReleased(t *testing.T) {
	assert.NotPanics(t, func() { hold()() })
}
