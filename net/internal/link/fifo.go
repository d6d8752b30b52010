package link

// A fifo is a queue in one slice, so that its contents are contiguous.
type fifo[T any] struct {
	items []T
	head  int
	used  bool // since the last trim
}

func (f *fifo[T]) len() int { return len(f.items) - f.head }

func (f *fifo[T]) all() []T { return f.items[f.head:] }

func (f *fifo[T]) push(items ...T) {
	f.makeRoom(len(items))
	f.items = append(f.items, items...)
}

// makeRoom prepares for appending n items.
func (f *fifo[T]) makeRoom(n int) {
	// Items move to the front only once half have been popped, which keeps the cost per item constant.
	if f.head > 0 && f.head >= f.len() && (f.len() == 0 || len(f.items)+n > cap(f.items)) {
		f.items, f.head = f.items[:copy(f.items, f.all())], 0
	}
	f.used = true
}

// pop removes n items, which stay valid until the next push.
func (f *fifo[T]) pop(n int) []T {
	f.head += n
	return f.items[f.head-n : f.head]
}

// trim frees a large buffer that is mostly empty, if it is huge or has not been used since the last trim.
func (f *fifo[T]) trim() {
	if size := cap(f.items); size > 4096 && f.len() < size/8 && (!f.used || size > 1<<20) {
		f.items, f.head = append([]T(nil), f.all()...), 0
	}
	f.used = false
}
