package server

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// changeTeam grants a player's wish unless it would unbalance the teams.
func (w *world) changeTeam(m *member, team entities.Team) {
	if !m.seated {
		m.standing.Team = team
		return
	}
	current := w.match.Seats[m.Slot].Team
	teams := w.settings.Mode.HasTeams()
	if team != entities.Spectator && !teams {
		team = entities.Free
	}
	switch {
	case team == current || team == entities.Free && current != entities.Spectator:
	case teams && team != entities.Free && team != entities.Spectator && w.peopleOn(team, m) > w.peopleOn(sim.Rival(team), m) && !w.botsCanEven(team):
		w.tell(m, &proto.Notice{Text: team.String() + " has more players already."})
	case !m.teams.AllowN(w.now, 1):
		w.tell(m, &proto.Notice{Text: "Wait a moment before you change team again."})
	default:
		w.match.SetTeam(m.Slot, team)
		w.balanceTeams()
	}
}

// peopleOn counts a team's people, leaving one member out.
func (w *world) peopleOn(team entities.Team, except *member) (n int) {
	for _, m := range w.members {
		if m != nil && m != except && m.person != nil && w.standingOf(m).Team == team {
			n++
		}
	}
	return n
}

// botsCanEven reports whether there are bots enough to face one more person on team.
func (w *world) botsCanEven(team entities.Team) bool {
	return w.count()-len(w.people)+w.peopleOn(sim.Rival(team), nil) > w.peopleOn(team, nil)
}

// largerTeam returns the team with more players, and how many more.
func (w *world) largerTeam() (entities.Team, int) {
	lead := w.match.TeamSize(entities.Orange) - w.match.TeamSize(entities.Blue)
	if lead < 0 {
		return entities.Blue, -lead
	}
	return entities.Orange, lead
}

// balanceTeams moves one player off a team that is two ahead: a bot if there is
// one, or else a person who is dead anyway.
func (w *world) balanceTeams() {
	larger, lead := w.largerTeam()
	if lead < 2 || w.match.Phase == entities.Over || w.match.Tick < w.regroupUntil {
		return
	}
	var chosen *member
	for _, m := range w.members {
		if m == nil || !m.seated || w.match.Seats[m.Slot].Team != larger || w.match.Flags[sim.Side(sim.Rival(larger))].Carrier == m.Slot {
			continue
		}
		if m.Bot || (chosen == nil || !chosen.Bot) && w.match.Seats[m.Slot].Player.Status == entities.Dead {
			chosen = m
		}
	}
	if chosen == nil {
		return
	}
	w.match.Move(chosen.Slot, sim.Rival(larger))
	if !chosen.Bot {
		w.announce(proto.Info, chosen.Name+" moves to "+sim.Rival(larger).String()+" to even the teams.")
	}
}
