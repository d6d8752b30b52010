package server

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/console"
	"github.com/lanfall-game/lanfall/game/internal/server/rotation"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// Execute runs one line of the console.
func (s *Server) Execute(line string, origin console.Origin) (console.Reply, error) {
	return s.console.Execute(line, origin)
}

// Inspect calls f with the present match and the mutex held, for tests and
// benchmarks that compare what players see with the truth.
func (s *Server) Inspect(f func(*sim.World)) { s.net.Do(func() { f(s.world) }) }

// Dedicated reports whether the server has no player of its own.
func (s *Server) Dedicated() bool { return s.options.Dedicated }

// Evening returns the evening so far. Its matches must not be changed.
func (s *Server) Evening() (evening results.Evening) {
	s.net.Do(func() { evening = s.evening.Evening })
	return evening
}

// Restart begins a new match. A nil arena means the present one. It refuses a
// mode that the arena cannot carry.
func (s *Server) Restart(a *arena.Arena, mode entities.Mode) (err error) {
	s.net.Do(func() {
		next := s.current()
		if a != nil && a != next.Arena {
			next = rotation.ChoiceOf(a, mode)
		}
		next.Mode = mode
		_, err = s.schedule.Begin(next)
	})
	return err
}

// Say sends a line of chat from the server itself.
func (s *Server) Say(text string) {
	line := proto.Chat{Slot: sim.Nobody, Text: wire.Clean(text, proto.MaxChat)}
	s.net.Do(func() {
		s.tellAll(&line)
		s.log(proto.LogEntry{Kind: proto.Talk, Player: proto.ServerVoice, Text: line.Text})
	})
}

// SetRotation takes effect with the next match.
func (s *Server) SetRotation(entries []string) { s.net.Do(func() { s.schedule.SetRotation(entries) }) }

// Configure changes the settings. The bots and the switches follow at once, and
// the rules from the next match. Use Restart for another mode.
func (s *Server) Configure(change func(*Settings)) {
	s.net.Do(func() {
		skill := s.settings.Skill
		change(&s.settings)
		s.settings.Name = wire.Clean(s.settings.Name, proto.MaxServerName)
		s.applySwitches()
		if s.settings.Skill != skill {
			s.bots.SetSkill(s.settings.Skill)
		}
	})
}

// SetPaused stops the match at once, or lets it go on with no countdown. It is for a solo match.
func (s *Server) SetPaused(paused bool) { s.net.Do(func() { s.net.SetPaused(paused) }) }

// SetSwitches turns the server's latency techniques on and off.
func (s *Server) SetSwitches(to Switches) { s.Configure(func(all *Settings) { all.Switches = to }) }

// Reloaded is config.txt as read again.
type Reloaded struct {
	Settings
	AdminKey session.Key
	// Source names the file, and NeedRestart the changed tokens that a running server cannot take.
	Source      string
	NeedRestart []string
}

// ReloadConfig reads config.txt and the bans again, and says what has changed.
func (s *Server) ReloadConfig() (string, error) {
	if s.options.Reload == nil {
		return "", errors.New("only a dedicated server reads config.txt again; a host has Change match in the menu")
	}
	fresh, err := s.options.Reload()
	if err == nil {
		err = s.sanctions.reload()
	}
	if err != nil {
		return "", fmt.Errorf("nothing was changed: %w", err)
	}
	s.Configure(func(settings *Settings) {
		s.schedule.rotation.Mode = fresh.Mode
		fresh.Mode = settings.Mode
		fresh.TickRate = settings.TickRate
		fresh.MaxPlayers = settings.MaxPlayers
		*settings = fresh.Settings
		s.schedule.SetRotation(fresh.Rotation)
		s.net.SetAdminKey(fresh.AdminKey)
		s.options.HasAdmin = fresh.AdminKey != session.Key{}
	})
	text := "Read " + fresh.Source + " again. The mode, the limits and the rotation count from the next match."
	if len(fresh.NeedRestart) > 0 {
		text += " Only a restart of the server changes " + strings.Join(fresh.NeedRestart, ", ") + "."
	}
	return text, nil
}

// runRemote runs the command of an administrator on another machine.
func (s *Server) runRemote(request *match.AdminRequest) {
	name, line := proto.CleanName(request.Name), wire.Clean(request.Command, proto.MaxChat)
	if line == "" {
		line = "(logged in)"
	}
	s.logAdmin(name, fmt.Sprintf("Admin %s at %v: %s", name, request.Addr.Addr().Unmap(), line))
	s.net.Background(func() func() {
		reply, err := s.Execute(request.Command, console.Remotely)
		answer := console.WriteAnswer(reply, err)
		return func() {
			request.Answer(answer)
			if reply.Quit && s.options.OnQuit != nil {
				s.net.Defer(s.options.OnQuit)
			}
		}
	})
}

func (s *Server) refuseRemote(from netip.Addr) {
	s.logAdmin("", fmt.Sprintf("A wrong admin password came from %v.", from.Unmap()))
}

// logAdmin logs what an administrator did. A player who hosts reads it on screen.
func (s *Server) logAdmin(name, text string) {
	s.log(proto.LogEntry{Kind: proto.Admin, Player: name, Text: text})
	for m := range s.all {
		if m.Host {
			s.notify(m, text)
		}
	}
}
