// Tanks is a small game in an Ebitengine window, built on package match. It shows
// predicted shells, a laser with lag compensation, fog of war and host migration.
//
//	go run ./game/examples/tanks                   # alone against a bot
//	go run ./game/examples/tanks -name Ada host
//	go run ./game/examples/tanks -lag 150ms join   # the first game found on the LAN
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"log"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lanfall-game/lanfall/net/match"
)

func main() {
	var opts match.Options
	flag.StringVar(&opts.Player, "name", "", "your name")
	flag.DurationVar(&opts.Link.Lag, "lag", 0, "round trip to add")
	flag.Parse()
	if err := run(cmp.Or(flag.Arg(0), "solo"), flag.Arg(1), opts); err != nil {
		log.Fatal(err)
	}
}

func run(mode, address string, opts match.Options) (err error) {
	w := new(window)
	opts.MaxPeople = maxPlayers - 1
	switch mode {
	case "solo":
		w.client, err = game.Solo(opts)
	case "host":
		w.client, err = game.Host(opts)
	case "join":
		w.client, err = game.Join(context.Background(), address, opts)
	default:
		err = errors.New("usage: tanks [-name NAME] [-lag 200ms] [solo | host | join [ADDRESS:PORT]]")
	}
	if err != nil {
		return err
	}
	defer w.client.Close() // a host hands the match over
	ebiten.SetWindowTitle("Tanks")
	ebiten.SetWindowSize(width, height+footer)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetTPS(ebiten.SyncWithFPS) // the client keeps its own ticks
	return ebiten.RunGame(w)
}

// A window is the ebiten.Game.
type window struct {
	client *match.Client[Tank, Input]
	// clicked keeps a click that ends between two ticks.
	clicked  Input
	bursts   []burst
	notice   string
	noticeAt time.Time
}

// A burst is where a shell has ended.
type burst struct {
	Point
	at time.Time
}

func (w *window) Update() error {
	now := time.Now()
	w.clicked.Laser = w.clicked.Laser || ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft)
	w.clicked.Shell = w.clicked.Shell || ebiten.IsMouseButtonPressed(ebiten.MouseButtonRight) || ebiten.IsKeyPressed(ebiten.KeySpace)
	for ev := range w.client.Update(now, w.input) {
		switch {
		case ev.Kind == match.Removed && shells.Is(ev.Entity) && !ev.Entity.Hidden():
			w.bursts = append(w.bursts, burst{shells.Latest(ev.Entity).State.Point, now})
		case ev.Kind == match.PlayerJoined && !ev.Earlier:
			w.notice, w.noticeAt = ev.Player.Name+" joined", now
		case ev.Kind == match.PlayerLeft:
			w.notice, w.noticeAt = ev.Player.Name+" left", now
		case ev.Kind == match.PlayerDropped:
			w.notice, w.noticeAt = ev.Player.Name+" has lost the connection", now
		case ev.Kind == match.Moving:
			w.notice, w.noticeAt = ev.Heir+" is the host now", now
		case ev.Kind == match.Promoted:
			w.notice, w.noticeAt = "You are the host now", now
		}
	}
	if ebiten.IsKeyPressed(ebiten.KeyEscape) {
		return ebiten.Termination
	}
	return w.client.Err()
}

func (w *window) input() (in Input) {
	in, w.clicked = w.clicked, Input{}
	held := func(key ebiten.Key) int {
		if ebiten.IsKeyPressed(key) {
			return 1
		}
		return 0
	}
	in.DX, in.DY = held(ebiten.KeyD)-held(ebiten.KeyA), held(ebiten.KeyS)-held(ebiten.KeyW)
	x, y := ebiten.CursorPosition()
	in.Aim, _ = w.client.Me().bearing(Point{float64(x), float64(y)})
	return in
}

func (w *window) Layout(_, _ int) (int, int) { return width, height + footer }
