package server

import (
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/console"
	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	pollLasts = 30 * time.Second
	// A player who has called a vote waits callEvery before the next, unless it passes.
	callEvery      = time.Minute
	callAfterAPass = 5 * time.Second
)

var (
	errPollUsage      = errors.New("vote to start, pause, resume, restart, next, shuffle, kick WHO, mode MODE, map ARENA [MODE] or instagib on|off")
	errSpectatorVotes = errors.New("spectators cannot vote; join the match first")
	errNoPoll         = errors.New("no vote is being held")
)

// discarding lists the console's commands that a vote may run and that end the present match.
var discarding = []string{"restart", "next", "shuffle", "map", "mode", "instagib"}

// polls are the votes that players call, one at a time. The vote for the next
// arena, which follows every match, is the schedule's ballot.
type polls struct {
	*common
	poll
	clock     *clock
	teams     *teams
	schedule  *schedule
	organiser *organiser
	sanctions *sanctions
	execute   executor
}

// A poll is a vote that is being held, unless its subject is empty.
type poll struct {
	// number counts the polls, so that an answer to an earlier one does not count.
	number          uint16
	caller, subject string
	callerKey       uint64
	// command is what is done if the vote passes. A vote to kick has a target, without the address.
	command   string
	target    visitor
	ticksLeft int64
}

func (p *poll) wire(c *wire.Codec) {
	wire.Bits(c, &p.ticksLeft, 16)
	wire.Bits(c, &p.number, 16)
	proto.WireKey(c, &p.callerKey)
	wireVisitor(c, &p.target)
	for _, text := range []*string{&p.caller, &p.subject, &p.command} {
		c.String(text, proto.MaxChat*utf8.UTFMax)
	}
	p.caller, p.subject = wire.Clean(p.caller, proto.MaxName), wire.Clean(p.subject, proto.MaxChat)
}

// A voter is a member's part in the polls.
type voter struct {
	// answered is the number of the poll that yes answers.
	answered uint16
	yes      bool
	// mayCallAt is in the server's uptime.
	mayCallAt int64
}

func (v *voter) wire(c *wire.Codec) {
	c.Bool(&v.yes)
	wire.Uint(c, &v.answered)
	wire.Int(c, &v.mayCallAt)
}

func (p *polls) checkCaller(m *member) error {
	wait := p.wholeSeconds(m.voter.mayCallAt - p.uptime())
	switch {
	case !p.settings.Voting:
		return errors.New("this server has votes turned off")
	case !p.takesPart(m):
		return errSpectatorVotes
	case p.subject != "":
		return errors.New("another vote is being held; wait for it to end")
	case wait > 0:
		return fmt.Errorf("you can call another vote in %d s", wait)
	}
	return p.sanctions.checkMayTalk(m)
}

// checkNow reports why the players may not do something at the moment. It is asked
// when a vote is called and again when it passes, because the host may have paused meanwhile.
func (p *polls) checkNow(verb string) error {
	held, discards := p.clock.held(), slices.Contains(discarding, verb)
	switch {
	case verb == "kick" && held == proto.PausedForDuellist, discards && held == proto.PausedForDuellist:
		return errors.New("the duel waits for " + p.clock.missingDuellists())
	case verb == "kick":
	case held == proto.PausedByHost:
		return errPausedByHost
	case discards && p.organiser.Running():
		return errInTournament
	case verb == "start" && p.world.Phase != entities.WarmUp:
		return errors.New("the warm-up is over already")
	case verb == "pause" && held == proto.PausedByVote:
		return errors.New("the match is paused already")
	case verb == "resume" && held != proto.PausedByVote:
		return errors.New("the players have not paused the match")
	case verb == "shuffle" && !p.settings.Mode.HasTeams():
		return errNoTeams
	case verb == "shuffle" && p.teams.locked:
		return errLocked
	}
	return nil
}

// call opens a poll on a request such as "kick Bo".
func (p *polls) call(m *member, request string) error {
	verb, rest := words.CutFirst(request)
	if err := p.checkCaller(m); err != nil {
		return err
	}
	if err := p.checkNow(verb); err != nil {
		return err
	}
	next := poll{command: verb + " " + rest}
	switch {
	case verb == "kick":
		target, err := p.find(rest)
		if err != nil {
			return err
		}
		if target.Host || target == m {
			return errors.New("you cannot vote to kick the host or yourself")
		}
		next.subject = "kick " + target.Name
		next.target = visitor{target.Key, target.Name, session.Ban{Identity: p.sanctions.visitorOf(target).Identity}}
	case verb == "map" || verb == "mode":
		return p.callChange(m, verb, rest)
	case verb == "instagib":
		on, err := words.ParseSwitch(rest)
		if err != nil {
			return err
		}
		next.subject = "turn instagib " + words.OnOff(on)
	case rest != "":
		return errPollUsage
	case verb == "start", verb == "restart", verb == "pause", verb == "resume":
		next.subject = verb + " the match"
	case verb == "next":
		next.subject = "go on to the next match"
	case verb == "shuffle":
		next.subject = "shuffle the teams"
	default:
		return errPollUsage
	}
	p.open(m, next)
	return nil
}

