package hud

import (
	"fmt"
	"math"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

const (
	// planCells is the plan's resolution on each axis.
	planCells = 96
	// planRowsPerFrame spreads the tracing of a plan over several frames.
	planRowsPerFrame = 16
	// planStorey is by how much the viewer must climb for the plan to be traced anew.
	planStorey = 48
)

// A Plan draws an arena from above, cut at the height of the viewer's eyes, with
// what interest management tells the viewer's client of each player. The zero value is ready.
type Plan struct {
	arena  *arena.Arena
	bounds geom.Box
	// cells holds what is at each place. The rows from nextRow on have yet to be traced at the height.
	cells   [planCells][planCells]planCell
	height  float64
	nextRow int
}

type planCell uint8

const (
	planVoid planCell = iota
	planFloor
	planWall
)

var knowledge = [...]struct {
	name string
	tint paint.Colour
}{proto.Withheld: {"withheld", paint.Red}, proto.Heard: {"heard", paint.Ember}, proto.Sent: {"sent", paint.Green}}

// Draw fills a card with the plan, or says why there is none.
func (p *Plan) Draw(u *kit.UI, area paint.Rect, f *client.Frame) {
	report := &f.Network.Lesson.Sight
	row, box := card(u, area, "Filtering")
	switch {
	case !f.Network.Lesson.HasSight || f.Arena == nil:
		u.Paragraph(&box, kit.Note.Sized(13), "The plan shows who is kept from a player, so it would be a cheat here. See it in a match against bots, or as a spectator.")
		return
	case report.Viewer == sim.Nobody:
		u.Paragraph(&box, kit.Note.Sized(13), "Nothing is filtered now, because spectators are sent everything. The plan shows once somebody plays.")
		return
	}
	whose := "what you are told"
	if viewer, ok := f.Row(report.Viewer); ok && !viewer.Me {
		whose = "for " + viewer.Name
	}
	u.Text(row, kit.Note.Sized(13).At(paint.End).Elided(), whose)
	legend := box.CutBottom(18)
	for known := proto.Sent; known <= proto.Sent; known-- {
		drawKnown(u, legend.CutLeft(14).Centre().Plus(-2, 0), known)
		legend.CutLeft(u.Text(legend, kit.Text.Sized(12).Elided(), fmt.Sprint(report.Counts[known], " ", knowledge[known].name)) + 8)
	}
	box.CutBottom(3)
	p.trace(f.Arena, report.Pos.Z+sim.EyeHeight)
	place := p.drawGround(u, box)
	for _, other := range report.Others {
		drawKnown(u, place(other.Pos), other.Known)
	}
	eye, facing := place(report.Pos), geom.Facing(report.Yaw, 0)
	corner := func(ahead, aside float64) paint.Point {
		return eye.Plus(facing.X*ahead+facing.Y*aside, facing.X*aside-facing.Y*ahead)
	}
	u.Polygon(paint.Ink, corner(10, 0), corner(-5.5, 6), corner(-5.5, -6))
	u.Polygon(paint.White, corner(7, 0), corner(-4, 4), corner(-4, -4))
}

// drawKnown gives each degree of knowledge a shape as well as a colour.
func drawKnown(u *kit.UI, at paint.Point, known proto.Knowledge) {
	tint := knowledge[known].tint
	switch known {
	case proto.Sent:
		u.Icon(paint.Diamond, at, 13, paint.Ink)
		u.Icon(paint.Diamond, at, 10, tint)
	case proto.Heard:
		u.Ring(at, 4, 4, paint.Ink)
		u.Ring(at, 4, 2, tint)
	default:
		u.Line(at.Plus(-3, -3), at.Plus(3, 3), 2, tint)
		u.Line(at.Plus(-3, 3), at.Plus(3, -3), 2, tint)
	}
}

// trace brings a few more rows up to date.
func (p *Plan) trace(a *arena.Arena, height float64) {
	if p.arena != a {
		*p = Plan{arena: a, bounds: playedBounds(a), height: height}
	}
	if p.nextRow == planCells && math.Abs(height-p.height) > planStorey {
		p.height, p.nextRow = height, 0
	}
	size := p.bounds.Max.Sub(p.bounds.Min)
	for end := min(p.nextRow+planRowsPerFrame, planCells); p.nextRow < end; p.nextRow++ {
		for column := range planCells {
			at := geom.V(p.bounds.Min.X+size.X*(float64(column)+0.5)/planCells, p.bounds.Max.Y-size.Y*(float64(p.nextRow)+0.5)/planCells, p.height)
			// The line to the next cell finds a wall that is thinner than a cell.
			cell, down := planVoid, a.Ray(at, geom.V(at.X, at.Y, a.Bounds.Min.Z-1))
			switch {
			case down.StartSolid || a.Blocked(at, at.Add(geom.V(size.X/planCells, size.Y/planCells, 0)), nil):
				cell = planWall
			case down.Fraction < 1 && !down.Sky:
				cell = planFloor
			}
			p.cells[p.nextRow][column] = cell
		}
	}
}

// playedBounds holds the part of an arena in which there is something to do, which leaves out distant scenery.
func playedBounds(a *arena.Arena) geom.Box {
	const margin = 220
	played := geom.Box{Min: a.Bounds.Max, Max: a.Bounds.Min}
	for _, s := range a.Spawns {
		played = played.Union(geom.Box{Min: s.Pos, Max: s.Pos})
	}
	for _, item := range a.Pickups {
		played = played.Union(geom.Box{Min: item.Pos, Max: item.Pos})
	}
	return played.Grow(margin)
}

// drawGround draws the cells as large as fits, and returns where a place of the arena is on them.
func (p *Plan) drawGround(u *kit.UI, box paint.Rect) (place func(geom.Vec) paint.Point) {
	size := p.bounds.Max.Sub(p.bounds.Min)
	scale := min(box.W/size.X, box.H/size.Y)
	box = box.Centre().Around(scale*size.X, scale*size.Y)
	tints := [...]paint.Colour{planFloor: paint.Slate.Mix(paint.Ink, 0.2), planWall: paint.Slate.Mix(paint.Mist, 0.5)}
	for row := range p.cells {
		cells := &p.cells[row]
		for from, to := 0, 1; from < planCells; to++ {
			if to < planCells && cells[to] == cells[from] {
				continue
			}
			if cells[from] != planVoid {
				u.Fill(paint.Box(box.X+box.W*float64(from)/planCells, box.Y+box.H*float64(row)/planCells, box.W*float64(to-from)/planCells, box.H/planCells), tints[cells[from]])
			}
			from = to
		}
	}
	return func(pos geom.Vec) paint.Point {
		pos = p.bounds.Nearest(pos)
		return paint.Pt(box.X+scale*(pos.X-p.bounds.Min.X), box.Y+scale*(p.bounds.Max.Y-pos.Y))
	}
}
