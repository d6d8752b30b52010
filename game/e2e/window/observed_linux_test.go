package window

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lanfall-game/lanfall/game/e2e/internal/rig"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/play/conf"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/ui"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// windowEnv holds a plan, and turns the test executable into the game's window.
const windowEnv = "LANFALL_TEST_WINDOW"

// A plan is what an observed window starts with.
type plan struct {
	Size   image.Point
	Config []byte
	// Party fills the window's own network namespace with servers and players.
	Party bool
	// Solo is the arena of a match against the usual bots to start in.
	Solo string
}

// A screen is the text of one frame.
type screen struct {
	Area   paint.Rect
	Labels []paint.Label
}

func TestMain(m *testing.M) {
	text, isWindow := os.LookupEnv(windowEnv)
	if !isWindow {
		os.Exit(runTests(m))
	}
	var p plan
	check(json.Unmarshal([]byte(text), &p))
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	cfg, _, err := conf.Load(p.Config, "")
	check(err)
	cfg.Bots, cfg.MaxPlayers, cfg.WarmUp, cfg.Timeout = 0, partySize, 0, rig.Patience
	screens := json.NewEncoder(os.Stdout)
	opts := ui.Options{Size: p.Size, Play: play.Options{Config: cfg}, Observe: func(area paint.Rect, labels []paint.Label) {
		check(screens.Encode(screen{area, labels}))
	}}
	if p.Party {
		throwParty(&opts)
	}
	if p.Solo != "" {
		opts.Start, opts.Play.Arena, opts.Play.Bots = ui.Solo, p.Solo, conf.UsualBots
	}
	check(ui.Run(ctx, opts))
}

func runTests(m *testing.M) int {
	var err error
	sharedCache, err = os.MkdirTemp("", "lanfall-cache")
	check(err)
	defer os.RemoveAll(sharedCache)
	return m.Run()
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

const partySize = 64

func longName(i int) string {
	return fmt.Sprintf("%02d", i) + strings.Repeat([]string{"W", "龍", "Щ"}[i%3], proto.MaxName-2)
}

var (
	openName = "A" + strings.Repeat("W", proto.MaxServerName-1)
	// A list shows 64 bytes of a name.
	lockedName = "B" + strings.Repeat("龍", 21)
)

// throwParty starts a server whose bots end its match with one frag, and a locked one.
// Guests follow the window into the first, and then into a match that it hosts.
func throwParty(window *ui.Options) {
	window.Play.Player, window.Play.Name, window.Play.GamePortChosen = longName(0), openName, true
	over, locked := window.Play, window.Play
	over.Game, over.FragLimit, over.EndPause = 7001, 1, time.Hour
	over.Bots, over.Skill, over.MaxPlayers = 4, bot.Hard, partySize+4
	locked.Game, locked.Name, locked.Password = 7002, lockedName, "sésame"
	for _, opts := range []play.Options{over, locked} {
		_, err := play.Serve(opts)
		check(err)
	}
	ports, guest := []uint16{over.Game, window.Play.Game}, window.Play
	var guests []*play.Match
	window.Ready = func() {
		for _, g := range guests {
			go g.Leave(false)
		}
		for i := 1; i < partySize; i++ {
			guest.Player = longName(i)
			g := play.Join(guest, fmt.Sprintf("127.0.0.1:%d", ports[0]))
			guests = append(guests, g)
			go enter(g)
		}
		ports = ports[1:]
	}
}

// enter gets a guest into its match, as its own window would.
func enter(guest *play.Match) {
	for f := guest.Frame(client.Controls{}); f.Stage < client.Playing; f = guest.Frame(client.Controls{}) {
		guest.Prepared(f.Arena)
		time.Sleep(50 * time.Millisecond)
	}
}
