package cli

import (
	"errors"
	"flag"
	"fmt"
	"image"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/play/conf"
	"github.com/lanfall-game/lanfall/game/internal/render/level"
	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// flagGroups says which flags make sense for a command.
type flagGroups uint16

const (
	matchFlags flagGroups = 1 << iota
	portFlag
	passwordFlag
	playerFlags
	windowFlags
	linkFlags
	waitFlag
	swarmFlags
	previewFlags
	benchFlags
	adminFlag
	spectateFlag
	checkFlag
)

// flags holds every flag's value; given names those on the command line.
type flags struct {
	given []string

	config, name, player, arena, password, png string
	adminPassword                              string
	instagib, readyUp, spectate                bool
	fill                                       int
	check                                      bool
	json                                       bool
	mode                                       entities.Mode
	skill                                      bot.Skill
	port, bots, maxPlayers, tickRate, clients  int
	size                                       image.Point
	link                                       play.Link
	wait, length                               time.Duration
}

func (f *flags) declare(groups flagGroups) *flag.FlagSet {
	set := flag.NewFlagSet("lanfall", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	set.StringVar(&f.config, "config", "", "read the settings from `FILE`")
	set.BoolVar(&f.json, "json", false, "print one JSON object a line")
	if groups&matchFlags != 0 {
		set.StringVar(&f.name, "name", "", "the server's `NAME` in other players' lists")
		set.Func("mode", "the `MODE`: dm, tdm, ctf, duel or elim", into(&f.mode, words.ParseMode))
		set.BoolVar(&f.instagib, "instagib", false, "only the Lance, which kills with one shot")
		set.BoolVar(&f.readyUp, "ready-up", false, "keep each warm-up and end screen going until the people are ready")
		set.Func("fill", "keep `N` players, with bots that give way to people", into(&f.fill, number(0, sim.MaxSeats)))
		set.Func("bots", "`N` bots, as far as there is room", into(&f.bots, number(0, sim.MaxSeats)))
		set.Func("max-players", "at most `N` people and bots together", into(&f.maxPlayers, number(1, sim.MaxSeats)))
		set.Func("tick-rate", "`N` ticks a second, from 30 to 128", into(&f.tickRate, number(int(sim.MinRate), int(sim.MaxRate))))
	}
	if groups&(matchFlags|benchFlags) != 0 {
		set.StringVar(&f.arena, "map", "", "the `ARENA`: a name, or a .map, .bsp or .pk3 file")
	}
	if groups&(matchFlags|swarmFlags) != 0 {
		set.Func("skill", "the bots' `SKILL`: easy, normal or hard", into(&f.skill, words.ParseSkill))
	}
	if groups&portFlag != 0 {
		set.Func("port", "the match's UDP `PORT`", into(&f.port, number(1, math.MaxUint16)))
	}
	if groups&passwordFlag != 0 {
		set.StringVar(&f.password, "password", "", "the server's `PASSWORD`")
	}
	if groups&adminFlag != 0 {
		set.StringVar(&f.adminPassword, "admin-password", "", "the `PASSWORD` for remote administration")
	}
	if groups&spectateFlag != 0 {
		set.BoolVar(&f.spectate, "spectate", false, "only watch, which takes no player's place")
	}
	if groups&checkFlag != 0 {
		set.BoolVar(&f.check, "check", false, "open no window: read the whole replay, and print its kills and its result")
	}
	if groups&playerFlags != 0 {
		set.StringVar(&f.player, "player", "", "the player's `NAME`")
	}
	if groups&(windowFlags|previewFlags) != 0 {
		set.Func("size", "the picture's `SIZE`, such as 1280x720", into(&f.size, parseSize))
	}
	if groups&linkFlags != 0 {
		set.Func("lag", "add a round trip of `TIME`, such as 100ms", into(&f.link.Lag, span(0, 2*time.Second)))
		set.Func("jitter", "vary the round trip by up to `TIME`, such as 20ms", into(&f.link.Jitter, span(0, time.Second)))
		set.Func("loss", "drop `PERCENT` of the packets each way", into(&f.link.Loss, parsePercent))
	}
	if groups&waitFlag != 0 {
		f.wait = time.Second
		set.Func("wait", "listen for `TIME` (default 1s)", into(&f.wait, span(time.Millisecond, time.Hour)))
	}
	if groups&swarmFlags != 0 {
		f.clients = 1
		set.Func("n", "play as `N` clients (default 1)", into(&f.clients, number(1, sim.MaxSeats)))
	}
	if groups&(swarmFlags|benchFlags) != 0 {
		f.length = 10 * time.Second
		set.Func("for", "run for `TIME` (default 10s)", into(&f.length, span(time.Millisecond, 7*24*time.Hour)))
	}
	if groups&previewFlags != 0 {
		set.StringVar(&f.png, "png", "", "write a picture of the arena to `FILE`")
	}
	return set
}

// into adapts a parser to flag.FlagSet.Func, storing its result in *v.
func into[T any](v *T, parse func(string) (T, error)) func(string) error {
	return func(text string) (err error) {
		*v, err = parse(text)
		return err
	}
}

func number(low, high int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < low || n > high {
			return 0, fmt.Errorf("give a whole number from %d to %d", low, high)
		}
		return n, nil
	}
}

func span(low, high time.Duration) func(string) (time.Duration, error) {
	return func(text string) (time.Duration, error) {
		d, err := time.ParseDuration(text)
		if err != nil || d < low || d > high {
			return 0, fmt.Errorf("give a time with its unit, such as 100ms or 2s, from %v to %v", low, high)
		}
		return d, nil
	}
}

func parsePercent(text string) (float64, error) {
	percent, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	if err != nil || !(percent >= 0 && percent <= 100) {
		return 0, errors.New("give a percentage from 0 to 100, such as 5 or 0.5")
	}
	return percent / 100, nil
}

func parseSize(text string) (image.Point, error) {
	across, down, _ := strings.Cut(strings.ToLower(text), "x")
	width, widthErr := number(320, 7680)(across)
	height, heightErr := number(180, 4320)(down)
	if widthErr != nil || heightErr != nil {
		return image.Point{}, errors.New("give WIDTHxHEIGHT, from 320x180 to 7680x4320")
	}
	return image.Pt(width, height), nil
}

// override sets *v to a flag's value if the flag was given.
func override[T any](f *flags, name string, v *T, value T) {
	if slices.Contains(f.given, name) {
		*v = value
	}
}

// options reads config.txt and applies the flags. If it returns an error, the
// options are the built-in defaults with the flags applied.
func (in *invocation) options() (play.Options, error) {
	f := &in.flags
	cfg, warnings, err := conf.Load(in.builtIn, f.config)
	for _, warning := range warnings {
		fmt.Fprintln(in.stderr, "lanfall: warning:", warning)
		in.warnings = append(in.warnings, warning.Error())
	}
	override(f, "name", &cfg.Name, f.name)
	override(f, "map", &cfg.Arena, f.arena)
	override(f, "mode", &cfg.Mode, f.mode)
	override(f, "bots", &cfg.Bots, f.bots)
	override(f, "bots", &cfg.Fill, 0)
	override(f, "fill", &cfg.Fill, f.fill)
	override(f, "instagib", &cfg.Instagib, f.instagib)
	override(f, "ready-up", &cfg.ReadyUp, f.readyUp)
	override(f, "admin-password", &cfg.AdminPassword, f.adminPassword)
	override(f, "skill", &cfg.Skill, f.skill)
	override(f, "max-players", &cfg.MaxPlayers, f.maxPlayers)
	override(f, "tick-rate", &cfg.TickRate, sim.Rate(f.tickRate))
	override(f, "password", &cfg.Password, f.password)
	override(f, "port", &cfg.Game, uint16(f.port))
	override(f, "port", &cfg.GamePortChosen, true)
	// Make room for the bots that were asked for, and for one person.
	if !slices.Contains(f.given, "max-players") && f.bots >= cfg.MaxPlayers {
		cfg.MaxPlayers = min(f.bots+1, sim.MaxSeats)
	}
	if !slices.Contains(f.given, "max-players") {
		cfg.MaxPlayers = max(cfg.MaxPlayers, f.fill)
	}
	if err == nil {
		err = cfg.CheckPorts()
	}
	if longest := max(len(cfg.Password), len(cfg.AdminPassword)); err == nil && longest > conf.MaxPassword {
		err = fmt.Errorf("the password has %d bytes; choose one of at most %d", longest, conf.MaxPassword)
	}
	opts := play.Options{Config: cfg, Library: in.library(), Player: f.player, Spectate: f.spectate, Link: f.link, Reread: in.reread}
	opts.Release = release
	opts.BrowserSource = in.source
	opts.Results.Dir, opts.Replays = in.dirs.Results, in.dirs.Replays
	if in.dirs.Config != "" {
		opts.Bans.Path = filepath.Join(in.dirs.Config, "bans.json")
	}
	if err != nil {
		return opts, usageError{err}
	}
	return opts, nil
}

// reread is options for a server that is running. Any goroutine may call it.
func (in *invocation) reread() (play.Options, error) {
	again := *in
	again.warnings = nil
	return again.options()
}

func (in *invocation) library() arena.Library {
	return arena.Library{Folder: in.dirs.Arenas, Cache: in.dirs.Cache, Check: level.Check}
}
