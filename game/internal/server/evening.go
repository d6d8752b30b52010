package server

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// maxRecent bounds the results that wait to become final.
const maxRecent = 16

var errResultPending = errors.New("the last match's result is not final yet; try again in a moment")

// evening keeps the results that share a table of standings. It makes each result
// final, then saves it, and only then tells everybody.
type evening struct {
	*common
	results.Evening
	// earlier is the evening before this one, if it had a match.
	earlier results.Evening
	key     session.Key
	saver   *results.Saver
	// onEnd is called when the host has ended the evening.
	onEnd func()

	// recent holds the present match's result, and earlier ones that have yet to be announced.
	recent []*results.Match
	// emptyFor counts the ticks since a person was here.
	emptyFor int64
}

// eveningState is what an evening passes to the next host, whose own player has been sent the other results.
type eveningState struct {
	header results.Header
	recent []*results.Match
}

func (s *eveningState) wire(c *wire.Codec) {
	s.header.Wire(c)
	wire.Slice(c, &s.recent, maxRecent, func(c *wire.Codec, m **results.Match) {
		if c.Reading() {
			*m = new(results.Match)
		}
		(*m).Wire(c)
	})
}

func (e *evening) state() eveningState { return eveningState{e.Header, e.recent} }

// restore announces what the earlier host may not have got round to. It is the same result, so every copy agrees.
func (e *evening) restore(s eveningState) {
	e.SetHeader(s.header)
	e.recent = s.recent
	for _, result := range e.recent {
		result.CleanText()
		if e.Match(result.ID) == nil {
			e.net.Defer(func() { e.net.Do(func() { e.finalise(result) }) })
		}
	}
}

// begin starts fresh standings.
func (e *evening) begin() {
	if len(e.Matches) > 0 {
		e.earlier = e.Evening
	}
	id := results.ID(rand.NewPCG(e.seed, uint64(e.ID)+uint64(e.uptime())).Uint64() | 1)
	e.SetHeader(results.Header{ID: id, Solo: e.solo, Lock: results.LockOf(id, e.key)})
	e.tellHeader()
}

// tellHeader passes on a change to the header.
func (e *evening) tellHeader() {
	e.tellAll(&e.Header)
	if e.saver != nil {
		e.saver.SaveHeader(e.Header)
	}
}

// update begins a new evening once everybody has left the finale, or nobody has been here for long.
func (e *evening) update() {
	if e.people > 0 {
		e.emptyFor = 0
		return
	}
	e.emptyFor++
	if len(e.Matches) > 0 && !e.pending() && (e.Over || e.emptyFor >= e.rate.Ticks(results.LongBreak)) {
		e.begin()
	}
}

// add takes the result of the match that has just ended. One with no person is announced, but not kept.
func (e *evening) add(result *results.Match) {
	if !result.HasPeople() {
		e.announceResult(result)
		return
	}
	if e.Played >= results.MaxEvening {
		e.begin()
		e.announce(fmt.Sprintf("An evening has at most %d matches, so this one is the first of the next.", results.MaxEvening))
	}
	e.Played++
	result.Evening, result.Number = e.ID, e.Played
	e.recent = append(e.recent[max(len(e.recent)+1-maxRecent, 0):], result)
	e.finalise(result)
}

func (e *evening) finalise(result *results.Match) {
	e.net.Commit(func() {
		if e.saver == nil {
			e.announceResult(result)
			return
		}
		e.saver.Save(result)
		e.saver.SaveHeader(e.Header)
		e.net.Background(func() func() {
			e.saver.Wait()
			return func() { e.announceResult(result) }
		})
	})
}

// announceResult sends to each person by themselves, because a broadcast would enter the next match's replay.
func (e *evening) announceResult(result *results.Match) {
	e.Add(result)
	notice := resultNotice(result)
	for m := range e.all {
		e.tell(m, &e.Header)
		e.tell(m, result)
		e.tell(m, notice)
	}
	e.log(proto.LogEntry{Kind: proto.Ended, Text: notice.Text, Result: result})
}

func resultNotice(result *results.Match) *proto.Notice {
	if result.Winner == "" {
		return &proto.Notice{Text: "Nobody wins the match", Result: true}
	}
	return &proto.Notice{Text: result.Winner + " wins the match", Result: true}
}

func (e *evening) announced(result *results.Match) bool {
	return result.Evening != e.ID || e.Match(result.ID) != nil
}

// pending reports whether a result has yet to be announced.
func (e *evening) pending() bool {
	return slices.ContainsFunc(e.recent, func(m *results.Match) bool { return !e.announced(m) })
}

// forgetAnnounced is called when a match begins.
func (e *evening) forgetAnnounced() { e.recent = slices.DeleteFunc(e.recent, e.announced) }

