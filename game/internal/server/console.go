package server

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/net/wire"
)

// An Origin says where a command comes from.
type Origin bool

// A command that is given Remotely cannot name a file on the server's machine.
const (
	Locally  Origin = true
	Remotely Origin = false
)

// A Reply is the answer to a command. Its JSON is what a remote administrator is sent.
type Reply struct {
	Text string `json:"text"`
	// Announced is set if the server's news has said the same.
	Announced bool `json:"announced"`
	// Report is set by the command status.
	Report *Report `json:"report,omitempty"`
	// Quit asks the caller to stop the server.
	Quit bool `json:"-"`
}

// A command is one row of the console's table. It is run with the mutex free.
type command struct {
	name, arguments, help string
	run                   func(c console, rest string) (Reply, error)
}

// console runs one command.
type console struct {
	*Server
	origin Origin
}

func commands() []command {
	return []command{
		{"status", "", "the match, and each player's score, ping and bandwidth", console.status},
		{"start", "", "end the warm-up without waiting for anybody", announcing(func(s *Server) (string, error) { return s.starter.force() })},
		{"pause", "", "stop the match", announcing(func(s *Server) (string, error) { return s.starter.pause() })},
		{"resume", "", "let it go on, after a countdown", announcing(func(s *Server) (string, error) { return s.starter.resume() })},
		{"restart", "", "begin this match again", func(c console, _ string) (Reply, error) { return c.begin(nil, c.current().Mode) }},
		{"next", "", "skip to the rotation's next match", console.next},
		{"map", "[ARENA [MODE]]", "start a match in an arena, or list them", console.changeArena},
		{"mode", "MODE", "start a match of " + strings.Join(Words(Modes), ", "), console.changeMode},
		{"instagib", "on|off", "start a match with or without the mutator", console.instagib},
		{"limits", "[SCORE [MINUTES]]", "show or set this mode's limits; 0 is none", console.limits},
		{"readyup", "on|off", "whether warm-ups wait until everybody is ready", console.readyUp},
		{"bots", "N", "play with N bots", console.setBots},
		{"fill", "N", "keep N players, with bots that give way to people", console.fill},
		{"skill", "SKILL", "make the bots easy, normal or hard", console.skill},
		{"teams", "[COMMAND]", "list the teams, or give one of the next four", console.listTeams},
		{"move", "WHO TEAM", "move a player to orange, blue, play or spectate", console.move},
		{"shuffle", "", "deal the teams anew", announcing(func(s *Server) (string, error) { return s.teams.shuffle() })},
		{"lock", "", "keep players from joining in or changing team", announcing(func(s *Server) (string, error) { return s.teams.setLocked(true) })},
		{"unlock", "", "let them again", announcing(func(s *Server) (string, error) { return s.teams.setLocked(false) })},
		{"veto", "", "call off the players' vote", announcing(func(s *Server) (string, error) { return s.polls.veto() })},
		{"kick", "WHO", "send a player away; WHO is a name, or a number from status as in #0", console.kickPlayer},
		{"ban", "WHO", "the same, for good", console.ban},
		{"bans", "", "list the bans", console.listBans},
		{"unban", "WHO", "lift a ban, by name, address or number from bans", console.unban},
		{"say", "TEXT", "talk to everybody", console.say},
		{"standings", "", "the evening's standings", console.standings},
		{"reload", "", "read config.txt and the bans again", console.reload},
		{"quit", "", "tell everybody and stop", console.quit},
		{"help", "", "this list", console.help},
	}
}

func findCommand(verb string) (command, bool) {
	verb = cmp.Or(map[string]string{"?": "help", "exit": "quit", "unpause": "resume"}[verb], verb)
	all := commands()
	if i := slices.IndexFunc(all, func(c command) bool { return c.name == verb }); i >= 0 {
		return all[i], true
	}
	return command{}, false
}

// Execute runs one line of the console. A command that fails changes nothing.
// It may read and write files, so it must not be called with the mutex held.
func (s *Server) Execute(line string, origin Origin) (Reply, error) {
	if len(line) > MaxCommand {
		return Reply{}, fmt.Errorf("the line was ignored; keep it under %d bytes", MaxCommand)
	}
	verb, rest := splitCommand(line)
	cmd, known := findCommand(verb)
	switch {
	case verb == "":
		return Reply{}, nil
	case !known:
		return Reply{}, fmt.Errorf("there is no command %.40q; type help for the list", verb)
	case rest != "" && cmd.arguments == "":
		return Reply{}, fmt.Errorf("%s takes nothing after it", cmd.name)
	}
	return cmd.run(console{s, origin}, rest)
}

