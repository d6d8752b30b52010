// Package conf declares the tokens of config.txt and finds the file.
package conf

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/server/rotation"
	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/config"
)

const (
	// FileName is what the file is called where it is looked for.
	FileName = "config.txt"
	// builtInSource is Config.Source when no file was found.
	builtInSource = "built-in"
	// UsualBots, as a number of bots, leaves it to the way of playing.
	UsualBots = -1
	// MaxPassword is in bytes.
	MaxPassword = 128

	maxPath     = 4096
	maxRotation = rotation.MaxEntries
	maxPoints   = sim.MaxScoreLimit
)

// Config is the settings in force.
type Config struct {
	ProtocolName    string
	ProtocolVersion uint32
	Ports
	// SeatHold is how long the place of a player whose connection is lost is kept for them.
	Timeout, SeatHold time.Duration

	// Settings are for a match that this program runs.
	server.Settings
	Password string
	// AdminPassword turns remote administration on.
	AdminPassword string
	// Arena is a name or a file; empty is the default one.
	Arena     string
	Migration bool
	// ReplayFolderMB bounds the replays that are not kept, fetched ones included.
	RecordReplays  bool
	ReplayFolderMB int
	// WebPage turns the server's page on, and DownloadRate is its limit in megabytes a second.
	WebPage      bool
	DownloadRate int
	// SecretBuiltIn is set if the built-in copy has a password, so that the executable must not be given away.
	SecretBuiltIn bool

	// Source is the path of the file that was read, or builtInSource.
	Source string
	// GamePortChosen and StatusPortChosen are set for a port that the user
	// picked, which is used or fails; a default one moves on when taken.
	GamePortChosen, StatusPortChosen bool
}

// Ports are where servers and browsers meet.
type Ports struct{ Game, ServerBroadcast, ClientBroadcast, Status uint16 }

// Load reads the built-in copy, and over it the file at path or, if path is
// empty, the one that is found. On an error the Config is the built-in one.
func Load(builtIn []byte, path string) (cfg Config, warnings []config.Problem, err error) {
	var t tokens
	set := t.declare()
	if _, err := set.Parse(builtInSource+" "+FileName, builtIn); err != nil {
		return Config{}, nil, err
	}
	t.Source, t.SecretBuiltIn = builtInSource, t.Password != "" || t.AdminPassword != ""
	defaults := t.resolved()
	if path == "" {
		if path, warnings = find(); path == "" {
			return defaults, warnings, nil
		}
	}
	inFile, err := set.Load(path)
	if warnings = append(warnings, inFile...); err != nil {
		return defaults, warnings, err
	}
	cfg = t.resolved()
	cfg.Source = path
	cfg.GamePortChosen = cfg.Game != defaults.Game
	cfg.StatusPortChosen = cfg.Status != defaults.Status
	if err := cfg.CheckPorts(); err != nil {
		return defaults, warnings, fmt.Errorf("%s: %w", path, err)
	}
	return cfg, warnings, nil
}

// CheckPorts refuses one UDP port for two purposes.
func (p Ports) CheckPorts() error {
	if p.Game == p.ServerBroadcast || p.Game == p.ClientBroadcast || p.ServerBroadcast == p.ClientBroadcast {
		return fmt.Errorf("GAME_PORT (%d), SERVER_BROADCAST_PORT (%d) and CLIENT_BROADCAST_PORT (%d) must differ; change one of them",
			p.Game, p.ServerBroadcast, p.ClientBroadcast)
	}
	return nil
}

// Tokens yields each token's name and value, as config.Set.All does.
func (c Config) Tokens() iter.Seq2[string, any] {
	t := tokens{c, c.Mode.String(), c.Skill.String()}
	return t.declare().All()
}

// FixedTokens names the tokens that differ in other, and that a running server cannot change.
func (c Config) FixedTokens(other *Config) (changed []string) {
	fixed := []string{
		"APP_PROTOCOL_NAME", "APP_PROTOCOL_VERSION", "GAME_PORT", "SERVER_BROADCAST_PORT", "CLIENT_BROADCAST_PORT",
		"SERVER_ADVERTISEMENT_PORT", "TIMEOUT", "SEAT_HOLD", "PASSWORD", "MAX_PLAYERS", "TICK_RATE", "WEB_PAGE", "WEB_DOWNLOAD_RATE",
	}
	theirs := maps.Collect(other.Tokens())
	for name, value := range c.Tokens() {
		if slices.Contains(fixed, name) && value != theirs[name] {
			changed = append(changed, name)
		}
	}
	return changed
}

// tokens is a Config with its choices as words.
type tokens struct {
	Config
	mode, skill string
}

