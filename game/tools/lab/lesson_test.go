package lab_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/netsim"
)

// shootTarget fires the Lance at the middle of the practice target whenever that runs at full speed, and returns the judged shots.
func shootTarget(l *lab.Lab, p *lab.Participant, d time.Duration) (shots []client.JudgedShot) {
	l.Frames(d, 120, func() {
		f := p.Frame(p.Now)
		if lesson := f.Network.Lesson; lesson.HasShot && (len(shots) == 0 || shots[len(shots)-1].Age != lesson.Shot.Age) {
			shots = append(shots, lesson.Shot)
		}
		for _, target := range f.Scene.Players {
			controls := lab.LookAt(f.Scene.Camera, target.Pos)
			controls.Select, controls.Fire = int(entities.Precise)+1, target.Vel.Len() > 0.9*sim.RunSpeed && f.Me.Weapon == entities.Precise
			p.Control(p.Now, controls)
		}
	})
	p.Control(p.Now, client.Controls{})
	l.Run(time.Second, nil)
	return shots
}

func TestTheLessonShowsWhatLagCompensationDoes(t *testing.T) {
	l := start(hall().Arena(), func(o *server.Options) { o.Bots = 3 })
	p := join(t, l, "Student", netsim.Link{Lag: 120 * time.Millisecond})
	p.Study(true, sim.Nobody)
	l.Server.ChangeClassroom(func(room *proto.Classroom) { room.Practice = true })
	l.Run(2*time.Second, nil)

	with := shootTarget(l, p, 15*time.Second)
	require.GreaterOrEqual(t, len(with), 8)
	var moved float64
	for _, shot := range with {
		assert.True(t, shot.Compensated && shot.OnTarget && shot.Hit && !shot.AtLimit)
		assert.Less(t, shot.Judged.Dist(shot.OnScreen), 1.0, "the server rewinds to what was on screen")
		assert.InDelta(t, 170, shot.Rewind, 50)
		moved += shot.Actual.Dist(shot.OnScreen) / float64(len(with))
	}
	assert.Greater(t, moved, 35.0, "the target had moved on by more than its width")

	l.Server.SetSwitches(server.Switches{InterestManagement: true})
	without := shootTarget(l, p, 15*time.Second)[1:]
	for _, shot := range without {
		assert.True(t, !shot.Compensated && shot.OnTarget && shot.Judged == shot.Actual)
	}
	f := p.Frame(p.Now)
	rates := f.Network.Lesson
	assert.InDelta(t, len(with), rates.On.Shots, 1)
	assert.Equal(t, rates.On.Shots, rates.On.Hits)
	assert.GreaterOrEqual(t, rates.Off.Shots, 8)
	assert.Less(t, rates.Off.Hits, rates.Off.Shots/2)
	assert.Len(t, f.Rows, 2, "one target takes the place of the bots")
	assert.Zero(t, f.Rows[0].Points+f.Rows[0].Deaths+f.Rows[1].Deaths, "nobody is fragged in practice")

	l.Server.SetSwitches(server.Switches{LagCompensation: true})
	p.SetLink(netsim.Link{Lag: 400 * time.Millisecond})
	late := shootTarget(l, p, 8*time.Second)
	assert.True(t, late[len(late)-1].AtLimit, "a rewind that falls short says why")

	l.Server.ChangeClassroom(func(room *proto.Classroom) { room.Practice = false })
	l.Run(time.Second, nil)
	assert.Len(t, p.Frame(p.Now).Rows, 4)
}

func TestATargetStrafesInFrontOfThePlayerInEveryArena(t *testing.T) {
	for _, name := range (arena.Library{}).Names() {
		l := start(builtIn(t, name), nil)
		p := join(t, l, "Student", perfect)
		l.Server.ChangeClassroom(func(room *proto.Classroom) { room.Practice = true })
		hold(l, p, time.Second, client.Controls{})
		var travelled float64
		l.Frames(5*time.Second, 20, func() {
			f := p.Frame(p.Now)
			require.Len(t, f.Scene.Players, 1, name)
			target := f.Scene.Players[0]
			require.False(t, target.Dead || f.Arena.Blocked(f.Scene.Camera.Pos, target.Pos, nil), name)
			require.InDelta(t, 0, lab.LookAt(f.Scene.Camera, target.Pos).Turn, 0.6, name)
			travelled += target.Vel.Len() / 20
		})
		assert.Greater(t, travelled, 3*sim.RunSpeed*1.0, name)
	}
}

