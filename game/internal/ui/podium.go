package ui

import (
	"image/color"
	"slices"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/render"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim/tournament"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
)

// briefPodium is for how many seconds the podium is in view on a screen that needs
// its room for other things: a phone's, the projector's, or in a tournament.
const briefPodium = 3

// podium is the best players of a finished match, as robots in its arena.
type podium struct {
	// arena is the one that stage is in, or nil before the first match ends.
	arena   *arena.Arena
	stage   render.Stage
	hasRoom bool
	// best is empty unless the podium is up, which it has been since beganAt.
	best    []results.Participation
	beganAt float64
	scene   scene.Scene
	// toggled is set while the player has swapped the podium and the tables.
	toggled bool
}

// advance puts the podium up once the result is in and the last frag has been shown.
func (p *podium) advance(a *app, m *match) {
	if !m.over() || m.lastFrag.frame != nil || m.Party.Result == nil {
		p.best = nil
		p.beganAt = a.Now
		p.toggled = false
		return
	}
	if p.arena != m.Arena {
		p.arena = m.Arena
		p.stage, p.hasRoom = render.FindStage(m.Arena)
	}
	if !p.hasRoom {
		return // the end screen shows its tables
	}
	p.best = bestThree(m.Party.Result)
	var winners []render.Winner
	for i, player := range p.best {
		w := render.Winner{ID: i, Rank: player.Place - 1, Won: player.Won, Colour: rgba(a.resultsView().Colour(player))}
		if row := slices.IndexFunc(m.Rows, func(r client.Row) bool { return r.Name == player.Name }); row >= 0 {
			w.ID = m.Rows[row].Slot
			// Two duellists who chose the same colour have fought in different ones.
			if m.Mode == entities.Duel && !player.Left {
				w.Colour = m.Rows[row].Colour
			}
		}
		winners = append(winners, w)
	}
	p.scene = p.stage.Scene(winners, a.Now, p.beganAt, float64(a.prefs.FieldOfView))
	p.scene.Calm = m.Scene.Calm
}

func rgba(c paint.Colour) color.RGBA {
	return color.RGBA{R: uint8(255 * c.R), G: uint8(255 * c.G), B: uint8(255 * c.B), A: 255}
}

// bestThree are those who go on the podium. Where a team has won, they are its best.
func bestThree(result *results.Match) []results.Participation {
	best := slices.Clone(result.Players)
	if len(result.Teams) > 0 && slices.ContainsFunc(best, func(p results.Participation) bool { return p.Won }) {
		best = slices.DeleteFunc(best, func(p results.Participation) bool { return !p.Won })
		for i := range best {
			best[i].Place = 1 + slices.IndexFunc(best, func(p results.Participation) bool { return p.Score == best[i].Score })
		}
	}
	return best[:min(len(best), 3)]
}

// inView reports whether the end screen leaves the podium uncovered.
func (p *podium) inView(a *app, m *match) bool {
	early := a.Now-p.beganAt < briefPodium
	if a.Touch {
		return len(p.best) > 0 && early && a.Screen.W > a.Screen.H
	}
	return len(p.best) > 0 && (early || !m.showsBoards()) != p.toggled
}

// takeKey swaps the podium and the tables at the scores key, which then does not also move the focus.
func (p *podium) takeKey(a *app) {
	keys := a.keys[input.Scores]
	if a.In.Presses(keys...) {
		p.toggled = !p.toggled
	}
	if a.In.Holds(keys...) || a.In.Presses(keys...) {
		a.DropStroke()
	}
}

// draw writes the verdict in a corner, and each name above its robot.
func (p *podium) draw(a *app, m *match) {
	word, outcome := m.verdict()
	const height = 110
	band := paint.Box(0, 0, a.Screen.W, height)
	if a.Touch {
		// A phone's larger letters would run into the names, and it has no ballot below the podium.
		band.Y = a.Screen.H - height
		a.FadeDown(band, paint.Colour{}, paint.Ink.Fade(0.9))
	} else {
		a.FadeDown(band, paint.Ink.Fade(0.7), paint.Colour{})
	}
	corner := band.Inset(28, 14)
	corner.W = min(corner.W, 340)
	a.Text(corner.CutTop(48), kit.Title.Sized(40).Shadowed().Elided(), word)
	a.Text(corner.CutTop(24), kit.Strong.Sized(17).In(paint.Ember).Shadowed().Elided(), outcome)
	project := a.viewport.Projector(a.Screen)
	for i, player := range p.best {
		const aboveHead, widest = 48, 128
		at, ok := project(p.scene.Players[i].Pos.Up(aboveHead))
		if !ok {
			continue
		}
		style := kit.Strong.Sized(17).In(paint.White).At(paint.Middle).Elided()
		tag := at.Around(min(a.Width(style, player.Name), widest)+20, 26)
		a.Plate(tag, 6, paint.Ink.Fade(0.8))
		a.Fill(paint.Box(tag.X+6, tag.Y+tag.H-2, tag.W-12, 2), paint.From(p.scene.Players[i].Colour))
		a.Text(tag.Inset(8, 0), style, player.Name)
		if player.Won && player.Place == 1 {
			a.Icon(paint.Crown, paint.Pt(at.X, tag.Y-12), 22, paint.Ember)
		}
	}
}

func (m *match) verdict() (word, outcome string) {
	word, outcome = hud.Verdict(&m.Standings)
	if m.Party.Result != nil && len(m.Party.Result.Players) == 2 {
		outcome = m.Party.Result.Outcome()
	}
	if bracket := &m.Party.Bracket; m.inTournament() && bracket.Champion() != tournament.None {
		word, outcome = "Champion", bracket.Name(bracket.Champion())+" wins the tournament"
	}
	return word, outcome
}