// missing returns the header, and then the results that a player lacks, the newest first.
func (e *evening) missing(has []results.ID) []wire.Message {
	known := map[results.ID]bool{}
	for _, id := range has {
		known[id] = true
	}
	missing := []wire.Message{&e.Header}
	for _, result := range slices.Backward(e.Matches) {
		if !known[result.ID] {
			missing = append(missing, result)
		}
	}
	return missing
}

// New is the command evening new.
func (e *evening) New() (string, error) {
	if e.pending() {
		return "", errResultPending
	}
	e.begin()
	return "A new evening begins, with fresh standings.", nil
}

// End shows everybody the finale, until the next evening begins.
func (e *evening) End() (string, error) {
	switch {
	case e.Over:
		return "", errors.New("the evening is over already; evening new begins the next")
	case e.pending():
		return "", errResultPending
	case len(e.Matches) == 0:
		return "", errors.New("no match has been finished yet, so there is no champion")
	}
	e.Over = true
	e.onEnd()
	e.tellHeader()
	e.checkpoint()
	finale := proto.Champion{Text: wire.Clean(e.Verdict()+".", proto.MaxChat), OfEvening: true}
	if winners := e.Winners(); len(winners) == 1 {
		finale.Name = wire.Clean(winners[0], proto.MaxName)
	}
	e.tellAll(&finale)
	e.log(finale.LogEntry())
	return finale.Text, nil
}

// Resume undoes End, or else goes back to the evening before this one.
func (e *evening) Resume() (string, error) {
	switch {
	case e.Over:
	case e.pending():
		return "", errResultPending
	case len(e.earlier.Matches) == 0:
		return "", errors.New("there is no earlier evening to go back to")
	case e.earlier.Lock != 0 && e.earlier.Lock != results.LockOf(e.earlier.ID, e.key):
		return "", errors.New("the last evening had another password, and stays locked; host with that password to go on with it")
	default:
		e.Evening, e.earlier = e.earlier, e.Evening
		e.Lock = results.LockOf(e.ID, e.key)
		for m := range e.all {
			if m.Connected() {
				m.backlog = append(m.backlog, e.missing(nil)...)
			}
		}
	}
	e.Over = false
	e.tellHeader()
	return fmt.Sprintf("The evening goes on, from match %d.", e.Played+1), nil
}

// Standings is the table for a terminal.
func (e *evening) Standings() string { return e.String() }

// ListMatches numbers the matches for StrikeMatch.
func (e *evening) ListMatches() string {
	if len(e.Matches) == 0 {
		return e.String()
	}
	var lines []string
	for i, m := range e.Matches {
		line := fmt.Sprintf("%d  %s  %s in %s: %s", i+1, m.Ended.Local().Format("15:04"), m.Mode, m.Arena, m.Outcome())
		if slices.Contains(e.StruckMatches, m.ID) {
			line += " (struck)"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// StrikeMatch takes a match out of the standings, or puts it back.
func (e *evening) StrikeMatch(number int, struck bool) (string, error) {
	if number == 0 {
		number = len(e.Matches)
	}
	if number < 1 || number > len(e.Matches) {
		return "", fmt.Errorf("there is no match %d; evening lists them", number)
	}
	return e.strike(&e.StruckMatches, e.Matches[number-1].ID, fmt.Sprint("Match ", number), struck)
}

// StrikePlayer does the same for somebody who is here, or has played this evening.
func (e *evening) StrikePlayer(who string, struck bool) (string, error) {
	m, err := e.find(who)
	if err == nil {
		return e.strike(&e.StruckPlayers, results.ID(m.Key), m.Name, struck)
	}
	for _, match := range slices.Backward(e.Matches) {
		for _, p := range match.Players {
			if means(who, uint64(p.ID), p.Name) {
				return e.strike(&e.StruckPlayers, p.ID, p.Name, struck)
			}
		}
	}
	return "", err
}

func (e *evening) strike(list *[]results.ID, id results.ID, name string, struck bool) (string, error) {
	at, text := slices.Index(*list, id), name+" is struck from the standings."
	switch {
	case struck && at >= 0:
		return "", errors.New(name + " is struck already")
	case !struck && at < 0:
		return "", errors.New(name + " is not struck")
	case !struck:
		*list, text = slices.Concat((*list)[:at], (*list)[at+1:]), name+" counts in the standings again."
	case len(*list) >= results.MaxStruck:
		return "", fmt.Errorf("%d are struck already, which is the limit; unstrike one first", results.MaxStruck)
	default:
		*list = append(slices.Clip(*list), id)
	}
	e.tellHeader()
	return text, nil
}

// pointsByKey is what the standings give each person.
func (e *evening) pointsByKey() map[uint64]int {
	points := map[uint64]int{}
	for _, s := range e.Evening.Standings() {
		points[uint64(s.ID)] = s.Points
	}
	return points
}
