package config_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/lanfall-game/lanfall/net/config"
)

type settings struct {
	Name, Mode string
	Port       uint16
	Locked     bool
	Timeout    time.Duration
	Arenas     []string
}

func (v *settings) set() *config.Set {
	var s config.Set
	s.String(&v.Name, "NAME", 0, 32)
	s.Choice(&v.Mode, "MODE", "dm", "ctf")
	config.Int(&s, &v.Port, "GAME_PORT", 1, 65535)
	s.Bool(&v.Locked, "LOCKED")
	s.Duration(&v.Timeout, "TIMEOUT", time.Second, time.Millisecond, time.Hour)
	s.List(&v.Arenas, "ARENAS", 3)
	return &s
}

func parse(text string) (v settings, warnings []config.Problem, err error) {
	warnings, err = v.set().Parse("c.txt", []byte(text))
	return v, warnings, err
}

const sample = "// Settings\nNAME = \"Café\" /* two\nlines */\nMODE = ctf\nGAME_PORT = 6172\nLOCKED = true\nTIMEOUT = 5\nARENAS = \"a\", \"b\"\n"

var wanted = settings{"Café", "ctf", 6172, true, 5 * time.Second, []string{"a", "b"}}

func TestSettingsLoadFromATextFile(t *testing.T) {
	t.Chdir(t.TempDir())
	_, found := config.Find("settings.txt")
	require.False(t, found)
	require.NoError(t, os.WriteFile("settings.txt", []byte(sample), 0o600))
	path, found := config.Find("settings.txt")
	require.True(t, found && filepath.IsAbs(path))

	var v settings
	set := v.set()
	warnings, err := set.Load(path)
	require.NoError(t, err)
	assert.Empty(t, warnings)
	assert.Equal(t, wanted, v)
	assert.Equal(t, 5.0, maps.Collect(set.All())["TIMEOUT"])

	_, err = set.Load("missing.txt")
	assert.ErrorIs(t, err, os.ErrNotExist)
	_, err = set.Load(".")
	assert.ErrorContains(t, err, "cannot read the settings in .")
}

func TestEveryEncodingAndLineEndGivesTheSameValues(t *testing.T) {
	for _, enc := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, eol := range []string{"\n", "\r\n", "\r"} {
			text, err := enc.NewEncoder().String(strings.ReplaceAll(sample, "\n", eol))
			require.NoError(t, err)
			v, warnings, err := parse(text)
			require.NoError(t, err, enc)
			assert.Equal(t, wanted, v, enc)
			assert.Empty(t, warnings, enc)
		}
	}
}

func TestAnotherEncodingIsHarmlessInACommentAndAnErrorInAValue(t *testing.T) {
	for _, mark := range []string{"", "\ufeff"} {
		v, warnings, err := parse(mark + "// Caf\xe9\nGAME_PORT = 7 /* \x93x\xe9*/ // \xe2\nMODE = ctf")
		require.NoError(t, err)
		assert.Empty(t, warnings)
		assert.Equal(t, settings{Port: 7, Mode: "ctf"}, v)

		for _, line := range []string{"NAME = \"Caf\xe9\"", "NAME = \x93den\x94", "GAME_PORT\xa0= 7", "GAME_PORT =\xa07", "ARENAS = a, \xe9"} {
			_, _, err = parse(mark + "MODE = dm\n" + line)
			assert.Regexp(t, `^c.txt:2:.*save the file as UTF-8$`, err, line)
		}
	}
	for _, enc := range []encoding.Encoding{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)} {
		text, err := enc.NewEncoder().String(sample)
		require.NoError(t, err)
		_, _, err = parse(text)
		assert.ErrorContains(t, err, "save it as plain text in UTF-8", enc)
	}
}

func TestValuesAsPeopleTypeThem(t *testing.T) {
	port, name := settings{Port: 6172}, settings{Name: "Al's den"}
	for text, want := range map[string]settings{
		"game_port=6172":                          port,
		"static const int GAME_PORT = 0x181Cu;":   port,
		"#define GAME_PORT 6'172":                 port,
		"GAME_PORT: \"6172\" # mine":              port,
		"GAME_PORT\u00a0=\u200b 6172,":            port,
		"ＧＡＭＥ_PORT＝６１７２；":                         port,
		"GAME_PORT = 6172//x\nGAME_PORT = +6172":  port,
		"NAME = “Al's den”":                       name,
		"NAME = „Al's\u00a0den“ // \"x\"":         name,
		"NAME = « Al's den »":                     name,
		"NAME = 'Al's den';":                      name,
		"Name = Al's den // bare":                 name,
		"const char *NAME = \"Al's den”":          name,
		"std::string NAME = \"Al's den\";":        name,
		`NAME = "C:\new \"x\" // y"`:              {Name: `C:\new "x" // y`},
		`NAME = "“a”, b"`:                         {Name: "“a”, b"},
		"NAME = \"Cafe\u0301\"":                   {Name: "Café"},
		"MODE = CTF; LOCKED = Yes":                {Mode: "ctf", Locked: true},
		"TIMEOUT = 2.5f":                          {Timeout: 2500 * time.Millisecond},
		"TIMEOUT = 250 ms":                        {Timeout: 250 * time.Millisecond},
		"TIMEOUT = 2 Minutes":                     {Timeout: 2 * time.Minute},
		"TIMEOUT = 1m 30s":                        {Timeout: 90 * time.Second},
		"ARENAS = a, b c":                         {Arenas: []string{"a", "b c"}},
		"ARENAS[] = {\n \"a\", // one\n b,\n};":   {Arenas: []string{"a", "b"}},
		"ARENAS = \"a\",\n  \"b\"\nLOCKED = on\n": {Arenas: []string{"a", "b"}, Locked: true},
		"ARENAS =\n":                              {Arenas: []string{}},
		"":                                        {},
	} {
		v, warnings, err := parse(text)
		assert.NoError(t, err, text)
		assert.Empty(t, warnings, text)
		assert.Equal(t, want, v, text)
	}
}

