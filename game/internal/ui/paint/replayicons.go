package paint

// The icons of a replay's controls.
var (
	Play     = Icon{12, [][]float64{{2, 0, 12, 6, 2, 12}}}
	Pause    = Icon{12, [][]float64{bar(1.5, 0, 3.2, 12), bar(7.3, 0, 3.2, 12)}}
	StepBack = Icon{12, [][]float64{{7, 1.5, 7, 10.5, 0.5, 6}, bar(8.5, 1.5, 2.2, 9)}}
	StepOn   = Icon{12, [][]float64{{5, 1.5, 11.5, 6, 5, 10.5}, bar(1.3, 1.5, 2.2, 9)}}
	SkipBack = Icon{15, [][]float64{bar(0, 1, 2, 10), {8.5, 1, 8.5, 11, 2, 6}, {15, 1, 15, 11, 8.5, 6}}}
	SkipOn   = Icon{15, [][]float64{bar(13, 1, 2, 10), {6.5, 1, 13, 6, 6.5, 11}, {0, 1, 6.5, 6, 0, 11}}}
	Minus    = Icon{12, [][]float64{bar(1.5, 5, 9, 2)}}
	Plus     = Icon{12, [][]float64{bar(1.5, 5, 9, 2), bar(5, 1.5, 2, 9)}}
)
