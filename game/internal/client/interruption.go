package client

import (
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/net/session"
)

// HostLeft begins the Interruption that names a new host.
const HostLeft = "Host left, moving to "

// Lost says that the connection has ended but the link is looking for the
// match. heir is who should take over, if anybody.
func (c *Client) Lost(why session.Reason, heir string) {
	c.stage, c.game, c.loaded = Connecting, nil, nil
	switch {
	case heir == "":
		c.interruption = sentence(why.Text) + " Trying to reconnect."
		c.reportParting(why)
	case why.Code == session.Moved:
		c.MoveTo(heir)
	default:
		// It may be this player's own link that is down.
		c.interruption = "The host does not answer. Looking for the match."
	}
}

// Found says that the link has found the match at a player's, who may be the
// old host after all.
func (c *Client) Found(host string) {
	if !slices.ContainsFunc(c.roster.members, func(m rosterEntry) bool { return m.Host && m.Name == host }) {
		c.MoveTo(host)
	}
}

// MoveTo says that the host has gone, and who takes over.
func (c *Client) MoveTo(heir string) {
	heir = proto.CleanName(heir)
	c.interruption = HostLeft + heir
	if slot := slices.IndexFunc(c.roster.members, func(m rosterEntry) bool { return m.Host }); slot >= 0 {
		c.dismiss(&proto.Gone{Slot: slot, Reason: "the match moves to " + heir})
	}
}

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
