package visibility

import (
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/spatial"
)

// A chance is how well two players, or two cells, can see each other.
type chance uint8

const (
	none chance = iota
	// possible means round a corner or through a slit, at best.
	possible
	likely
)

const (
	// A cell holds the places near its centre that the centre can see, so no cell
	// reaches through a wall. Its radius is at least minCellRadius, and more where the
	// arena's floor would take more than floorCells, since the work grows with their square.
	minCellRadius, floorCells = 80, 500
	// cellHeight is how far a cell reaches up and down, as a share of its radius.
	cellHeight = 0.7
	// cellMargin is how far outside its cell a player is allowed for.
	cellMargin = 24
	// maxCells bounds the work and the memory. A player outside all cells counts as possibly in sight.
	maxCells = 3000
	// cellsPerJob keeps a job short, so that its results come soon.
	cellsPerJob = 16
)

// A cellTable is a potentially visible set: for each two cells of an arena, the
// chance that players in them see each other. A cell is made where a player
// first comes, and its row is worked out in the background. Doors count as open.
type cellTable struct {
	arena   *arena.Arena
	radius  float64
	centres []geom.Vec
	byPlace *spatial.Grid[cell]
	// rows has a row and a column for each of the first cells.
	rows [][]chance
	// builder is nil while a job has it.
	builder *rowBuilder
}

// A cell is an index of cellTable.centres, plus one. The zero cell is none.
type cell uint16

// A cellSet holds the cells where a player is, is heading, and may be taken by a pad or a teleporter.
type cellSet [3]cell

func newCellTable(a *arena.Arena) *cellTable {
	// Cells overlap, so each adds about 1.5 radii squared to the floor that is covered.
	size := a.PlayedIn().Max.Sub(a.PlayedIn().Min)
	radius := max(math.Sqrt(size.X*size.Y/floorCells/1.5), minCellRadius)
	return &cellTable{arena: a, radius: radius, byPlace: spatial.NewGrid[cell](2 * radius), builder: &rowBuilder{arena: a, radius: radius}}
}

// cellsOf finds a viewpoint's cells. Where a new cell has no row yet, the one from before stands in.
func (t *cellTable) cellsOf(v *player, before cellSet) (now cellSet) {
	now[0], now[1] = t.cellAt(v.pos), t.cellAt(v.pos.Add(v.reach.ahead))
	if len(v.beyond) > 0 {
		now[2] = t.cellAt(v.beyond[0].pos.Add(v.beyond[0].ahead.Scale(0.5)))
	}
	for i, c := range now {
		if int(c) > len(t.rows) {
			now[i] = before[i]
		}
	}
	return now
}

// nearestCell returns the nearest cell that holds a place, or none.
func (t *cellTable) nearestCell(pos geom.Vec) (found cell) {
	nearest := math.Inf(1)
	for c := range t.byPlace.Near(pos.X, pos.Y, t.radius) {
		centre := t.centres[c-1]
		if d := centre.Dist(pos); d < nearest && math.Abs(centre.Z-pos.Z) <= cellHeight*t.radius && !t.arena.Blocked(centre, pos, nil) {
			found, nearest = c, d
		}
	}
	return found
}

// cellAt is nearestCell, but makes a cell if need be.
func (t *cellTable) cellAt(pos geom.Vec) cell {
	found := t.nearestCell(pos)
	if found == 0 && len(t.centres) < maxCells && !t.arena.Sweep(pos, pos).StartSolid {
		t.centres = append(t.centres, pos)
		found = cell(len(t.centres))
		t.byPlace.Insert(pos.X, pos.Y, found)
	}
	return found
}

// seenFrom fills row with the best chance that any of some cells has to see each
// cell. It is empty if the first of them is not known.
func (t *cellTable) seenFrom(row []chance, from cellSet) []chance {
	if from[0] == 0 {
		return row[:0]
	}
	row = append(row[:0], t.rows[from[0]-1]...)
	for _, c := range from[1:] {
		if c != 0 && c != from[0] {
			for i, odds := range t.rows[c-1] {
				row[i] = max(row[i], odds)
			}
		}
	}
	return row
}

