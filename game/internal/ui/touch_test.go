package ui

import (
	"fmt"
	"image"
	"net/netip"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint/painttest"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
)

// phones are in CSS pixels.
var phones = []image.Point{{390, 664}, {640, 360}, {360, 600}, {600, 360}}

func (d *driver) usePhone(size image.Point) {
	d.touching, d.size = true, size
	d.frame(input.State{})
}

// tourOnPhones scrolls through the screen on each phone, and checks that it can be read and hit.
func (d *driver) tourOnPhones(what string) {
	d.t.Helper()
	for _, d.size = range phones {
		what := fmt.Sprintf("%s at %v", what, d.size)
		d.ScrollToTop()
		for step := range 12 {
			// A finger comes down at the edge, and then moves up.
			d.In = &input.State{Touching: true, Density: 1, CursorX: 13, CursorY: float64(200 - 150*step)}
			d.In.Hold(input.MouseLeft, step == 0)
			d.compose(d.size)
			d.showPointerHelp()
			assert.Empty(d.t, painttest.Faults(d.Screen, d.Labels), what)
			for _, l := range d.Labels {
				const capitalsOf10px = 7.2
				assert.GreaterOrEqual(d.t, l.Area.H*d.Scale, capitalsOf10px, "%s: %q is too small", what, l.Text)
			}
			for name, area := range d.Targets() {
				assert.GreaterOrEqual(d.t, min(area.W, area.H)*d.Scale, 40.0, "%s: %q is too small for a finger", what, name)
			}
			if d.t.Failed() {
				d.t.FailNow()
			}
		}
	}
}

func TestMenusFitAPhone(t *testing.T) {
	t.Parallel()
	d := drive(t, func(o *Options) { o.Play.Player = widest(0, proto.MaxName) })
	for name, p := range map[string]page{
		"welcome": welcomePage{}, "how to play": howToPlayPage{}, "a full match": fullPage{},
		"player settings": &settingsPage{}, "picture settings": &settingsPage{tab: 1}, "controls": &settingsPage{tab: 2},
		"HUD settings": &settingsPage{tab: 3}, "the key prompt": &settingsPage{binding: true, action: input.CleanView},
		"a notice":     noticePage{title: "You have left the match", text: "The server does not answer. It may have stopped, or the network is down."},
		"the password": &passwordPage{why: widest(0, proto.MaxServerName) + " needs a password."},
	} {
		d.pages = []page{p}
		d.tourOnPhones(name)
	}
}

func TestMatchScreensFitAPhone(t *testing.T) {
	t.Parallel()
	d := playing(t)
	m := d.match
	// A browser never hosts, but may log in to the console.
	m.party.remote, m.Hosted = m.console(), nil
	result := &results.Match{Mode: "ctf", Replay: "a.replay", Winner: widest(0, proto.MaxName)}
	for i := range 20 {
		result.Players = append(result.Players, results.Participation{ID: results.ID(i), Name: widest(i, proto.MaxName), Score: 100 - i, Frags: 100, Damage: 9000})
	}
	result.Rank()
	for _, mode := range []entities.Mode{entities.Deathmatch, entities.CaptureTheFlag} {
		for name, arrange := range map[string]func(){
			"the HUD":   func() {},
			"warm-up":   func() { m.Phase, m.Waiting, m.Party.ReadyUp = entities.WarmUp, true, true },
			"a poll":    func() { m.Party.Poll = proto.Poll{Subject: "kick " + widest(0, proto.MaxName), Needed: 9} },
			"death":     func() { m.Me.Status, m.Me.Killer, m.Me.KillerName, m.Me.KillerHealth = entities.Dead, 1, "Ada", 200 },
			"the end":   func() { m.Phase, m.Party.Result = entities.Over, result },
			"ready-up":  func() { m.Phase, m.Party.Result, m.Waiting, m.Party.ReadyUp = entities.Over, result, true, true },
			"migration": func() { m.Interruption = "Host left, moving to " + widest(0, proto.MaxName) },
			"scores":    func() { d.push(scoresPage{}) },
			"chat":      func() { d.push(&chatPage{team: true, text: widest(1, proto.MaxChat)}) },
			"the menu":  d.openMatchMenu,
			"players":   d.openPlayers,
			"network":   func() { d.push(networkPage{}) },
			"a vote":    func() { openVote(d.app) },
			"standings": d.openResults,
			"matches":   func() { d.push(&resultsPage{tab: 1}) },
			"login":     func() { openLogin(d.app) },
			"console":   m.party.console.open(d.app),
		} {
			d.pages, m.Interruption, m.Me.Status, m.Rows, m.Ballot = nil, "", entities.Alive, nil, nil
			crowd(m.Frame, mode, 20)
			m.Party = client.Party{Evening: results.Evening{Matches: []*results.Match{result}}}
			m.hud.Note(&m.Frame.Frame, d.Now)
			arrange()
			d.tourOnPhones(fmt.Sprint(name, " in ", mode))
		}
	}
}

// finger has a finger at a place on the canvas for a frame.
func (d *driver) finger(at paint.Point, isNew bool) {
	d.t.Helper()
	in := input.State{Touching: true, Density: 1, Touches: []input.Touch{{X: at.X * d.Scale, Y: at.Y * d.Scale, New: isNew}}}
	d.takePointers(&in)
	d.frame(in)
}

func (d *driver) place(text string) paint.Point {
	d.t.Helper()
	d.showPointerHelp()
	i := slices.IndexFunc(d.Labels, func(l paint.Label) bool { return l.Text == text })
	require.GreaterOrEqual(d.t, i, 0, "%q is not among %q", text, d.texts())
	return d.Labels[i].Area.Centre()
}

func (d *driver) tap(texts ...string) {
	d.t.Helper()
	for _, text := range texts {
		d.finger(d.place(text), true)
		d.frame(input.State{})
		d.frame(input.State{})
	}
}

func TestNoScreenTrapsAFinger(t *testing.T) {
	t.Parallel()
	d := playing(t)
	d.opts.Page.Host = stillHost{}
	d.usePhone(phones[1])
	d.tap("Score")
	assert.True(t, d.shows("Deaths"), "the scores stay after the finger has gone")
	d.tap("Back", "Chat")
	d.write("never sent")
	d.tap("Cancel", "Chat")
	d.write("hello")
	d.tap("Send")
	d.await("hello")
	assert.False(t, d.shows("never sent"))

	d.tap("Menu", "Settings", "Keys", "Forward")
	d.finger(paint.Pt(500, 300), true)
	d.frame(input.State{})
	d.tap("Cancel")
	assert.Equal(t, input.LoadBindings(nil), d.keys, "a tap is no key")
	d.tap("Player", "Back", "Resume")
	assert.Nil(t, d.top())
}

func TestASwipeScrollsAndPressesNothing(t *testing.T) {
	t.Parallel()
	d := drive(t, nil)
	d.opts.Page.Host = stillHost{}
	d.push(new(settingsPage))
	d.usePhone(phones[1])
	before := d.prefs.Settings
	require.False(t, d.shows("Aim assist"))
	from := d.place("Thumb sensitivity").Plus(300, 0)
	for step := range 9 {
		d.finger(from.Plus(0, -30*float64(step)), step == 0)
	}
	d.frame(input.State{})
	assert.Equal(t, before, d.prefs.Settings)
	d.tap("Aim assist")
	assert.False(t, d.prefs.AimAssist)
}

type stillHost struct{ WebHost }

func (stillHost) Follow(netip.AddrPort, string, Identity) {}
