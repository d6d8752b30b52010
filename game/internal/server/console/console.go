// Package console reads the commands that run a server, whether they are typed
// at its terminal, in the host's menu or by a remote administrator. It knows the
// server only by the interfaces in parts.go.
package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/server/words"
)

// MaxLine is the longest command, in bytes.
const MaxLine = 4096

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
	// Announced is set if the server's log has said the same.
	Announced bool `json:"announced"`
	// Report is set by the command status.
	Report *Report `json:"report,omitempty"`
	// Quit asks the caller to stop the server.
	Quit bool `json:"-"`
}

// A command is one row of the console's table. It is run with the mutex free.
type command struct {
	name, arguments, help string
	run                   func(c call, rest string) (Reply, error)
}

// A call is the Console while it runs one command.
type call struct {
	*Console
	origin Origin
}

func commands() []command {
	return []command{
		{"status", "", "the match, and each player's score, ping and bandwidth", call.status},
		{"start", "", "end the warm-up without waiting for anybody", call.start},
		{"pause", "", "stop the match", call.pause},
		{"resume", "", "let it go on, after a countdown", call.resume},
		{"restart", "", "begin this match again", call.restart},
		{"next", "", "skip to the rotation's next match", call.next},
		{"map", "[ARENA [MODE]]", "start a match in an arena, or list them", call.changeArena},
		{"mode", "MODE", "start a match of " + strings.Join(words.Of(words.Modes), ", "), call.changeMode},
		{"rotation", "[ARENA, ...]", "show or set the arenas to play, each as NAME or NAME:MODE, or all", call.rotation},
		{"instagib", "on|off", "start a match with or without the mutator", call.instagib},
		{"limits", "[SCORE [MINUTES]]", "show or set this mode's limits; 0 is none", call.limits},
		{"readyup", "on|off", "whether warm-ups and end screens wait until everybody is ready", call.readyUp},
		{"bots", "N", "play with N bots", call.bots},
		{"fill", "N", "keep N players, with bots that give way to people", call.fill},
		{"skill", "SKILL", "make the bots easy, normal or hard", call.skill},
		{"teams", "[COMMAND]", "list the teams, or give one of the next four", call.teams},
		{"move", "WHO TEAM", "move a player to orange, blue, play or spectate", call.move},
		{"shuffle", "", "deal even teams, by the standings", call.shuffle},
		{"lock", "", "keep players from joining in or changing team", call.lock},
		{"unlock", "", "let them again", call.unlock},
		{"queue", "[WHO PLACE]", "show who waits for a duel, or move somebody; 1 is next", call.queue},
		{"handicap", "WHO PERCENT", "take some percent off the damage that a player deals", call.handicap},
		{"veto", "", "call off the players' vote", call.veto},
		{"kick", "WHO", "send a player away for 5 minutes; WHO is a name, or a number from status as in #0", call.kick},
		{"ban", "WHO [DURATION]", "the same for good, or as in 30m or 2h; also somebody who has left, or an address", call.ban},
		{"bans", "", "list the bans", call.bans},
		{"unban", "WHO", "lift a ban, by name, address or number from bans", call.unban},
		{"mute", "WHO [DURATION]", "silence a player for everybody", call.mute},
		{"unmute", "WHO", "let them talk again", call.unmute},
		{"say", "TEXT", "talk to everybody", call.say},
		{"tournament", "[COMMAND]", "show it; knockout, league or off; correct it with winner DUEL WHO or replay DUEL", call.tournament},
		{"standings", "", "the evening's standings", call.standings},
		{"strike", "WHO|match N", "take a player, or the evening's Nth match, out of the standings", call.strike},
		{"unstrike", "WHO|match N", "put them back", call.unstrike},
		{"evening", "[new|end|resume]", "list its matches; start fresh standings; show the finale; go back to the last evening", call.evening},
		{"heir", "WHO", "choose who hosts when you leave, and send them the rotation's arenas", call.heir},
		{"reload", "", "read config.txt and the bans again", call.reload},
		{"quit", "", "tell everybody and stop", call.quit},
		{"help", "", "this list", call.help},
	}
}

var aliases = map[string]string{"?": "help", "exit": "quit", "unpause": "resume"}

func find(verb string) (command, bool) {
	verb = cmp.Or(aliases[verb], verb)
	all := commands()
	if i := slices.IndexFunc(all, func(c command) bool { return c.name == verb }); i >= 0 {
		return all[i], true
	}
	return command{}, false
}

// Knows reports whether a line begins with one of the commands.
func Knows(line string) bool {
	verb, _ := words.CutFirst(line)
	_, known := find(verb)
	return known
}

// Execute runs one line. A command that fails changes nothing. It may read and
// write files, so it must not be called with the mutex held.
func (c *Console) Execute(line string, origin Origin) (Reply, error) {
	if len(line) > MaxLine {
		return Reply{}, fmt.Errorf("the line was ignored; keep it under %d bytes", MaxLine)
	}
	verb, rest := words.CutFirst(line)
	cmd, known := find(verb)
	switch {
	case verb == "":
		return Reply{}, nil
	case !known:
		return Reply{}, fmt.Errorf("there is no command %.40q; type help for the list", verb)
	case rest != "" && cmd.arguments == "":
		return Reply{}, fmt.Errorf("%s takes nothing after it", cmd.name)
	}
	return cmd.run(call{c, origin}, rest)
}

// answer calls f with the mutex held, and replies with the text that it returns.
func (c call) answer(f func() (string, error)) (reply Reply, err error) {
	c.Do(func() { reply.Text, err = f() })
	if err != nil {
		return Reply{}, err
	}
	return reply, nil
}

// show is answer for what cannot fail.
func (c call) show(f func() string) (Reply, error) {
	return c.answer(func() (string, error) { return f(), nil })
}

// announce is answer for a change that everybody is told of.
func (c call) announce(change func() (string, error)) (Reply, error) {
	return logged(c.answer(func() (string, error) {
		text, err := change()
		if err == nil {
			c.Announce(text)
		}
		return text, err
	}))
}

// logged marks the reply to a command that the server reports by itself.
func logged(reply Reply, err error) (Reply, error) {
	reply.Announced = err == nil
	return reply, err
}

func (c call) help(string) (Reply, error) {
	var lines []string
	for _, cmd := range commands() {
		lines = append(lines, fmt.Sprintf("%-27s%s", cmd.name+" "+cmd.arguments, cmd.help))
	}
	return Reply{Text: strings.Join(lines, "\n")}, nil
}
