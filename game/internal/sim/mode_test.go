package sim

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
)

func (g *game) fighters() (slots []int) {
	for slot := range g.Seats {
		if g.Seats[slot].Playing() {
			slots = append(slots, slot)
		}
	}
	return slots
}

// next is the match after g, which the players join in the given order.
func (g *game) next(order ...int) *game {
	next := &game{NewWorld(g.Arena, g.Rules, g.Tick, 1), g.held}
	next.Queue = g.NextQueue()
	for _, slot := range order {
		next.Join(slot, entities.Free)
	}
	next.wait(1)
	return next
}

func TestEveryModeIsDescribed(t *testing.T) {
	for mode, spec := range Modes {
		assert.NotEmpty(t, entities.Mode(mode).Title())
		assert.NotEmpty(t, spec.Summary, mode)
		assert.NotEmpty(t, spec.Unit, mode)
		assert.NotEmpty(t, spec.Limits, mode)
		assert.NotNil(t, spec.hooks, mode)
	}
}

func TestTheWinnerOfADuelStaysAndTheLoserQueues(t *testing.T) {
	g := newGame(hall(), Rules{Mode: entities.Duel, ScoreLimit: 1}, 4)
	for _, c := range []struct{ winner, loser int }{{1, 0}, {1, 2}, {3, 1}, {0, 3}, {0, 2}} {
		require.Equal(t, entities.Playing, g.Phase)
		require.ElementsMatch(t, []int{c.winner, c.loser}, g.fighters())
		g.slay(c.loser, c.winner)
		g.wait(1)
		require.Equal(t, entities.Over, g.Phase)
		g = g.next(3, 2, 1, 0)
	}
}

func TestADuelWaitsForTwoAndEndsWhenOneLeaves(t *testing.T) {
	for name, quit := range map[string]func(*game){
		"leaves":    func(g *game) { g.Leave(0) },
		"spectates": func(g *game) { g.SetTeam(0, entities.Spectator) },
	} {
		g := newGame(hall(), Rules{Mode: entities.Duel}, 1)
		g.wait(100)
		require.Equal(t, entities.WarmUp, g.Phase)
		g.held = make([]entities.Command, 3)
		g.Join(1, entities.Free)
		g.wait(1)
		g.Join(2, entities.Free)
		require.Equal(t, entities.Watching, g.player(2).Status)
		g.slay(1, 0)
		quit(g)
		g.SetTeam(2, entities.Free)
		g.wait(1)
		winner, _ := g.Leader()
		assert.Equal(t, entities.Over, g.Phase, name)
		assert.Equal(t, 1, winner, "who %s forfeits", name)
		assert.Equal(t, []int{1, 2}, g.NextQueue(), name)
	}
}

func TestBotsGiveWayInADuelAndWatchersDoNotQueue(t *testing.T) {
	g := newGame(hall(), Rules{Mode: entities.Duel, WarmUp: time.Second}, 0)
	g.held = make([]entities.Command, 5)
	for slot := range 3 {
		g.JoinBot(slot, entities.Free)
	}
	g.Join(3, entities.Spectator)
	g.Join(4, entities.Free)
	g.wait(1)
	assert.Equal(t, []int{0, 4}, g.fighters())
	assert.Equal(t, []int{0, 1, 2, 4}, g.Queue)
}

func TestEliminationRounds(t *testing.T) {
	g := newGame(hall().Put("item_armour", geom.V(0, 0, 0)), Rules{Mode: entities.Elimination, ScoreLimit: 2}, 4)
	assert.True(t, g.player(0).CanFire(entities.Precise))
	g.held[3].Fire = true
	g.wait(ticks(roundCountdown) - 1)
	assert.Zero(t, g.Seats[3].Shots, "no shot in the countdown")
	g.held[3].Fire = false
	g.wait(1)
	require.Equal(t, entities.RoundFight, g.Round.Stage)

	g.held[1].Jump = true
	g.slay(1, 0)
	g.held = append(g.held, entities.Command{Jump: true})
	g.Join(4, entities.Blue)
	g.wait(10 * second)
	assert.Equal(t, entities.Dead, g.player(1).Status, "one life")
	assert.Equal(t, entities.Dead, g.player(4).Status, "a latecomer waits")
	assert.Zero(t, g.TeamPoints)
	g.slay(3, 0)
	g.wait(1)
	assert.Equal(t, [2]int{1, 0}, g.TeamPoints)

	g.wait(ticks(roundPause))
	assert.Equal(t, 2, g.Round.Number)
	assert.Len(t, g.targets, 5)
	g.slay(3, 0)
	g.wait(ticks(roundCountdown))
	g.Leave(4)
	g.player(1).Health = 1
	g.wait(ticks(roundLimit))
	assert.Equal(t, entities.Over, g.Phase, "at the round's limit the stronger team wins")
	assert.Equal(t, [2]int{2, 0}, g.TeamPoints)
	assert.Empty(t, g.told(Took))
}

func TestAnEliminationRoundNeedsBothTeams(t *testing.T) {
	g := newGame(hall(), Rules{Mode: entities.Elimination}, 2)
	g.wait(ticks(roundCountdown))
	g.slay(0, 1)
	g.slay(1, 0)
	g.wait(1)
	assert.Equal(t, []Event{{Kind: RoundEnded, Slot: Nobody, Team: entities.Free}}, g.told(RoundEnded), "a draw")
	g.Leave(1)
	g.wait(60 * second)
	assert.Zero(t, g.TeamPoints)
	g.Join(1, entities.Free)
	g.wait(1)
	assert.Len(t, g.targets, 2)
}

