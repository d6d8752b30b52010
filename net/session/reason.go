package session

import (
	"fmt"

	"github.com/lanfall-game/lanfall/net/internal/protocol"
)

// A Code says, for programs, why a connection ended or never began.
type Code uint8

// The codes. Their numbers are part of the protocol.
const (
	Quit           Code = iota + 1 // the client left
	Stopped                        // the server stopped
	Moved                          // the server stopped, and another takes its place
	TimedOut                       // the other end fell silent
	NoAnswer                       // nothing answered at the address
	Full                           // the server has no free place
	WrongVersion                   // the server runs another version
	WrongPassword                  // the password is wrong, missing or not wanted
	TooManyGuesses                 // this address gave too many wrong passwords
	WrongServer                    // the server is not the one in Config.Expect
	Kicked                         // the server sent the client away
	Banned                         // the server sent the client away and refuses it from now on
	TooSlow                        // the other end does not take what is sent to it
	BadMessage                     // an end sent what the other cannot read
	Busy                           // the server had too many handshakes to get to this one
	Refused                        // the game would not let the player join
	NoAdmin                        // the server takes no administrators
)

var codeText = [...]string{
	Quit:           "left",
	Stopped:        "the server stopped",
	Moved:          "the host left and handed over",
	TimedOut:       "timed out",
	NoAnswer:       "no answer",
	Full:           "the server is full",
	WrongVersion:   "the server runs another version",
	WrongPassword:  "wrong password",
	TooManyGuesses: "too many wrong passwords: wait a few seconds",
	WrongServer:    "another server answered than the one expected",
	Kicked:         "kicked",
	Banned:         "banned",
	TooSlow:        "the connection is too slow",
	BadMessage:     "an unreadable message",
	Busy:           "the server is busy: try again in a moment",
	Refused:        "not admitted",
	NoAdmin:        "remote administration is off",
}

// String returns a few words for players.
func (c Code) String() string {
	if c == 0 || int(c) >= len(codeText) {
		return fmt.Sprintf("reason %d", uint8(c))
	}
	return codeText[c]
}

// A Reason comes with every refusal and disconnection.
type Reason struct {
	Code Code
	Text string // the whole explanation, for players: printable, and at most 200 bytes
}

const maxReasonText = 200

// Error returns the text, so that a Reason can serve as an error.
func (r Reason) Error() string { return r.Text }

// because returns the reason for code, with a detail if there is one.
func because(code Code, detail string) Reason {
	if detail != "" {
		detail = ": " + detail
	}
	return Reason{code, protocol.Clean(code.String()+detail, maxReasonText)}
}

// A goodbye is a code and its detail, as they travel.
func goodbye(code Code, detail string) []byte {
	return append([]byte{byte(code)}, protocol.Clean(detail, maxReasonText)...)
}

func readGoodbye(b []byte) Reason { return because(Code(b[0]), string(b[1:])) }
