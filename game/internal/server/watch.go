package server

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/replica"
)

// loadoutWeight has the followed player's HUD sent ahead of the other players.
const loadoutWeight = 24

// A watcher is a member's part in spectating, as one who follows and as one who is followed.
type watcher struct {
	// wanted is the slot that the member asked to follow, and following the one granted. Either may be sim.Nobody.
	wanted, following int
	// shown is the loadout that the feed shownOn has been told to show.
	shown   replica.ID
	shownOn *replica.Feed

	loadout   replica.ID
	published entities.Loadout
}

// mayFollow reports whether a member may look over the shoulder of the player in a slot.
func (p *publisher) mayFollow(m *member, slot int) bool {
	if slot == sim.Nobody || slot >= len(p.world.Seats) || !p.world.Seats[slot].Playing() {
		return false
	}
	return m.Spectating || p.world.Mates(m.ID, slot) && p.world.Seats[slot].Player.Status == entities.Alive
}

// chooseFollowed grants a member's wish if it can. One who is out always follows a team-mate while any lives.
func (p *publisher) chooseFollowed(m *member) int {
	w := &m.watcher
	switch {
	case !m.Spectating && !p.isOut(m):
		return sim.Nobody
	case p.mayFollow(m, w.wanted):
		return w.wanted
	case m.Spectating:
		return sim.Nobody
	case p.mayFollow(m, w.following):
		return w.following
	}
	for slot := range p.world.Seats {
		if p.mayFollow(m, slot) {
			return slot
		}
	}
	return sim.Nobody
}

// publishWatcher publishes a member's HUD, and shows the member that of the
// player they follow. It reports whether the member now looks from another place.
func (p *publisher) publishWatcher(m *member) (moved bool) {
	w, seat := &m.watcher, &p.world.Seats[m.ID]
	player := &seat.Player
	loadout := entities.Loadout{
		Slot: m.ID, Health: player.Health, Armour: player.Armour, Owned: player.Owned, Ammo: player.Ammo,
		PowerLeft: uint8(p.wholeSeconds(int64(player.PowerUntil - player.Age))), Dealt: seat.Dealt, Taken: seat.Suffered, Threat: seat.Threat,
	}
	if loadout != w.published {
		w.published = loadout
		entities.Loadouts.Set(p.net.World(), w.loadout, loadout)
	}
	feed := m.Feed()
	if feed == nil {
		w.following = sim.Nobody
		return false
	}
	was := w.following
	w.following = p.chooseFollowed(m)
	var show replica.ID
	if followed := p.at(w.following); followed != nil && followed.Entity != 0 {
		show = followed.watcher.loadout
	}
	if w.shownOn == feed && w.shown != show && w.shown != 0 {
		feed.Hide(w.shown)
	}
	if show != 0 && (w.shownOn != feed || w.shown != show) {
		feed.Show(show, loadoutWeight)
	}
	w.shown, w.shownOn = show, feed
	return w.following != was && !m.Spectating
}