func TestInstagibInEveryMode(t *testing.T) {
	for mode := range entities.AllModes {
		g := newGame(field().Put("item_armour", geom.V(300, 0, 0)), Rules{Mode: mode, Instagib: true}, 2)
		g.put(0, 0, 0)
		g.put(1, 300, 0)
		g.wait(ticks(roundCountdown))
		p := g.player(0)
		ammo := p.Ammo
		assert.EqualValues(t, 1<<entities.Precise, p.Owned, mode)
		g.player(1).Health, g.player(1).Armour = MaxHealth, MaxArmour
		g.fire(0, entities.Precise, g.chest(1))
		assert.Equal(t, entities.Dead, g.player(1).Status, mode)
		assert.Equal(t, ammo[entities.Precise], p.Ammo[entities.Precise], mode)
		assert.Empty(t, g.told(Took), mode)
	}
}

func TestTheWarmUpWaitsUntilReleased(t *testing.T) {
	g := newGame(hall(), Rules{WarmUp: lasting(50)}, 2)
	g.Waiting = true
	g.wait(500)
	g.Waiting = false
	g.wait(49)
	require.Equal(t, entities.WarmUp, g.Phase)
	g.wait(1)
	assert.Equal(t, entities.Playing, g.Phase)
}

func TestNothingIsJudgedWhileHeld(t *testing.T) {
	for _, mode := range []entities.Mode{entities.Deathmatch, entities.Duel, entities.Elimination} {
		g := newGame(hall(), Rules{Mode: mode, ScoreLimit: 1, TimeLimit: 10 * time.Second}, 2)
		g.wait(ticks(roundCountdown))
		left := g.Left()
		g.Held = true
		g.slay(1, 0)
		g.wait(20 * second)
		require.Equal(t, entities.Playing, g.Phase, mode)
		assert.Equal(t, left, g.Left(), mode)
		g.Held = false
		g.wait(1)
		assert.Equal(t, entities.Over, g.Phase, mode)
	}
}

func TestRestart(t *testing.T) {
	g := newGame(field(), Rules{Mode: entities.CaptureTheFlag}, 2)
	g.slay(1, 0)
	g.visit(0, 1000, 0)
	g.visit(0, -1000, 0)
	g.visit(0, 1000, 0)
	require.Equal(t, Stats{Frags: 1, Damage: 100, Captures: 1, Streak: 1, BestStreak: 1}, g.Seats[0].Stats)
	g.Restart()
	assert.Equal(t, entities.WarmUp, g.Phase)
	assert.Zero(t, g.TeamPoints)
	assert.Zero(t, g.Seats[0].Stats)
	assert.Zero(t, g.Seats[0].Points+g.Seats[1].Deaths)
	assert.Equal(t, entities.FlagHome, g.Flags[1].State)
	assert.Len(t, g.targets, 2)
}

func TestLeavingAFightIsADeath(t *testing.T) {
	for _, team := range []entities.Team{entities.Spectator, entities.Orange} {
		g := lineUp(hall(), entities.TeamDeathmatch, 0, 300)
		g.fire(0, entities.Precise, g.chest(1))
		g.SetTeam(1, team)
		g.SetTeam(1, entities.Blue)
		assert.Equal(t, 1, g.Seats[1].Deaths)
		assert.Equal(t, [2]int{1, 0}, g.TeamPoints, "the frag goes to the attacker")
		g.held[1].Jump = true
		g.wait(ticks(RespawnDelay))
		require.Equal(t, entities.Dead, g.player(1).Status, "and is no quicker way to full health")
		g.wait(1)
		require.Equal(t, entities.Alive, g.player(1).Status)

		g.SetTeam(1, team)
		assert.Equal(t, [2]int{2, 0}, [2]int{g.Seats[1].Deaths, g.Seats[1].Points}, "with no attacker it costs no point")
		g.Move(0, entities.Blue)
		assert.Zero(t, g.Seats[0].Deaths, "being moved by the server is free")
	}
}

func TestStatisticsAndMedals(t *testing.T) {
	g := lineUp(hall(), entities.Deathmatch, 0, 100, 900, 1000, 1100, 1200, 1300)
	g.fire(0, entities.Spread, g.chest(1))
	g.fire(0, entities.Rapid, geom.V(0, 500, 0))
	g.fire(0, entities.Precise, g.chest(1))
	assert.Equal(t, Stats{Frags: 1, Damage: 100, Shots: 3, Hits: 2, Streak: 1, BestStreak: 1}, g.Seats[0].Stats)
	g.slay(2, 0)
	g.slay(3, 0)
	g.wait(ticks(quickFrag) + 1)
	g.slay(4, 0)
	g.wait(ticks(quickFrag) + 1)
	g.slay(5, 0)
	g.slay(0, 6)
	var medals []Medal
	for _, n := range g.told(Awarded) {
		medals = append(medals, Medal(n.Other))
	}
	assert.Equal(t, []Medal{DoubleKill, MultiKill, Spree}, medals)
	assert.Equal(t, [2]int{0, 5}, [2]int{g.Seats[0].Stats.Streak, g.Seats[0].Stats.BestStreak})
}