// best looks the cells up in a row from seenFrom. What is not known is possible.
func (set cellSet) best(row []chance) (odds chance) {
	if set[0] == 0 || len(row) == 0 {
		return possible
	}
	for _, c := range set {
		if c != 0 {
			odds = max(odds, row[c-1])
		}
	}
	return odds
}

// complete starts a job for the cells that have no row, unless one is running.
func (t *cellTable) complete(background Background) {
	worker, missing := t.builder, t.centres[len(t.rows):]
	if worker == nil || len(missing) == 0 {
		return
	}
	t.builder, missing = nil, slices.Clone(missing[:min(len(missing), cellsPerJob)])
	background(func() func() {
		var rows [][]chance
		for _, centre := range missing {
			rows = append(rows, worker.add(centre))
		}
		return func() {
			for _, row := range rows {
				for earlier := range t.rows {
					t.rows[earlier] = append(t.rows[earlier], row[earlier])
				}
				t.rows = append(t.rows, row)
			}
			t.builder = worker
		}
	})
}

// A rowBuilder works out the rows of a cellTable, away from the server's mutex.
type rowBuilder struct {
	arena  *arena.Arena
	radius float64
	walls  *arena.Walls
	cells  []cellEyes
}

// cellEyes are places from which a cell looks. The inner ones are where its players
// usually are. The outer ones lie beyond its edge, in a ring that goes up and down.
type cellEyes struct {
	inner [4]geom.Vec
	outer [8]geom.Vec
}

// add returns a new cell's chances to see the earlier ones, and itself.
func (s *rowBuilder) add(centre geom.Vec) []chance {
	if s.walls == nil {
		s.walls = s.arena.Walls()
	}
	eyes := s.eyesOf(centre)
	row := make([]chance, len(s.cells), len(s.cells)+1)
	for i := range row {
		row[i] = s.compare(&eyes, &s.cells[i])
	}
	s.cells = append(s.cells, eyes)
	return append(row, likely)
}

func (s *rowBuilder) eyesOf(centre geom.Vec) (eyes cellEyes) {
	rise := s.arena.Sweep(centre, centre.Up(cellHeight*s.radius)).End.Z - centre.Z
	raised := centre.Up(min(rise, sim.StepHeight))
	head := centre.Up(sim.EyeHeight)
	around := sweepAround(s.arena, raised, s.radius+cellMargin)
	for i, offset := range around {
		// Every second one looks over ledges, as a player does who jumps. The others look under them.
		eyes.outer[i] = centre.Add(offset)
		if i%2 == 1 {
			eyes.outer[i] = s.arena.Ray(head.Add(offset), head.Add(offset).Up(rise)).End.Up(-1)
		}
	}
	eyes.inner = [...]geom.Vec{head.Along(around[1], 0.3), head.Along(around[3], 0.3), head.Along(around[5], 0.3), head.Along(around[7], 0.3)}
	return eyes
}

func (s *rowBuilder) compare(a, b *cellEyes) chance {
	switch {
	case s.sees(a.inner[:], b.inner[:]):
		return likely
	case s.sees(a.outer[:], b.outer[:]) || s.sees(b.outer[:], a.outer[:]):
		return possible
	}
	return none
}

// sees reports whether any eye sees one of the targets, or a point between one and the next.
func (s *rowBuilder) sees(eyes, targets []geom.Vec) bool {
	const halvings = 4
	var last, beforeLast arena.Wall
	for _, eye := range eyes {
		for i, target := range targets {
			line := arena.Line{From: eye, To: target}
			wall := s.walls.Blocker(line, last, beforeLast)
			if wall == 0 || i > 0 && s.walls.Gap(arena.Line{From: eye, To: targets[i-1]}, line, last, wall, halvings) {
				return true
			}
			if wall != last {
				last, beforeLast = wall, last
			}
		}
	}
	return false
}
