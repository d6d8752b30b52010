package cli

import (
	"context"
	"fmt"
	"strings"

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
	opts.OnNews = after(ready, in.out.news)
	hosted, err := play.Serve(opts)
	if err != nil {
		return err
	}
	in.announce(hosted, opts)
	close(ready)

	ctx, quit := context.WithCancel(in.ctx)
	defer quit()
	go (&console{hosted.Console(), in.out, quit}).read(input)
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
	in.out.print(struct {
		event
		Name       string   `json:"name"`
		Port       uint16   `json:"port"`
		StatusPort uint16   `json:"status_port"`
		Addresses  []string `json:"addresses"`
	}{event{Msg: "ready"}, status.Name, hosted.Port, hosted.StatusPort, addresses}, text+"\nType help for the commands.")
}
