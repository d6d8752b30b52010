package input

import (
	"image"
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/exp/textinput"
)

// TextField is what an input method (IME) needs to know about the field being edited.
type TextField struct {
	// Caret is in pixels. The list of candidates opens beside it.
	Caret image.Rectangle
	// Before and After are the text on each side of the selection.
	Before, After string
}

// ime connects the focused text field to the system's input method, with which
// Chinese, Japanese and Korean are typed.
type ime struct {
	composer textinput.Composer
	// field is the text as the input method knows it.
	field TextField
	// active is set while a field has the focus, and dismissed once the player
	// has closed an on-screen keyboard.
	active, dismissed bool
}

// poll fills in the state's text. Field is nil while no text field has the focus.
func (m *ime) poll(s *State, field *TextField) {
	s.Typed, s.Erased = nil, 0
	if s.Presses(MouseLeft) || len(s.Touches) > 0 || field == nil {
		m.dismissed = false
	}
	if field == nil || m.dismissed {
		m.composer.Cancel()
		m.active, s.Composing = false, ""
		s.Typed = ebiten.AppendInputChars(nil)
		return
	}
	wasActive, wasComposing := m.active, s.Composing != ""
	if !wasActive {
		m.start(s)
	}
	if !wasComposing && *field != m.field {
		// The field was edited by other means, so the session's copy is stale.
		if field.Before != m.field.Before || field.After != m.field.After {
			m.composer.Cancel()
		}
		m.field = *field
	}
	// A phone's keyboard holds all that is typed as unfinished, and a tap on a button must not lose it.
	if wasComposing && len(s.Touches) > 0 {
		m.composer.Confirm()
	}
	handled, err := m.composer.Update()
	// Text typed before the first session began, or with a broken input method, comes the plain way.
	if err != nil || !wasActive && !handled && len(s.Typed) == 0 {
		s.Typed = ebiten.AppendInputChars(nil)
		// Or the next frame would cancel the session as stale, with whatever it has been given since.
		m.field.Before += string(s.Typed)
	}
	if handled && (wasComposing || s.Composing != "") {
		s.dropKeys()
	}
	// A browser reports Backspace both as a key and as an edit, and it must count once.
	if s.Holds(Backspace) {
		s.Erased = 0
	}
}

func (m *ime) start(s *State) {
	m.active = true
	// A phone shows its keyboard only if the focus comes with a tap, which is what Ebitengine waits for.
	if !s.Touching {
		focusTextInput()
	}
	m.composer.OnNewSession = func() *textinput.SessionOptions {
		return &textinput.SessionOptions{CaretBounds: m.field.Caret, TextBeforeCaret: m.field.Before, TextAfterCaret: m.field.After}
	}
	m.composer.OnComposition = func(c *textinput.Composition) { s.Composing = c.Text() }
	m.composer.OnEndByUser = func() { m.dismissed = true }
	m.composer.OnCommit = func(c *textinput.Commit) {
		kept := m.field.Before
		if replaced, _ := c.IsSurroundingTextReplaced(); replaced {
			kept, _ = c.SurroundingText()
		}
		s.retype(m.field.Before, kept+c.Text())
		m.field.Before = kept + c.Text()
	}
}

// retype records the erasing and typing that turn the text before the caret from one thing into another.
func (s *State) retype(from, to string) {
	old, wanted, same := []rune(from), []rune(to), 0
	for same < min(len(old), len(wanted)) && old[same] == wanted[same] {
		same++
	}
	erased := len(old) - same
	untyped := min(erased, len(s.Typed))
	s.Erased += erased - untyped
	s.Typed = append(s.Typed[:len(s.Typed)-untyped], wanted[same:]...)
}

// dropKeys forgets the keyboard, whose keys went to the input method. Enter
// then confirms a word, and does not also send the line.
func (s *State) dropKeys() {
	isKey := func(c Control) bool { return c < MouseLeft }
	s.Held, s.Pressed = slices.DeleteFunc(s.Held, isKey), slices.DeleteFunc(s.Pressed, isKey)
}

// Shortcut is a command for editing text.
type Shortcut uint8

// The shortcuts. The zero Shortcut is none.
const (
	SelectAll Shortcut = iota + 1
	Copy
	Cut
	Paste
)

var shortcutLetters = map[string]Shortcut{"a": SelectAll, "c": Copy, "x": Cut, "v": Paste}

// shortcut finds Ctrl, or on a Mac Command, with a letter. It goes by the letter
// on the key, or on a keyboard without Latin letters by the key's place.
func (s *State) shortcut(layout Layout) Shortcut {
	if s.Holds(Shift...) && s.Presses(Key(ebiten.KeyInsert)) {
		return Paste
	}
	// Windows reports AltGr, which types letters, as Ctrl with Alt.
	if !s.Holds(Ctrl...) && !s.Holds(meta...) || s.Holds(Alt...) {
		return 0
	}
	for _, c := range s.Pressed {
		if c >= MouseLeft {
			continue
		}
		letter := layout(ebiten.Key(c))
		if len(letter) != 1 {
			letter = c.String()
		}
		if shortcut, ok := shortcutLetters[strings.ToLower(letter)]; ok {
			return shortcut
		}
	}
	return 0
}
