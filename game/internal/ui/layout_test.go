package ui

import (
	"fmt"
	"image"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/net/discover"
)

var sizes = []image.Point{{640, 360}, {1280, 720}, {1920, 1080}, {1024, 768}}

// widest is text of a length in one of the broadest letters of several scripts.
func widest(i, length int) string {
	return strings.Repeat([]string{"W", "龍", "Щ", "Œ"}[i%4], length)
}

// tour looks at the screen at each size, with the focus on each widget in turn, so that all help shows.
func (d *driver) tour(what string) {
	d.t.Helper()
	for _, d.size = range sizes {
		for range 20 {
			d.In.Pressed = nil
			if d.top() != nil {
				d.In.Pressed = []input.Control{input.Tab}
			}
			d.look(what)
		}
	}
}

type fakeList struct {
	servers []discover.Server
	hint    string
}

func (f fakeList) Servers() []discover.Server { return f.servers }
func (f fakeList) Hint() string               { return f.hint }
func (fakeList) Close() error                 { return nil }

func TestMenusHoldTheLongestText(t *testing.T) {
	t.Parallel()
	d := drive(t, func(o *Options) {
		o.Play.Player, o.Play.Name, o.Play.Password = widest(0, proto.MaxName), widest(1, proto.MaxServerName), widest(2, passwordLimit)
	})
	d.tour("the main menu")
	for _, hosting := range []bool{false, true} {
		for _, mode := range []entities.Mode{entities.Deathmatch, entities.CaptureTheFlag, entities.Elimination} {
			p := d.openSetup(hosting)
			p.mode = mode
			d.until("the arena", p.loading.finished)
			d.tour("setting up")
		}
	}
	for name, p := range map[string]page{
		"player settings": &settingsPage{}, "picture settings": &settingsPage{tab: 1}, "controls": &settingsPage{tab: 2},
		"HUD settings":  &settingsPage{tab: 3},
		"a long notice": noticePage{title: "Cannot start", text: strings.Repeat("/a/long/path", 400)},
		"the password":  &passwordPage{why: widest(0, proto.MaxServerName) + " needs a password."},
	} {
		d.pages = []page{p}
		d.tour(name)
	}
}

func TestBrowser(t *testing.T) {
	t.Parallel()
	d := drive(t, nil)
	p := new(browserPage)
	d.lan.source = fakeList{hint: "The network may be dropping broadcasts."}
	d.push(p)
	d.tour("an empty browser")
	assert.True(t, d.shows("dropping broadcasts") && d.shows("Or by address"))

	var servers []discover.Server
	var status discover.Status
	for i := range 64 {
		servers = append(servers, discover.Server{
			Info: discover.Info{Name: widest(i, 40), Map: widest(i, 40), Mode: "ctf", Locked: true, Players: 256, MaxPlayers: 256},
			Addr: netip.AddrPortFrom(netip.IPv6Loopback(), uint16(60000+i)), Ping: 999 * time.Millisecond, Version: 7, Compatible: i != 1,
		})
		status.Players = append(status.Players, discover.Player{Name: widest(i, proto.MaxName), Score: 100, PingMillis: 999})
	}
	d.lan.source = fakeList{servers: servers}
	d.look("a full browser")
	p.details = startJob(func() (discover.Status, error) { return status, nil })
	d.await("more")
	d.tour("a full browser")

	d.Focus("list")
	d.press(input.Down, input.Enter)
	assert.True(t, d.shows("version 7"), "an incompatible server explains itself, and is not joined")
	d.press(input.Down)
	d.lan.source = fakeList{servers: servers[1:]}
	d.press(input.Enter)
	assert.Equal(t, servers[2].Addr.String(), d.top().(*passwordPage).address, "the selection follows its server")
}

