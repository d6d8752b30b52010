package replica

// pages hold the states of a Mirror's last History snapshots, each snapshot's
// side by side. That keeps reading one within a little memory, which matters
// when a process runs hundreds of Mirrors.
type pages [History]struct {
	tick int64
	// Each state follows a link to its entity's one before: how many ticks
	// earlier, or 0 for none, and that one's offset.
	values []int32
}

const linkSize = 2

// place is where a state lies in the pages.
type place struct {
	tick   int64
	offset int32
}

// begin empties the page of a tick.
func (p *pages) begin(tick int64) {
	page := &p[ring(tick)]
	page.tick, page.values = tick, page.values[:0]
}

// add stores a state that follows the one at previous.
func (p *pages) add(tick int64, previous place, state []int32) place {
	page := &p[ring(tick)]
	at := place{tick, int32(len(page.values) + linkSize)}
	back := tick - previous.tick
	if back < 0 || back >= History {
		back = 0
	}
	page.values = append(append(page.values, int32(back), previous.offset), state...)
	return at
}

func (p *pages) holds(at place) bool { return p[ring(at.tick)].tick == at.tick }

func (p *pages) state(at place, fields int) []int32 {
	return p[ring(at.tick)].values[at.offset:][:fields]
}

// earlier follows a state's link.
func (p *pages) earlier(at place) (before place, known bool) {
	if !p.holds(at) {
		return at, false
	}
	link := p[ring(at.tick)].values[at.offset-linkSize:]
	before = place{at.tick - int64(link[0]), link[1]}
	return before, link[0] != 0 && p.holds(before)
}
