package kit

import (
	"image"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanfall-game/lanfall/game/internal/sound"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// form is a page with one widget of each kind, on a screen of twice the density.
type form struct {
	UI
	name    string
	volume  int
	size    int
	on      bool
	list    List
	pressed []string
	places  map[string]paint.Rect
}

func newForm() *form {
	f := &form{UI: UI{Play: func(sound.Cue) {}}, size: 7, places: map[string]paint.Rect{}}
	f.frame(input.State{})
	return f
}

func (f *form) frame(in input.State) {
	f.Begin(image.Pt(1920, 1080), &in, f.Now+0.05)
	f.Page("form", "Name")
	box := paint.Box(100, 20, 400, 500)
	note := func(id string, pressed bool) {
		if pressed {
			f.pressed = append(f.pressed, id)
		}
	}
	note("Name", f.Edit(f.Row(&box), Field{Label: "Name", Limit: 6}, &f.name))
	Slide(&f.UI, f.Row(&box), "Volume", "", &f.volume, Range{0, 100, 5})
	Choose(&f.UI, f.Row(&box), "Size", &f.size, []int{1, 2, 3}, strconv.Itoa)
	f.Toggle(f.Row(&box), "On", &f.on)
	note("List", f.Rows("List", box.CutTop(3*listRow), &f.list, 10, func(i int, row paint.Rect) { f.Text(row, Text, strconv.Itoa(i)) }))
	row := f.Row(&box)
	note("Back", f.Button(row.Column(0, 2, Gap), "Back"))
	note("Go", f.Primary(row.Column(1, 2, Gap), "Go"))
	f.End()
	for _, w := range f.widgets {
		f.places[w.id] = w.area
	}
}

func (f *form) press(controls ...input.Control) {
	for _, c := range controls {
		f.frame(input.State{Held: []input.Control{c}, Pressed: []input.Control{c}})
	}
}

func (f *form) click(at paint.Point) {
	left := []input.Control{input.MouseLeft}
	f.frame(input.State{Held: left, Pressed: left, CursorX: 2 * at.X, CursorY: 2 * at.Y})
}

func TestKeyboardAndGamepadReachEverything(t *testing.T) {
	for _, keys := range [][4]input.Control{
		{input.Up, input.Down, input.Right, input.Enter}, {input.PadUp, input.PadDown, input.PadRight, input.PadA},
	} {
		up, down, right, accept := keys[0], keys[1], keys[2], keys[3]
		f := newForm()
		f.press(down, right, right, down, right, right, down, accept, down, down, accept)
		assert.Equal(t, []any{10, 2, true, 1}, []any{f.volume, f.size, f.on, f.list.Selected})
		f.press(up, up, up, up, up, up, right, accept)
		assert.Equal(t, []string{"List", "Go"}, f.pressed, "up from the first row leads to the last")
	}
}

func TestHeldStickRepeatsAfterAPause(t *testing.T) {
	f := newForm()
	f.press(input.Tab)
	for range 7 {
		f.frame(input.State{Move: input.Stick{X: 1}})
	}
	assert.Equal(t, 5, f.volume)
	for range 60 {
		f.frame(input.State{Move: input.Stick{X: 1}})
	}
	assert.Equal(t, 100, f.volume)
}

func TestClicksLandAtAnyDensity(t *testing.T) {
	f := newForm()
	f.click(f.places["Go"].Centre())
	f.click(f.places["On"].Centre())
	f.click(paint.Pt(50, 50))
	assert.Equal(t, []string{"Go"}, f.pressed)
	assert.True(t, f.on)

	f.click(f.places["Volume"].Centre())
	f.frame(input.State{Held: []input.Control{input.MouseLeft}, CursorX: 1900, MovedX: 1})
	assert.Equal(t, 100, f.volume, "a drag goes on outside the slider")
}

func TestListScrollsAndTakesADoubleClick(t *testing.T) {
	f := newForm()
	middle := f.places["List"].Centre()
	f.frame(input.State{CursorX: 2 * middle.X, CursorY: 2 * middle.Y, Wheel: -5})
	f.click(middle)
	assert.Equal(t, 8, f.list.Selected)
	assert.Empty(t, f.pressed)
	f.click(middle)
	assert.Equal(t, []string{"List"}, f.pressed)
}

func TestFieldEditsAnyScriptWithinItsLimit(t *testing.T) {
	f := newForm()
	f.frame(input.State{Typed: []rune("Zoë\x07李Жxyz")})
	assert.Equal(t, "Zoë李Жx", f.name)
	f.press(input.Left, input.Backspace, input.Home, input.Delete)

	over := f.places["Go"].Centre()
	f.frame(input.State{CursorX: 2 * over.X, CursorY: 2 * over.Y, MovedX: 1})
	f.frame(input.State{Typed: []rune("É")})
	assert.Equal(t, "Éoë李x", f.name, "a nudged mouse does not end the typing")
}
