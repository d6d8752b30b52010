// Package results describes finished matches, keeps them in the user's folder,
// and adds an evening's matches up into standings.
package results

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/lanfall-game/lanfall/net/wire"
)

// Version is the format that this build writes. Fields may be added within a
// version; a new version means that an old build would misread the file.
const Version = 1

// An ID names a match or a player. In JSON it is 16 hexadecimal digits, because
// JavaScript cannot hold it as a number.
type ID uint64

// String returns the ID as in JSON.
func (id ID) String() string { return fmt.Sprintf("%016x", uint64(id)) }

// MarshalText returns the ID in hexadecimal.
func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (id *ID) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 16, 64)
	if err != nil {
		return fmt.Errorf("%.20q is not an id of up to 16 hexadecimal digits", text)
	}
	*id = ID(n)
	return nil
}

// A Match is the result of one finished match. Once made it is shared, so it must not be changed.
type Match struct {
	Version int `json:"version"`
	// ID is the same in every player's copy.
	ID ID `json:"id"`
	// Evening is the one that the match counts in, and Number its place there, from 1.
	// A match with no person has neither, nor has one that the first release saved.
	Evening ID  `json:"evening,omitempty"`
	Number  int `json:"number,omitempty"`
	// Ended is by the server's clock, and Seconds is how long play lasted.
	Ended   time.Time `json:"ended"`
	Seconds int       `json:"seconds"`
	Server  string    `json:"server"`
	Arena   string    `json:"map"`
	// Mode is its word, such as "ctf".
	Mode     string `json:"mode"`
	Instagib bool   `json:"instagib"`
	// Solo marks a match against bots with no network.
	Solo bool `json:"solo"`
	// Winner is a player's or a team's name, and empty for a draw.
	Winner string `json:"winner"`
	// Teams is empty unless the mode has teams.
	Teams []Team `json:"teams,omitempty"`
	// Players are those who played, best first.
	Players []Participation `json:"players"`
	Awards  []Award         `json:"awards,omitempty"`
	// Replay is the name, with no folder, of the server's recording, if it made one.
	Replay string `json:"replay,omitempty"`
}

// A Team is one side's score.
type Team struct {
	Name  string `json:"name"`
	Score int    `json:"score"`
}

// A Participation is one player's part in a Match.
type Participation struct {
	// ID comes from a person's identity or a bot's name, so it is the same in
	// every match whatever the person is called.
	ID   ID     `json:"id"`
	Name string `json:"name"`
	Bot  bool   `json:"bot"`
	Team string `json:"team"`
	// Colour indexes the players' paints.
	Colour int `json:"colour"`
	// Place counts from 1 by Score, and equal scores share one.
	Place int  `json:"place"`
	Won   bool `json:"won"`
	// Left marks a player who stopped playing before the end.
	Left   bool `json:"left"`
	Score  int  `json:"score"`
	Frags  int  `json:"frags"`
	Deaths int  `json:"deaths"`
	Damage int  `json:"damage"`
	Shots  int  `json:"shots"`
	// Accuracy is the share of Shots that hit, from 0 to 1.
	Accuracy float64 `json:"accuracy"`
	Captures int     `json:"captures"`
	// Streak is the most frags in one life.
	Streak int `json:"streak"`
	Medals int `json:"medals"`
}

// Rank puts the Players in order, and gives them their places and the Awards.
func (m *Match) Rank() {
	slices.SortStableFunc(m.Players, func(a, b Participation) int {
		return cmp.Or(falseFirst(a.Left, b.Left), b.Score-a.Score, a.Deaths-b.Deaths, b.Damage-a.Damage)
	})
	for i := range m.Players {
		p := &m.Players[i]
		p.Place = i + 1
		if i > 0 && p.Score == m.Players[i-1].Score && p.Left == m.Players[i-1].Left {
			p.Place = m.Players[i-1].Place
		}
	}
	m.Awards = awards(m.Players)
}

// Player returns the part that one player had.
func (m *Match) Player(id ID) (Participation, bool) {
	if i := slices.IndexFunc(m.Players, func(p Participation) bool { return p.ID == id }); i >= 0 {
		return m.Players[i], true
	}
	return Participation{}, false
}

// CleanText makes every text in the match safe to print.
func (m *Match) CleanText() {
	texts := []*string{&m.Server, &m.Arena, &m.Mode, &m.Winner, &m.Replay}
	for i := range m.Teams {
		texts = append(texts, &m.Teams[i].Name)
	}
	for i := range m.Players {
		texts = append(texts, &m.Players[i].Name, &m.Players[i].Team)
	}
	for i := range m.Awards {
		texts = append(texts, &m.Awards[i].Title, &m.Awards[i].Name, &m.Awards[i].Detail)
	}
	for _, text := range texts {
		*text = wire.Clean(*text, maxText)
	}
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
