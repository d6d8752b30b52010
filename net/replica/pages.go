package replica

// pages hold the states of a Mirror's latest snapshots, one page for each tick
// of the history. That keeps reading a snapshot within a little memory, which
// matters when a process runs hundreds of Mirrors.
type pages []page

type page struct {
	tick int64
	// Each state follows a link to the same entity's state before it: how many
	// ticks earlier its page is, its offset there, and how many ticks earlier the
	// state is. The last is 0 if there is no earlier state.
	values []int32
}

const linkSize = 3

// A place is where the state of a tick lies. That is on the tick's own page,
// except for the end of a rest and for a jump, which a later snapshot reports.
type place struct {
	tick, page int64
	offset     int32
}

func (p pages) of(tick int64) *page { return &p[tick&int64(len(p)-1)] }

// begin empties the page of a tick.
func (p pages) begin(tick int64) {
	page := p.of(tick)
	page.tick, page.values = tick, page.values[:0]
}

// add stores, on a page, the state of a tick, which follows the one at previous.
func (p pages) add(pageTick, tick int64, previous place, state []int32) place {
	page := p.of(pageTick)
	at := place{tick, pageTick, int32(len(page.values) + linkSize)}
	pageBack, back := pageTick-previous.page, tick-previous.tick
	if pageBack >= int64(len(p)) {
		pageBack, back = 0, 0
	}
	page.values = append(append(page.values, int32(pageBack), previous.offset, int32(back)), state...)
	return at
}

func (p pages) holds(at place) bool { return p.of(at.page).tick == at.page }

func (p pages) state(at place, fields int) []int32 {
	return p.of(at.page).values[at.offset:][:fields]
}

// earlier follows a state's link.
func (p pages) earlier(at place) (before place, known bool) {
	if !p.holds(at) {
		return at, false
	}
	link := p.of(at.page).values[at.offset-linkSize:]
	before = place{at.tick - int64(link[2]), at.page - int64(link[0]), link[1]}
	return before, link[2] != 0 && p.holds(before)
}
