package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/lanfall-game/lanfall/net/discover"
)

// serverLine is a server in the JSON of the list command.
type serverLine struct {
	Name       string  `json:"name"`
	Addr       string  `json:"addr"`
	Map        string  `json:"map"`
	Mode       string  `json:"mode"`
	Players    int     `json:"players"`
	Bots       int     `json:"bots"`
	MaxPlayers int     `json:"max_players"`
	Ping       float64 `json:"ping_ms"`
	Locked     bool    `json:"locked"`
	Compatible bool    `json:"compatible"`
	Version    uint32  `json:"version"`
	OurVersion uint32  `json:"our_version"`
	StatusPort uint16  `json:"status_port"`
}

func runList(in *invocation) error {
	opts, err := in.options()
	if err != nil {
		return err
	}
	browser, err := opts.Browse()
	if err != nil {
		return err
	}
	defer browser.Close()
	select {
	case <-in.ctx.Done():
	case <-time.After(in.flags.wait):
	}
	servers := browser.Servers()
	switch {
	case len(servers) == 0:
		fmt.Fprintln(in.stderr, strings.TrimSpace("No servers found. "+browser.Hint()))
	case !in.flags.json:
		in.out.print(nil, serverTable(servers, opts.ProtocolVersion))
	default:
		for _, s := range servers {
			in.out.print(serverLine{
				s.Name, s.Addr.String(), s.Map, s.Mode, s.Players, s.Bots, s.MaxPlayers,
				milliseconds(s.Ping), s.Locked, s.Compatible, s.Version, opts.ProtocolVersion, s.StatusPort,
			}, "")
		}
	}
	return nil
}

func serverTable(servers []discover.Server, ourVersion uint32) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ADDRESS\tARENA\tMODE\tPLAYERS\tBOTS\tPING\tNAME")
	for _, s := range servers {
		ping, note := "?", ""
		if s.Ping > 0 {
			ping = fmt.Sprintf("%.1f ms", milliseconds(s.Ping))
		}
		if s.Locked {
			note += " (locked)"
		}
		if !s.Compatible && s.Version == ourVersion {
			note += " (incompatible: it runs an older release)"
		} else if !s.Compatible {
			note += fmt.Sprintf(" (incompatible: its version is %d, ours is %d)", s.Version, ourVersion)
		}
		fmt.Fprintf(table, "%v\t%s\t%s\t%d/%d\t%d\t%s\t%s%s\n", s.Addr, s.Map, s.Mode, s.Players, s.MaxPlayers, s.Bots, ping, s.Name, note)
	}
	table.Flush()
	return strings.TrimSpace(text.String())
}
