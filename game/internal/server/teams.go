package server

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// teams keeps the two teams even.
type teams struct{ *Server }

// change grants a player's wish unless it would unbalance the teams.
func (t *teams) change(m *member, team entities.Team) {
	if team != entities.Spectator && !t.settings.Mode.HasTeams() {
		team = entities.Free
	}
	switch current := t.lobby.wishOf(m); {
	case team == current || team == entities.Free && current != entities.Spectator:
	case !t.hasRoom(m, team):
		t.tell(m, &proto.Notice{Text: team.String() + " has more players already."})
	case !m.seated:
		m.wish = team
	case !m.teamLimit.AllowN(t.Net.Now(), 1):
		t.tell(m, &proto.Notice{Text: "Wait a moment before you change team again."})
	default:
		t.world.SetTeam(m.ID, team)
		t.balance()
	}
}

// hasRoom reports whether a person may join a team: it must not have more
// people than the other, unless there are bots enough to face them.
func (t *teams) hasRoom(m *member, team entities.Team) bool {
	if team != entities.Orange && team != entities.Blue {
		return true
	}
	ours, theirs := t.peopleOn(team, m), t.peopleOn(sim.Rival(team), m)
	return ours <= theirs || t.lobby.count-t.lobby.people+theirs > ours
}

// peopleOn counts a team's people, leaving one member out.
func (t *teams) peopleOn(team entities.Team, except *member) (n int) {
	for m := range t.lobby.all {
		if m != except && !m.Bot && t.lobby.teamOf(m) == team {
			n++
		}
	}
	return n
}

// larger returns the team with more players, and how many more.
func (t *teams) larger() (entities.Team, int) {
	lead := t.world.TeamSize(entities.Orange) - t.world.TeamSize(entities.Blue)
	if lead < 0 {
		return entities.Blue, -lead
	}
	return entities.Orange, lead
}

// balance moves one player off a team that is two ahead: a bot if there is
// one, or else a person who is dead anyway.
func (t *teams) balance() {
	larger, lead := t.larger()
	if lead < 2 || t.world.Phase == entities.Over || t.Net.Regrouping() {
		return
	}
	var chosen *member
	for m := range t.lobby.seated {
		seat := &t.world.Seats[m.ID]
		if seat.Team != larger || t.world.Flags[sim.Side(sim.Rival(larger))].Carrier == m.ID {
			continue
		}
		if m.Bot || (chosen == nil || !chosen.Bot) && seat.Player.Status == entities.Dead {
			chosen = m
		}
	}
	if chosen == nil {
		return
	}
	t.world.Move(chosen.ID, sim.Rival(larger))
	if !chosen.Bot {
		t.announce(proto.Info, chosen.Name+" moves to "+sim.Rival(larger).String()+" to even the teams.")
	}
}
