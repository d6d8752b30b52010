package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"
)

type terminal struct {
	keys  chan byte
	quit  bool
	close func()
}

func openTerminal() *terminal {
	t := &terminal{keys: make(chan byte, 64), close: func() {}}
	if old, err := term.MakeRaw(int(os.Stdin.Fd())); err == nil {
		t.close = func() { _ = term.Restore(int(os.Stdin.Fd()), old) }
	}
	go func() {
		in := bufio.NewReader(os.Stdin)
		for key, err := in.ReadByte(); err == nil; key, err = in.ReadByte() {
			t.keys <- key
		}
	}()
	fmt.Print("\x1b[2J")
	return t
}

var headings = map[byte]point{'w': {0, -1}, 'a': {-1, 0}, 's': {0, 1}, 'd': {1, 0}}

// steer returns one step for each key press.
func (t *terminal) steer() point {
	select {
	case key := <-t.keys:
		const ctrlC = 3
		t.quit = t.quit || key == 'q' || key == ctrlC
		return headings[key]
	default:
		return point{}
	}
}

func (t *terminal) draw(c *client) {
	marks, scores := map[point]byte{c.world.coin: '$'}, ""
	for _, p := range c.world.players {
		mark := byte('@')
		if p.peer != c.self {
			mark = 'A' + byte((p.peer-1)%26)
			marks[p.at] = mark
		}
		scores += fmt.Sprintf("%c %d   ", mark, p.score)
	}
	marks[c.me.State()] = '@'
	var out strings.Builder
	for y := range height {
		for x := range width {
			out.WriteByte(cmp.Or(marks[point{x, y}], '.'))
		}
		out.WriteString("\r\n")
	}
	fmt.Printf("\x1b[H%s%s\x1b[K\r\nWASD moves, Q quits. Ping %d ms\x1b[K\r\n", &out, scores, c.Stats().RTT.Milliseconds())
}
