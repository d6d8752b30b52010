package proto

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/net/session"
)

// LogKind says what a LogEntry is about. It is the "msg" of the JSON output.
type LogKind string

// The kinds of entry.
const (
	Joined LogKind = "joined"
	Left   LogKind = "left"
	Kill   LogKind = "kill"
	Talk   LogKind = "chat"
	// Flags is a flag being taken, dropped, returned or captured.
	Flags LogKind = "flag"
	// Began and Ended are a match's.
	Began LogKind = "match"
	Ended LogKind = "over"
	// Crowned is the end of a tournament, and Finale that of an evening. Player has won it.
	Crowned LogKind = "champion"
	Finale  LogKind = "finale"
	// Admin is a remote administrator's command, or a wrong password for one.
	Admin LogKind = "admin"
	// Info is anything else that the server or the client has to say.
	Info LogKind = "notice"
)

// LogEntry is one line for a player's feed or a terminal. All its text is clean.
type LogEntry struct {
	Kind LogKind
	// Player did it; for a Kill it is empty if the arena did. Team is theirs.
	Player string
	Team   entities.Team
	// Victim and Weapon belong to a Kill.
	Victim     string
	VictimTeam entities.Team
	Weapon     entities.Weapon
	// Telefrag is set for a Kill by teleporting into the Victim, which has no Weapon.
	Telefrag bool
	// Forfeit is set for a Kill that the Victim caused by changing team or starting to spectate.
	Forfeit bool
	// Text is the reason for Left, the words of Talk, and the whole sentence
	// of the kinds after it.
	Text     string
	TeamOnly bool
	// Replay is the path of the recording of a match that has Ended on this machine's server.
	Replay string
	// Result belongs to Ended.
	Result *results.Match
}

// String is the entry as a sentence.
func (n LogEntry) String() string {
	switch n.Kind {
	case Joined:
		return n.Player + " joined"
	case Left:
		if n.Text == session.Quit.String() || n.Text == "" {
			return n.Player + " left"
		}
		return n.Player + " left (" + n.Text + ")"
	case Kill:
		if n.Forfeit {
			return n.Victim + " left the fight"
		}
		switch n.Player {
		case "":
			return n.Victim + " fell to the arena"
		case n.Victim:
			return n.Victim + " stood too close to their own blast"
		}
		if n.Telefrag {
			return n.Player + " teleported into " + n.Victim
		}
		return n.Player + " fragged " + n.Victim + " with the " + n.Weapon.String()
	case Talk:
		if n.TeamOnly {
			return n.Player + " (team): " + n.Text
		}
		return n.Player + ": " + n.Text
	}
	return n.Text
}
