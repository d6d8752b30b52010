package server

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/server/rotation"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/wire"
)

var (
	errNoTeams = errors.New("this mode has no teams")
	errLocked  = errors.New("the teams are locked")
)

// teams decides who plays on which side, and keeps the two even.
type teams struct {
	*common
	teamState
	scorer    *scorer
	evening   *evening
	organiser *organiser
	begin     func(rotation.Choice)
}

// teamState is what the host has decided. It lasts from match to match.
type teamState struct {
	locked bool
	// arranged is set once the host has moved somebody. From then until the next
	// shuffle, only bots are moved to even the teams.
	arranged bool
}

func (s *teamState) wire(c *wire.Codec) {
	c.Bool(&s.locked)
	c.Bool(&s.arranged)
}

// change grants a player's wish unless it would unbalance the teams.
func (t *teams) change(m *member, team entities.Team) error {
	if team != entities.Spectator && !t.settings.Mode.HasTeams() {
		team = entities.Free
	}
	switch current := t.wishOf(m); {
	case team == current || team == entities.Free && current != entities.Spectator:
		return nil
	case t.organiser.isCalled(m) && t.world.Phase == entities.WarmUp:
		return errors.New("your duel is next; to give it up, leave the match or ask the host")
	case t.locked && team != entities.Spectator:
		return errLocked
	case !t.hasPlace(m, team):
		return errFull
	case !t.hasRoom(m, team):
		return errors.New(team.String() + " has more players already")
	case !m.seated:
		m.wish = team
		return nil
	case !m.teamLimit.AllowN(t.net.Now(), 1):
		return errors.New("wait a moment before you change team again")
	}
	t.scorer.noteDeparture(m)
	t.world.SetTeam(m.ID, team)
	t.scorer.recount(m)
	t.balance()
	return nil
}

var errFull = errors.New("every player's place is taken")

// hasPlace reports whether the match has room for a spectator who wants to play.
func (t *teams) hasPlace(m *member, team entities.Team) bool {
	return team == entities.Spectator || t.wishOf(m) != entities.Spectator || t.playing() < t.settings.MaxPlayers
}

