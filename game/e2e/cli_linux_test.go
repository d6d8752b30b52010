package e2e

import (
	"encoding/json"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWrongUsageNamesTheCauseAndExits2(t *testing.T) {
	for line, want := range map[string]string{
		"frobnicate":                 `no command "frobnicate"`,
		"serve -colour red":          "-colour",
		"serve -mode tag":            "dm, tdm, ctf",
		"serve -port 70000":          "from 1 to 65535",
		"serve -port 6173":           "must differ",
		"serve -max-players 0":       "from 1 to 1024",
		"serve citadel":              "takes only flags",
		"solo -lag 100":              "with its unit",
		"solo -loss NaN":             "from 0 to 100",
		"solo -size big":             "WIDTHxHEIGHT",
		"bots":                       "ADDR is missing",
		"bots 127.0.0.1 -n 2":        "write the flags first",
		"-json serve":                "the command comes first",
		"bench fastest":              "choose from",
		"config -config missing.txt": "missing.txt",
	} {
		p := newUser(t).start(strings.Fields(line)...)
		assert.Equal(t, 2, p.wait(), line)
		assert.Contains(t, p.stderr.String(), want, line)
		assert.Empty(t, p.stdout.String(), line)
	}
}

func TestEveryCommandHasHelp(t *testing.T) {
	u := newUser(t)
	overview := u.start("-h")
	require.Zero(t, overview.wait())
	for _, command := range strings.Fields("solo host join serve list bots config map bench version") {
		assert.Contains(t, overview.stdout.String(), "lanfall "+command)
		p := u.start(command, "-h")
		assert.Zero(t, p.wait(), command)
		assert.Contains(t, p.stdout.String(), "-json", command)
	}
}

func TestConfigComesFromTheFirstPlaceThatHasOne(t *testing.T) {
	u := newUser(t)
	config := func(args ...string) object {
		p := u.start(append([]string{"config", "-json"}, args...)...)
		require.Zero(t, p.wait(), p.stderr.String())
		return p.last()
	}
	assert.True(t, has(config(), object{
		"source": "built-in", "APP_PROTOCOL_NAME": "Lanfall", "APP_PROTOCOL_VERSION": 1, "GAME_PORT": 6172,
		"SERVER_BROADCAST_PORT": 6173, "CLIENT_BROADCAST_PORT": 6174, "SERVER_ADVERTISEMENT_PORT": 6175,
	}))

	// A copy of the program, so that other tests find no config beside theirs.
	defer func(original string) { executable = original }(executable)
	folder := t.TempDir()
	require.NoError(t, os.Link(executable, filepath.Join(folder, "lanfall")))
	executable = filepath.Join(folder, "lanfall")
	beside := filepath.Join(folder, "config.txt")
	require.NoError(t, os.WriteFile(beside, []byte("GAME_PORT = 7001"), 0o400))
	assert.True(t, has(config(), object{"source": beside, "GAME_PORT": 7001, "FRAG_LIMIT": 20}))

	working := u.write("config.txt", "\ufeffgame_port = 7002;\r\nServer_Name = “Zoë’s”\r\n")
	assert.True(t, has(config(), object{"source": working, "GAME_PORT": 7002, "SERVER_NAME": "Zoë’s"}))
	assert.True(t, has(config("-config", beside), object{"GAME_PORT": 7001}))
	assert.True(t, has(config("-port", "7003"), object{"GAME_PORT": 7003}))
}

func TestPrintedConfigReadsBackTheSame(t *testing.T) {
	u := newUser(t)
	u.write("config.txt", `SERVER_NAME = "a \"b\" // c\\d é"`+"\nTIME_LIMIT = 2.5\nARENA_ROTATION = canyon, foundry\nTIME_DELAY = yes\nMODE = CTF")
	read := func() (text string, values object) {
		plain, asJSON := u.start("config"), u.start("config", "-json")
		require.Zero(t, plain.wait()+asJSON.wait(), plain.stderr.String())
		require.Empty(t, plain.stderr.String())
		return plain.stdout.String(), asJSON.last()
	}
	text, before := read()
	assert.True(t, has(before, object{"TIME_LIMIT": 150, "MODE": "ctf", "SERVER_NAME": `a "b" // c\d é`}), before)
	u.write("config.txt", text)
	_, after := read()
	assert.Equal(t, before, after)
}

func TestBadConfigIsPlacedAndATypoIsGuessed(t *testing.T) {
	u := newUser(t)
	path := u.write("config.txt", "GAME_PROT = 7000\n")
	p := u.start("config", "-json")
	assert.Zero(t, p.wait())
	assert.Regexp(t, `config.txt:1:1: .*GAME_PORT`, p.stderr.String())
	assert.True(t, json.Valid([]byte(p.stdout.String())))

	u.write("config.txt", "// ours\nGAME_PORT = 99999\n")
	for _, args := range [][]string{{"serve"}, {"solo"}, {"config"}, {}} {
		p = u.start(args...)
		assert.Equal(t, 2, p.wait(), args)
		assert.Contains(t, p.stderr.String(), path+":2:13:", args)
	}
}

func TestWithNoDisplayTheGameNamesServe(t *testing.T) {
	p := newUser(t).start()
	assert.Equal(t, 1, p.wait())
	assert.Contains(t, p.stderr.String(), "lanfall serve")
}

func TestMapCountsPreviewsAndRefuses(t *testing.T) {
	u := newUser(t)
	p := u.start("map", "-json", "-png", "pit.png", "-size", "320x180", u.pit())
	require.Zero(t, p.wait(), p.stderr.String())
	assert.True(t, has(p.last(), object{"brushes": 6, "spawns": 3, "modes": []any{"dm", "tdm", "duel", "elim"}}), p.last())
	assert.Contains(t, p.last(), "warnings")
	file, err := os.Open(filepath.Join(u.home, "pit.png"))
	require.NoError(t, err)
	defer file.Close()
	picture, err := png.DecodeConfig(file)
	require.NoError(t, err)
	assert.Equal(t, 320, picture.Width)

	p = u.start("map", u.write("broken.map", "{\n\"classname\" \"worldspawn\"\n{\n( 0 0 zero )"))
	assert.Equal(t, 1, p.wait())
	assert.Contains(t, p.stderr.String(), "broken.map:4")
}

func TestVersionHasReleaseAndProtocol(t *testing.T) {
	p := newUser(t).start("version", "-json")
	require.Zero(t, p.wait())
	assert.True(t, has(p.last(), object{"release": "development", "protocol": 1}))
}
