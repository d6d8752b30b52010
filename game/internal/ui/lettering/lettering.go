// Package lettering is the shapes of the game's own capitals, which both the
// window and the server's page draw.
package lettering

import "unicode"

// Sizes, in steps of the grid.
const (
	// Pen is half a stroke's width, and Tracking the space between letters.
	Pen, Tracking = 0.68, 1
	// Rows is a letter's whole height.
	Rows = 6 + 2*Pen
)

// Strokes returns a letter of either case, and false if there is none. It is a few
// strokes, separated by "|", through points "xy" of a grid whose rows run from 0 at the top to 6.
func Strokes(r rune) (string, bool) {
	strokes, ok := capitals[unicode.ToUpper(r)]
	return strokes, ok
}

var capitals = map[rune]string{
	'A': "06 01 10 30 41 46|04 44", 'B': "00 30 41 42 33 44 45 36 06 00|03 33", 'C': "40 10 01 05 16 46",
	'D': "00 30 41 45 36 06 00", 'E': "40 00 06 46|03 33", 'F': "40 00 06|03 33", 'G': "40 10 01 05 16 46 43 33",
	'H': "00 06|40 46|03 43", 'I': "00 06", 'J': "40 45 36 06", 'K': "00 06|03 23|40 41 23 45 46", 'L': "00 06 46",
	'M': "06 01 10 50 61 66|30 35", 'N': "06 00|40 46|00 01 45 46", 'O': "10 30 41 45 36 16 05 01 10", 'P': "06 00 30 41 43 34 04",
	'Q': "10 30 41 45 36 16 05 01 10|24 46", 'R': "06 00 30 41 42 33 03|23 45 46", 'S': "40 10 01 02 13 33 44 45 36 06",
	'T': "00 40|20 26", 'U': "00 05 16 36 45 40", 'V': "00 03 26 43 40", 'W': "00 05 16 56 65 60|31 36",
	'X': "00 01 45 46|40 41 05 06", 'Y': "00 02 13 33 42 40|23 26", 'Z': "00 40 41 05 06 46",
	'0': "10 30 41 45 36 16 05 01 10", '1': "00 10 16", '2': "00 30 41 42 33 13 04 06 46",
	'3': "00 30 41 42 33 44 45 36 06|13 33", '4': "00 03 14 44|40 46", '5': "40 00 03 33 44 45 36 06",
	'6': "30 10 01 05 16 36 45 44 33 03", '7': "00 40 42 24 26", '9': "16 36 45 41 30 10 01 02 13 43",
	'8': "10 30 41 42 33 13 02 01 10|13 33 44 45 36 16 05 04 13",
	':': "02|05", '.': "06", '-': "03 23", '+': "03 43|21 25", '!': "00 03|06", '?': "00 30 41 42 33 23|26",
	'/': "30 06", '\'': "00 01", ' ': "",
}
