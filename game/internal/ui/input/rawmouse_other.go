//go:build !windows

package input

// rawMouse is never available here: Ebitengine gives only the accelerated pointer.
type rawMouse struct{}

func (*rawMouse) take() (x, y float64, ok bool) { return 0, 0, false }
