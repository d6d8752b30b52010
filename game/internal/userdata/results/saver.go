package results

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
)

// A Saver writes to a Store in the background, in the order of its calls. It keeps
// what could not be written, and tries that again with the next. It is safe for
// concurrent use. With a Store that has no Dir it writes nothing.
type Saver struct {
	Store Store
	// OnError is told of a failure, from another goroutine.
	OnError func(error)

	mu sync.Mutex
	// last is closed when the latest job is done.
	last chan struct{}

	// Only the job that is running uses these.
	matches []*Match
	headers []Header
}

// Save returns at once.
func (s *Saver) Save(m *Match) {
	s.After(func() {
		s.matches = append(s.matches[max(len(s.matches)+1-MaxEvening, 0):], m)
		s.write()
	})
}

// SaveHeader returns at once. An evening with no match is not saved.
func (s *Saver) SaveHeader(h Header) {
	if h.Played == 0 {
		return
	}
	s.After(func() {
		s.headers = append(slices.DeleteFunc(s.headers, func(old Header) bool { return old.ID == h.ID }), h)
		s.write()
	})
}

// After calls f in another goroutine, once all that was asked for so far has been written or has failed.
func (s *Saver) After(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before, done := s.last, make(chan struct{})
	s.last = done
	go func() {
		defer close(done)
		if before != nil {
			<-before
		}
		f()
	}()
}

// Wait returns when After would call.
func (s *Saver) Wait() {
	done := make(chan struct{})
	s.After(func() { close(done) })
	<-done
}

// Close tries what has failed once more, and waits.
func (s *Saver) Close() {
	s.After(s.write)
	s.Wait()
}

func (s *Saver) write() {
	if s.Store.Dir == "" {
		s.matches, s.headers = nil, nil
		return
	}
	var failure error
	written := func(err error) bool {
		failure = cmp.Or(failure, err)
		return err == nil
	}
	s.matches = slices.DeleteFunc(s.matches, func(m *Match) bool { return written(s.Store.Save(m)) })
	s.headers = slices.DeleteFunc(s.headers, func(h Header) bool { return written(s.Store.SaveHeader(h)) })
	if failure != nil {
		s.OnError(fmt.Errorf("a match's result could not be saved: %w", failure))
	}
}
