package server

import (
	"errors"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/net/wire"
)

// chatHelp has lines that are short enough for the feed of messages.
var chatHelp = []string{
	"/ready, /unready, /yes, /no",
	"/play, /spectate, /team orange|blue",
	"/name NAME, /login",
	"/vote start, restart, next, shuffle",
	"/vote kick WHO, instagib on|off",
	"/vote mode MODE, map ARENA [MODE]",
}

// chat passes on what players say, and runs the lines that begin with a slash.
type chat struct{ *Server }

func (c chat) receive(from *member, said *proto.Chat) {
	text := wire.Clean(said.Text, proto.MaxChat)
	command, isCommand := strings.CutPrefix(text, "/")
	switch {
	case text == "":
	case !isCommand:
		c.relay(from, text, said.Team)
	case !from.commandLimit.AllowN(c.Net.Now(), 1):
		c.notify(from, "Too many commands: wait a second.")
	default:
		if err := c.run(from, command); err != nil {
			c.refuse(from, err)
		}
	}
}

// relay passes on a line of chat. Team chat is sent to nobody else.
func (c chat) relay(from *member, text string, toTeam bool) {
	team := c.lobby.teamOf(from)
	line := proto.Chat{Slot: from.ID, Team: toTeam && (team != entities.Free || c.settings.Mode.HasTeams()), Text: text}
	if !from.chatLimit.AllowN(c.Net.Now(), 1) {
		c.notify(from, "Not sent: you can say one line a second.")
		return
	}
	if !line.Team {
		c.tellAll(&line)
		c.log(proto.News{Kind: proto.Talk, Player: from.Name, Team: team, Text: line.Text})
		return
	}
	// Team chat is not logged: the host reads the log, and may be on the other team.
	for m := range c.lobby.all {
		if c.lobby.teamOf(m) == team {
			c.tell(m, &line)
		}
	}
}

func (c chat) run(m *member, line string) error {
	switch verb, rest := splitCommand(line); verb {
	case "help", "?", "":
		for _, text := range chatHelp {
			c.notify(m, text)
		}
		if m.Host {
			c.notify(m, "Host: /pause, /kick and all of Console")
		}
	case "ready", "unready":
		return c.starter.setReady(m, verb == "ready")
	case "yes", "no":
		return c.polls.answer(m, verb == "yes")
	case "vote", "callvote":
		if answer := strings.ToLower(rest); answer == "yes" || answer == "no" {
			return c.polls.answer(m, answer == "yes")
		}
		return c.polls.call(m, rest)
	case "name":
		return c.lobby.rename(m, rest)
	case "play", "spectate", "team":
		if verb != "team" {
			rest = verb
		}
		team, err := parseTeam(rest)
		if err != nil {
			return err
		}
		return c.teams.change(m, team)
	default:
		return c.runAsHost(m, verb, line)
	}
	return nil
}

// runAsHost gives a console command from the host's own player.
func (c chat) runAsHost(m *member, verb, line string) error {
	if _, known := findCommand(verb); !known {
		// The line is not repeated, since it may hold a mistyped password.
		return errors.New("there is no such command; /help lists them")
	}
	if !m.Host {
		return errors.New("only the host can do that; /help lists what you can vote for")
	}
	c.Net.Background(func() func() {
		reply, err := c.Execute(line, Locally)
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

// notify shows one player a sentence.
func (s *Server) notify(m *member, text string) {
	s.tell(m, &proto.Notice{Text: wire.Clean(text, proto.MaxChat)})
}

// refuse tells a player why their request was not granted.
func (s *Server) refuse(m *member, why error) { s.notify(m, proto.Sentence(why.Error())) }
