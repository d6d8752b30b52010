package conf

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/config"
)

// loadAmong loads the settings in a working directory that holds some files.
func loadAmong(t *testing.T, files map[string]string) (Config, []config.Problem) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
	cfg, warnings, err := Load([]byte("GAME_PORT = 1; SERVER_BROADCAST_PORT = 2; CLIENT_BROADCAST_PORT = 3"), "")
	require.NoError(t, err)
	return cfg, warnings
}

func TestARotationIsReadHoweverItIsWritten(t *testing.T) {
	for _, value := range []string{
		`"foundry, canyon:ctf"`, `"foundry;canyon:ctf,"`, `"foundry", "canyon:ctf"`, "foundry,\n  canyon:ctf",
		"foundry, // indoors\n\n  canyon:ctf,\nBOTS:3", "foundry,\n;citadel,\ncanyon:ctf,\nconst int BOTS = 3",
	} {
		cfg, warnings := loadAmong(t, map[string]string{FileName: "ARENA_ROTATION = " + value})
		assert.Equal(t, []string{"foundry", "canyon:ctf"}, cfg.Rotation, value)
		assert.Empty(t, warnings)
	}
	cfg, _ := loadAmong(t, map[string]string{FileName: `ARENA_ROTATION = "up, down.map"`, "up, down.map": ""})
	assert.Equal(t, []string{"up, down.map"}, cfg.Rotation)
}

func TestASemicolonThatBeginsALineIsAComment(t *testing.T) {
	cfg, warnings := loadAmong(t, map[string]string{FileName: ";PASSWORD = old\n  ; it's off\nBOTS = 1; FRAG_LIMIT = 2 ; ROUND_LIMIT = 3"})
	assert.Empty(t, cfg.Password)
	assert.Equal(t, 2, cfg.FragLimit)
	require.Len(t, warnings, 1)
	assert.ErrorContains(t, warnings[0], "ROUND_LIMIT takes effect")
}

func TestANetworkPathKeepsItsBackslashes(t *testing.T) {
	for _, value := range []string{`"\\nas\maps\yard.map"`, `\\nas\maps\yard.map`, `"\\\\nas\\maps\\yard.map"`, `"\\nas\\maps\\yard.map"`} {
		cfg, _ := loadAmong(t, map[string]string{FileName: "ARENA = " + value})
		assert.Equal(t, `\\nas\maps\yard.map`, cfg.Arena, value)
	}
}

func TestAnotherServersTokenSuggestsOurs(t *testing.T) {
	for typed, want := range map[string]string{
		"RCON_PASSWORD": "ADMIN_PASSWORD", "rconpassword": "ADMIN_PASSWORD", "ADMIN_PASS": "ADMIN_PASSWORD",
		"g_password": "PASSWORD", "sv_hostname": "SERVER_NAME", "mapcycle": "ARENA_ROTATION",
	} {
		_, warnings := loadAmong(t, map[string]string{FileName: typed + " = x"})
		require.Len(t, warnings, 1)
		assert.ErrorContains(t, warnings[0], "did you mean "+want+"?")
	}
}

func TestAMisnamedFileIsReadOrReported(t *testing.T) {
	for _, name := range []string{"config.txt.txt", "Config.TXT"} {
		cfg, warnings := loadAmong(t, map[string]string{name: "PASSWORD = pizza"})
		assert.Equal(t, "pizza", cfg.Password, name)
		assert.Empty(t, warnings, name)
	}
	for _, name := range []string{"config.txt.txt", "config.rtf", "config.txt.rtf", "config (1).txt"} {
		cfg, warnings := loadAmong(t, map[string]string{name: "PASSWORD = pizza", FileName: "", "config.json": "", "config.txt.bak": ""})
		assert.Empty(t, cfg.Password)
		require.Len(t, warnings, 1, name)
		assert.ErrorContains(t, warnings[0], name+":1:1: this file is not read")
	}
}
