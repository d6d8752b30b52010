// Package awake keeps a computer from going to sleep by itself, as a laptop
// would in the middle of a match that it hosts. Closing the lid still works.
package awake

import (
	"context"
	"time"
)

// checkEvery is well under the minute that is the shortest wait before sleep.
const checkEvery = 10 * time.Second

// While keeps the computer awake whenever needed reports true, until ctx ends.
func While(ctx context.Context, needed func() bool) { follow(ctx, needed, hold) }

func follow(ctx context.Context, needed func() bool, hold func() (release func())) {
	var release func()
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-time.After(checkEvery):
		}
		wanted := ctx.Err() == nil && needed()
		if wanted && release == nil {
			release = hold()
		} else if !wanted && release != nil {
			release()
			release = nil
		}
	}
	if release != nil {
		release()
	}
}
