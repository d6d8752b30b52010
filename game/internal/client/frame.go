package client

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/match"
)

// NoVote is Standings.MyVote before the player has voted.
const NoVote = -1

// Frame is all that a window shows at one instant.
type Frame struct {
	Stage Stage
	// Err is why the match has Ended. Progress is the download's, from 0 to 1.
	Err      error
	Progress float64
	// Interruption, if not empty, says why play has stopped and what is being
	// done about it, such as "Host left, moving to Ada".
	Interruption string
	// Alone is set while the match waits because the player reaches nobody; see Client.PlayAlone.
	Alone bool
	// Arena is nil until it is loaded, which is before the Stage is Playing.
	Arena                 *arena.Arena
	ServerName, ArenaName string
	// Kills and Messages (chat, joins, flags, notices) are the latest, oldest first.
	Kills, Messages []Line
	Party           Party
	Replays         Replays

	// The rest is filled in while Playing, and otherwise stays as it last was.
	Paused   bool
	Scene    scene.Scene
	Me       Me
	Watching Watching
	Standings
	Network Network
}

// Me is the viewer.
type Me struct {
	Slot int
	Team entities.Team
	entities.Player
	PowerLeft time.Duration
	// While Dead: Killer is a slot, or sim.Nobody; after RespawnIn, firing respawns.
	Killer    int
	RespawnIn time.Duration
	// Benched is set if the viewer is Dead from changing team or joining in mid-round, and was not killed.
	Benched bool
	// These describe the Killer at the time, who may have left since. The name is empty for sim.Nobody.
	KillerName   string
	KillerColour color.RGBA
	KillerHealth int
}

// Standings is the state of the match.
type Standings struct {
	Mode       entities.Mode
	Instagib   bool
	ScoreLimit int
	Phase      entities.Phase
	// Left is the time left in the phase, if Timed. Overtime is a tie being played off.
	Timed, Overtime bool
	Left            time.Duration
	// Waiting is set while the warm-up or the end screen is held until the players are ready.
	Waiting bool
	Round   EliminationRound
	// TeamPoints and Flags are Orange's, then Blue's.
	TeamPoints [2]int
	Flags      [2]sim.Flag
	// Rows is everybody, best first, with spectators last.
	Rows []Row
	// Ballot is offered once the match is Over.
	Ballot []Choice
	MyVote int
}

// Row is one line of the scoreboard.
type Row struct {
	// Slot is also the ID of the player's figure in the Scene.
	Slot           int
	Name           string
	Colour         color.RGBA
	Team           entities.Team
	Bot, Me        bool
	Points, Deaths int
	// Key stays with the player, where a Slot may pass to another.
	Key  uint64
	Host bool
	// These are as in entities.Score.
	Queued, Handicap              int
	Ready, Eliminated, Idle, Away bool
	// Health is known of team-mates, and to a spectator of both duellists.
	Health int
	Ping   time.Duration
	// In and Out are bytes a second as the server counts them. Only a host has them.
	In, Out float64
}

// TakesPart reports whether the player plays, or queues to.
func (r Row) TakesPart() bool { return r.Team != entities.Spectator || r.Queued > 0 }

// Row returns a slot's line.
func (s *Standings) Row(slot int) (Row, bool) {
	if i := slices.IndexFunc(s.Rows, func(r Row) bool { return r.Slot == slot }); i >= 0 {
		return s.Rows[i], true
	}
	return Row{}, false
}

// Choice is a match on the ballot.
type Choice struct {
	*proto.Offer
	Votes int
}

// Frame returns what to show as of the last Update. It and its slices are valid
// until the next call, whatever else is called meanwhile. The next shots are judged against it.
func (c *Client) Frame(now time.Time) *Frame {
	f := &c.frame
	c.Net.Techniques = c.Switches.Techniques
	f.Stage = c.Stage()
	f.Err = c.Err()
	f.Arena = c.loader.arena
	f.Progress = 0
	f.ServerName = c.loader.setup.Server
	f.ArenaName = c.loader.setup.Arena
	f.Interruption = c.notices.interruption
	if f.Alone = c.Net.Alone(); f.Alone {
		f.Interruption = "Nobody else can be reached. Check your Wi-Fi."
	}
	if f.Stage == Downloading {
		_, f.Progress = c.Net.Content()
	}
	f.Kills, f.Messages = aged(f.Kills, c.notices.kills, now), aged(f.Messages, c.notices.messages, now)
	f.Party, f.Replays = c.party.current(), c.replays.current(c.Net)
	if now.Sub(c.framedAt) > 2*staleAfter {
		// What happened behind a blocked window is not played all at once.
		c.effects = c.effects[:0]
	}
	if f.Stage == Playing {
		timing := c.Net.Timing()
		if !timing.Paused && !c.replaying && !c.framedAt.IsZero() {
			c.clock += now.Sub(c.framedAt).Seconds()
		}
		f.Paused = timing.Paused
		c.round.refresh()
		c.round.drawScene(f, timing)
		c.round.drawStandings(&f.Standings)
		c.round.announcer.review(&f.Standings, c.effects.play)
		c.meter.describe(&f.Network, c.round, f.Rows)
		f.Network.Lesson = c.lesson.describe(now)
	}
	f.Scene.Effects = append(f.Scene.Effects[:0], c.effects...)
	if f.Stage == Playing {
		c.watcher.apply(f, now.Sub(c.framedAt))
	}
	c.framedAt, c.effects = now, c.effects[:0]
	return f
}

