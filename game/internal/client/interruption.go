package client

import (
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/net/session"
)

// Lost says that the connection has ended but the link is looking for the
// match. heir is who should take over, if anybody.
func (c *Client) Lost(why session.Reason, heir string) {
	c.stage, c.game, c.loaded = Connecting, nil, nil
	switch {
	case heir == "":
		c.interruption = sentence(why.Text) + " Waiting for it to come back."
		c.reportParting(why)
	case why.Code == session.Moved:
		c.interruption = movingTo(heir)
	default:
		// It may be this player's own link that is down.
		c.interruption = "The host does not answer. Looking for the match."
	}
}

// Moving says that the link has found the match at a player's, who may be the
// old host after all.
func (c *Client) Moving(host string) {
	host = proto.CleanName(host)
	for slot, m := range c.roster.members {
		if m.present && m.Host && !strings.HasPrefix(m.Name, host) {
			c.dismiss(&proto.Gone{Slot: slot, Reason: "the match moves to " + host})
			c.interruption = movingTo(host)
			c.Note(c.interruption)
		}
	}
}

func movingTo(heir string) string { return "Host left, moving to " + proto.CleanName(heir) }

func sentence(text string) string {
	if text == "" {
		return ""
	}
	first := []rune(text)[0]
	return strings.ToUpper(string(first)) + strings.TrimSuffix(text[len(string(first)):], ".") + "."
}

// reportParting tells a script, once, that this player is out of the match.
func (c *Client) reportParting(why session.Reason) {
	if c.roster.at(c.roster.me).present {
		c.journal.record(c.now, Line{News: proto.News{Kind: proto.Left, Player: c.Name(), Text: why.Code.String()}}, false)
		c.roster.members[c.roster.me].present = false
	}
}
