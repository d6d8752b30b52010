// Package hud draws what a player reads during a match: health and ammunition,
// the crosshair and its marks, names over figures, the feeds, the scoreboard and
// the network's graphs. It changes nothing in the match.
package hud

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
)

// margin keeps the HUD off the screen's edges.
const margin = 20

// HUD remembers the events that are still fading.
type HUD struct {
	// Look is the player's settings. It must be set before Draw.
	Look settings.Look

	aim                                aim
	banner, lead, frag, pickup, notice toast
	medals                             medals
	guide                              guide
	// objective runs while the goal of the mode is shown, which it has been if briefed is set.
	objective timer
	briefed   bool
	mode      entities.Mode
	// Teach shows the controls at the first spawn, while lesson runs.
	Teach  bool
	lesson timer
}

// View is what the HUD needs to know besides the frame.
type View struct {
	// Project finds a place of the arena on the screen, unless it is behind the camera.
	Project func(geom.Vec) (paint.Point, bool)
	// Key names the control of an action, on the device in use.
	Key func(input.Action) string
	// Typing shows older messages too.
	Typing bool
	// Graphs leaves the place of the feed of kills to the network's graphs, or to the standings.
	Graphs bool
	// Clean leaves a spectator only the scores, the kills and the player on screen, as for a projector.
	Clean bool
	// SaveFault, if not empty, is why the arena that the host has just saved was not loaded.
	SaveFault string
}

// Note takes in a frame's effects. Call it for every frame, drawn or not.
func (h *HUD) Note(f *client.Frame, now float64) {
	if f.Stage == client.Playing && (!h.briefed || f.Mode != h.mode) {
		h.briefed, h.mode = true, f.Mode
		h.objective.start(now, objectiveTime)
	}
	for _, e := range f.Scene.Effects {
		h.aim.note(e, now)
		h.announce(f, e, now)
	}
}

// Draw draws the HUD of a match in play.
func (h *HUD) Draw(u *kit.UI, f *client.Frame, v View) {
	drawTags(u, f, v.Project)
	u.Overlay()
	if player, aiming := aimingPlayer(f); aiming {
		drawScope(u, f.Scene.Camera.Zoom)
		h.aim.drawCrosshair(u, player.Weapon, h.Look.Crosshair)
	}
	h.aim.drawMarks(u, f.Scene.Camera)
	if u.Touch {
		h.drawForTouch(u, f)
		return
	}
	if v.Typing {
		// The messages stay the size of the line being typed under them.
		defer drawMessages(u, f.Messages, true)
	}
	defer u.Zoom(float64(h.Look.HUDScale) / 100)()
	switch {
	case f.Watching.Active:
		h.drawWatching(u, f, v)
	case f.Me.Status == entities.Alive:
		drawEdges(u, h.edgeTint(f, u.Now))
		h.drawVitals(u, &f.Me, f.Instagib)
		drawArsenal(u, &f.Me, f.Instagib, v.Key)
		if !v.Typing {
			h.drawAdvice(u, f, paint.Pt(u.Screen.W/2, u.Screen.H-96))
		}
	case f.Me.Status == entities.Dead:
		drawEdges(u, paint.Red.Fade(0.4))
		drawDeath(u, f, v.Key(input.Fire))
	}
	drawStanding(u, &f.Standings)
	h.drawAnnouncements(u, f, v.Key)
	if v.Clean && !v.Typing {
		if !v.Graphs {
			drawKills(u, killsArea(u), f.Kills)
		}
		return
	}
	drawPoll(u, f, v.Key)
	h.medals.draw(u)
	drawSaveFault(u, v.SaveFault)
	if !v.Typing {
		drawMessages(u, f.Messages, false)
	}
	if v.Graphs {
		return
	}
	drawKills(u, killsArea(u), f.Kills)
	h.teach(u, f, v.Key)
}

// goodTint is the colour of health and good news. Bad news is red.
func (h *HUD) goodTint() paint.Colour {
	if h.Look.ColourBlind {
		return paint.Sky
	}
	return paint.Green
}

func (h *HUD) edgeTint(f *client.Frame, now float64) paint.Colour {
	danger, pulse := 0.6*h.aim.flash.left(now), 0.1*math.Sin(5*now)
	if h.Look.Calm {
		danger, pulse = 0, 0
	}
	if f.Me.Health <= lowHealth {
		danger = max(danger, 0.22+pulse)
	}
	if danger == 0 && f.Me.Shielded() {
		return paint.Aqua.Fade(0.25)
	}
	return paint.Red.Fade(danger)
}

func itoa(n int) string { return strconv.Itoa(n) }

// wholeSeconds rounds up, so that a countdown ends as it reaches 0.
func wholeSeconds(d time.Duration) int { return int(math.Ceil(d.Seconds())) }

// Clock is a time as minutes and seconds.
func Clock(d time.Duration) string {
	s := wholeSeconds(d)
	return fmt.Sprintf("%d:%02d", s/60, s%60)
}

// Millis is a delay in whole milliseconds.
func Millis(d time.Duration) string {
	return fmt.Sprintf("%d ms", d.Round(time.Millisecond).Milliseconds())
}

// Rate is a number of bytes a second.
func Rate(bytes float64) string {
	if bytes >= 999_950 {
		return fmt.Sprintf("%.1f MB/s", bytes/1e6)
	}
	return fmt.Sprintf("%.1f kB/s", bytes/1e3)
}

// Capitalised is text with its first letter in upper case.
func Capitalised(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// MatchTitle names a match's mode and arena.
func MatchTitle(f *client.Frame) string {
	if f.Instagib {
		return f.Mode.Title() + " with instagib on " + Capitalised(f.ArenaName)
	}
	return f.Mode.Title() + " on " + Capitalised(f.ArenaName)
}

// TeamTint is a team's colour, light enough to read as text on the dark.
func TeamTint(t entities.Team) paint.Colour { return readable(paint.From(scene.TeamColour(t))) }

// readable lightens a player's colour for use as text on the backing.
func readable(c paint.Colour) paint.Colour { return c.Mix(paint.White, 0.3) }

// sides are the teams in the order of the standings' pairs.
var sides = [2]entities.Team{entities.Orange, entities.Blue}
