package kit

import (
	"image"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/game/internal/sound"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// prompt is a page with one text field, at the left edge of the screen.
type prompt struct {
	UI
	text, copied string
}

const promptLimit, promptWidth = 40, 200

func newPrompt(text string) *prompt {
	p := &prompt{text: text}
	p.Play, p.Copy = func(sound.Cue) {}, func(text string) { p.copied = text }
	return p.frame(input.State{})
}

func (p *prompt) frame(in input.State) *prompt {
	p.Begin(image.Pt(960, 540), &in, p.Now+0.05)
	p.Page("prompt", "")
	p.Prompt(paint.Box(0, 0, promptWidth, 30), Field{Label: "line", Limit: promptLimit}, &p.text)
	p.End()
	return p
}

// chord presses the last control while the others are held.
func (p *prompt) chord(controls ...input.Control) *prompt {
	return p.frame(input.State{Held: controls, Pressed: controls[len(controls)-1:]})
}

func (p *prompt) write(text string) *prompt { return p.frame(input.State{Typed: []rune(text)}) }

func (p *prompt) shortcut(s input.Shortcut) *prompt { return p.frame(input.State{Shortcut: s}) }

var shift, ctrl = input.Shift[0], input.Ctrl[0]

func TestSelectingCopyingAndCutting(t *testing.T) {
	p := newPrompt("one two three").chord(ctrl, input.Left).chord(input.Left).chord(ctrl, shift, input.Left)
	assert.Equal(t, "two", p.shortcut(input.Copy).copied)
	assert.Equal(t, "one 2 three", p.write("2").text)
	assert.Equal(t, "one 2", p.chord(shift, input.End).shortcut(input.Cut).text)
	assert.Equal(t, " three", p.shortcut(input.Copy).copied, "copying nothing keeps the clipboard")
	assert.Equal(t, "one ", p.chord(ctrl, input.Backspace).text)
	assert.Equal(t, "<one ", p.shortcut(input.SelectAll).chord(input.Left).write("<").text)
	assert.Empty(t, p.shortcut(input.SelectAll).chord(input.Delete).text)
}

func TestTheMouseSelects(t *testing.T) {
	p, left := newPrompt("one two three"), []input.Control{input.MouseLeft}
	p.frame(input.State{Held: left, Pressed: left, CursorX: p.Width(Strong, "one "), CursorY: 15})
	p.frame(input.State{Held: left, CursorX: p.Width(Strong, "one two"), CursorY: 90})
	assert.Equal(t, "two", p.shortcut(input.Copy).copied)
	p.frame(input.State{Held: left, Pressed: left, CursorX: 20, CursorY: 15})
	assert.Equal(t, p.text, p.shortcut(input.Copy).copied, "a double click selects all")
}

func TestKeysActOnWholeCharactersInTheirDirection(t *testing.T) {
	assert.Equal(t, "a", newPrompt("a👩🏽\u200d🚀").chord(input.Backspace).text)
	assert.Equal(t, "-น้ำ", newPrompt("น้ำ").chord(input.Left).write("-").text)
	assert.Equal(t, "אב-ג", newPrompt("אבג").chord(input.Right).write("-").text)
}

func TestAnInputMethodComposesThenCommits(t *testing.T) {
	p := newPrompt("ab").chord(input.Left).frame(input.State{Composing: "ni hao"})
	assert.Equal(t, "ani haob", p.Labels[0].Text)
	assert.Equal(t, "ab", p.text)
	assert.Equal(t, []string{"a", "b"}, []string{p.Editing.Before, p.Editing.After})
	assert.InDelta(t, p.Width(Strong, "ani hao"), p.Editing.Caret.Min.X, 1)
	assert.Equal(t, "a你好b", p.write("你好").text)
	assert.Equal(t, "a你们b", p.frame(input.State{Erased: 1, Typed: []rune("们")}).text)
}

func TestLongTextScrollsToTheCaret(t *testing.T) {
	p := newPrompt("").write(strings.Repeat("W", 99))
	assert.Len(t, p.text, promptLimit)
	assert.InDelta(t, promptWidth, p.Editing.Caret.Min.X, 3)
	assert.Zero(t, p.chord(input.Home).Editing.Caret.Min.X)
}

func FuzzEditing(f *testing.F) {
	f.Add("aé אב\u0301 😀", []byte{0, 9, 17, 6, 2, 7, 11, 15, 4, 23})
	keys := []input.Control{input.Left, input.Right, input.Backspace, input.Delete, input.Home, input.End}
	f.Fuzz(func(t *testing.T, typed string, steps []byte) {
		p := newPrompt("").write(typed)
		for _, step := range steps {
			if key := int(step % 8); key < len(keys) {
				p.chord([]input.Control{input.Space, shift, ctrl}[step/8%3], keys[key])
			} else {
				p.frame(input.State{Erased: int(step / 8 % 3), Typed: []rune(typed)})
			}
			require.True(t, utf8.ValidString(p.text))
			require.LessOrEqual(t, utf8.RuneCountInString(p.text), promptLimit)
		}
	})
}
