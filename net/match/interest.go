package match

import (
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/spatial"
)

const (
	// reviewsPerTick is how many players' sight is reviewed in one tick. In a larger match they take turns.
	reviewsPerTick = 64
	sightWeight    = 8
)

// interest decides which of the entities that have a position each player is sent.
type interest struct {
	grid *spatial.Grid[replica.ID]
	// visible is working memory.
	visible []replica.ID
}

func (in *interest) review(s *Server) {
	radius, cellSize := s.rules.sightRange, s.rules.sightRange/2
	if radius <= 0 {
		radius, cellSize = math.Inf(1), 1
	}
	if in.grid == nil {
		in.grid = spatial.NewGrid[replica.ID](cellSize)
	}
	in.grid.Clear()
	placed := false
	for id, at := range s.World().Positions() {
		in.grid.Insert(at[0], at[1], id)
		placed = true
	}
	if !placed {
		return
	}
	every := int64(len(s.roster.players)/reviewsPerTick + 1)
	for id := s.World().Tick() % every; id < int64(len(s.roster.players)); id += every {
		if p := s.roster.players[id]; p != nil && p.Feed() != nil {
			in.reviewPlayer(s, p, radius)
		}
	}
}

func (in *interest) reviewPlayer(s *Server, p *Player, radius float64) {
	feed, before := p.conn.feed, p.conn.inSight
	eye, placed := s.World().Position(p.Entity)
	if !placed {
		radius = math.Inf(1)
	}
	visible := in.visible[:0]
	for id := range in.grid.Near(eye[0], eye[1], radius) {
		// What was shown in another way, such as the player's own entity, is left alone.
		_, ours := slices.BinarySearch(before, id)
		if (ours || !feed.Shows(id)) && (s.rules.visible == nil || s.rules.visible(p, id)) {
			visible = append(visible, id)
			feed.Show(id, sightWeight)
		}
	}
	slices.Sort(visible)
	for _, id := range before {
		if _, still := slices.BinarySearch(visible, id); !still {
			feed.Hide(id)
		}
	}
	p.conn.inSight, in.visible = visible, before
}
