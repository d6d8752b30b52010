package mapfile

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Write is the text of a file with some entities. Every face becomes a brushDef
// face, and gets a matrix of zeros if it has none.
func Write(all []Entity) []byte {
	var w writer
	for _, e := range all {
		w.put("{\n")
		for _, key := range slices.Sorted(maps.Keys(e.Keys)) {
			w.put(quote(key), " ", quote(e.Keys[key]), "\n")
		}
		for _, b := range e.Brushes {
			w.brush(b)
		}
		for _, p := range e.Patches {
			w.put("{ patchDef2 { ", quote(p.Texture), " ")
			w.bracket(float64(len(p.Rows)), float64(len(p.Rows[0])))
			w.put("(\n")
			w.rows(p.Rows)
			w.put(") } }\n")
		}
		for _, m := range e.Meshes {
			w.put("{ meshDef { ", quote(m.Texture), "\n")
			w.rows(m.Polygons)
			w.put("} }\n")
		}
		w.put("}\n")
	}
	return w.text
}

// unquotable takes out what would end a quoted text early, or keep it from ending.
var unquotable = strings.NewReplacer(`"`, "'", `\n`, " ", `\`, "/", "\n", " ", "\r", " ")

func quote(text string) string { return `"` + unquotable.Replace(text) + `"` }

type writer struct{ text []byte }

func (w *writer) put(parts ...string) {
	for _, part := range parts {
		w.text = append(w.text, part...)
	}
}

func (w *writer) bracket(numbers ...float64) {
	w.put("( ")
	for _, n := range numbers {
		w.text = append(strconv.AppendFloat(w.text, n+0, 'f', -1, 64), ' ') // the sum turns -0 into 0
	}
	w.put(") ")
}

func (w *writer) brush(b Brush) {
	w.put("{ brushDef {\n")
	for _, f := range b.Faces {
		for _, p := range f.Points {
			w.bracket(p.X, p.Y, p.Z)
		}
		w.put("( ")
		for i := range 2 {
			if f.Matrix == nil {
				w.bracket(0, 0, 0)
			} else {
				w.bracket(f.Matrix[i].X, f.Matrix[i].Y, f.Matrix[i].Z)
			}
		}
		w.put(") ", quote(f.Texture), "\n")
	}
	w.put("} }\n")
}

func (w *writer) rows(rows [][]PatchPoint) {
	for _, row := range rows {
		w.put("( ")
		for _, p := range row {
			w.bracket(p.Pos.X, p.Pos.Y, p.Pos.Z, p.UV.X, p.UV.Y)
		}
		w.put(")\n")
	}
}
