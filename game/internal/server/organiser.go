package server

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/rotation"
	"github.com/lanfall-game/lanfall/game/internal/sim/tournament"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/net/wire"
)

// walkoverWait is how long a tournament waits for somebody when no other duel can be played.
const walkoverWait = time.Minute

var errInTournament = errors.New("a tournament is being played; the host can end it with tournament off")

// organiser runs a tournament: it calls each duel's two people into the arena,
// takes the result, and gives a walkover against somebody who does not come.
type organiser struct {
	*common
	organiserState
	evening *evening
	begin   func(rotation.Choice)
	// told is what the players were last told, and changed is set if the duels differ from it.
	told    proto.Bracket
	changed bool
	// crowning is set while the champion is about to be announced.
	crowning bool
}

// organiserState is what an organiser passes to the next host.
type organiserState struct {
	proto.Bracket
	// waited counts the ticks for which no duel could be played.
	waited int64
	// crowned is the key of who has been announced as the champion.
	crowned uint64
}

func (s *organiserState) wire(c *wire.Codec) {
	wire.Bits(c, &s.waited, 32)
	proto.WireKey(c, &s.crowned)
	s.Wire(c)
}

func newOrganiser(c *common, evening *evening, begin func(rotation.Choice)) *organiser {
	o := &organiser{common: c, evening: evening, begin: begin}
	o.set(tournament.Tournament{})
	o.told, o.changed = o.Bracket, false
	return o
}

func (o *organiser) set(t tournament.Tournament) {
	o.organiserState = organiserState{Bracket: proto.Bracket{Tournament: t, Current: tournament.None, Next: tournament.None}}
	o.changed = true
}

func (o *organiser) restore(s organiserState) {
	o.organiserState = s
	o.told = s.Bracket
}

// reset is called when a match begins.
func (o *organiser) reset() { o.Current = tournament.None }

func (o *organiser) stopIfRunning() {
	if o.Running() {
		o.set(tournament.Tournament{})
	}
}

// Describe is the bracket for a terminal.
func (o *organiser) Describe() string { return o.String() }

// Begin enters everybody who plays, seeded by the standings, and starts the first duel.
func (o *organiser) Begin(format tournament.Format) (string, error) {
	switch {
	case format == tournament.Off && o.Format == tournament.Off:
		return "", errors.New("no tournament is being held")
	case format == tournament.Off:
		o.set(tournament.Tournament{})
		return "The tournament is off.", nil
	case o.Running():
		return "", errInTournament
	case o.evening.Over:
		return "", errEveningOver
	}
	drawn, err := tournament.New(format, o.entrants())
	if err == nil {
		err = o.arena.Supports(entities.Duel)
	}
	if err != nil {
		return "", err
	}
	o.set(drawn)
	o.beginDuel()
	return fmt.Sprintf("A %v tournament of %d people begins.", format, len(o.Entrants)), nil
}

func (o *organiser) beginDuel() {
	next := o.current()
	next.Mode = entities.Duel
	o.begin(next)
}

func (o *organiser) entrants() (entrants []tournament.Entrant) {
	for m := range o.all {
		if o.takesPart(m) {
			entrants = append(entrants, tournament.Entrant{Key: m.Key, Name: m.Name})
		}
	}
	standings := o.evening.Evening.Standings()
	place := func(e tournament.Entrant) int {
		if i := slices.IndexFunc(standings, func(s results.Standing) bool { return uint64(s.ID) == e.Key }); i >= 0 {
			return i
		}
		return len(standings)
	}
	slices.SortStableFunc(entrants, func(a, b tournament.Entrant) int { return place(a) - place(b) })
	return entrants
}

// Correct gives a duel to one of its sides, or with nobody has it played again.
// In a knockout, the later duels that it changes are played again too.
func (o *organiser) Correct(number int, who string) (string, error) {
	duel := o.Numbered(number)
	if duel == tournament.None {
		return "", fmt.Errorf("there is no duel %d; tournament lists them", number)
	}
	sides := o.Duels[duel].Sides
	if slices.Contains(sides[:], tournament.None) {
		return "", fmt.Errorf("it is not yet known who meets in duel %d", number)
	}
	winner, text := tournament.None, o.Pairing(duel)+" is to be played again."
	if who != "" {
		present, _ := o.find(who) // an entrant who has left is found by name
		side := slices.IndexFunc(sides[:], func(entrant int) bool {
			e := o.Entrants[entrant]
			return present != nil && present.Key == e.Key || present == nil && means(who, e.Key, e.Name)
		})
		if side < 0 {
			return "", fmt.Errorf("duel %d is %s; name one of the two", number, o.Pairing(duel))
		}
		winner = sides[side]
		text = o.Pairing(duel) + " is awarded to " + o.Name(winner) + "."
	}
	before := o.Duels
	o.Award(duel, winner)
	o.changed, o.waited = true, 0
	overtaken := o.Current != tournament.None && o.world.Phase == entities.Playing && o.Duels[o.Current] != before[o.Current]
	if overtaken || o.Running() && o.settings.Mode != entities.Duel {
		o.beginDuel()
	}
	return text, nil
}

// stillIn reports whether a member has a duel to play.
func (o *organiser) stillIn(m *member) bool {
	entrant := o.EntrantWith(m.Key)
	return entrant != tournament.None && slices.ContainsFunc(o.Duels, func(d tournament.Duel) bool {
		return d.Winner == tournament.None && slices.Contains(d.Sides[:], entrant)
	})
}

// isCalled reports whether a member is one of the present match's two.
func (o *organiser) isCalled(m *member) bool {
	entrant := o.EntrantWith(m.Key)
	return o.Current != tournament.None && entrant != tournament.None && slices.Contains(o.Duels[o.Current].Sides[:], entrant)
}

