package server

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	pollLasts = 30 * time.Second
	// A player who has called a vote waits callEvery before the next, unless it passes.
	callEvery      = time.Minute
	callAfterAPass = 5 * time.Second

	pollUsage = "vote to start, restart, next, shuffle, kick WHO, mode MODE, map ARENA [MODE] or instagib on|off"
)

// polls are the votes that players call, one at a time. The vote for the next
// arena, which follows every match, is the rotation's ballot.
type polls struct {
	*Server
	poll
}

// A poll is a vote that is being held, unless its subject is empty.
type poll struct {
	// number counts the polls, so that an answer to an earlier one does not count.
	number          uint16
	caller, subject string
	callerKey       uint64
	// command is run if the vote passes, unless it is a vote to kick the player with the key target.
	command   string
	target    uint64
	ticksLeft int64
}

func (p *poll) wire(c *wire.Codec) {
	wire.Bits(c, &p.ticksLeft, 16)
	wire.Bits(c, &p.number, 16)
	wire.Bits(c, &p.callerKey, 64)
	wire.Bits(c, &p.target, 64)
	for _, text := range []*string{&p.caller, &p.subject, &p.command} {
		c.String(text, 4*proto.MaxChat)
	}
	p.caller, p.subject = wire.Clean(p.caller, proto.MaxName), wire.Clean(p.subject, proto.MaxChat)
}

// A voter is a member's part in the polls.
type voter struct {
	// answered is the number of the poll that yes answers.
	answered uint16
	yes      bool
	// mayCallAt is a tick of the server's own, which does not stop for a pause.
	mayCallAt int64
}

func (v *voter) wire(c *wire.Codec) {
	c.Bool(&v.yes)
	wire.Uint(c, &v.answered)
	wire.Int(c, &v.mayCallAt)
}

// mayVote leaves spectators out, since a projector never answers.
func (p *polls) mayVote(m *member) bool { return !m.Bot && p.lobby.wishOf(m) != entities.Spectator }

func (p *polls) checkCaller(m *member) error {
	wait := p.wholeSeconds(m.voter.mayCallAt - p.Net.World().Tick())
	switch {
	case !p.settings.Voting:
		return errors.New("this server has votes turned off")
	case !p.mayVote(m):
		return errors.New("spectators cannot vote; join the match first")
	case p.subject != "":
		return errors.New("another vote is being held; wait for it to end")
	case wait > 0:
		return fmt.Errorf("you can call another vote in %d s", wait)
	}
	return nil
}

// call opens a poll on a request such as "kick Bo".
func (p *polls) call(m *member, request string) error {
	if err := p.checkCaller(m); err != nil {
		return err
	}
	verb, rest := splitCommand(request)
	next := poll{command: verb + " " + rest}
	switch {
	case verb == "kick":
		target, err := p.lobby.find(rest)
		if err != nil {
			return err
		}
		if target.Host || target == m {
			return errors.New("you cannot vote to kick the host or yourself")
		}
		next.subject, next.target = "kick "+target.Name, target.Key
	case verb == "map" || verb == "mode":
		return p.callChange(m, verb, rest)
	case verb == "instagib":
		on, err := parseSwitch(rest)
		if err != nil {
			return err
		}
		next.subject = "turn instagib " + onOff(on)
	case rest != "":
		return errors.New(pollUsage)
	case verb == "start" && p.world.Phase != entities.WarmUp:
		return errors.New("the warm-up is over already")
	case verb == "start", verb == "restart":
		next.subject = verb + " the match"
	case verb == "next":
		next.subject = "go on to the next match"
	case verb == "shuffle" && !p.settings.Mode.HasTeams():
		return errNoTeams
	case verb == "shuffle" && p.teams.locked:
		return errLocked
	case verb == "shuffle":
		next.subject = "shuffle the teams"
	default:
		return errors.New(pollUsage)
	}
	p.open(m, next)
	return nil
}

