package sim

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/geom"
)

// MaxSeats is how many players, bots and spectators a World holds.
const MaxSeats = 1024

// Nobody stands for a slot where there is none: the killer of someone who fell
// into lava, the carrier of a flag at home.
const Nobody = -1

// Rules are the settings of a match. Times are in ticks; a limit of 0 is none.
type Rules struct {
	Mode                        entities.Mode
	ScoreLimit                  int
	TimeLimit, WarmUp, EndPause int64
}

// A World is one match in one arena. In each tick call Run for each command,
// then EndTick, then take the News.
type World struct {
	Arena *arena.Arena
	Rules Rules
	Tick  int64
	Phase entities.Phase
	// PhaseEnds is the tick at which the phase ends, or 0 if only a score ends it.
	PhaseEnds int64
	// Seats is indexed by slot.
	Seats []Seat
	// TeamPoints and Flags are Orange's and Blue's; see [Side].
	TeamPoints [2]int
	Flags      [2]Flag
	// Regrows holds, for each of the arena's pickups, the tick at which it
	// returns, or 0 while it is there.
	Regrows []int64
	// News is what has happened since the caller last emptied it.
	News []News

	// targets lists the living, packed tightly because every shot reads it.
	targets []target
	// lots is room for drawing spawns.
	lots   []arena.Spawn
	chance uint64
}

// Seat is one player's place in a World.
type Seat struct {
	Taken  bool
	Team   entities.Team
	Player entities.Player
	// Yaw and Pitch are where the player last looked.
	Yaw            uint16
	Pitch          int16
	Points, Deaths int
	// These count up and wrap; see entities.Figure and entities.Self.
	Shots, Wounds   uint8
	Dealt, Suffered uint16
	Threat          uint8

	// commandYaw is the yaw of the last command, before the player's Turn.
	commandYaw uint16
	diedAt     int64
	// pusher is who last hurt the player, and gets the frag for a fall soon after.
	pusher   int
	pushedAt int64
	// target is the seat's place in World.targets while alive.
	target int
}

type target struct {
	pos  geom.Vec
	slot int
}

// NewsKind says what a News is about.
type NewsKind uint8

// The kinds of news. Slot is who did it.
const (
	// Killed: Slot, or Nobody, killed Other with Weapon.
	Killed NewsKind = iota
	// Launched and Burst: Flight is Slot's rocket number Other.
	Launched
	Burst
	// Took: Slot took pickup number Other.
	Took
	// The flag is that of Team. Nobody returns a flag that lay too long.
	FlagTaken
	FlagDropped
	FlagReturned
	FlagCaptured
)

// News is something that players are told of.
type News struct {
	Kind        NewsKind
	Slot, Other int
	Weapon      entities.Weapon
	Team        entities.Team
	Flight      entities.Flight
}

// Side is a team's index in TeamPoints and Flags.
func Side(t entities.Team) int { return int(t-entities.Orange) & 1 }

// Rival is the other team.
func Rival(t entities.Team) entities.Team { return entities.Orange + entities.Blue - t }

// NewWorld returns an empty match in its warm-up, at the given tick.
func NewWorld(a *arena.Arena, rules Rules, tick int64, seed uint64) *World {
	w := &World{Arena: a, Rules: rules, Tick: tick, Regrows: make([]int64, len(a.Pickups)), chance: seed}
	w.enter(entities.WarmUp)
	return w
}

// roll returns a seeded number below n.
func (w *World) roll(n int) int {
	w.chance += 0x9e3779b97f4a7c15
	return int(scramble(w.chance) % uint64(n))
}

// Join seats a player in a free slot below MaxSeats. The team is a wish: in a
// team mode Free means the weaker team, and otherwise any team means Free.
func (w *World) Join(slot int, team entities.Team) {
	for len(w.Seats) <= slot {
		w.Seats = append(w.Seats, Seat{})
	}
	w.Seats[slot] = Seat{Taken: true, Team: entities.Spectator, pusher: Nobody}
	w.SetTeam(slot, team)
}

