package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/match/matchtest"
	"github.com/lanfall-game/lanfall/net/netsim"
)

type player = matchtest.Player[Car, Input]

func drawnPuck(p *player) (puck Body) {
	for _, puck = range pucks.Drawn(p.View()) {
	}
	return puck
}

func drawnScore(p *player) (score Score) {
	for _, score = range scores.Drawn(p.View()) {
	}
	return score
}

func chasing(p *player) func() Input {
	return func() Input { return chase(p.Me(), drawnPuck(p)) }
}

// alone starts a match with one car on the rink, and no referee to add a bot or to put the puck back.
func alone(t *testing.T, link netsim.Link) (*matchtest.Rig[Car, Input], *player) {
	rig := matchtest.New(game)
	rig.Game.Rules = func(s *match.Server) match.Rules[Car, Input] {
		r := &referee{Server: s}
		return match.Rules[Car, Input]{Start: r.start, Spawn: r.spawn}
	}
	rig.Serve()
	p := rig.Join(link)
	require.True(t, rig.Settle(5*time.Second))
	rig.Run(3 * time.Second)
	return rig, p
}

func TestOnesOwnTouchShowsInTheSameFrameWithThePuckAtTheCar(t *testing.T) {
	rig, p := alone(t, netsim.Link{Lag: 100 * time.Millisecond, Loss: 0.05})
	p.Input = func() Input { return Input{Steer: centre.plus(p.Me().Pos, -1).atMost(1)} }
	gap := func() float64 { return drawnPuck(p).Pos.plus(p.Me().Pos, -1).length() - carRadius - puckRadius }
	require.True(t, rig.Until(3*time.Second, func() bool {
		require.Greater(t, gap(), -1.0, "the car is drawn inside the puck")
		return drawnPuck(p).Pos != centre
	}))
	// The puck is drawn between the tick before the touch and the one with it.
	assert.Less(t, gap(), float64(maxSpeed)/60/2)
	_, confirmed := p.State()
	assert.Greater(t, centre.plus(confirmed.Pos, -1).length(), float64(carRadius+puckRadius+10), "the server's word has yet to come")
}

func TestAloneOnACleanLinkThereIsNoCorrection(t *testing.T) {
	rig, p := alone(t, netsim.Link{Lag: 100 * time.Millisecond})
	touches, last := 0, drawnPuck(p)
	p.Input = func() Input {
		// It dribbles towards the boards, so that the puck stays in play.
		puck := drawnPuck(p)
		if puck.Vel.length() > last.Vel.length()+50 {
			touches++
		}
		last = puck
		return Input{Steer: puck.Pos.plus(p.Me().Pos, -1).atMost(1), Dash: true}
	}
	rig.Run(30 * time.Second)
	assert.Greater(t, touches, 3)
	assert.Zero(t, p.Totals().Corrections)
}

func TestTwoAgainstTwoPlayAMatchThatOutlastsItsHost(t *testing.T) {
	rig := matchtest.New(game)
	host := rig.Host()
	for range 2 {
		rig.Join(netsim.Link{Lag: 100 * time.Millisecond, Loss: 0.05})
	}
	require.True(t, rig.Settle(5*time.Second))
	for _, p := range rig.Players {
		p.Input = chasing(p)
	}
	guest := rig.Players[2]
	require.True(t, rig.Until(3*time.Minute, func() bool { s := drawnScore(guest); return s.Goals[0]+s.Goals[1] >= 2 }))
	var teams [2]int
	for _, car := range cars.Drawn(guest.View()) {
		teams[car.Team]++
	}
	assert.Equal(t, [2]int{2, 2}, teams, "a bot makes up the numbers")

	goals := drawnScore(guest).Goals
	require.NoError(t, host.Close())
	rig.Run(200 * time.Millisecond)
	require.True(t, rig.Settle(5*time.Second))
	rig.Run(200 * time.Millisecond)
	assert.Equal(t, goals, drawnScore(guest).Goals)
}

func TestTheStepsDependOnlyOnTheirArguments(t *testing.T) {
	rig := matchtest.New(matchtest.CheckSteps(game, func(err error) { t.Fatal(err) }))
	host := rig.Host()
	host.Input = chasing(host)
	assert.True(t, rig.Until(5*time.Second, func() bool { return drawnPuck(host).Vel.length() > 0 }))
	rig.Run(time.Second)
}

func TestAPuckThatIsPinnedInACornerComesBack(t *testing.T) {
	rig := matchtest.New(game)
	host := rig.Host()
	rig.Run(4 * time.Second)
	for id := range pucks.All(host.Server().World()) {
		pucks.Set(host.Server().World(), id, Body{Pos: Vec{puckRadius, puckRadius}})
	}
	rig.Run(time.Second)
	require.Less(t, drawnPuck(host).Pos.X, 100.0)
	assert.True(t, rig.Until(2*time.Second, func() bool { return drawnPuck(host).Pos == centre }))
}
