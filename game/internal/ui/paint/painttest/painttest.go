// Package painttest finds faults in the layout of a frame.
package painttest

import (
	"fmt"

	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// Faults lists each label that was cut short, leaves the screen or runs into another.
func Faults(screen paint.Rect, labels []paint.Label) []string {
	var faults []string
	for i, l := range labels {
		if l.Cut {
			faults = append(faults, fmt.Sprintf("%q does not fit its box", l.Text))
		}
		if !screen.Holds(paint.Pt(l.Area.X, l.Area.Y)) || !screen.Holds(paint.Pt(l.Area.Right(), l.Area.Bottom())) {
			faults = append(faults, fmt.Sprintf("%q leaves the screen", l.Text))
		}
		for _, other := range labels[:i] {
			if l.Area.Inset(0.01, 0).Overlaps(other.Area) {
				faults = append(faults, fmt.Sprintf("%q runs into %q", l.Text, other.Text))
			}
		}
	}
	return faults
}
