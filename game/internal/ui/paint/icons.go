package paint

// Icon is a small picture: convex pieces, as x and y in turn, on a grid 12 high.
type Icon struct {
	width  float64
	pieces [][]float64
}

func bar(x, y, w, h float64) []float64 { return []float64{x, y, x + w, y, x + w, y + h, x, y + h} }

var grip = []float64{6, 7, 9, 7, 7.5, 12, 4.5, 12}

// The icons.
var (
	Left    = Icon{12, [][]float64{{8, 1, 8, 11, 2, 6}}}
	Right   = Icon{12, [][]float64{{4, 1, 10, 6, 4, 11}}}
	Down    = Icon{12, [][]float64{{1, 3, 11, 3, 6, 10}}}
	Diamond = Icon{12, [][]float64{{6, 0, 12, 6, 6, 12, 0, 6}}}
	Cross   = Icon{12, [][]float64{bar(4, 0, 4, 12), bar(0, 4, 4, 4), bar(8, 4, 4, 4)}}
	Shield  = Icon{12, [][]float64{{6, 0, 11.5, 1.5, 11, 8, 6, 12, 1, 8, 0.5, 1.5}}}
	Bolt    = Icon{12, [][]float64{{8, 0, 6.6, 7, 1.5, 7}, {5.4, 5, 10.5, 5, 4, 12}}}
	Flag    = Icon{12, [][]float64{bar(1, 0, 1.6, 12), {3.2, 0, 12, 3.6, 3.2, 7.2}}}
	Lock    = Icon{12, [][]float64{bar(1, 5, 10, 7), bar(2.6, 1, 1.8, 4), bar(7.6, 1, 1.8, 4), {4, 0, 8, 0, 9.4, 1.6, 2.6, 1.6}}}
	Skull   = Icon{12, [][]float64{{3, 0, 9, 0, 11, 2, 11, 4.2, 1, 4.2, 1, 2}, bar(1, 4, 1.6, 3), bar(5.2, 4, 1.6, 3), bar(9.4, 4, 1.6, 3), {1, 6.8, 11, 6.8, 9, 9.2, 3, 9.2}, bar(3, 9, 1.4, 3), bar(5.3, 9, 1.4, 3), bar(7.6, 9, 1.4, 3)}}
	Crown   = Icon{12, [][]float64{{0, 2, 6, 10, 1.5, 10}, {6, 1, 10, 10, 2, 10}, {12, 2, 10.5, 10, 6, 10}}}
	Rounds  = Icon{12, [][]float64{{0, 4, 1.5, 0, 3, 4, 3, 12, 0, 12}, {4.5, 4, 6, 0, 7.5, 4, 7.5, 12, 4.5, 12}, {9, 4, 10.5, 0, 12, 4, 12, 12, 9, 12}}}

	Star = Icon{12, [][]float64{{6, 0, 8.3, 7.4, 2.3, 11.4}, {0, 4.4, 12, 4.4, 6, 8.8}, {6, 0, 9.7, 11.4, 3.7, 7.4}}}

	// Guns are the weapons' outlines, in the weapons' order.
	Guns = [...]Icon{
		{28, [][]float64{{1, 3, 18, 2, 19, 7, 0, 7}, bar(19, 2.6, 9, 1.5), bar(19, 5, 9, 1.5), {12, 7, 15, 7, 16, 11, 13, 11}, grip}},
		{28, [][]float64{{0, 4, 8, 2.5, 8, 7, 0, 8.5}, bar(8, 2.5, 14, 3.5), {22, 2.5, 28, 0.5, 28, 8, 22, 6}, bar(13, 6.8, 7, 2), grip}},
		{28, [][]float64{{0, 0.5, 4, 2, 4, 6.5, 0, 8}, bar(4, 1.5, 16, 5.5), {21, 0.5, 25, 0.5, 28, 4.2, 25, 8, 21, 8}, bar(14, 7, 2.4, 3.5), grip}},
		{28, [][]float64{{0, 4, 14, 3.5, 14, 7, 0, 8}, {14, 4, 28, 4.6, 28, 5.8, 14, 6.5}, bar(6, 0.5, 7, 2), bar(16, 2.6, 1.4, 5.2), bar(19.5, 3, 1.4, 4.4), grip}},
		{28, [][]float64{bar(1, 2.5, 14, 4.5), bar(4, 0, 8, 1.8), bar(15, 3.8, 5, 2), {19, 3.5, 28, 0, 21, 4.8}, {19, 6.2, 21, 4.8, 28, 9.5}, grip}},
		{28, [][]float64{{0, 3.5, 9, 2.5, 9, 7, 0, 8}, {11.5, 0.5, 17.5, 0.5, 19, 2.5, 19, 8.5, 17.5, 10.5, 11.5, 10.5, 10, 8.5, 10, 2.5}, {20, 1.5, 26, 0.5, 26, 6.5, 20, 5.5}, grip}},
		{28, [][]float64{
			{1, 3.5, 11, 3, 11, 7, 0, 7}, bar(11, 5, 6, 2), bar(17, 1.8, 8.4, 8.4), {21.2, 0, 27.2, 6, 21.2, 12, 15.2, 6}, grip,
		}},
	}
)

// Icon paints an icon of a height, centred on a point.
func (c *Canvas) Icon(icon Icon, at Point, height float64, tint Colour) {
	k := height / 12
	var corners [8]Point
	for _, piece := range icon.pieces {
		for i := range len(piece) / 2 {
			corners[i] = at.Plus((piece[2*i]-icon.width/2)*k, (piece[2*i+1]-6)*k)
		}
		c.Polygon(tint, corners[:len(piece)/2]...)
	}
}
