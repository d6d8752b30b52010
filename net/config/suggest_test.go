package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyANearNameIsSuggested(t *testing.T) {
	var set Set
	for _, name := range []string{"GAME_PORT", "SERVER_BROADCAST_PORT", "PASSWORD", "MODE", "MAX_PLAYERS", "BOTS", "BOT_SKILL"} {
		set.Bool(new(bool), name)
	}
	for typed, want := range map[string]string{
		"GAME_PROT": "GAME_PORT", "port": "GAME_PORT", "maxplayers": "MAX_PLAYERS", "PASWORD": "PASSWORD",
		"SERVER_PASSWORD": "PASSWORD", "SKILL": "BOT_SKILL", "BOT": "BOTS", "BROADCAST_PORT": "SERVER_BROADCAST_PORT",
	} {
		assert.Equal(t, ": did you mean "+want+"?", set.suggest(typed), typed)
	}
	for _, typed := range []string{"INSTAGIB", "GRAVITY", "X", "FOV", "LOSS", "MAX_SPEED", "TICK_RATE"} {
		assert.Empty(t, set.suggest(typed), typed)
	}
}