func TestErrorsGiveLineColumnAndCauseAndChangeNothing(t *testing.T) {
	for text, want := range map[string]string{
		"GAME_PORT = 70000":            "2:13: GAME_PORT: 70000 is out of range: use 1 to 65535",
		"GAME_PORT = –1":               "2:13: GAME_PORT: -1 is out of range",
		"GAME_PORT = 6,172":            "2:13: GAME_PORT: expected one value",
		"GAME_PORT = 6.000":            "2:13: GAME_PORT: \"6.000\" is not a whole number",
		"GAME_PORT = 6 172":            "2:13: GAME_PORT: \"6 172\" is not a whole number",
		"GAME_PORT = 0172":             "2:13: GAME_PORT: 0172 could be decimal or octal",
		"GAME_PORT =\nMODE = dm":       "2:12: GAME_PORT: the value is missing",
		"GAME_PORT == 1":               "2:12: write a single =",
		"GAME_PORT 6172":               "2:11: expected = after GAME_PORT",
		"GAME_PORT = 1\nGAME_PORT = 2": "3:1: GAME_PORT has another value on line 2",
		"NAME = \"é":                   "2:8: this quote is never closed",
		"NAME = \"é\" x":               "2:12: unexpected 'x'",
		"NAME = Room #5":               "2:8: NAME: cannot tell whether a comment begins",
		"NAME = http://x":              "2:8: NAME: cannot tell whether a comment begins",
		"NAME = a MODE = dm":           "2:8: cannot tell where",
		"NAME = \"a\x1b[2J\"":          "2:8: NAME: \"a\\x1b[2J\" holds a control character",
		"MODE = race":                  "2:8: MODE: \"race\" is not one of dm, ctf",
		"TIMEOUT = 5000":               "2:11: TIMEOUT: 5000 is out of range",
		"TIMEOUT = 1 5s":               "2:11: TIMEOUT: \"1 5s\" is not a time",
		"ARENAS = {a, b":               "2:15: expected a comma or }",
		"ARENAS = a, b, c, d":          "2:10: ARENAS: the list has 4 entries",
		"  /* MODE = dm":               "2:3: this comment never ends",
		"[server]":                     "2:1: expected a token's name",
		"x\x00y":                       "1:1: this is not a text file",
		strings.Repeat(" ", 1<<20):     "1:1: the file is over 1 MiB",
	} {
		v, _, err := parse("LOCKED = true\n" + text)
		assert.ErrorContains(t, err, "c.txt:"+want)
		assert.Zero(t, v)
	}
	_, _, err := parse(`{\rtf1\ansi`)
	assert.ErrorContains(t, err, "save it as plain text")
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("#define GAME_PORT 0x10\nconst char* ARENAS[] = {“a”, 'b'}; TIMEOUT: 1m 2s")
	f.Fuzz(func(t *testing.T, text string) {
		v, _, err := parse(text)
		if err != nil {
			require.ErrorAs(t, err, new(config.Problem))
			require.NotContains(t, err.Error(), "\x1b")
			require.Zero(t, v)
		}
		require.True(t, len(v.Name) <= 32 && len(v.Arenas) <= 3 && v.Timeout >= 0 && v.Timeout <= time.Hour)
	})
}

func Example() {
	port, name := 6172, "My server"
	var set config.Set
	config.Int(&set, &port, "GAME_PORT", 1, 65535)
	set.String(&name, "SERVER_NAME", 1, 32)

	warnings, err := set.Parse("config.txt", []byte("server_name = “Attic”;\nGAME_PROT = 7000"))
	fmt.Println(port, name, err)
	fmt.Println(warnings[0])
	// Output:
	// 6172 Attic <nil>
	// config.txt:2:1: unknown token GAME_PROT is ignored: did you mean GAME_PORT?
}