// available holds, for each entrant, the member who could play now, or nil.
type available []*member

func (o *organiser) available() available {
	here := make(available, len(o.Entrants))
	for m := range o.all {
		if entrant := o.EntrantWith(m.Key); entrant != tournament.None && m.Connected() && !m.idling.idle {
			here[entrant] = m
		}
	}
	return here
}

func (a available) playable(d tournament.Duel) bool {
	return d.Due() && a[d.Sides[0]] != nil && a[d.Sides[1]] != nil
}

// choose returns the first duel whose two are both here, or else the first that is due. It passes over one.
func (o *organiser) choose(here available, except int) int {
	chosen := tournament.None
	for i, d := range o.Duels {
		switch {
		case i == except:
		case here.playable(d):
			return i
		case d.Due() && chosen == tournament.None:
			chosen = i
		}
	}
	return chosen
}

// callDuellists keeps the right two at the head of the queue, in each tick of a warm-up.
func (o *organiser) callDuellists() {
	o.world.Missing = 0
	if o.world.Phase != entities.WarmUp || !o.world.Rules.Spec().Queue {
		return
	}
	if !o.Running() {
		o.Current = tournament.None
		return
	}
	here := o.available()
	if o.Current == tournament.None || !here.playable(o.Duels[o.Current]) && !o.net.Regrouping() {
		o.Current = o.choose(here, tournament.None)
	}
	duel := o.Duels[o.Current]
	for _, entrant := range duel.Sides {
		if entrant < 0 || here[entrant] == nil || !here[entrant].seated || o.seatOf(here[entrant]).Away {
			o.world.Missing++
			continue
		}
		slot := here[entrant].ID
		o.world.Queue = slices.Insert(slices.DeleteFunc(o.world.Queue, func(other int) bool { return other == slot }), 0, slot)
	}
	anybody := slices.ContainsFunc(here, func(m *member) bool { return m != nil })
	if !duel.Due() || here.playable(duel) || !anybody || o.net.Regrouping() {
		return
	}
	// The wait does not begin anew until a duel has been played, so somebody who has gone home costs one wait and not one a duel.
	o.waited++
	if o.waited >= o.rate.Ticks(walkoverWait) {
		o.giveWalkover(here)
	}
}

// giveWalkover awards the present duel to the one who is here, or to the better seed if neither is.
func (o *organiser) giveWalkover(here available) {
	sides := o.Duels[o.Current].Sides
	winner, loser := min(sides[0], sides[1]), max(sides[0], sides[1])
	if here[loser] != nil {
		winner, loser = loser, winner
	}
	o.Award(o.Current, winner)
	o.Current, o.changed = tournament.None, true
	o.world.Missing = len(sides)
	o.announceChange(o.Name(winner) + " gets a walkover, as " + o.Name(loser) + " is not here.")
}

// awaited names those whom the warm-up waits for, and the ticks until they lose by a walkover.
func (o *organiser) awaited() (names string, ticksLeft int64) {
	if o.Current == tournament.None || o.world.Phase != entities.WarmUp || !o.Duels[o.Current].Due() {
		return "", 0
	}
	var absent []string
	here := o.available()
	for _, entrant := range o.Duels[o.Current].Sides {
		if here[entrant] == nil {
			absent = append(absent, o.Name(entrant))
		}
	}
	return strings.Join(absent, " and "), o.rate.Ticks(walkoverWait) - o.waited
}

// record takes the result of the match that has just ended. A duel with no winner is played again.
func (o *organiser) record(result *results.Match) {
	if o.Current == tournament.None || !o.Duels[o.Current].Due() {
		return
	}
	winner := tournament.None
	var score [2]int
	for side, entrant := range o.Duels[o.Current].Sides {
		p, _ := result.Player(results.ID(o.Entrants[entrant].Key))
		score[side] = p.Score
		if p.Won {
			winner = entrant
		}
	}
	if winner != tournament.None {
		o.Record(o.Current, winner, score)
		o.changed, o.waited = true, 0
	}
}

// update tells everybody of changes, and announces the champion.
func (o *organiser) update() {
	if o.Format != tournament.Off && o.every(100*time.Millisecond) {
		o.Next = o.choose(o.available(), o.Current)
		o.followRenames()
		o.crown()
	}
	if o.changed || o.Current != o.told.Current || o.Next != o.told.Next {
		o.told, o.changed = o.Bracket, false
		o.tellAll(&o.told)
	}
}

func (o *organiser) followRenames() {
	for m := range o.all {
		if entrant := o.EntrantWith(m.Key); entrant != tournament.None && o.Name(entrant) != m.Name {
			o.Entrants = slices.Clone(o.Entrants)
			o.Entrants[entrant].Name = m.Name
			o.changed = true
		}
	}
}

// crown announces a new champion, after the result of the last duel.
func (o *organiser) crown() {
	entrant := o.Champion()
	if entrant == tournament.None {
		if o.crowned != 0 {
			o.crowned, o.evening.Champion = 0, ""
			o.evening.tellHeader()
		}
		return
	}
	champion := o.Entrants[entrant]
	if o.crowned == champion.Key || o.crowning || o.evening.pending() {
		return
	}
	o.crowning = true
	o.net.Commit(func() {
		o.crowning, o.crowned = false, champion.Key
		o.evening.Champion = champion.Name
		o.evening.tellHeader()
		message := proto.Champion{Name: champion.Name, Text: champion.Name + " wins the tournament."}
		o.tellAll(&message)
		o.log(message.LogEntry())
		o.checkpoint()
	})
}