// Leave frees a slot.
func (w *World) Leave(slot int) {
	w.setStatus(slot, entities.Still)
	w.Seats[slot] = Seat{}
	for i := range w.Seats {
		if w.Seats[i].pusher == slot {
			w.Seats[i].pusher = Nobody
		}
	}
}

// SetTeam moves a player to a team, as Join reads it, and starts a new life.
func (w *World) SetTeam(slot int, team entities.Team) {
	w.setStatus(slot, entities.Still)
	s := &w.Seats[slot]
	s.Team = entities.Spectator
	switch {
	case team == entities.Spectator:
	case !w.Rules.Mode.HasTeams():
		s.Team = entities.Free
	case team == entities.Free:
		s.Team = w.weakerTeam()
	default:
		s.Team = team
	}
	w.spawn(slot)
}

// TeamSize counts a team's players.
func (w *World) TeamSize(team entities.Team) (n int) {
	for i := range w.Seats {
		if w.Seats[i].Taken && w.Seats[i].Team == team {
			n++
		}
	}
	return n
}

func (w *World) weakerTeam() entities.Team {
	orange, blue := w.TeamSize(entities.Orange), w.TeamSize(entities.Blue)
	if blue < orange || blue == orange && w.TeamPoints[1] < w.TeamPoints[0] {
		return entities.Blue
	}
	return entities.Orange
}

// Mates reports whether two different slots play on one team.
func (w *World) Mates(a, b int) bool {
	return a != b && w.Rules.Mode.HasTeams() && w.Seats[a].Team == w.Seats[b].Team
}

// setStatus is the one way in and out of life, and keeps targets and flags in step.
func (w *World) setStatus(slot int, status entities.Status) {
	s := &w.Seats[slot]
	if s.Player.Status == entities.Alive {
		w.dropFlag(slot)
		last := w.targets[len(w.targets)-1]
		w.targets[s.target], w.Seats[last.slot].target = last, s.target
		w.targets = w.targets[:len(w.targets)-1]
	}
	if status == entities.Alive {
		s.target = len(w.targets)
		w.targets = append(w.targets, target{Position(&s.Player), slot})
	}
	s.Player.Status = status
	s.Player.Life++
}

// A Past tells where a slot's player was on a shooter's screen, and false if it
// was not there to be hit. With a nil Past, shots are judged in the present.
type Past func(slot int) (geom.Vec, bool)

// Run carries out one command of the player in slot.
func (w *World) Run(slot int, cmd entities.Command, past Past) {
	s := &w.Seats[slot]
	p := &s.Player
	ev := Step(w.Arena, p, cmd)
	s.commandYaw = cmd.Yaw
	if p.Status == entities.Alive {
		s.Yaw, s.Pitch = cmd.Yaw+p.Turn, min(max(cmd.Pitch, -entities.MaxPitch), entities.MaxPitch)
		w.targets[s.target].pos = Position(p)
	}
	if ev.Fired {
		s.Shots++
		w.shoot(slot, ev.Shot, past)
	}
	w.moveRockets(slot, &ev)
	switch p.Status {
	case entities.Alive:
		w.touchPickups(slot)
		w.touchFlags(slot)
		w.suffer(slot)
	case entities.Dead:
		if dead := w.Tick - s.diedAt; dead >= autoRespawn || dead >= RespawnTicks && (cmd.Fire || cmd.Jump) {
			w.spawn(slot)
		}
	}
}

// EndTick runs the timers and the limits, and begins the next tick.
func (w *World) EndTick() {
	w.Tick++
	for i, tick := range w.Regrows {
		if tick != 0 && w.Tick >= tick {
			w.Regrows[i] = 0
		}
	}
	w.returnIdleFlags()
	w.judge()
}
