package server

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/match"
)

// bots adds and removes the server's bots, and gives their commands.
type bots struct {
	*common
	practice  *practice
	dedicated bool
	// made counts the bots added, which varies their colours.
	made int
	// view is shared by all bots. It is of the world viewOf, at the tick in it.
	view   bot.View
	viewOf *sim.World
	// navigation is the bots' map of the arena navigationOf, as that is in one mode. It is nil while it is being made.
	navigation   *bot.Map
	navigationOf *arena.Arena
	// hostLoadedAt is the tick by which the host has drawn its first frames.
	hostLoadedAt int64
}

// SetCount asks for a number of bots or, with fill, for as many as it takes to have count players.
func (b *bots) SetCount(count int, fill bool) {
	b.settings.Bots, b.settings.Fill = count, 0
	if fill {
		b.settings.Bots, b.settings.Fill = 0, count
	}
}

// SetSkill takes effect at once.
func (b *bots) SetSkill(skill bot.Skill) {
	b.settings.Skill = skill
	for m := range b.all {
		m.brain = nil
	}
}

// fill keeps the number of bots at what was asked for and fits.
func (b *bots) fill() {
	// While people are coming back to a new host, their places are not free.
	if b.net.Regrouping() {
		return
	}
	have := b.count - b.people
	if have == 0 && b.settings.Bots <= 0 && b.settings.Fill == 0 && !b.practice.on {
		return
	}
	want, playing := b.settings.Bots, b.playing()
	if b.settings.Fill > 0 {
		want = b.settings.Fill - playing
	}
	if b.practice.on {
		want = min(max(playing, 1), maxTargets)
	}
	want = max(min(want, b.settings.MaxPlayers-playing, sim.MaxSeats-b.people), 0)
	for ; have > want; have-- {
		b.removeOne()
	}
	for next := 0; have < want; next++ {
		if name := bot.Name(next); !b.names.Taken(name) {
			b.made++
			have++
			_, _ = b.net.AddBot(name, proto.Profile{Colour: uint8(b.made)}.Bytes()) // MaxPlayers leaves room
		}
	}
}

// removeOne removes the newest bot, from the larger team or a duel's queue if that
// has one, and reports whether there was any.
func (b *bots) removeOne() bool {
	larger, _ := b.largerTeam()
	if !b.settings.Mode.HasTeams() {
		larger = entities.Spectator
	}
	var chosen *member
	for m := range b.all {
		if m.Bot && (chosen == nil || b.teamOf(m) == larger || b.teamOf(chosen) != larger) {
			chosen = m
		}
	}
	if chosen != nil {
		b.net.Kick(chosen.Player, "")
	}
	return chosen != nil
}

// command is a bot's next command. A person whose commands are missing stands still.
func (b *bots) command(p *match.Player) entities.Command {
	m, seat := b.members[p.ID], &b.world.Seats[p.ID]
	if m.Bot && b.practice.on {
		m.brain = nil
		return b.practice.command(m)
	}
	if m.Bot && m.brain == nil {
		if navigation := b.navigationMap(); navigation != nil {
			m.brain = bot.New(navigation, b.settings.Skill, b.seed+uint64(b.world.Tick)<<10+uint64(m.ID))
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

// navigationMap returns the bots' map of the arena, or nil while it is being made.
func (b *bots) navigationMap() *bot.Map {
	played := b.world.Arena
	if b.navigationOf != played && !b.hostIsLoading() {
		b.navigation, b.navigationOf = nil, played
		b.net.Background(func() func() {
			navigation := bot.NewMap(played)
			return func() {
				if b.navigationOf == played {
					b.navigation = navigation
				}
			}
		})
	}
	if b.navigationOf != played {
		return nil
	}
	return b.navigation
}

// hostIsLoading reports whether this program's own player has yet to enter the
// arena, or has only just. Its first frames need the cores, or the game starts later.
func (b *bots) hostIsLoading() bool {
	const firstFrames = time.Second / 2
	// The server's first ticks come before its own player has connected.
	loading := !b.dedicated && b.people == 0
	for m := range b.all {
		loading = loading || m.Host && m.Entity == 0
	}
	if loading {
		b.hostLoadedAt = b.world.Tick + b.rate.Ticks(firstFrames)
	}
	return b.world.Tick < b.hostLoadedAt
}
