package server

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/match"
)

// bots adds and removes the server's bots, and gives their commands.
type bots struct {
	*Server
	// made counts the bots added, which varies their colours.
	made int
	// view is shared by all bots. It is of the world viewOf, at the tick in it.
	view   bot.View
	viewOf *sim.World
	// hostLoadedAt is the tick by which the host has drawn its first frames.
	hostLoadedAt int64
}

// fill keeps the number of bots at what was asked for and fits.
func (b *bots) fill() {
	// While people are coming back to a new host, their places are not free.
	if b.Net.Regrouping() {
		return
	}
	have := b.lobby.count - b.lobby.people
	if have == 0 && b.settings.Bots <= 0 && b.settings.Fill == 0 && !b.lesson.room.Practice {
		return
	}
	want, playing := b.settings.Bots, b.lobby.playing()
	if b.settings.Fill > 0 {
		want = b.settings.Fill - playing
	}
	if b.lesson.room.Practice {
		want = min(max(playing, 1), maxTargets)
	}
	want = max(min(want, b.settings.MaxPlayers-playing, sim.MaxSeats-b.lobby.people), 0)
	for ; have > want; have-- {
		b.removeOne()
	}
	for next := 0; have < want; next++ {
		if name := bot.Name(next); !b.lobby.names.Taken(name) {
			b.made++
			have++
			_, _ = b.Net.AddBot(name, proto.Profile{Colour: uint8(b.made)}.Bytes()) // MaxPlayers leaves room
		}
	}
}

// removeOne removes the newest bot, from the larger team or a duel's queue if that
// has one, and reports whether there was any.
func (b *bots) removeOne() bool {
	larger, _ := b.teams.larger()
	if !b.settings.Mode.HasTeams() {
		larger = entities.Spectator
	}
	var chosen *member
	for m := range b.lobby.all {
		if m.Bot && (chosen == nil || b.lobby.teamOf(m) == larger || b.lobby.teamOf(chosen) != larger) {
			chosen = m
		}
	}
	if chosen != nil {
		b.Net.Kick(chosen.Player, "")
	}
	return chosen != nil
}

// command is a bot's next command. A person whose commands are missing stands still.
func (b *bots) command(p *match.Player) entities.Command {
	m, seat := b.lobby.members[p.ID], &b.world.Seats[p.ID]
	if m.Bot && b.lesson.room.Practice {
		m.brain = nil
		return b.lesson.practice.command(m)
	}
	if m.Bot && m.brain == nil {
		if navigation := b.navigation(); navigation != nil {
			m.brain = bot.New(navigation, b.settings.Skill, b.options.Seed+uint64(b.world.Tick)<<10+uint64(m.ID))
		}
	}
	if m.brain == nil {
		return entities.Command{Weapon: seat.Player.Weapon, Yaw: seat.Yaw - seat.Player.Turn, Pitch: seat.Pitch}
	}
	if b.viewOf != b.world || b.view.Tick != b.world.Tick {
		b.view.Read(b.world)
		b.viewOf = b.world
	}
	b.view.Sit(b.world, m.ID)
	return m.brain.Think(&b.view)
}

// navigation returns the bots' map of the arena, or nil while it is being made.
func (b *bots) navigation() *bot.Map {
	loaded, played := b.arena, b.world.Arena
	if loaded.navigationOf != played && !b.hostIsLoading() {
		loaded.navigation, loaded.navigationOf = nil, played
		b.Net.Background(func() func() {
			navigation := bot.NewMap(played)
			return func() {
				if loaded.navigationOf == played {
					loaded.navigation = navigation
				}
			}
		})
	}
	if loaded.navigationOf != played {
		return nil
	}
	return loaded.navigation
}

// hostIsLoading reports whether this program's own player has yet to enter the
// arena, or has only just. Its first frames need the cores, or the game starts later.
func (b *bots) hostIsLoading() bool {
	const firstFrames = time.Second / 2
	// The server's first ticks come before its own player has connected.
	loading := !b.options.Dedicated && b.lobby.people == 0
	for m := range b.lobby.all {
		loading = loading || m.Host && m.Entity == 0
	}
	if loading {
		b.hostLoadedAt = b.world.Tick + b.rate.Ticks(firstFrames)
	}
	return b.world.Tick < b.hostLoadedAt
}
