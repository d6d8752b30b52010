package main

import (
	"maps"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/match/matchtest"
	"github.com/lanfall-game/lanfall/net/netsim"
)

type player = matchtest.Player[Tank, Input]

// duel starts a match with no bot, between a host and a guest on a slow link, at two places.
func duel(t *testing.T, hostAt, guestAt Point) (rig *matchtest.Rig[Tank, Input], host, guest *player) {
	rig = matchtest.New(game)
	host, guest = rig.Host(), rig.Join(netsim.Link{Lag: 150 * time.Millisecond})
	s := host.Server()
	s.Do(func() { s.Kick(s.Player(0), "") })
	require.True(t, rig.Settle(5*time.Second))
	for p, at := range map[*player]Point{host: hostAt, guest: guestAt} {
		self, _ := p.Self()
		s.Do(func() { tanks.Set(s.World(), self.Entity, Tank{Point: at, Health: maxHealth}) })
	}
	rig.Run(time.Second)
	return rig, host, guest
}

func opponent(p *player) (Tank, bool) {
	for _, tank := range p.Others() {
		return tank, true
	}
	return Tank{}, false
}

func TestALaserHitsWhereTheShooterSawAMovingTank(t *testing.T) {
	for rewind, health := range map[time.Duration]int{250 * time.Millisecond: maxHealth - 1, 0: maxHealth} {
		rig, host, guest := duel(t, Point{200, 200}, Point{260, 350})
		host.Server().Do(func() { host.Server().SetMaxRewind(rewind) })
		host.Input = func() Input { return Input{DX: 1} }
		rig.Run(500 * time.Millisecond)
		guest.Input = func() Input {
			target, _ := opponent(guest)
			aim, _ := guest.Me().bearing(target.Point)
			return Input{Aim: aim, Laser: true}
		}
		rig.Run(450 * time.Millisecond)
		assert.Equal(t, health, host.Me().Health)
	}
}

func TestATankBehindAWallIsNeitherSentNorHit(t *testing.T) {
	rig, host, guest := duel(t, Point{200, 60}, Point{200, 200})
	guest.Input = func() Input { return Input{Aim: -math.Pi / 2, Laser: true} }
	rig.Run(time.Second)
	_, seen := opponent(guest)
	assert.False(t, seen)
	assert.Equal(t, maxHealth, host.Me().Health)

	host.Input = func() Input { return Input{DX: -1} }
	assert.True(t, rig.Until(2*time.Second, func() bool { _, seen := opponent(guest); return seen }))
}

func TestAFragByShellsOutlastsTheHost(t *testing.T) {
	rig, host, guest := duel(t, Point{300, 200}, Point{200, 200})
	guest.Input = func() Input { return Input{Shell: true} }
	rig.Run(2 * time.Second)
	require.EqualValues(t, 1, host.Me().Life)

	host.Stalled = true
	rig.Run(6 * time.Second)
	require.NotNil(t, guest.Server())
	assert.Equal(t, Point{200, 200}, guest.Me().Point)
	var shown []Board
	for _, board := range boards.Drawn(guest.View()) {
		shown = append(shown, board)
	}
	assert.Equal(t, []Board{{[]Row{{"Player 1", 1}}}}, shown)
}

func TestAShellHurtsOneTank(t *testing.T) {
	rig, host, guest := duel(t, Point{300, 200}, Point{200, 200})
	s := host.Server()
	s.Do(func() { tanks.Add(s.World(), Tank{Point: Point{300, 200}, Health: maxHealth}) })
	guest.Input = func() Input { return Input{Shell: true} }
	rig.Run(600 * time.Millisecond)
	lost := 0
	for _, tank := range tanks.All(s.World()) {
		lost += maxHealth - tank.Health
	}
	assert.Equal(t, 2, lost)
}

func TestANewcomerDoesNotInheritALeaversShell(t *testing.T) {
	rig, host, guest := duel(t, Point{500, 200}, Point{200, 200})
	guest.Input = func() Input { return Input{Shell: true} }
	rig.Run(200 * time.Millisecond)
	s := host.Server()
	require.Len(t, maps.Collect(shells.All(s.World())), 1)
	self, _ := guest.Self()
	s.Do(func() {
		s.Kick(s.Player(self.ID), "")
		for s.Player(self.ID) == nil {
			_, _ = s.AddBot("Newcomer", nil)
		}
	})
	assert.Empty(t, maps.Collect(shells.All(s.World())))
}