// announcing makes a command of a change that returns a sentence for everybody.
func announcing(change func(*Server) (string, error)) func(console, string) (Reply, error) {
	return func(c console, _ string) (Reply, error) {
		return c.announced(func() (string, error) { return change(c.Server) })
	}
}

// announced calls change with the mutex held, and tells everybody the sentence that it returns.
func (c console) announced(change func() (string, error)) (reply Reply, err error) {
	c.Net.Do(func() {
		reply.Text, err = change()
		if err == nil {
			reply.Announced = true
			c.handover.checkpoint()
			c.announce(reply.Text)
		}
	})
	return reply, err
}

func (c console) current() (settings Settings) {
	c.Net.Do(func() { settings = c.settings })
	return settings
}

func (c console) help(string) (Reply, error) {
	var lines []string
	for _, cmd := range commands() {
		lines = append(lines, fmt.Sprintf("%-26s%s", cmd.name+" "+cmd.arguments, cmd.help))
	}
	return Reply{Text: strings.Join(lines, "\n")}, nil
}

func (c console) status(string) (Reply, error) {
	status := c.Status()
	return Reply{Text: status.String(), Report: status.Report()}, nil
}

func (c console) standings(string) (Reply, error) {
	return Reply{Text: results.StandingsText(c.Results())}, nil
}

func (c console) say(text string) (Reply, error) {
	if text == "" {
		return Reply{}, errors.New("say what? Write it after the word say")
	}
	c.Say(text)
	return Reply{Text: proto.ServerVoice + ": " + wire.Clean(text, proto.MaxChat), Announced: true}, nil
}

func (c console) quit(string) (Reply, error) {
	if !c.options.Dedicated {
		return Reply{}, errors.New("a player hosts this match, and ends it by leaving")
	}
	return Reply{Text: "Stopping.", Announced: true, Quit: true}, nil
}

// begin starts a match. A nil arena means the present one.
func (c console) begin(a *arena.Arena, mode entities.Mode) (Reply, error) {
	if err := c.Restart(a, mode); err != nil {
		return Reply{}, err
	}
	return c.began(), nil
}

func (c console) began() Reply {
	reply := Reply{Announced: true}
	c.Net.Do(func() { reply.Text = c.billing() })
	return reply
}

func (c console) changeArena(text string) (Reply, error) {
	if text == "" {
		return Reply{Text: "Arenas: " + wire.Clean(strings.Join(c.options.Library.Names(), ", "), MaxCommand)}, nil
	}
	name, mode, err := splitArenaAndMode(text, c.current().Mode)
	if err != nil {
		return Reply{}, err
	}
	open := c.openListed
	if c.origin == Locally {
		open = c.options.Library.Open
	}
	a, err := open(name)
	if err != nil {
		return Reply{}, err
	}
	return c.begin(a, mode)
}

// openListed opens an arena of the library or the rotation, and no other file.
// It must not be called with the mutex held.
func (s *Server) openListed(name string) (*arena.Arena, error) {
	names := s.options.Library.Names()
	listed := slices.Clone(names)
	s.Net.Do(func() {
		for _, entry := range s.settings.Rotation {
			path, _ := SplitEntry(entry, 0)
			listed = append(listed, path)
		}
	})
	i := slices.IndexFunc(listed, func(known string) bool { return strings.EqualFold(known, name) })
	if i < 0 {
		i = slices.IndexFunc(listed, func(known string) bool { return sameArena(known, name) })
	}
	if i < 0 {
		return nil, fmt.Errorf("there is no arena called %.40q; choose from %s", name, wire.Clean(strings.Join(names, ", "), MaxCommand))
	}
	return s.options.Library.Open(listed[i])
}

func (c console) changeMode(word string) (Reply, error) {
	mode, err := ParseMode(unquote(word))
	if err != nil {
		return Reply{}, err
	}
	return c.begin(nil, mode)
}

func (c console) next(string) (Reply, error) {
	c.rotation.skip()
	return c.began(), nil
}

func (c console) instagib(word string) (Reply, error) {
	on, err := parseSwitch(word)
	if err != nil {
		return Reply{}, err
	}
	c.Net.Do(func() {
		c.settings.Instagib = on
		c.beginMatch(c.arena.Arena)
	})
	return c.began(), nil
}

func (c console) limits(text string) (reply Reply, err error) {
	words := strings.Fields(text)
	if len(words) == 0 {
		settings := c.current()
		return Reply{Text: "The limits are " + settings.describeLimits() + "."}, nil
	}
	score, err := parseCount(words[0], MaxScoreLimit)
	length := c.current().TimeLimit
	if err == nil && len(words) > 1 {
		length, err = parseTimeLimit(strings.Join(words[1:], " "))
	}
	if err != nil {
		return Reply{}, err
	}
	return c.announced(func() (string, error) {
		*c.settings.ScoreLimit(c.settings.Mode), c.settings.TimeLimit = score, length
		return "The limits are " + c.settings.describeLimits() + c.applyRules(), nil
	})
}