// callChange opens a poll on another arena or mode, once it is known that the two go together.
func (p *polls) callChange(m *member, verb, rest string) error {
	name, mode, err := splitArenaAndMode(rest, p.settings.Mode)
	if verb == "mode" {
		name = ""
		mode, err = ParseMode(rest)
	}
	if err != nil {
		return err
	}
	a, label := p.arena.Arena, p.arena.name
	// Loading an arena is slow, so a refused request also costs its caller a moment.
	m.voter.mayCallAt = p.Net.World().Tick() + p.rate.Ticks(2*time.Second)
	p.Net.Background(func() func() {
		if name != "" {
			a, err = p.openListed(name)
			label = wire.Clean(name, proto.MaxServerName)
		}
		if err == nil {
			err = a.Supports(mode)
		}
		return func() {
			if p.lobby.members[m.ID] != m {
				return
			}
			if err == nil && p.subject != "" {
				err = p.checkCaller(m)
			}
			if err != nil {
				p.refuse(m, err)
				return
			}
			command := "mode " + mode.String()
			if name != "" {
				command = "map " + name + " " + mode.String()
			}
			p.open(m, poll{command: command, subject: "play " + mode.Title() + " in " + label})
		}
	})
	return nil
}

func (p *polls) open(m *member, next poll) {
	// 0 is the number of no poll.
	next.number, next.ticksLeft = max(p.number+1, 1), p.rate.Ticks(pollLasts)
	next.caller, next.callerKey = m.Name, m.Key
	p.poll = next
	m.voter = voter{answered: p.number, yes: true, mayCallAt: p.Net.World().Tick() + p.rate.Ticks(callEvery)}
	p.announce(m.Name + " calls a vote to " + p.subject + ".")
}

func (p *polls) answer(m *member, yes bool) error {
	switch {
	case p.subject == "":
		return errors.New("no vote is being held")
	case !p.mayVote(m):
		return errors.New("spectators cannot vote; join the match first")
	}
	m.voter.answered, m.voter.yes = p.number, yes
	return nil
}

// count needs more than half of all who may vote, so one of two cannot kick the other.
func (p *polls) count() (yes, no, needed, voters int) {
	for m := range p.lobby.all {
		if !p.mayVote(m) {
			continue
		}
		voters++
		if m.voter.answered == p.number && m.voter.yes {
			yes++
		} else if m.voter.answered == p.number {
			no++
		}
	}
	return yes, no, voters/2 + 1, voters
}

func (p *polls) describe() proto.Poll {
	if p.subject == "" {
		return proto.Poll{}
	}
	yes, no, needed, _ := p.count()
	return proto.Poll{Caller: p.caller, Subject: p.subject, Yes: yes, No: no, Needed: needed, SecondsLeft: p.wholeSeconds(p.ticksLeft)}
}

// judge runs in every tick. It waits while voters are coming back to a new host.
func (p *polls) judge() {
	if p.subject == "" || p.Net.Regrouping() {
		return
	}
	p.ticksLeft--
	switch yes, no, needed, voters := p.count(); {
	case p.target != 0 && p.lobby.byKey(p.target) == nil:
		p.announce(p.close("is not needed any more"))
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

func (p *polls) veto() (string, error) {
	if p.subject == "" {
		return "", errors.New("no vote is being held")
	}
	return p.close("is called off"), nil
}

func (p *polls) pass() {
	passed := p.poll
	p.announce(p.close("has passed"))
	if caller := p.lobby.byKey(passed.callerKey); caller != nil {
		caller.voter.mayCallAt = p.Net.World().Tick() + p.rate.Ticks(callAfterAPass)
	}
	if target := p.lobby.byKey(passed.target); target != nil {
		if err := p.kick(target, "by a vote"); err != nil {
			p.announce(proto.Sentence(err.Error()))
		}
		return
	}
	// The command may come from an earlier host, who is not trusted with the rest of the console.
	if verb, _ := splitCommand(passed.command); !strings.Contains(" start restart next shuffle map mode instagib ", " "+verb+" ") {
		return
	}
	p.Net.Background(func() func() {
		_, err := p.Execute(passed.command, Remotely)
		return func() {
			if err != nil {
				p.announce(proto.Sentence(err.Error()))
			}
		}
	})
}
