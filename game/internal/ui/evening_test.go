package ui

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/console"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// guest is a driver whose frame is made to look like a guest's, among four people. It holds until the next d.frame.
func guest(t *testing.T) *driver {
	d := playing(t)
	m := d.match
	m.Solo, m.Hosted = false, nil
	for i, name := range []string{"Bo", "Cy", "Di"} {
		m.Rows = append(m.Rows, client.Row{Slot: i + 1, Key: uint64(i + 1), Name: name})
	}
	return d
}

// logIn makes the player an admin, and returns the commands that they give.
func (d *driver) logIn() <-chan string {
	given := make(chan string, 8)
	d.match.party.remote = func(line string) (console.Reply, error) {
		given <- line
		return console.Reply{}, nil
	}
	return given
}

func (d *driver) placeOf(text string) paint.Point {
	d.t.Helper()
	d.In = new(input.State)
	d.look(text)
	i := slices.IndexFunc(d.Labels, func(l paint.Label) bool { return l.Text == text })
	require.GreaterOrEqual(d.t, i, 0, "%q is not among %q", text, d.texts())
	return d.Labels[i].Area.Centre()
}

// clickStill is click with no step of the match.
func (d *driver) clickStill(texts ...string) {
	d.t.Helper()
	for _, text := range texts {
		at, left := d.placeOf(text), []input.Control{input.MouseLeft}
		d.In = &input.State{Held: left, Pressed: slices.Clone(left), CursorX: at.X * d.Scale, CursorY: at.Y * d.Scale, Density: 1}
		d.look(text)
	}
	d.In = new(input.State)
	d.look("after the click")
}

func TestABanNamesThePersonWhoWasSelectedThoughTheyHaveLeft(t *testing.T) {
	t.Parallel()
	d := guest(t)
	given := d.logIn()
	d.openPlayers()
	d.clickStill("Cy")
	d.match.Rows = slices.DeleteFunc(d.match.Rows, func(r client.Row) bool { return r.Name == "Cy" })
	d.match.Rows = append(d.match.Rows, client.Row{Slot: 2, Key: 9, Name: "Newcomer"})
	d.clickStill("Ban", "Ban them")
	assert.Equal(t, "ban "+proto.Who(2)+" 10m0s", <-given)
}

func TestTheHostsButtonsKeepTheirPlacesAndARestartAsksFirst(t *testing.T) {
	t.Parallel()
	d := guest(t)
	m, given := d.match, d.logIn()
	d.openMatchMenu()
	m.Phase, m.Party.ReadyUp = entities.WarmUp, true
	pause, restart := d.placeOf("Pause"), d.placeOf("Restart")

	m.Phase, m.Party.ReadyUp = entities.Playing, false
	m.Me.Team, m.Rows[0].Team = entities.Spectator, entities.Spectator
	m.Party.Poll.Subject = "kick Bo"
	assert.Equal(t, pause, d.placeOf("Pause"))
	assert.Equal(t, restart, d.placeOf("Restart"))

	d.clickStill("Restart")
	require.Empty(t, m.party.orders)
	d.clickStill("Restart it")
	assert.Equal(t, "restart", <-given)
}

func TestAGuestsMenuOffersOnlyWhatAppliesAndIsTrueInAPause(t *testing.T) {
	t.Parallel()
	d := guest(t)
	d.openMatchMenu()
	d.placeOf("The match goes on")
	assert.False(t, d.shows("Network"))
	assert.False(t, d.shows("Admin login"))

	d.match.Party.HasAdmin, d.match.Party.Pause = true, proto.PausedByHost
	d.placeOf("Admin login")
	d.placeOf("The match is paused")
}

func TestAnAdminsSlashCommandGoesToTheConsole(t *testing.T) {
	for text, want := range map[string]bool{"/resume": true, "/mute Bo": true, "/ready": false, "/handicap 25": false, "resume": false} {
		_, isAdmins := adminCommand(text)
		assert.Equal(t, want, isAdmins, text)
	}
}

func TestReadyAndYesShareNoKey(t *testing.T) {
	t.Parallel()
	d := drive(t, nil)
	for _, key := range slices.Concat(d.keys[input.Ready], d.keys[input.NotReady]) {
		assert.NotContains(t, slices.Concat(d.keys[input.Yes], d.keys[input.No]), key)
	}
}

func TestTheCleanViewHidesTheChatAndTheHintsInEveryPhase(t *testing.T) {
	t.Parallel()
	d := guest(t)
	m := d.match
	m.Me.Team, m.Rows[0].Team = entities.Spectator, entities.Spectator
	m.Messages = []client.Line{{LogEntry: proto.LogEntry{Kind: proto.Talk, Player: "Bo", Text: "gossip"}}}
	for _, phase := range []entities.Phase{entities.Playing, entities.Over, entities.WarmUp} {
		m.Phase = phase
		for _, clean := range []bool{false, true} {
			m.party.clean, d.In = clean, new(input.State)
			d.look("the projector")
			assert.Equal(t, !clean, d.shows("gossip"), phase)
		}
		assert.False(t, d.shows("Click to aim"), phase)
	}
}

func TestTheHostFormIsRememberedUntilConfigTxtChanges(t *testing.T) {
	t.Parallel()
	d := drive(t, nil)
	d.openSetup(true)
	d.opts.Play.FragLimit, d.opts.Play.Password = 35, "secret"
	d.rememberHostForm()
	d.saver.save()
	d.close()

	again := driveIn(t, d.dirs, nil)
	again.openSetup(true)
	assert.Equal(t, 35, again.opts.Play.FragLimit)
	assert.Empty(t, again.opts.Play.Password)

	edited := driveIn(t, d.dirs, func(o *Options) { o.Play.FragLimit = 7 })
	edited.openSetup(true)
	assert.Equal(t, 7, edited.opts.Play.FragLimit)
}
