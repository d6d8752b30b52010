package ui

// A job is slow work that runs in its own goroutine, so that frames do not wait. A nil job never finishes.
type job[T any] struct {
	done  chan struct{}
	value T
	err   error
}

func startJob[T any](work func() (T, error)) *job[T] {
	j := &job[T]{done: make(chan struct{})}
	go func() {
		defer close(j.done)
		j.value, j.err = work()
	}()
	return j
}

// finished reports whether value and err may be read.
func (j *job[T]) finished() bool {
	if j == nil {
		return false
	}
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

// success returns the value of a job that has finished with no error.
func (j *job[T]) success() (value T, ok bool) {
	if !j.finished() || j.err != nil {
		return value, false
	}
	return j.value, true
}
