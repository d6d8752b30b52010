package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"github.com/skip2/go-qrcode"
	"golang.org/x/term"

	"github.com/lanfall-game/lanfall/game/internal/play"
)

func runServe(in *invocation) error {
	in.watchCrashes()
	opts, err := in.options()
	if err != nil {
		return err
	}
	input := consoleInput(in.stdin)
	in.out.startLog(in.stderr)

	ready := make(chan struct{})
	opts.OnLog = after(ready, in.out.log)
	hosted, err := play.Serve(opts)
	if err != nil {
		return err
	}
	in.announce(hosted, opts)
	close(ready)

	ctx, quit := context.WithCancel(in.ctx)
	defer quit()
	go (&terminal{hosted.Console(), in.out, quit}).read(input)
	select {
	case <-ctx.Done():
	case <-hosted.Net.Done():
	}
	hosted.Stop()
	in.out.print(event{Msg: "stopped"}, "Stopped.")
	return nil
}

// after holds f's calls back until ready is closed.
func after[T any](ready <-chan struct{}, f func(T)) func(T) {
	return func(v T) {
		<-ready
		f(v)
	}
}

func (in *invocation) announce(hosted *play.Hosted, opts play.Options) {
	status := hosted.Status()
	addresses := []string{}
	for _, addr := range hosted.Addresses() {
		addresses = append(addresses, addr.String())
	}
	text := fmt.Sprintf("%q is serving on UDP port %d, with settings from %s.", status.Name, hosted.Port, opts.Source)
	if len(addresses) > 0 {
		text += "\nPlayers find it in their list, or join " + strings.Join(addresses, " or ") + "."
	}
	pages := append([]string{}, hosted.Pages()...)
	if len(pages) > 0 {
		text += "\nAnybody can play in a browser at " + strings.Join(pages, " or ") + "\n" + terminalCode(pages[0], in.out.w)
		text = strings.TrimSpace(text)
	}
	in.out.print(struct {
		event
		Name       string   `json:"name"`
		Port       uint16   `json:"port"`
		StatusPort uint16   `json:"status_port"`
		Addresses  []string `json:"addresses"`
		Pages      []string `json:"pages"`
	}{event{Msg: "ready"}, status.Name, hosted.Port, hosted.StatusPort, addresses, pages}, text+"\nType help for the commands.")
}

// terminalCode draws a URL's QR code in block characters. A terminal gets it in
// white on black, since on a light background the code would be inverted.
func terminalCode(url string, w io.Writer) string {
	code, err := qrcode.New(url, qrcode.Low)
	if err != nil {
		return ""
	}
	drawn := code.ToSmallString(false)
	// Windows's old console would show the escapes as text, and is dark anyway.
	if file, ok := w.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) || runtime.GOOS == "windows" {
		return drawn
	}
	var out strings.Builder
	for line := range strings.Lines(drawn) {
		fmt.Fprintf(&out, "\x1b[97;40m%s\x1b[0m\n", strings.TrimSuffix(line, "\n"))
	}
	return out.String()
}
