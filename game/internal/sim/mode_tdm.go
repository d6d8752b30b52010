package sim

// teamDeathmatch counts each player's frags for their team too.
type teamDeathmatch struct{ deathmatch }

func (teamDeathmatch) fragged(w *World, slot, points int) {
	if s := &w.Seats[slot]; s.Playing() {
		w.TeamPoints[Side(s.Team)] += points
	}
}