func (c console) readyUp(word string) (Reply, error) {
	on, err := parseSwitch(word)
	if err != nil {
		return Reply{}, err
	}
	return c.announced(func() (string, error) {
		c.settings.ReadyUp = on
		return "Ready-up is " + onOff(on) + c.applyRules(), nil
	})
}

// applyRules restarts a match that has not yet begun if its rules have changed,
// and returns the end of a sentence that says when they count.
func (c console) applyRules() string {
	switch {
	case c.world.Rules == c.settings.rules():
	case c.world.Phase != entities.WarmUp:
		return ", from the next match or restart."
	default:
		c.beginMatch(c.arena.Arena)
	}
	return "."
}

func (c console) setBots(text string) (Reply, error) {
	n, err := parseCount(text, sim.MaxSeats)
	if err != nil {
		return Reply{}, err
	}
	c.SetBots(n)
	return Reply{Text: fmt.Sprintf("Bots: %d, as far as there is room.", n)}, nil
}

func (c console) fill(text string) (Reply, error) {
	n, err := parseCount(text, sim.MaxSeats)
	if err != nil {
		return Reply{}, err
	}
	c.Configure(func(s *Settings) { s.Bots, s.Fill = 0, n })
	return Reply{Text: fmt.Sprintf("Bots fill the match up to %d players.", n)}, nil
}

func (c console) skill(word string) (Reply, error) {
	skill, err := ParseSkill(word)
	if err != nil {
		return Reply{}, err
	}
	c.Configure(func(s *Settings) { s.Skill = skill })
	return Reply{Text: "The bots are " + skill.String() + "."}, nil
}

func (c console) listTeams(rest string) (Reply, error) {
	switch verb, _ := splitCommand(rest); verb {
	case "move", "shuffle", "lock", "unlock":
		return c.Execute(rest, c.origin)
	case "":
		status := c.Status()
		return Reply{Text: status.teams()}, nil
	}
	return Reply{}, errors.New("after teams write nothing, move WHO TEAM, shuffle, lock or unlock")
}

func (c console) move(text string) (Reply, error) {
	who, word := cutLastWord(text)
	if who == "" {
		return Reply{}, errors.New("write who and where, as in: move Ada blue")
	}
	team, err := parseTeam(word)
	if err != nil {
		return Reply{}, err
	}
	return c.announced(func() (string, error) {
		m, err := c.lobby.find(who)
		if err != nil {
			return "", err
		}
		return c.teams.move(m, team)
	})
}

func (c console) kickPlayer(who string) (Reply, error) {
	name, err := c.Kick(who, false)
	return Reply{Text: "Kicked " + name + "."}, err
}

func (c console) ban(who string) (Reply, error) {
	name, err := c.Kick(who, true)
	if err != nil && name != "" {
		// The player is out; only the file was not written.
		return Reply{Text: proto.Sentence(err.Error())}, nil
	}
	return Reply{Text: "Banned " + name + "."}, err
}

func (c console) listBans(string) (reply Reply, err error) {
	c.Net.Do(func() { reply.Text = c.bans.String() })
	return reply, nil
}

func (c console) unban(who string) (Reply, error) {
	text, err := c.bans.lift(unquote(who))
	return Reply{Text: text}, err
}

func (c console) reload(string) (Reply, error) {
	if c.options.Reload == nil {
		return Reply{}, errors.New("only a dedicated server reads config.txt again; a host has Change match in the menu")
	}
	fresh, err := c.options.Reload()
	if err != nil {
		return Reply{}, fmt.Errorf("nothing was changed: %w", err)
	}
	banned, err := c.options.Bans.Load()
	if err != nil {
		return Reply{}, fmt.Errorf("nothing was changed: %w", err)
	}
	c.Configure(func(s *Settings) {
		c.rotation.usualMode, c.rotation.at = fresh.Mode, -1
		fresh.Mode, fresh.TickRate, fresh.MaxPlayers = s.Mode, s.TickRate, s.MaxPlayers
		*s = fresh.Settings
		c.rotation.locate(c.arena.Arena)
		c.Net.SetAdminKey(fresh.AdminKey)
		if c.options.Bans.Path != "" {
			c.bans.set(banned)
		}
	})
	text := "Read " + fresh.Source + " again. The mode, the limits and the rotation count from the next match."
	if len(fresh.NeedRestart) > 0 {
		text += " Only a restart of the server changes " + strings.Join(fresh.NeedRestart, ", ") + "."
	}
	return Reply{Text: text}, nil
}
