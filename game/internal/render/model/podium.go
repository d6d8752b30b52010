package model

import "github.com/lanfall-game/lanfall/entities/geom"

// StepHalf is half the width of a podium's step.
const StepHalf = 27

var (
	// StepPlaces are where the steps stand: the middle, and then the viewer's left and right.
	StepPlaces = [...]geom.Vec{{}, {Y: -2*StepHalf - 2}, {Y: 2*StepHalf + 2}}
	// StepHeights and Steps go by rank. A step has its origin on the floor, and its number in front.
	StepHeights = [...]float64{40, 29, 21}
	Steps       = [...]Mesh{
		step(StepHeights[0], [4]float64{0, 0, 1.3, 7}, [4]float64{-2.4, 5, 1.1, 1.1}),
		step(StepHeights[1], topStroke, middleStroke, bottomStroke, [4]float64{2.8, 2.5, 1, 1.5}, [4]float64{-2.8, -2.5, 1, 1.5}),
		step(StepHeights[2], topStroke, middleStroke, bottomStroke, [4]float64{2.8, 2.5, 1, 1.5}, [4]float64{2.8, -2.5, 1, 1.5}),
	}

	topStroke, middleStroke, bottomStroke = [4]float64{0, 5, 3.8, 1}, [4]float64{0, 0, 3.8, 1}, [4]float64{0, -5, 3.8, 1}
)

// step has a number made of strokes, each given by its middle and half its size, across and up.
func step(height float64, strokes ...[4]float64) Mesh {
	const lid = 3
	mesh := Mesh{
		bar(dark, z(0), z(height-lid-1), StepHalf-2, StepHalf-2, 4),
		bar(neon, z(height-lid-1), z(height-lid), StepHalf-1.5, StepHalf-1.5, 4),
		bar(painted, z(height-lid), z(height), StepHalf, StepHalf, 5),
	}
	for _, s := range strokes {
		mesh = append(mesh, box(neon, v(StepHalf-1.7, s[0], (height-lid)/2+s[1]), 0.3, s[2], s[3]))
	}
	return mesh
}
