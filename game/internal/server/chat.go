package server

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/console"
	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/net/wire"
)

// chatHelp has lines that are short enough for the feed of messages.
var chatHelp = []string{
	"/ready, /unready, /yes, /no, /login",
	"/play, /spectate, /team orange|blue",
	"/name NAME, /handicap 25, /mute WHO",
	"/vote start, pause, resume, restart, next",
	"/vote kick WHO, shuffle, instagib on|off",
	"/vote mode MODE, map ARENA [MODE]",
}

// An executor runs a line of the console. It must not be called with the mutex held.
type executor func(line string, origin console.Origin) (console.Reply, error)

// chat passes on what players say, and runs the lines that begin with a slash.
type chat struct {
	*common
	clock     *clock
	teams     *teams
	polls     *polls
	sanctions *sanctions
	execute   executor
}

func (c *chat) receive(from *member, said *proto.Chat) {
	text := wire.Clean(said.Text, proto.MaxChat)
	command, isCommand := strings.CutPrefix(text, "/")
	var err error
	switch {
	case text == "":
	case !isCommand:
		err = c.relay(from, text, said.Team)
	case !from.commandLimit.AllowN(c.net.Now(), 1):
		err = errors.New("too many commands: wait a second")
	default:
		err = c.run(from, command)
	}
	if err != nil {
		c.refuse(from, err)
	}
}

// relay passes on a line of chat. Team chat is sent to nobody else.
func (c *chat) relay(from *member, text string, toTeam bool) error {
	if !from.chatLimit.AllowN(c.net.Now(), 1) {
		return errors.New("not sent: you can say one line a second")
	}
	if err := c.sanctions.checkMayTalk(from); err != nil {
		return err
	}
	team := c.teamOf(from)
	line := proto.Chat{Slot: from.ID, Team: toTeam && (team != entities.Free || c.settings.Mode.HasTeams()), Text: text}
	for m := range c.all {
		if (!line.Team || c.teamOf(m) == team) && !slices.Contains(m.ignored, from.Key) {
			c.tell(m, &line)
		}
	}
	// Team chat is not logged: the host reads the log, and may be on the other team.
	if !line.Team {
		c.net.Recorder().Add(&line)
		c.log(proto.LogEntry{Kind: proto.Talk, Player: from.Name, Team: team, Text: line.Text})
	}
	return nil
}

func (c *chat) run(m *member, line string) error {
	switch verb, rest := words.CutFirst(line); verb {
	case "help", "?", "":
		for _, text := range chatHelp {
			c.notify(m, text)
		}
		if m.Host {
			c.notify(m, "Host: /pause, /kick and all of Console")
		}
		return nil
	case "ready", "unready":
		return c.clock.setReady(m, verb == "ready")
	case "yes", "no":
		return c.polls.answer(m, verb == "yes")
	case "vote", "callvote":
		if answer := strings.ToLower(rest); answer == "yes" || answer == "no" {
			return c.polls.answer(m, answer == "yes")
		}
		return c.polls.call(m, rest)
	case "name":
		return c.rename(m, rest)
	case "play", "spectate":
		return c.joinTeam(m, verb)
	case "team":
		return c.joinTeam(m, rest)
	case "ignore", "unignore":
		return c.ignore(m, rest, verb == "ignore")
	case "mute", "unmute":
		// From the host these are the console's, which mute for everybody.
		if !m.Host {
			return c.ignore(m, rest, verb == "mute")
		}
	case "handicap":
		if !m.Host || !strings.Contains(rest, " ") {
			return c.takeHandicap(m, rest)
		}
	}
	return c.runAsHost(m, line)
}

func (c *chat) joinTeam(m *member, word string) error {
	team, err := words.ParseTeam(word)
	if err != nil {
		return err
	}
	return c.teams.change(m, team)
}

func (c *chat) takeHandicap(m *member, word string) error {
	percent, err := console.ParseHandicap(word)
	switch {
	case err != nil:
		return err
	case uint8(percent) == m.handicap:
		return nil
	case uint8(percent) < m.handicap && c.world.Phase == entities.Playing && m.seated && c.seatOf(m).Playing():
		return errors.New("you can lower your handicap between matches")
	}
	// The scoreboard shows it to the others. An announcement would be a way round a mute.
	c.notify(m, c.teams.setHandicap(m, percent))
	return nil
}

// ignore stops sending a member what somebody says, or starts again.
func (c *chat) ignore(m *member, who string, ignored bool) error {
	other, err := c.find(who)
	if err != nil {
		return err
	}
	rest := slices.DeleteFunc(slices.Clone(m.ignored), func(key uint64) bool { return key == other.Key })
	switch {
	case other == m:
		return errors.New("you cannot mute yourself")
	case !ignored:
		m.ignored = rest
		c.notify(m, "You see what "+other.Name+" says again.")
	case len(rest) >= proto.MaxIgnored:
		return fmt.Errorf("you have muted %d people, which is the limit", proto.MaxIgnored)
	default:
		m.ignored = append(rest, other.Key)
		c.notify(m, "You no longer see what "+other.Name+" says.")
	}
	return nil
}

// rename gives a member the name that they ask for, made distinct.
func (c *chat) rename(m *member, wanted string) error {
	wanted = wire.Clean(wanted, proto.MaxName)
	switch {
	case wanted == "":
		return errors.New("write your new name after /name")
	case wanted == m.Name:
		return nil
	case !m.nameLimit.AllowN(c.net.Now(), 1):
		return errors.New("wait a moment before you change your name again")
	}
	if err := c.sanctions.checkMayTalk(m); err != nil {
		return err
	}
	was := m.Name
	c.names.Remove(was)
	c.net.Rename(m.Player, c.names.Unique(wanted))
	c.names.Add(m.Name)
	if m.Name != was {
		c.announce(was + " is now called " + m.Name + ".")
	}
	return nil
}

// runAsHost gives a console command from the host's own player.
func (c *chat) runAsHost(m *member, line string) error {
	if !console.Knows(line) {
		// The line is not repeated, since it may hold a mistyped password.
		return errors.New("there is no such command; /help lists them")
	}
	if !m.Host {
		return errors.New("only the host can do that; /help lists what you can vote for")
	}
	c.net.Background(func() func() {
		reply, err := c.execute(line, console.Locally)
		return func() {
			if err != nil {
				c.refuse(m, err)
			} else if !reply.Announced {
				for text := range strings.Lines(reply.Text) {
					c.notify(m, text)
				}
			}
		}
	})
	return nil
}
