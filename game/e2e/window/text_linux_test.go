package window

import (
	"image"
	"os/exec"
	"strings"
	"testing"

	"github.com/lanfall-game/lanfall/game/e2e/internal/rig"
)

func TestCopyAndPasteUseTheSystemsClipboard(t *testing.T) {
	rig.Need(t, "xclip")
	d := newTestDisplay(t, image.Pt(320, 180))
	w := d.open(plan{Size: d.size})
	w.see("call you?")
	w.do("mousemove 1 1")

	copier := exec.Command("xclip", "-quiet", "-selection", "clipboard")
	copier.Stdin = strings.NewReader("Dana שלום\n")
	d.start(copier)
	d.until("the copy", func() bool { return d.clipboard() != "" })
	w.key("ctrl+v", "Dana שלום")
	w.do("key ctrl+a")
	w.awaitFrames()
	w.key("x y z", "xyz")
	w.do("key shift+Left")
	w.awaitFrames()
	w.do("key ctrl+x")
	d.until("the cut", func() bool { return d.clipboard() == "z" })
}

func (d *display) clipboard() string {
	paste := exec.Command("xclip", "-out", "-selection", "clipboard")
	paste.Env = d.env
	text, _ := paste.Output()
	return string(text)
}
