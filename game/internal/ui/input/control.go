package input

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hajimehoshi/ebiten/v2"
)

// Control is a key, a mouse button, a turn of the wheel or a gamepad button.
// Keys are known by their place, so WASD is in the same place on every layout.
type Control int

// Key is the control of a key.
func Key(k ebiten.Key) Control { return Control(k) }

// The mouse, then the gamepad in the order of its standard layout.
const (
	MouseLeft Control = Control(ebiten.KeyMax) + 1 + iota
	mouseMiddle
	MouseRight
	mouseBack
	mouseForward
	WheelUp
	WheelDown
	PadA
	PadB
	PadX
	PadY
	PadLB
	PadRB
	PadLT
	PadRT
	padBack
	PadStart
	padLeftStick
	padRightStick
	PadUp
	PadDown
	PadLeft
	PadRight
	padHome
)

// The keys that menus use, which cannot be bound anew.
const (
	Escape    = Control(ebiten.KeyEscape)
	Enter     = Control(ebiten.KeyEnter)
	NumEnter  = Control(ebiten.KeyNumpadEnter)
	Space     = Control(ebiten.KeySpace)
	Tab       = Control(ebiten.KeyTab)
	Up        = Control(ebiten.KeyArrowUp)
	Down      = Control(ebiten.KeyArrowDown)
	Left      = Control(ebiten.KeyArrowLeft)
	Right     = Control(ebiten.KeyArrowRight)
	Home      = Control(ebiten.KeyHome)
	End       = Control(ebiten.KeyEnd)
	PageUp    = Control(ebiten.KeyPageUp)
	PageDown  = Control(ebiten.KeyPageDown)
	Backspace = Control(ebiten.KeyBackspace)
	Delete    = Control(ebiten.KeyDelete)
	F11       = Control(ebiten.KeyF11)
)

// Modifiers, on either side of the keyboard.
var (
	Shift = []Control{Key(ebiten.KeyShiftLeft), Key(ebiten.KeyShiftRight)}
	Alt   = []Control{Key(ebiten.KeyAltLeft), Key(ebiten.KeyAltRight)}
	Ctrl  = []Control{Key(ebiten.KeyControlLeft), Key(ebiten.KeyControlRight)}
	meta  = []Control{Key(ebiten.KeyMetaLeft), Key(ebiten.KeyMetaRight)}
)

var buttonNames = [...]string{
	"Left click", "Middle click", "Right click", "Mouse 4", "Mouse 5", "Wheel up", "Wheel down",
	"Pad A", "Pad B", "Pad X", "Pad Y", "Pad LB", "Pad RB", "Pad LT", "Pad RT", "Pad Back", "Pad Start",
	"Pad LS", "Pad RS", "Pad Up", "Pad Down", "Pad Left", "Pad Right", "Pad Home",
}

// isEitherSide reports whether k is one of Ebitengine's virtual keys for "left or right".
func isEitherSide(k ebiten.Key) bool {
	return k == ebiten.KeyAlt || k == ebiten.KeyControl || k == ebiten.KeyShift || k == ebiten.KeyMeta
}

// OnPad reports whether c is a gamepad's.
func (c Control) OnPad() bool { return c >= PadA }

// String is c's name in the settings file, the same on every layout.
func (c Control) String() string {
	if c >= MouseLeft {
		return buttonNames[c-MouseLeft]
	}
	return ebiten.Key(c).String()
}

func parseControl(name string) (Control, bool) {
	if i := slices.Index(buttonNames[:], name); i >= 0 {
		return MouseLeft + Control(i), true
	}
	var key ebiten.Key
	err := key.UnmarshalText([]byte(name))
	return Key(key), err == nil && !isEitherSide(key)
}

// Layout tells what is printed on a key, or "". Ebitengine's KeyName is one.
type Layout func(ebiten.Key) string

// A learntLayout is what keys have been seen to type. A page on plain HTTP cannot ask for the layout.
type learntLayout map[ebiten.Key]string

func (l learntLayout) learn(key ebiten.Key, typed string) {
	if utf8.RuneCountInString(typed) != 1 {
		return
	}
	typed = strings.ToLower(typed)
	l[key] = typed
	// AZERTY and QWERTZ swap letters in pairs. So whoever is told W and presses it is told Z at once.
	var usual ebiten.Key
	if isLetter(key) && usual.UnmarshalText([]byte(typed)) == nil && isLetter(usual) && l[usual] == "" {
		l[usual] = strings.ToLower(key.String())
	}
}

func isLetter(key ebiten.Key) bool { return key >= ebiten.KeyA && key <= ebiten.KeyZ }

// Label is what the player sees on c.
func (l Layout) Label(c Control) string {
	name := c.String()
	if c >= MouseLeft {
		return strings.TrimPrefix(name, "Pad ")
	}
	// AZERTY types "&" on the key that shows a 1, and everyone calls it 1.
	if digit, ok := strings.CutPrefix(name, "Digit"); ok {
		return digit
	}
	if key, ok := strings.CutPrefix(name, "Numpad"); ok {
		return "Num " + key
	}
	if printed := l(ebiten.Key(c)); strings.IndexFunc(printed, unicode.IsGraphic) == 0 && printed != " " {
		return strings.ToUpper(printed)
	}
	return keyWords.Replace(name)
}

var keyWords = strings.NewReplacer("Arrow", "", "Escape", "Esc", "ControlLeft", "Left Ctrl", "ControlRight", "Right Ctrl",
	"ShiftLeft", "Left Shift", "ShiftRight", "Right Shift", "AltLeft", "Left Alt", "AltRight", "Right Alt",
	"MetaLeft", "Left Meta", "MetaRight", "Right Meta", "Page", "Page ", "Lock", " Lock")
