package proto

import (
	"cmp"
	"fmt"
	"math"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/net/wire"
)

// A Card describes an arena to players who may not have it.
type Card struct {
	// Name is the one to ask for it by, and Title the one that its maker gave it, or else the same.
	Name, Title string
	// Modes has a bit set for each that it can carry. It has none if the arena cannot be opened.
	Modes uint16
	// MostPlayers is about how many it suits at most.
	MostPlayers int
	Plan        Plan
}

// CardOf describes an arena. It casts some thousand rays, so call it in the background.
func CardOf(a *arena.Arena, name string) Card {
	card := Card{Name: name, Title: name, Plan: planOf(a)}
	// An arena with no title of its own has its Name, which in the cache is a hash.
	if a.Title != a.Name {
		card.Title = cmp.Or(wire.Clean(a.Title, MaxServerName), name)
	}
	// A full arena has about two spawns for each player. The small maps of Quake get by with fewer.
	card.MostPlayers = 2 * max(len(a.Spawns)/4, min(len(a.Spawns)/2, 2), 1)
	for mode := range entities.AllModes {
		if a.Supports(mode) == nil {
			card.Modes |= 1 << mode
		}
	}
	return card
}

// Carries reports whether the arena can be played in a mode.
func (m *Card) Carries(mode entities.Mode) bool { return m.Modes&(1<<mode) != 0 }

// Suits is such as "4 to 12 players".
func (m *Card) Suits() string {
	if fewest := max(m.MostPlayers/3, 2); fewest < m.MostPlayers {
		return fmt.Sprintf("%d to %d players", fewest, m.MostPlayers)
	}
	return "2 players"
}

// Wire lays the message out.
func (m *Card) Wire(c *wire.Codec) {
	wireText(c, &m.Name, MaxServerName)
	wireText(c, &m.Title, MaxServerName)
	wire.Bits(c, &m.Modes, 16)
	wire.Uint(c, &m.MostPlayers)
	for y := range m.Plan {
		left := PlanEmpty
		for x := range m.Plan[y] {
			// Most cells are as their neighbour, and take one bit.
			cell := &m.Plan[y][x]
			same := *cell == left
			c.Bool(&same)
			if !same {
				wire.Bits(c, cell, 4)
			} else if c.Reading() {
				*cell = left
			}
			left = *cell
		}
	}
}

// PlanWidth and PlanHeight are a Plan's cells on each axis.
const PlanWidth, PlanHeight = 72, 48

// A Plan is a picture of an arena from above, with its longer side across.
type Plan [PlanHeight][PlanWidth]PlanCell

// A PlanCell is what lies at one place of a Plan.
type PlanCell uint8

// The cells from PlanLowest to PlanHighest are floors, by their height.
const (
	PlanEmpty PlanCell = iota
	PlanHazard
	PlanOrangeFlag
	PlanBlueFlag
	PlanLowest
	PlanHighest PlanCell = 15
)

func planOf(a *arena.Arena) (plan Plan) {
	const margin = 160
	box := a.PlayedIn().Grow(margin)
	size, centre := box.Max.Sub(box.Min), box.Centre()
	across, down := geom.V(1, 0, 0), geom.V(0, -1, 0)
	if size.Y > size.X {
		across, down = geom.V(0, 1, 0), geom.V(1, 0, 0)
	}
	step := max(max(size.X, size.Y)/PlanWidth, min(size.X, size.Y)/PlanHeight, 1)
	lowest, highest := standingHeights(a)
	for y := range plan {
		for x := range plan[y] {
			place := centre.Along(across, (float64(x)+0.5-PlanWidth/2)*step).Along(down, (float64(y)+0.5-PlanHeight/2)*step)
			floor, found := floorBelow(a, place, highest, box.Min.Z)
			if found {
				plan[y][x] = cellFor(a, floor, (floor.Z-lowest)/max(highest-lowest, 1), step)
			}
		}
	}
	return plan
}

// standingHeights bounds the floors on which players spawn or find something. Roofs lie above them.
func standingHeights(a *arena.Arena) (lowest, highest float64) {
	lowest, highest = math.Inf(1), math.Inf(-1)
	add := func(pos geom.Vec) {
		lowest, highest = min(lowest, pos.Z+arena.PlayerBox.Min.Z), max(highest, pos.Z)
	}
	for _, spawn := range a.Spawns {
		add(spawn.Pos)
	}
	for _, pickup := range a.Pickups {
		add(pickup.Pos)
	}
	return lowest, highest
}

// floorBelow finds the highest floor under top that has room for a player.
func floorBelow(a *arena.Arena, place geom.Vec, top, bottom float64) (geom.Vec, bool) {
	const probes, headroom = 12, 48
	end := geom.V(place.X, place.Y, bottom-headroom)
	for i := range probes {
		from := geom.V(place.X, place.Y, top-(top-bottom)*float64(i)/probes)
		down := a.Ray(from, end)
		if !down.StartSolid && down.Fraction < 1 && !down.Sky && a.Ray(down.End.Up(1), down.End.Up(headroom)).Fraction == 1 {
			return down.End, true
		}
	}
	return geom.Vec{}, false
}

// cellFor takes the floor's height from 0 to 1, and the width of a cell.
func cellFor(a *arena.Arena, floor geom.Vec, height, step float64) PlanCell {
	for side, flag := range a.Flags {
		if flag.Pos.Sub(floor).Flat().Len() < 2*step {
			return PlanOrangeFlag + PlanCell(side&1)
		}
	}
	for _, hazard := range a.Hazards {
		if hazard.Box.Overlaps(geom.Box{Min: floor, Max: floor.Up(8)}) {
			return PlanHazard
		}
	}
	return PlanLowest + PlanCell(min(max(height, 0), 1)*float64(PlanHighest-PlanLowest))
}
