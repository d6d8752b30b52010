package draft

import "slices"

type mass struct {
	Box
	style Style
}

// Fill adds a mass, in place of any that was there.
func (d *Draft) Fill(s Style, b Box) {
	d.Carve(b)
	d.masses = append(d.masses, mass{d.box(b), d.style(s)})
}

// Carve takes b out of the masses.
func (d *Draft) Carve(b Box) { d.cut(d.box(b)) }

// Paint gives the masses within b another style.
func (d *Draft) Paint(s Style, b Box) {
	for _, piece := range d.cut(d.box(b)) {
		d.masses = append(d.masses, mass{piece, d.style(s)})
	}
}

// Room carves b and lines it with s.
func (d *Draft) Room(s Style, b Box) {
	d.Paint(s, b.Grow(16))
	d.Paint(s, b.Between(b.Min[2]-16, b.Max[2]+16))
	d.Carve(b)
}

// Band paints a level stripe around the walls of a room.
func (d *Draft) Band(texture string, room Box, bottom, top int) {
	for _, piece := range d.cut(d.box(room.Grow(16).Between(bottom, top))) {
		d.masses = append(d.masses, mass{piece, Style{"trim", d.word(texture), "trim"}})
	}
}

// cut removes hole from the masses, and returns the pieces that went.
func (d *Draft) cut(hole Box) (removed []Box) {
	var kept []mass
	for _, m := range d.masses {
		if !overlap(m.Box, hole) {
			kept = append(kept, m)
			continue
		}
		for _, axis := range []int{2, 0, 1} {
			if rest := m; m.Min[axis] < hole.Min[axis] {
				rest.Max[axis], m.Min[axis] = hole.Min[axis], hole.Min[axis]
				kept = append(kept, rest)
			}
			if rest := m; m.Max[axis] > hole.Max[axis] {
				rest.Min[axis], m.Max[axis] = hole.Max[axis], hole.Max[axis]
				kept = append(kept, rest)
			}
		}
		removed = append(removed, m.Box)
	}
	d.masses = kept
	return removed
}

func overlap(a, b Box) bool {
	for axis := range 3 {
		if a.Min[axis] >= b.Max[axis] || a.Max[axis] <= b.Min[axis] {
			return false
		}
	}
	return true
}

// joined merges masses of one style that together make a box.
func joined(masses []mass) []mass {
	masses = slices.Clone(masses)
	for before := 0; before != len(masses); {
		before = len(masses)
		for i := 0; i < len(masses); i++ {
			for j := len(masses) - 1; j > i; j-- {
				if masses[i].absorb(masses[j]) {
					masses = slices.Delete(masses, j, j+1)
				}
			}
		}
	}
	return masses
}

func (m *mass) absorb(other mass) bool {
	for axis := range 3 {
		if m.Max[axis] != other.Min[axis] && m.Min[axis] != other.Max[axis] {
			continue
		}
		aligned := other
		aligned.Min[axis], aligned.Max[axis] = m.Min[axis], m.Max[axis]
		if aligned == *m {
			m.Min[axis], m.Max[axis] = min(m.Min[axis], other.Min[axis]), max(m.Max[axis], other.Max[axis])
			return true
		}
	}
	return false
}
