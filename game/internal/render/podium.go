package render

import (
	"image/color"
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/render/model"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

// The camera stands stageDepth in front of a podium and eyeLevel above its floor,
// and sees it through a lens with stageFOV degrees, whatever the player has set.
const stageDepth, eyeLevel, stageFOV = 230, 58, 80

// A Winner is one of the players on a podium.
type Winner struct {
	// ID chooses the robot, as in [scene.Figure]. Rank counts from 0, and may be shared.
	ID, Rank int
	Colour   color.RGBA
	Won      bool
}

// A Stage is the place in an arena where its podium stands.
type Stage struct {
	arena *arena.Arena
	floor geom.Vec
	yaw   uint16
	// depth is how far away the camera has room.
	depth float64
}

// FindStage looks among an arena's spawns and items for level ground, with room
// for the camera in front and a view behind. A cramped arena may have none.
func FindStage(a *arena.Arena) (best Stage, found bool) {
	const mostSpots, headings = 64, 8
	var spots []geom.Vec
	for _, s := range a.Spawns[:min(len(a.Spawns), mostSpots)] {
		spots = append(spots, s.Pos, a.Sweep(s.Pos, s.Pos.Along(geom.Facing(s.Yaw, 0), 128)).End)
	}
	for _, p := range a.Pickups[:min(len(a.Pickups), mostSpots)] {
		spots = append(spots, p.Pos)
	}
	most, landmark := math.Inf(-1), a.PlayedIn().Centre()
	for _, spot := range spots {
		for i := range uint16(headings) {
			s := Stage{arena: a, floor: spot.Up(arena.PlayerBox.Min.Z), yaw: i * (geom.Turn / headings)}
			if score := s.rate(landmark); score > most && s.showsRobots() {
				best, most = s, score
				found = true
			}
		}
	}
	return best, found
}

// showsRobots reports whether the camera is far enough away to take in all three, and no wall hides one.
func (s *Stage) showsRobots() bool {
	if s.depth < 0.8*stageDepth {
		return false
	}
	sc := s.Scene(make([]Winner, len(model.StepPlaces)), 0, 0, stageFOV)
	return !slices.ContainsFunc(sc.Players, func(p scene.Figure) bool { return s.arena.Blocked(sc.Camera.Pos, p.Pos, nil) })
}

// rate sets the stage's depth, and scores it. A landmark is best seen behind the podium.
func (s *Stage) rate(landmark geom.Vec) (score float64) {
	const fault = 10
	space := arena.Space{Arena: s.arena}
	front, side := geom.Facing(s.yaw, 0), geom.Facing(s.yaw+geom.Turn/4, 0)
	head := s.floor.Up(eyeLevel)
	s.depth = max(space.Ray(head, head.Along(front, stageDepth+30)).End.Dist(head)-30, 40)
	eye := head.Along(front, s.depth)
	score = fault * (s.depth - stageDepth) / 20
	for across := -3.2; across <= 3.2; across += 0.8 {
		foot := s.floor.Along(side, across*model.StepHalf)
		for _, at := range [...]geom.Vec{foot.Along(front, model.StepHalf).Up(4), foot.Along(front, -model.StepHalf).Up(4), foot.Up(50), foot.Up(115)} {
			if space.Ray(eye, at).Fraction < 1 || s.arena.InLiquid(at) {
				score -= fault
			}
		}
		if space.Ray(foot.Up(4), foot.Up(-3)).Fraction == 1 {
			score -= fault
		}
		behind := space.Ray(eye, eye.Along(foot.Up(70).Sub(eye).Unit(), 1500))
		score += behind.Fraction
	}
	for _, pad := range s.arena.Pads {
		if pad.Box.Centre().Dist(s.floor.Along(front, s.depth/3)) < 0.8*stageDepth {
			score -= fault
		}
	}
	return score - 5*landmark.Sub(s.floor).Flat().Unit().Dot(front)
}

// Scene is the best three, or fewer, on a podium that was put up at the time began.
func (s Stage) Scene(winners []Winner, seconds, began float64, fovDegrees float64) scene.Scene {
	sc := Tour(s.arena, seconds)
	yaw := geom.Radians(s.yaw)
	sc.Podium = scene.Podium{Pos: s.floor, Yaw: yaw, Steps: min(len(winners), len(model.StepPlaces))}
	base := model.At(s.floor).Yaw(yaw)
	for i, w := range winners[:sc.Podium.Steps] {
		rank := max(0, min(w.Rank, len(model.StepHeights)-1))
		sc.Podium.Ranks[i] = rank
		robot := scene.Figure{
			ID: w.ID, Colour: w.Colour, OnGround: true, Mood: scene.Clapping, Yaw: yaw - model.StepPlaces[i].Y/150,
			Pos: base.Point(model.StepPlaces[i]).Up(model.StepHeights[rank] - arena.PlayerBox.Min.Z),
		}
		if w.Won {
			robot.Mood = scene.Cheering
		}
		sc.Players = append(sc.Players, robot)
	}
	// The camera moves in, and then sways.
	arrival := math.Exp(-1.5 * max(seconds-began, 0))
	offset := geom.V(s.depth*(0.9+0.1*arrival), 0.08*s.depth*math.Sin((seconds-began)/3), eyeLevel)
	eye := base.Point(offset)
	sc.Camera = scene.Camera{Pos: eye, Yaw: yaw + math.Pi + math.Atan2(offset.Y, offset.X), Pitch: -0.105}
	sc.Camera.Zoom = math.Tan(fovDegrees*math.Pi/360) / math.Tan(stageFOV*math.Pi/360) * s.depth / stageDepth
	// Nothing stands in or in front of the podium.
	sc.Pickups = slices.DeleteFunc(sc.Pickups, func(p scene.Pickup) bool { return p.Pos.Dist(s.floor.Lerp(eye, 0.4)) < stageDepth })
	sc.Flags = slices.DeleteFunc(sc.Flags, func(f scene.Flag) bool { return f.Pos.Dist(s.floor.Lerp(eye, 0.4)) < stageDepth })
	return sc
}