// callChange opens a poll on another arena or mode, once it is known that the two go together.
func (p *polls) callChange(m *member, verb, rest string) error {
	name, mode, err := words.SplitArenaAndMode(rest, p.settings.Mode)
	if verb == "mode" {
		name = ""
		mode, err = words.ParseMode(rest)
	}
	if err != nil {
		return err
	}
	arenas, choice := p.schedule.Rotation(), p.current()
	// Loading an arena is slow, so a refused request also costs its caller a moment.
	m.voter.mayCallAt = p.uptime() + p.rate.Ticks(2*time.Second)
	p.net.Background(func() func() {
		command := "mode " + mode.String()
		if name != "" {
			choice, err = arenas.OpenListed(name, mode)
			command = "map " + name + " " + mode.String()
		}
		if err == nil {
			err = choice.Arena.Supports(mode)
		}
		return func() {
			if !p.has(m) {
				return
			}
			if err == nil && p.subject != "" {
				err = p.checkCaller(m)
			}
			if err != nil {
				p.refuse(m, err)
				return
			}
			p.open(m, poll{command: command, subject: "play " + mode.Title() + " in " + choice.Name})
		}
	})
	return nil
}

func (p *polls) open(m *member, next poll) {
	// 0 is the number of no poll.
	next.number = max(p.number+1, 1)
	next.ticksLeft = p.rate.Ticks(pollLasts)
	next.caller, next.callerKey = m.Name, m.Key
	p.poll = next
	m.voter = voter{answered: p.number, yes: true, mayCallAt: p.uptime() + p.rate.Ticks(callEvery)}
	p.announce(m.Name + " calls a vote to " + p.subject + ".")
}

func (p *polls) answer(m *member, yes bool) error {
	switch {
	case p.subject == "":
		return errNoPoll
	case !p.takesPart(m):
		return errSpectatorVotes
	}
	m.voter.answered, m.voter.yes = p.number, yes
	return nil
}

// tally needs more than half of all who may vote, so one of two cannot kick the other.
// Somebody who has left a vote against them counts as saying no, as they would have.
func (p *polls) tally() (yes, no, needed, voters int) {
	for m := range p.all {
		if !p.takesPart(m) {
			continue
		}
		voters++
		if m.voter.answered == p.number && m.voter.yes {
			yes++
		} else if m.voter.answered == p.number {
			no++
		}
	}
	if target := p.byKey(p.target.key); p.target.key != 0 && (target == nil || !target.Bot && !target.Connected()) {
		voters++
		no++
	}
	return yes, no, voters/2 + 1, voters
}

func (p *polls) describe() proto.Poll {
	if p.subject == "" {
		return proto.Poll{}
	}
	yes, no, needed, _ := p.tally()
	return proto.Poll{Caller: p.caller, Subject: p.subject, Yes: yes, No: no, Needed: needed, SecondsLeft: p.wholeSeconds(p.ticksLeft)}
}

// update runs in every tick. It waits while voters are coming back to a new host.
func (p *polls) update() {
	if p.subject == "" || p.net.Regrouping() {
		return
	}
	p.ticksLeft--
	switch yes, no, needed, voters := p.tally(); {
	case yes >= needed:
		p.pass()
	case voters-no < needed || p.ticksLeft <= 0:
		p.announce(p.close("has failed"))
	}
}

// close ends the poll, and returns the sentence that says so.
func (p *polls) close(outcome string) string {
	subject := p.subject
	p.poll = poll{number: p.number}
	return "The vote to " + subject + " " + outcome + "."
}

// Veto calls the vote off.
func (p *polls) Veto() (string, error) {
	if p.subject == "" {
		return "", errNoPoll
	}
	return p.close("is called off"), nil
}

func (p *polls) pass() {
	passed := p.poll
	verb, _ := words.CutFirst(passed.command)
	if err := p.checkNow(verb); err != nil && verb != "kick" {
		p.announce(p.close("is called off, as " + err.Error()))
		return
	}
	p.announce(p.close("has passed"))
	if caller := p.byKey(passed.callerKey); caller != nil {
		caller.voter.mayCallAt = p.uptime() + p.rate.Ticks(callAfterAPass)
	}
	var err error
	switch verb {
	case "kick":
		if known, found := p.sanctions.visitorWith(passed.target.key); found {
			passed.target = known
		}
		err = p.sanctions.kick(passed.target, "the players have voted you out")
	case "start":
		_, err = p.clock.Start()
	case "pause":
		_, err = p.clock.pauseFor(proto.PausedByVote)
	case "resume":
		_, err = p.clock.Resume()
	default:
		p.executeLater(verb, passed.command)
	}
	p.announceFailure(err)
}

func (p *polls) executeLater(verb, command string) {
	// The command may come from an earlier host, who is not trusted with the rest of the console.
	if !slices.Contains(discarding, verb) {
		return
	}
	p.net.Background(func() func() {
		_, err := p.execute(command, console.Remotely)
		return func() { p.announceFailure(err) }
	})
}

func (p *polls) announceFailure(err error) {
	if err != nil {
		p.announce(proto.Sentence(err.Error()))
	}
}