func TestEverybodyInAClassGetsATargetInFrontOfThem(t *testing.T) {
	long(t)
	for _, name := range (arena.Library{}).Names() {
		l := start(builtIn(t, name), func(o *server.Options) { o.Bots = 2 })
		l.Step = l.Rate.Period()
		for i := range 8 {
			join(t, l, fmt.Sprint("Student ", i), perfect)
		}
		l.Server.ChangeClassroom(func(room *proto.Classroom) { room.Shared, room.Practice = true, true })
		l.Frames(4*time.Second, 20, func() {
			for _, p := range l.Players {
				p.Control(p.Now, client.Controls{})
				p.Frame(p.Now)
			}
		})
		for _, p := range l.Players {
			f := p.Frame(p.Now)
			assert.True(t, slices.ContainsFunc(f.Scene.Players, func(other scene.Figure) bool {
				row, _ := f.Row(other.ID)
				return row.Bot && !f.Arena.Blocked(f.Scene.Camera.Pos, other.Pos, nil) && math.Abs(lab.LookAt(f.Scene.Camera, other.Pos).Turn) < 0.6
			}), "%s in %s", p.Name(), name)
		}
	}
}

func TestThePlanIsOnlyForSoloAndSpectators(t *testing.T) {
	twoRooms := testmap.Room(testmap.Box(-600, -300, 0, 600, 300, 200)).Solid(testmap.Box(-20, -300, 0, 20, 300, 200)).Spawn(-300, 0, 0).Spawn(300, 0, 0).Arena()
	for _, solo := range []bool{false, true} {
		l := start(twoRooms, func(o *server.Options) { o.Solo = solo })
		ada, bo, teacher := join(t, l, "Ada", perfect), join(t, l, "Bo", perfect), join(t, l, "Teacher", perfect)
		teacher.JoinTeam(entities.Spectator)
		ada.Study(true, bo.Frame(bo.Now).Me.Slot)
		teacher.Study(true, ada.Frame(ada.Now).Me.Slot)
		l.Run(2*time.Second, nil)
		require.Empty(t, ada.Frame(ada.Now).Scene.Players, "the two spawn apart")
		assert.Equal(t, solo, ada.Frame(ada.Now).Network.Lesson.HasSight)

		known := func() proto.Knowledge {
			lesson := teacher.Frame(teacher.Now).Network.Lesson
			require.True(t, lesson.HasSight)
			require.Len(t, lesson.Sight.Others, 1)
			self := bo.Self()
			assert.Less(t, lesson.Sight.Others[0].Pos.Dist(sim.Position(&self)), 8.0)
			return lesson.Sight.Others[0].Known
		}
		assert.Equal(t, proto.Withheld, known())
		hold(l, bo, time.Second, client.Controls{Fire: true})
		assert.Equal(t, proto.Heard, known())
		l.Server.SetSwitches(server.Switches{})
		l.Run(time.Second, nil)
		assert.Equal(t, proto.Sent, known())
	}
}

func TestTheHostSetsOneLinkForTheRoom(t *testing.T) {
	l := start(hall().Arena(), nil)
	own := netsim.Link{Lag: 40 * time.Millisecond}
	early := join(t, l, "Early", perfect)
	early.SetLink(own)
	l.Server.ChangeClassroom(func(room *proto.Classroom) { room.Shared, room.Link = true, netsim.Link{Lag: time.Minute} })
	late := join(t, l, "Late", perfect)
	early.SetLink(own)
	l.Run(10*time.Second, nil)
	for _, p := range []*lab.Participant{early, late} {
		assert.InDelta(t, proto.MaxLag, p.Net.Stats().RTT, float64(40*time.Millisecond))
		assert.Contains(t, sentences(p, proto.Info), "The host has set one link for the room: 400 ms of lag, 0 ms of jitter and 0% loss.")
	}
	l.Server.ChangeClassroom(func(room *proto.Classroom) { room.Shared = false })
	l.Run(time.Second, nil)
	assert.Equal(t, own, early.Net.Link())
	assert.Equal(t, perfect, late.Net.Link())
}
