// Puck is hockey with hovercars, for two to eight, in a window or a browser. It
// shows predicted entities: every car and the puck run ahead with the player.
//
//	go run ./game/examples/puck                    # alone against a bot
//	go run ./game/examples/puck -name Ada host
//	go run ./game/examples/puck -lag 150ms join    # the first game found on the LAN
//
// To let browsers join, build the page once, and host with it:
//
//	go generate ./game/examples/puck
//	go run ./game/examples/puck -page game/examples/puck/web host
package main

//go:generate env GOOS=js GOARCH=wasm go build -o web/puck.wasm .
//go:generate install -m 644 $GOROOT/lib/wasm/wasm_exec.js web/

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lanfall-game/lanfall/net/discover"
	"github.com/lanfall-game/lanfall/net/match"
)

func main() {
	opts := match.Options{MaxPeople: 8}
	flag.StringVar(&opts.Player, "name", "", "your name")
	flag.DurationVar(&opts.Link.Lag, "lag", 0, "round trip to add")
	page := flag.String("page", "", "the folder of the page for browsers")
	flag.Parse()
	if *page != "" {
		opts.Page = os.DirFS(*page)
	}
	mode := cmp.Or(flag.Arg(0), "solo")
	if runtime.GOOS == "js" {
		mode = "join"
	}
	if err := run(mode, flag.Arg(1), opts); err != nil {
		log.Fatal(err)
	}
}

func run(mode, address string, opts match.Options) (err error) {
	w := &window{help: "Arrows, WASD or the pointer steer. Space or a second finger dashes."}
	switch mode {
	case "solo":
		w.client, err = game.Solo(opts)
	case "host":
		w.client, err = game.Host(opts)
	case "join":
		w.client, err = game.Join(context.Background(), address, opts)
	default:
		err = errors.New("usage: puck [-name NAME] [-lag 200ms] [-page FOLDER] [solo | host | join [ADDRESS:PORT]]")
	}
	if err != nil {
		return err
	}
	defer w.client.Close() // a host hands the match over
	if addrs := discover.LocalAddrs(); mode == "host" && opts.Page != nil && len(addrs) > 0 {
		w.help = fmt.Sprintf("Browsers join at http://%s:%d    %s", addrs[0], w.client.Server().Port(), w.help)
		log.Print(w.help)
	}
	ebiten.SetWindowTitle("Puck")
	ebiten.SetWindowSize(screenWidth, screenHeight)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetTPS(ebiten.SyncWithFPS) // the client keeps its own ticks
	return ebiten.RunGame(w)
}

// A window is the ebiten.Game.
type window struct {
	client *match.Client[Car, Input]
	help   string
	// trail holds the puck's latest places, oldest first.
	trail []Vec
}

func (w *window) Update() error {
	w.client.Update(time.Now(), w.input)
	if ebiten.IsKeyPressed(ebiten.KeyEnter) {
		w.client.PlayAlone()
	}
	if ebiten.IsKeyPressed(ebiten.KeyEscape) && runtime.GOOS != "js" {
		return ebiten.Termination
	}
	return w.client.Err()
}

func (w *window) input() (in Input) {
	held := func(key, arrow ebiten.Key) float64 {
		if ebiten.IsKeyPressed(key) || ebiten.IsKeyPressed(arrow) {
			return 1
		}
		return 0
	}
	in.Steer.X = held(ebiten.KeyD, ebiten.KeyRight) - held(ebiten.KeyA, ebiten.KeyLeft)
	in.Steer.Y = held(ebiten.KeyS, ebiten.KeyDown) - held(ebiten.KeyW, ebiten.KeyUp)
	steerTo := func(x, y int) {
		in.Steer = Vec{float64(x - rinkLeft), float64(y - rinkTop)}.plus(w.client.Me().Pos, -1).times(1.0 / carRadius).atMost(1)
	}
	touches := ebiten.AppendTouchIDs(nil)
	if len(touches) > 0 {
		steerTo(ebiten.TouchPosition(touches[0]))
	} else if ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft) {
		steerTo(ebiten.CursorPosition())
	}
	in.Dash = ebiten.IsKeyPressed(ebiten.KeySpace) || len(touches) > 1
	return in
}

func (w *window) Layout(_, _ int) (int, int) { return screenWidth, screenHeight }