func aged(into, lines []Line, now time.Time) []Line {
	into = append(into[:0], lines...)
	for i := range into {
		into[i].Age = now.Sub(into[i].at)
	}
	return into
}

func (r *round) drawScene(f *Frame, timing match.Timing) {
	c, s, own := r.client, &f.Scene, &r.own
	*s = scene.Scene{
		Time: c.clock, Effects: s.Effects,
		Players: s.Players[:0], Rockets: s.Rockets[:0], Pickups: s.Pickups[:0], Flags: s.Flags[:0], Movers: s.Movers[:0], Ghosts: s.Ghosts[:0],
	}
	drawn, view := c.Net.Me(), c.Net.View()
	c.Net.SetSeen(view.Moment())
	p, pos, part := own.confirmed.Player, sim.Position(&drawn.Player), 0.0
	if c.Switches.Prediction {
		p, pos, part = c.Self(), pos.Up(own.stairOffset(timing.Phase)), timing.Phase
	}
	if c.Switches.Ghosts && p.Status == entities.Alive {
		s.Ghosts = append(s.Ghosts, sim.Position(&own.confirmed.Player))
	}

	r.movers.draw(s, timing)
	r.figures.draw(s, view)
	r.items.drawProjectiles(s, view, &p, part)
	r.items.hearNoises(view)
	r.items.drawPickups(s)
	r.items.drawFlags(s, pos)

	s.Camera = scene.Camera{Pos: pos.Up(sim.EyeHeight), Yaw: c.input.yaw + geom.Radians(p.Turn), Pitch: c.input.pitch}
	s.Gun = scene.Gun{Shown: p.Status == entities.Alive, Weapon: p.Weapon, Colour: c.roster.colour(c.roster.me), Powered: p.Powered()}
	s.Gun.Lowered = min(max(1-r.rate.Seconds(float64(p.Age-own.drawnAt)+part)/sim.SwitchTime.Seconds(), 0), 1)
	if p.OnGround {
		s.Gun.Speed = sim.Velocity(&p).Len()
	}
	f.Me = Me{
		Slot: c.roster.me, Team: c.roster.myTeam(), Player: p, PowerLeft: r.duration(int64(p.PowerUntil - p.Age)),
		Killer: own.killer, KillerName: own.killerName, KillerColour: own.killerColour, KillerHealth: own.killerHealth, Benched: !own.killed,
	}
	if p.Status == entities.Dead {
		f.Me.RespawnIn = r.duration(own.diedAt + r.rate.Ticks(sim.RespawnDelay) - r.tick())
		own.deathCamera.apply(s, &r.movers.drawn, own.killer)
	}
}

func (r *round) drawStandings(s *Standings) {
	c, state := r.client, &r.state
	left := entities.FullTick(state.Ends, r.tick()) - r.tick()
	*s = Standings{
		Mode: r.rules.Mode, ScoreLimit: r.rules.ScoreLimit, Phase: state.Phase, Instagib: r.rules.Instagib, Waiting: state.Waiting,
		Round: EliminationRound{state.Round, state.RoundStage, r.duration(entities.FullTick(state.RoundEnds, r.tick()) - r.tick())},
		Timed: state.Timed, Overtime: state.Timed && state.Phase == entities.Playing && left <= 0,
		TeamPoints: state.Points, Flags: r.flags, Rows: s.Rows[:0], Ballot: s.Ballot[:0], MyVote: c.vote,
	}
	if s.Timed {
		s.Left = r.client.matchClock.show(r.client.loader.roundID, s.Phase, r.duration(left))
	}
	const countFrom = 3
	count := int(math.Ceil(s.Left.Seconds()))
	counting := s.Phase == entities.WarmUp
	if s.Phase == entities.Playing && s.Round.Number > 0 {
		count, counting = int(math.Ceil(s.Round.Left.Seconds())), s.Round.Stage == entities.RoundCountdown
	}
	if count != r.countdown && counting && count > 0 && count <= countFrom {
		c.effects.play(scene.Effect{Kind: scene.Countdown, Amount: count})
	}
	r.countdown = count
	for slot, m := range c.roster.entries {
		if m.present {
			s.Rows = append(s.Rows, Row{
				Slot: slot, Name: m.Name, Colour: c.roster.colour(slot), Team: m.score.Team, Bot: m.Bot, Me: slot == c.roster.me,
				Points: m.score.Points, Deaths: m.score.Deaths, Ping: time.Duration(m.score.Ping) * time.Millisecond,
				Queued: m.score.Queued, Ready: m.score.Ready, Eliminated: m.score.Eliminated, Idle: m.score.Idle, Away: m.score.Away,
				Key: m.Key, Host: m.Host, Handicap: int(m.score.Handicap), Health: int(r.health[slot]),
			})
		}
	}
	slices.SortFunc(s.Rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(a.Team/entities.Spectator, b.Team/entities.Spectator), b.Points-a.Points, a.Deaths-b.Deaths, a.Slot-b.Slot)
	})
	for i := range c.ballot {
		s.Ballot = append(s.Ballot, Choice{&c.ballot[i], state.Votes[i]})
	}
}
