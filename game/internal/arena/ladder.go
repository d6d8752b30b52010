package arena

import (
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena/mapfile"
)

const maxLadders = 256

// OnLadder reports whether a player at pos touches a ladder.
func (a *Arena) OnLadder(pos geom.Vec) bool {
	return len(a.ladders) > 0 && slices.ContainsFunc(a.ladders, PlayerBox.At(pos).Overlaps)
}

// addLadders notes those of e's brushes that can be climbed: all of a
// func_ladder, and any with Quake 2's flag or a ladder texture from common/.
func (l *loader) addLadders(e *entity) {
	const q2Ladder = 1 << 29
	isLadder := func(f mapfile.Face) bool {
		folder, name := splitPath(l.textures.read(f).path)
		return l.Game == Quake2 && f.Contents&q2Ladder != 0 || folder == "common/" && strings.Contains(name, "ladder")
	}
	for _, src := range e.Brushes {
		if e.class != "func_ladder" && !slices.ContainsFunc(src.Faces, isLadder) {
			continue
		}
		if b, err := makeBrush(src, geom.Vec{}, l.textures); err == nil {
			l.ladders = appendUpTo(l, l.ladders, b.Bounds, maxLadders, "ladders")
		}
	}
}