// crowd fills a frame with players of the longest names, and all that can show at once.
func crowd(f *play.Frame, mode entities.Mode, players int) {
	f.Solo, f.CanHandOver, f.ServerRate = false, true, 8e6
	f.ServerName, f.ArenaName = widest(0, proto.MaxServerName), widest(1, proto.MaxServerName)
	f.Standings = client.Standings{Mode: mode, Phase: entities.Playing, Timed: true, Left: time.Hour, ScoreLimit: 200, TeamPoints: [2]int{199, 188}}
	f.Kills, f.Messages = nil, nil
	for i := range players {
		row := client.Row{Slot: i, Key: uint64(i + 1), Name: widest(i, proto.MaxName), Me: i == players-1, Points: 300 - i, Deaths: 188, Ping: 888 * time.Millisecond, In: 2700, Out: 32000}
		row.Colour = colourBlindPaints[i%8]
		if mode.HasTeams() {
			row.Team = entities.Orange + entities.Team(i%2)
			row.Colour = scene.TeamColour(row.Team)
		}
		f.Rows = append(f.Rows, row)
		f.Kills = append(f.Kills, client.Line{LogEntry: proto.LogEntry{Kind: proto.Kill, Player: row.Name, Victim: widest(i+1, proto.MaxName)}, Colour: row.Colour, VictimColour: row.Colour})
		f.Messages = append(f.Messages, client.Line{LogEntry: proto.LogEntry{Kind: proto.Talk, Player: row.Name, TeamOnly: true, Text: widest(i, proto.MaxChat)}, Colour: row.Colour})
	}
	f.Rows = append(f.Rows, client.Row{Slot: players, Name: "A watcher", Team: entities.Spectator, Colour: scene.TeamColour(entities.Spectator)})
	for i := range entities.MaxBallot {
		f.Ballot = append(f.Ballot, client.Choice{Offer: &proto.Offer{Card: proto.Card{Name: widest(i, 40)}}, Votes: players})
	}
	f.Me.Health, f.Me.Armour, f.Me.PowerUntil, f.Me.PowerLeft = 200, 150, f.Me.Age+1, 30*time.Second
	f.Scene.Flags = []scene.Flag{{Mine: true}}
	f.Scene.Effects = []scene.Effect{
		{Kind: scene.KillConfirmed}, {Kind: scene.HitConfirmed, Amount: 300}, {Kind: scene.FlagCaptured}, {Kind: scene.Take, Own: true, Item: entities.AmmoSpread},
		{Kind: scene.LeadLost}, {Kind: scene.Medal}, {Kind: scene.Medal, Amount: 1}, {Kind: scene.Medal, Amount: 6},
	}
	f.Network = client.Network{
		History: []client.Sample{{RTT: 1200 * time.Millisecond, Loss: 0.3, Down: 32000, Up: 2700}}, Players: players, UpdateSize: 45,
		TheoryClient: 7e5, TheoryServer: 1.8e8, UpdatePeriod: 17 * time.Millisecond, ServerLatency: 150 * time.Millisecond, WorstRTT: 1200 * time.Millisecond,
	}
}

func TestMatchScreensHoldACrowd(t *testing.T) {
	t.Parallel()
	d := playing(t)
	m := d.match
	m.addresses = []string{"192.168.100.200:61720", "192.168.101.200:61720"}
	for _, mode := range []entities.Mode{entities.Deathmatch, entities.CaptureTheFlag} {
		for _, players := range []int{8, 64, 256} {
			screens := map[string]func(){
				"the HUD":     func() {},
				"graphs":      func() { m.graphs = true },
				"warm-up":     func() { m.Phase, m.Left = entities.WarmUp, time.Minute },
				"a bad link":  func() { m.Network.Silence = 4 * time.Second },
				"death":       func() { m.Me.Status, m.Me.Killer = entities.Dead, 0 },
				"scores":      func() { d.In.Held = d.keys[input.Scores] },
				"the end":     func() { m.Phase = entities.Over },
				"last scores": func() { m.Phase, d.In.Held = entities.Over, d.keys[input.Scores] },
				"last words":  func() { m.Phase = entities.Over; d.push(&chatPage{}) },
				"chat":        func() { d.push(&chatPage{team: true, text: widest(1, proto.MaxChat)}) },
				"migration":   func() { m.Interruption = "Host left, moving to " + widest(0, proto.MaxName) },
				"download":    func() { m.Stage, m.Progress = client.Downloading, 0.5 },
				"the menu":    d.openMatchMenu,
				"leaving":     func() { d.push(new(leavePage)) },
				"players":     d.openPlayers,
				"network":     func() { d.push(networkPage{}) },
				"changing":    func() { d.openChange() },
			}
			for name, arrange := range screens {
				d.pages, d.In, m.graphs, m.Stage, m.Interruption, m.Me.Status = nil, new(input.State), false, client.Playing, "", entities.Alive
				crowd(m.Frame, mode, players)
				m.hud.Note(&m.Frame.Frame, d.Now)
				m.hud.Tell(d.Now, "Host left, moving to "+widest(0, proto.MaxName))
				arrange()
				what := fmt.Sprintf("%s in %s with %d", name, mode, players)
				for _, d.size = range sizes {
					d.look(what)
					if name == "scores" || name == "last scores" {
						assert.Contains(t, d.texts(), fmt.Sprint(301-players), "%s: the viewer, who is last, has a row", what)
						assert.Equal(t, players > 64, d.shows(" more"), "%s: 64 players all fit", what)
					}
				}
				if players == 8 {
					d.checkReadable(what)
				}
				if players == 8 && name == "network" || players == 8 && name == "players" {
					d.tour(what)
				}
			}
		}
	}
}