// Move puts a player where the host says, at no cost to the player.
func (t *teams) Move(who string, team entities.Team) (string, error) {
	m, err := t.find(who)
	if err != nil {
		return "", err
	}
	switch current := t.wishOf(m); {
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
	m.idling = idling{}
	t.place(m, team)
	switch team = t.wishOf(m); team {
	case entities.Spectator:
		return m.Name + " is moved to the spectators.", nil
	case entities.Free:
		return m.Name + " is moved into the match.", nil
	}
	return m.Name + " is moved to " + team.String() + ".", nil
}

func (t *teams) place(m *member, team entities.Team) {
	t.scorer.noteDeparture(m)
	m.wish = team
	if m.seated {
		t.world.Move(m.ID, team)
	}
}

// Shuffle deals the people out by their standing, so that the teams are about as strong.
// Equals are dealt at random, and if possible not as they are now. A match that is
// being played begins again, since its score was the old teams'.
func (t *teams) Shuffle() (string, error) {
	if !t.settings.Mode.HasTeams() {
		return "", errNoTeams
	}
	if t.world.Phase != entities.WarmUp {
		t.begin(t.current())
	}
	var people []*member
	for m := range t.all {
		if !m.Bot && t.teamOf(m) != entities.Spectator {
			people = append(people, m)
		}
	}
	random := rand.New(rand.NewPCG(t.seed, uint64(t.net.World().Tick())))
	points := t.evening.pointsByKey()
	// The teams pick in the order Orange, Blue, Blue, Orange, so that neither always picks first.
	dealt := func(i int) entities.Team { return entities.Orange + entities.Team((i+1)/2%2) }
	for range 32 {
		random.Shuffle(len(people), func(i, j int) { people[i], people[j] = people[j], people[i] })
		slices.SortStableFunc(people, func(a, b *member) int { return points[b.Key] - points[a.Key] })
		moved := 0
		for i, m := range people {
			if t.teamOf(m) != dealt(i) {
				moved++
			}
		}
		// If everybody changes sides, the teams are the same.
		if moved > 0 && moved < len(people) {
			break
		}
	}
	for i, m := range people {
		if t.teamOf(m) != dealt(i) {
			t.place(m, dealt(i))
		}
		m.ready = false
	}
	t.arranged = false
	return "The teams are shuffled.", nil
}

// SetLocked decides whether players may join in or change team.
func (t *teams) SetLocked(locked bool) (string, error) {
	t.locked = locked
	if locked {
		return "The teams are locked.", nil
	}
	return "The teams are unlocked.", nil
}

// SetHandicap takes a percentage off the damage that a player deals.
func (t *teams) SetHandicap(who string, percent int) (string, error) {
	m, err := t.find(who)
	if err != nil {
		return "", err
	}
	return t.setHandicap(m, percent), nil
}

func (t *teams) setHandicap(m *member, percent int) string {
	m.handicap = uint8(percent)
	if m.seated {
		t.seatOf(m).Handicap = m.handicap
	}
	if percent == 0 {
		return m.Name + " has no handicap."
	}
	return fmt.Sprintf("%s has a handicap, and deals %d%% less damage.", m.Name, percent)
}

// List says who is on which side.
func (t *teams) List() string {
	sides := map[entities.Team][]string{}
	for m := range t.all {
		if t.queuePlace(m) == 0 {
			sides[t.teamOf(m)] = append(sides[t.teamOf(m)], m.Name)
		}
	}
	line := func(title string, team entities.Team) string {
		return title + ": " + cmp.Or(strings.Join(sides[team], ", "), "nobody")
	}
	lines := []string{line("Playing", entities.Free)}
	if t.settings.Mode.HasTeams() {
		lines = []string{line("Orange", entities.Orange), line("Blue", entities.Blue)}
	}
	if queue, err := t.Queue(); err == nil {
		lines = append(lines, queue)
	}
	lines = append(lines, line("Watching", entities.Spectator))
	if t.locked {
		lines = append(lines, "The teams are locked.")
	}
	return strings.Join(lines, "\n")
}

// hasRoom reports whether a person may join a team: it must not have more
// people than the other, unless there are bots enough to face them.
func (t *teams) hasRoom(m *member, team entities.Team) bool {
	if team != entities.Orange && team != entities.Blue {
		return true
	}
	ours, theirs := t.peopleOn(team, m), t.peopleOn(sim.Rival(team), m)
	return ours <= theirs || t.count-t.people+theirs > ours
}

// peopleOn counts a team's people, leaving one member out.
func (t *teams) peopleOn(team entities.Team, except *member) (n int) {
	for m := range t.all {
		if m != except && !m.Bot && t.teamOf(m) == team {
			n++
		}
	}
	return n
}

// largerTeam returns the team with more players, and how many more.
func (c *common) largerTeam() (entities.Team, int) {
	lead := c.world.TeamSize(entities.Orange) - c.world.TeamSize(entities.Blue)
	if lead < 0 {
		return entities.Blue, -lead
	}
	return entities.Orange, lead
}

// balance moves one player off a team that is two ahead: a bot if there is
// one, or else a person who is dead anyway or still warming up.
func (t *teams) balance() {
	larger, lead := t.largerTeam()
	if lead < 2 || t.world.Phase == entities.Over || t.net.Regrouping() {
		return
	}
	// Those who are still loading may even the teams by themselves.
	for m := range t.all {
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
	for m := range t.seated {
		seat := &t.world.Seats[m.ID]
		if seat.Team != larger || t.world.Flags[sim.Side(sim.Rival(larger))].Carrier == m.ID {
			continue
		}
		free := seat.Player.Status == entities.Dead || t.world.Phase == entities.WarmUp || t.world.Rules.Spec().Rounds
		if m.Bot || (chosen == nil || !chosen.Bot) && free && !t.locked && !t.arranged {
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
