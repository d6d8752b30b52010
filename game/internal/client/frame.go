package client

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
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
	// Arena is nil until it is loaded, which is before the Stage is Playing.
	Arena                 *arena.Arena
	ServerName, ArenaName string
	// Kills and Messages (chat, joins, flags, notices) are the latest, oldest first.
	Kills, Messages []Line

	// The rest is filled in while Playing, and otherwise stays as it last was.
	Scene scene.Scene
	Me    Me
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
}

// Standings is the state of the match.
type Standings struct {
	Mode       entities.Mode
	ScoreLimit int
	Phase      entities.Phase
	// Left is the time left in the phase, if Timed. Overtime is a tie being played off.
	Timed, Overtime bool
	Left            time.Duration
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
	Ping           time.Duration
	// In and Out are bytes a second as the server counts them. Only a host has them.
	In, Out float64
}

// Row returns a slot's line.
func (s *Standings) Row(slot int) (Row, bool) {
	if i := slices.IndexFunc(s.Rows, func(r Row) bool { return r.Slot == slot }); i >= 0 {
		return s.Rows[i], true
	}
	return Row{}, false
}

// Choice is an arena on the ballot.
type Choice struct {
	Arena string
	Votes int
}

// Frame returns what to show now. It and its slices are valid until the next
// call, whatever else is called meanwhile. The next shots are judged against it.
func (c *Client) Frame(now time.Time) *Frame {
	f := &c.frame
	f.Stage, f.Err, f.Arena, f.Progress = c.stage, c.err, c.arena, 0
	f.ServerName, f.ArenaName, f.Interruption = c.setup.Server, c.setup.Arena, c.interruption
	if c.stage == Downloading {
		stats := c.link.Stats()
		f.Progress = float64(stats.BulkReceived) / float64(max(stats.BulkSize, 1))
	}
	f.Kills, f.Messages = aged(f.Kills, c.journal.kills, now), aged(f.Messages, c.journal.messages, now)
	if now.Sub(c.framedAt) > 2*staleAfter {
		// What happened behind a blocked window is not played all at once.
		c.effects = c.effects[:0]
	}
	c.framedAt = now
	if c.stage == Playing {
		c.survey()
		c.drawScene(now)
		c.drawStandings()
		c.drawNetwork()
	}
	f.Scene.Effects = append(f.Scene.Effects[:0], c.effects...)
	c.effects = c.effects[:0]
	return f
}

func aged(into, lines []Line, now time.Time) []Line {
	into = append(into[:0], lines...)
	for i := range into {
		into[i].Age = now.Sub(into[i].at)
	}
	return into
}

func (c *Client) drawScene(now time.Time) {
	g, s, me := c.game, &c.frame.Scene, c.roster.me
	if c.born.IsZero() {
		c.born = now
	}
	*s = scene.Scene{
		Time: now.Sub(c.born).Seconds(), Effects: s.Effects,
		Players: s.Players[:0], Rockets: s.Rockets[:0], Pickups: s.Pickups[:0], Flags: s.Flags[:0], Ghosts: s.Ghosts[:0],
	}
	moment := g.clock.At(now)
	if !c.Switches.Interpolation {
		moment = float64(g.mirror.Tick())
	}
	p, phase := g.predictor.State(), g.pacer.Phase(now)
	pos := g.before.Lerp(sim.Position(&p), phase).Along(g.offset, math.Pow(easing, phase))
	if !c.Switches.Prediction {
		p, phase = g.self.Player, 0
		pos = sim.Position(&p)
	}
	if c.Switches.Ghosts && p.Status == entities.Alive {
		s.Ghosts = append(s.Ghosts, sim.Position(&g.self.Player))
	}

	c.drawFigures(moment)
	c.drawRockets(&p, phase, moment)
	c.hearNoises()
	c.drawPickups()
	c.drawFlags(pos)
	g.seen, g.others.drawnAt = moment, moment

	s.Camera = scene.Camera{Pos: pos.Up(sim.EyeHeight), Yaw: c.hands.yaw + geom.Radians(p.Turn), Pitch: c.hands.pitch}
	s.Gun = scene.Gun{Shown: p.Status == entities.Alive, Weapon: p.Weapon, Colour: c.roster.colour(me), Powered: p.Powered()}
	s.Gun.Lowered = max(1-(float64(p.Age-g.own.drawnAt)+phase)/(sim.SwitchTime.Seconds()*sim.Second), 0)
	if s.Gun.Lowered = min(s.Gun.Lowered, 1); p.OnGround {
		s.Gun.Speed = sim.Velocity(&p).Len()
	}
	c.frame.Me = Me{Slot: me, Team: c.roster.myTeam(), Player: p, Killer: g.killer, PowerLeft: duration(int64(p.PowerUntil - p.Age))}
	if p.Status == entities.Dead {
		c.frame.Me.RespawnIn = duration(g.diedAt + sim.DefaultRate.Ticks(sim.RespawnDelay) - g.mirror.Tick())
		c.drawDeath(&p, pos, moment)
	}
}

