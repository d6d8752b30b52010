package cli

import (
	"bufio"
	"fmt"
	"io"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/console"
)

// terminal takes a dedicated server's commands, one a line.
type terminal struct {
	run  play.Console
	out  *printer
	quit func()
}

// read runs commands until the input ends, which does not stop the server.
func (c *terminal) read(input io.Reader) {
	lines := bufio.NewReaderSize(input, console.MaxLine)
	for {
		line, tooLong, err := lines.ReadLine()
		if err != nil {
			return
		}
		var reply console.Reply
		if !tooLong {
			reply, err = c.run(string(line))
		}
		for tooLong {
			_, tooLong, _ = lines.ReadLine()
			err = fmt.Errorf("the line was ignored; keep it under %d bytes", console.MaxLine)
		}
		switch {
		case err != nil:
			c.out.print(event{Msg: "error", Text: err.Error()}, err.Error())
		case reply.Quit:
			c.quit()
		case !reply.Announced && reply.Text != "":
			c.out.reply(reply)
		}
	}
}

// reply prints the answer to a command.
func (p *printer) reply(reply console.Reply) {
	if reply.Report == nil {
		p.print(event{Msg: proto.Info, Text: reply.Text}, reply.Text)
		return
	}
	p.print(struct {
		event
		*console.Report
	}{event{Msg: "status"}, reply.Report}, reply.Text)
}

// milliseconds rounds to a hundredth.
func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()/10) / 100 }
