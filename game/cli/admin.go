package cli

import (
	"cmp"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
)

func runAdmin(in *invocation) error {
	opts, err := in.options()
	line := strings.TrimSpace(strings.Join(in.words, " "))
	switch {
	case err != nil:
		return err
	case strings.TrimSpace(in.argument) == "" || line == "":
		return usagef("the command is missing: lanfall admin [flags] ADDR COMMAND...; the command help lists the others")
	case strings.Contains(line, "-admin-password"):
		// Sent as a command, a password would be shown in the server's log.
		return usagef("write the flags first: lanfall admin [flags] ADDR COMMAND")
	case opts.AdminPassword == "":
		return usagef("give the server's admin password with -admin-password, or as ADMIN_PASSWORD in config.txt")
	}
	opts.Player = cmp.Or(opts.Player, settings.Defaults().Name)
	reply, err := play.Administer(in.ctx, opts, in.argument, line)
	if err == nil {
		in.out.reply(reply)
	}
	return err
}
