package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/lanfall-game/lanfall/net/match"
)

type terminal struct {
	keys  chan byte
	move  Move
	quit  bool
	shown string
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

// steer keeps the direction of the last key, because a terminal does not say when a key is released.
func (t *terminal) steer() Move { return t.move }

func (t *terminal) readKeys() {
	const ctrlC = 3
	for len(t.keys) > 0 {
		key := <-t.keys
		t.quit = t.quit || key == 'q' || key == ctrlC
		t.move = map[byte]Move{'w': {0, -1}, 'a': {-1, 0}, 's': {0, 1}, 'd': {1, 0}}[key]
	}
}

func (t *terminal) draw(client *match.Client[Player, Move]) {
	t.readKeys()
	marks, me := map[[2]int]rune{}, client.Me()
	put := func(x, y float64, mark rune) { marks[[2]int{int(x + 0.5), int(y + 0.5)}] = mark }
	scores := fmt.Sprint("@ ", me.Score)
	for _, coin := range coins.Drawn(client.View()) {
		put(coin.X, coin.Y, '$')
	}
	for member, p := range client.Others() {
		mark := 'A' + rune(member.ID%26)
		put(p.X, p.Y, mark)
		scores += fmt.Sprintf("   %c %d", mark, p.Score)
	}
	put(me.X, me.Y, '@')
	if client.Stage() != match.Playing {
		scores = "Connecting..."
	} else if server := client.Server(); server != nil && server.Port() != 0 {
		scores += fmt.Sprintf("   (hosting on port %d)", server.Port())
	}

	var out strings.Builder
	for y := range height {
		for x := range width {
			out.WriteRune(cmp.Or(marks[[2]int{x, y}], '.'))
		}
		out.WriteString("\r\n")
	}
	fmt.Fprintf(&out, "%s\x1b[K\r\nWASD steers, Space stops, Q quits. Ping %d ms\x1b[K\r\n", scores, client.Stats().RTT.Milliseconds())
	if out.String() != t.shown {
		t.shown = out.String()
		fmt.Print("\x1b[H", t.shown)
	}
}