// drawDeath pulls the camera back from the player's body.
func (c *Client) drawDeath(p *entities.Player, pos geom.Vec, moment float64) {
	const distance, pullTicks, wallMargin = 120, 30, 12
	g, s := c.game, &c.frame.Scene
	s.Players = append(s.Players, scene.Player{
		ID: c.roster.me, Pos: pos, Vel: sim.Velocity(p), Colour: s.Gun.Colour, Team: c.roster.myTeam(),
		Weapon: p.Weapon, OnGround: p.OnGround, Dead: true,
	})
	part := min(max((moment-float64(g.diedAt))/pullTicks+0.2, 0), 1)
	part *= 2 - part
	s.Camera.Pitch = max(s.Camera.Pitch-0.35*part, -maxPitch)
	back := geom.Facing(geom.Angle(s.Camera.Yaw), int16(geom.Angle(s.Camera.Pitch))).Scale(-1)
	room := g.arena.Ray(s.Camera.Pos, s.Camera.Pos.Along(back, distance+wallMargin)).End.Dist(s.Camera.Pos)
	s.Camera.Pos = s.Camera.Pos.Along(back, min(distance*part, max(room-wallMargin, 0)))
}

func duration(ticks int64) time.Duration { return time.Duration(max(ticks, 0)) * sim.Period }

func (c *Client) drawStandings() {
	g, s := c.game, &c.frame.Standings
	left := int64(int32(g.match.Ends - uint32(g.mirror.Tick())))
	*s = Standings{
		Mode: c.setup.Mode, ScoreLimit: c.setup.ScoreLimit, Phase: g.match.Phase,
		Timed: g.match.Timed, Overtime: g.match.Timed && g.match.Phase == entities.Playing && left <= 0,
		TeamPoints: [2]int{int(g.match.Points[0]), int(g.match.Points[1])}, Flags: g.others.flags,
		Rows: s.Rows[:0], Ballot: s.Ballot[:0], MyVote: c.vote,
	}
	if s.Timed {
		s.Left = duration(left)
	}
	const countFrom = 3
	if count := int(math.Ceil(s.Left.Seconds())); count != g.others.countdown {
		if g.others.countdown = count; s.Phase == entities.WarmUp && count > 0 && count <= countFrom {
			c.play(scene.Effect{Kind: scene.Countdown, Amount: count})
		}
	}
	for slot, m := range c.roster.members {
		if m.present {
			s.Rows = append(s.Rows, Row{
				Slot: slot, Name: m.Name, Colour: c.roster.colour(slot), Team: m.score.Team, Bot: m.Bot, Me: slot == c.roster.me,
				Points: int(m.score.Points), Deaths: int(m.score.Deaths), Ping: time.Duration(m.score.Ping) * time.Millisecond,
			})
		}
	}
	slices.SortFunc(s.Rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(a.Team/entities.Spectator, b.Team/entities.Spectator), b.Points-a.Points, a.Deaths-b.Deaths, a.Slot-b.Slot)
	})
	for i, name := range c.ballot {
		s.Ballot = append(s.Ballot, Choice{name, int(g.match.Votes[i])})
	}
}
