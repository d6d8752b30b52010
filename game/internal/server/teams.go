package server

import (
	"errors"
	"math/rand/v2"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

var (
	errNoTeams = errors.New("this mode has no teams")
	errLocked  = errors.New("the teams are locked")
)

// teams decides who plays on which side, and keeps the two even.
type teams struct {
	*Server
	teamState
}

// teamState is what the host has decided. It lasts from match to match.
type teamState struct {
	locked bool
	// arranged is set once the host has moved somebody. From then until the next
	// shuffle, only bots are moved to even the teams.
	arranged bool
}

// change grants a player's wish unless it would unbalance the teams.
func (t *teams) change(m *member, team entities.Team) error {
	if team != entities.Spectator && !t.settings.Mode.HasTeams() {
		team = entities.Free
	}
	switch current := t.lobby.wishOf(m); {
	case team == current || team == entities.Free && current != entities.Spectator:
		return nil
	case t.locked && team != entities.Spectator:
		return errLocked
	case !t.hasPlace(m, team):
		return errFull
	case !t.hasRoom(m, team):
		return errors.New(team.String() + " has more players already")
	case !m.seated:
		m.wish = team
		return nil
	case !m.teamLimit.AllowN(t.Net.Now(), 1):
		return errors.New("wait a moment before you change team again")
	}
	t.scorer.noteDeparture(m)
	t.world.SetTeam(m.ID, team)
	t.balance()
	return nil
}

var errFull = errors.New("every player's place is taken")

// hasPlace reports whether the match has room for a spectator who wants to play.
func (t *teams) hasPlace(m *member, team entities.Team) bool {
	return team == entities.Spectator || t.lobby.wishOf(m) != entities.Spectator || t.lobby.playing() < t.settings.MaxPlayers
}

// move puts a player where the host says, at no cost to the player.
func (t *teams) move(m *member, team entities.Team) (string, error) {
	switch current := t.lobby.wishOf(m); {
	case (team == entities.Orange || team == entities.Blue) && !t.settings.Mode.HasTeams():
		return "", errors.New("this mode has no teams; move a player to play or spectate")
	case team == current || team == entities.Free && current != entities.Spectator:
		return "", errors.New(m.Name + " is there already")
	case m.Bot && team == entities.Spectator:
		return "", errors.New("a bot cannot spectate; kick it to have one bot fewer")
	case !t.hasPlace(m, team):
		return "", errFull
	}
	t.arranged = t.arranged || team == entities.Orange || team == entities.Blue
	t.scorer.noteDeparture(m)
	t.place(m, team)
	switch team = t.lobby.wishOf(m); team {
	case entities.Spectator:
		return m.Name + " is moved to the spectators.", nil
	case entities.Free:
		return m.Name + " is moved into the match.", nil
	}
	return m.Name + " is moved to " + team.String() + ".", nil
}

func (t *teams) place(m *member, team entities.Team) {
	m.wish = team
	if m.seated {
		t.world.Move(m.ID, team)
	}
}

// shuffle deals the people out at random, evenly and not as they are now. A
// match that is being played begins again, since its score was the old teams'.
func (t *teams) shuffle() (string, error) {
	if !t.settings.Mode.HasTeams() {
		return "", errNoTeams
	}
	if t.world.Phase != entities.WarmUp {
		t.beginMatch(t.arena.Arena)
	}
	var people []*member
	for m := range t.lobby.all {
		if !m.Bot && t.lobby.teamOf(m) != entities.Spectator {
			people = append(people, m)
		}
	}
	random := rand.New(rand.NewPCG(t.options.Seed, uint64(t.Net.World().Tick())))
	dealt := func(i int) entities.Team { return entities.Orange + entities.Team(i%2) }
	for range 32 {
		random.Shuffle(len(people), func(i, j int) { people[i], people[j] = people[j], people[i] })
		moved := 0
		for i, m := range people {
			if t.lobby.teamOf(m) != dealt(i) {
				moved++
			}
		}
		// If everybody changes sides, the teams are the same.
		if moved > 0 && moved < len(people) {
			break
		}
	}
	for i, m := range people {
		if t.lobby.teamOf(m) != dealt(i) {
			t.place(m, dealt(i))
		}
		m.ready = false
	}
	t.arranged = false
	return "The teams are shuffled.", nil
}

func (t *teams) setLocked(locked bool) (string, error) {
	t.locked = locked
	if locked {
		return "The teams are locked.", nil
	}
	return "The teams are unlocked.", nil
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
// one, or else a person who is dead anyway or still warming up.
func (t *teams) balance() {
	larger, lead := t.larger()
	if lead < 2 || t.world.Phase == entities.Over || t.Net.Regrouping() {
		return
	}
	// Those who are still loading may even the teams by themselves.
	for m := range t.lobby.all {
		if !m.seated && m.wish != entities.Spectator && m.wish != larger {
			lead--
		}
	}
	// In a round, a move would cost a living player their only life.
	inRound := t.world.Rules.Spec().Rounds && t.world.Phase == entities.Playing && t.world.Round.Stage == entities.RoundFight
	if lead < 2 || inRound {
		return
	}
	var chosen *member
	for m := range t.lobby.seated {
		seat := &t.world.Seats[m.ID]
		if seat.Team != larger || t.world.Flags[sim.Side(sim.Rival(larger))].Carrier == m.ID {
			continue
		}
		idle := seat.Player.Status == entities.Dead || t.world.Phase == entities.WarmUp || t.world.Rules.Spec().Rounds
		if m.Bot || (chosen == nil || !chosen.Bot) && idle && !t.locked && !t.arranged {
			chosen = m
		}
	}
	if chosen == nil {
		return
	}
	t.world.Move(chosen.ID, sim.Rival(larger))
	if !chosen.Bot {
		t.announce(chosen.Name + " moves to " + sim.Rival(larger).String() + " to even the teams.")
	}
}
