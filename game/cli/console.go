package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/conf"
	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

const maxConsoleLine = 4096

const consoleHelp = `status        the match, and each player's score, ping and bandwidth
kick WHO      send a player away; WHO is a name, or a number from status
ban WHO       the same, for as long as the server runs
map [ARENA]   start a match in an arena (a name or a .map file), or list them
mode MODE     start a match of dm, tdm or ctf
bots N        play with N bots
say TEXT      talk to everybody
quit          tell everybody and stop
help          this list`

// console takes a dedicated server's commands, one a line.
type console struct {
	hosted  *play.Hosted
	library arena.Library
	out     *printer
	quit    func()
}

// read runs commands until the input ends, which does not stop the server.
func (c *console) read(input io.Reader) {
	lines := bufio.NewReaderSize(input, maxConsoleLine)
	for {
		line, tooLong, err := lines.ReadLine()
		if err != nil {
			return
		}
		if !tooLong {
			err = c.execute(string(line))
		}
		for tooLong {
			_, tooLong, _ = lines.ReadLine()
			err = fmt.Errorf("the line was ignored; keep it under %d bytes", maxConsoleLine)
		}
		if err != nil {
			c.out.print(event{Msg: "error", Text: err.Error()}, err.Error())
		}
	}
}

func (c *console) reply(text string) { c.out.print(event{Msg: proto.Info, Text: text}, text) }

func (c *console) execute(line string) error {
	verb, rest, _ := strings.Cut(proto.Clean(line, maxConsoleLine), " ")
	verb = strings.ToLower(verb)
	if verb != "say" && len(rest) > 1 && rest[0] == '"' && rest[len(rest)-1] == '"' {
		rest = rest[1 : len(rest)-1]
	}
	switch verb {
	case "":
	case "help", "?":
		c.reply(consoleHelp)
	case "status":
		c.status()
	case "kick", "ban":
		_, err := c.hosted.Kick(rest, verb == "ban")
		return err
	case "map":
		if rest == "" {
			c.reply("Arenas: " + proto.Clean(strings.Join(c.library.Names(), ", "), maxConsoleLine))
			return nil
		}
		return c.hosted.Change(rest, c.hosted.Status().Mode)
	case "mode":
		mode, err := conf.ParseMode(rest)
		if err != nil {
			return err
		}
		return c.hosted.Change("", mode)
	case "bots":
		n, err := number(0, sim.MaxSeats)(rest)
		if err == nil {
			c.hosted.SetBots(n)
		}
		return err
	case "say":
		if rest == "" {
			return errors.New("say what? Write it after the word say")
		}
		c.hosted.Say(rest)
	case "quit", "exit":
		c.quit()
	default:
		return fmt.Errorf("there is no command %q; type help for the list", verb)
	}
	return nil
}

// playerLine is a player in the JSON of the status command.
type playerLine struct {
	Number int     `json:"number"`
	Name   string  `json:"name"`
	Bot    bool    `json:"bot"`
	Team   string  `json:"team"`
	Score  int     `json:"score"`
	Deaths int     `json:"deaths"`
	Ping   float64 `json:"ping_ms"`
	In     float64 `json:"in_bytes_per_s"`
	Out    float64 `json:"out_bytes_per_s"`
}

func (c *console) status() {
	s := c.hosted.Status()
	phase := [...]string{"warm-up", "playing", "over"}[s.Phase]
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s in %s, %s", s.Name, s.Mode.Title(), s.Arena, phase)
	if s.Left > 0 {
		fmt.Fprintf(&text, ", %v left", s.Left.Round(time.Second))
	}
	if s.Mode.HasTeams() {
		fmt.Fprintf(&text, ", %v %d, %v %d", entities.Orange, s.TeamPoints[0], entities.Blue, s.TeamPoints[1])
	}
	fmt.Fprintf(&text, ", %d of %d places taken\n", len(s.Players), s.MaxPlayers)

	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "#\tTEAM\tSCORE\tDEATHS\tPING\tIN B/s\tOUT B/s\tNAME")
	players := []playerLine{}
	for _, p := range s.Players {
		players = append(players, playerLine{p.Slot, p.Name, p.Bot, p.Team.String(), p.Points, p.Deaths, milliseconds(p.Ping), p.In, p.Out})
		link := fmt.Sprintf("%d ms\t%.0f\t%.0f", p.Ping.Milliseconds(), p.In, p.Out)
		if p.Bot {
			link = "bot\t-\t-"
		}
		fmt.Fprintf(table, "%d\t%v\t%d\t%d\t%s\t%s\n", p.Slot, p.Team, p.Points, p.Deaths, link, p.Name)
	}
	table.Flush()
	c.out.print(struct {
		event
		Name    string       `json:"name"`
		Map     string       `json:"map"`
		Mode    string       `json:"mode"`
		Phase   string       `json:"phase"`
		Players []playerLine `json:"players"`
	}{event{Msg: "status"}, s.Name, s.Arena, s.Mode.String(), phase, players}, strings.TrimSpace(text.String()))
}

// milliseconds rounds to a hundredth.
func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()/10) / 100 }