func (t *tokens) declare() *config.Set {
	s := new(config.Set)
	s.String(&t.ProtocolName, "APP_PROTOCOL_NAME", 1, 64)
	config.Int(s, &t.ProtocolVersion, "APP_PROTOCOL_VERSION", 0, math.MaxUint32)
	config.Int(s, &t.Game, "GAME_PORT", 1, math.MaxUint16)
	config.Int(s, &t.ServerBroadcast, "SERVER_BROADCAST_PORT", 1, math.MaxUint16)
	config.Int(s, &t.ClientBroadcast, "CLIENT_BROADCAST_PORT", 1, math.MaxUint16)
	config.Int(s, &t.Status, "SERVER_ADVERTISEMENT_PORT", 1, math.MaxUint16)
	s.Duration(&t.Timeout, "TIMEOUT", time.Second, time.Second, 2*time.Minute)
	s.Duration(&t.SeatHold, "SEAT_HOLD", time.Second, time.Second, time.Hour)

	s.String(&t.Name, "SERVER_NAME", 0, 4*proto.MaxServerName)
	s.String(&t.Password, "PASSWORD", 0, MaxPassword)
	s.String(&t.AdminPassword, "ADMIN_PASSWORD", 0, MaxPassword)
	s.String(&t.Arena, "ARENA", 0, maxPath)
	s.List(&t.Rotation, "ARENA_ROTATION", maxRotation)
	s.Choice(&t.mode, "MODE", words.Of(words.Modes)...)
	s.Bool(&t.Instagib, "INSTAGIB")
	config.Int(s, &t.MaxPlayers, "MAX_PLAYERS", 1, sim.MaxSeats)
	config.Int(s, &t.Bots, "BOTS", UsualBots, sim.MaxSeats)
	config.Int(s, &t.Fill, "BOTS_FILL_TO", 0, sim.MaxSeats)
	s.Choice(&t.skill, "BOT_SKILL", words.Of(words.Skills)...)
	config.Int(s, &t.FragLimit, "FRAG_LIMIT", 0, maxPoints)
	config.Int(s, &t.TeamFragLimit, "TEAM_FRAG_LIMIT", 0, maxPoints)
	config.Int(s, &t.CaptureLimit, "CAPTURE_LIMIT", 0, maxPoints)
	config.Int(s, &t.DuelLimit, "DUEL_FRAG_LIMIT", 0, maxPoints)
	config.Int(s, &t.RoundLimit, "ROUND_LIMIT", 0, maxPoints)
	s.Duration(&t.TimeLimit, "TIME_LIMIT", time.Minute, 0, sim.MaxTimeLimit)
	s.Duration(&t.WarmUp, "WARM_UP", time.Second, 0, time.Hour)
	s.Duration(&t.EndPause, "END_PAUSE", time.Second, time.Second, time.Hour)
	s.Duration(&t.IdleTime, "IDLE_TIME", time.Second, 0, 24*time.Hour)
	s.Bool(&t.ReadyUp, "READY_UP")
	s.Bool(&t.Voting, "VOTING")
	s.Bool(&t.Blocking, "PLAYERS_BLOCK")
	s.Bool(&t.Migration, "HOST_MIGRATION")
	s.Bool(&t.RecordReplays, "RECORD_REPLAYS")
	config.Int(s, &t.ReplayFolderMB, "REPLAY_FOLDER_MB", 1, 10_000_000)
	s.Bool(&t.WebPage, "WEB_PAGE")
	config.Int(s, &t.DownloadRate, "WEB_DOWNLOAD_RATE", 1, 1000)

	config.Int(s, &t.TickRate, "TICK_RATE", sim.MinRate, sim.MaxRate)
	s.Bool(&t.LagCompensation, "TIME_WARP")
	s.Bool(&t.InputDelay, "TIME_DELAY")
	s.Bool(&t.InterestManagement, "FILTERING")

	// These are the words of Quake's and Half-Life's servers.
	s.Suggest("ADMIN_PASSWORD", "RCON", "ADMIN", "CONSOLE", "REMOTE", "OPERATOR")
	s.Suggest("SERVER_NAME", "HOSTNAME", "HOST_NAME")
	s.Suggest("MAX_PLAYERS", "MAXCLIENTS", "MAX_CLIENTS")
	s.Suggest("ARENA_ROTATION", "CYCLE", "ROTATION", "MAPLIST", "MAP_LIST", "_MAPS_")
	s.Suggest("MODE", "GAMETYPE", "GAME_TYPE")
	return s
}

// resolved turns the words, which the Set has checked, into values.
func (t *tokens) resolved() Config {
	c := t.Config
	c.Mode, _ = words.ParseMode(t.mode)
	c.Skill, _ = words.ParseSkill(t.skill)
	c.Rotation = splitEntries(c.Rotation)
	return c
}

// splitEntries reads "foundry, canyon" in one pair of quotes as two arenas,
// unless it is the path of a file.
func splitEntries(list []string) []string {
	entries := []string{}
	for _, entry := range list {
		name, _ := words.SplitEntry(entry, 0)
		if _, err := os.Stat(name); err == nil {
			entries = append(entries, entry)
			continue
		}
		for part := range strings.FieldsFuncSeq(entry, func(r rune) bool { return strings.ContainsRune(",;，、", r) }) {
			if part = strings.TrimSpace(part); part != "" {
				entries = append(entries, part)
			}
		}
	}
	return entries
}
