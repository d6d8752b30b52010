package client

import (
	"image/color"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// HostLeft begins the Interruption that names a new host.
const HostLeft = "Host left, moving to "

// goneOnElsewhere is what a host is told whose side of a split network does not count.
const goneOnElsewhere = "The match has gone on under another host. Joining it."

// A Line is an entry of the log as the screen shows it.
type Line struct {
	proto.LogEntry
	// Colour is Player's.
	Colour, VictimColour color.RGBA
	// Mine is set when the viewer had a part in it.
	Mine bool
	// Age is how long ago it happened.
	Age time.Duration

	at time.Time
}

const (
	maxLines = 50
	// maxUnread bounds the entries for a caller that never takes them.
	maxUnread = 2 * sim.MaxSeats
)

// notices puts what happens into words for the player.
type notices struct {
	client *Client
	// Kills are kept apart, or a crowd's would push out the chat.
	kills, messages []Line
	unread          []proto.LogEntry
	// interruption says why play has stopped, until it goes on.
	interruption string
	// reconnecting is set from the loss of a connection until the next one's roster begins.
	reconnecting bool
	// gaveWay is set meanwhile if the connection was to this player's own server.
	gaveWay bool
}

// record keeps a line for TakeLog, and if shown for the screen too.
func (n *notices) record(line Line, shown bool) {
	if len(n.unread) < maxUnread {
		n.unread = append(n.unread, line.LogEntry)
	}
	if shown {
		n.show(line)
	}
}

func (n *notices) show(line Line) {
	lines := &n.messages
	if line.Kind == proto.Kill {
		lines = &n.kills
	}
	if len(*lines) == maxLines {
		*lines = append((*lines)[:0], (*lines)[1:]...)
	}
	line.at = n.client.now
	*lines = append(*lines, line)
}

func (n *notices) joined(ev match.Event) {
	c := n.client
	if n.reconnecting {
		n.reconnecting, n.gaveWay = false, false
		c.roster = roster{me: sim.Nobody}
	}
	c.roster.set(ev.Player)
	if self, admitted := c.Net.Self(); admitted {
		c.roster.me = self.ID
	}
	if c.round != nil {
		// The slot's score may have come first, and been wiped when its last owner left.
		c.round.scoresUpTo, c.round.stale = -1, true
	}
	if ev.Kind == match.PlayerJoined && !ev.Player.Bot && !ev.Player.Dropped {
		// Those who were there first are new to a script, but not to the screen.
		n.record(Line{LogEntry: proto.LogEntry{Kind: proto.Joined, Player: c.roster.at(ev.Player.ID).Name}}, !ev.Earlier)
	}
}

func (n *notices) left(slot int, reason string) {
	roster := &n.client.roster
	entry := *roster.at(slot)
	if !entry.present {
		return
	}
	roster.entries[slot] = rosterEntry{}
	line := Line{LogEntry: proto.LogEntry{Kind: proto.Left, Player: entry.Name, Text: wire.Clean(reason, proto.MaxChat)}}
	if entry.Dropped {
		n.show(line)
	} else if !entry.Bot {
		n.record(line, true)
	}
}

// dropped and returned are about somebody whose place is held. To a script they have left and joined again.
func (n *notices) dropped(m match.Member) {
	c := n.client
	c.roster.set(m)
	name := c.roster.at(m.ID).Name
	n.record(Line{LogEntry: proto.LogEntry{Kind: proto.Left, Player: name, Text: session.TimedOut.String()}}, false)
	c.Note(name + " has lost the connection. Their place is held.")
}

func (n *notices) returned(m match.Member) {
	c := n.client
	c.roster.set(m)
	name := c.roster.at(m.ID).Name
	n.record(Line{LogEntry: proto.LogEntry{Kind: proto.Joined, Player: name}}, false)
	c.Note(name + " is back.")
}

func (n *notices) witness(event *proto.GameEvent) {
	c := n.client
	roster, me := &c.roster, c.roster.me
	killed := event.Kind == sim.Killed
	if event.IsLogged() {
		n.record(Line{
			LogEntry: event.LogEntry(roster.who), Colour: roster.colour(event.Slot), VictimColour: roster.colour(event.Other),
			Mine: event.Slot == me || killed && event.Other == me,
		}, true)
	}

	ours := event.Slot == me || roster.isMate(event.Slot)
	switch {
	case killed && event.Other == me && c.round != nil:
		own := &c.round.own
		own.killed = event.Cause != sim.ByLeaving
		own.killer, own.killerName, own.killerColour, own.killerHealth = event.Slot, roster.at(event.Slot).Name, roster.colour(event.Slot), int(event.Health)
	case killed && event.Slot == me:
		c.effects.play(scene.Effect{Kind: scene.KillConfirmed, Player: event.Other, Own: true})
	case event.Kind == sim.Awarded && event.Slot == me && event.Other >= 0 && event.Other < int(sim.Medals):
		c.effects.play(scene.Effect{Kind: scene.Medal, Player: me, Own: true, Amount: event.Other})
	case event.Kind == sim.RoundBegan:
		c.effects.play(scene.Effect{Kind: scene.MatchStart})
	case event.Kind == sim.RoundEnded && (event.Team == roster.myTeam() || roster.myTeam() == entities.Spectator):
		c.effects.play(scene.Effect{Kind: scene.RoundWon, Amount: int(event.Team), Own: event.Team == roster.myTeam()})
	case event.Kind == sim.RoundEnded:
		c.effects.play(scene.Effect{Kind: scene.RoundLost, Amount: int(event.Team)})
	case event.Kind == sim.FlagTaken:
		c.effects.play(scene.Effect{Kind: scene.FlagTaken, Player: event.Slot, Own: ours})
	case event.Kind == sim.FlagReturned:
		c.effects.play(scene.Effect{Kind: scene.FlagReturned, Player: event.Slot, Own: event.Team == roster.myTeam()})
	case event.Kind == sim.FlagCaptured:
		c.effects.play(scene.Effect{Kind: scene.FlagCaptured, Player: event.Slot, Own: ours})
	}
}

func (n *notices) hear(chat *proto.Chat) {
	c := n.client
	entry := proto.LogEntry{Kind: proto.Talk, Text: wire.Clean(chat.Text, proto.MaxChat), TeamOnly: chat.Team}
	entry.Player, entry.Team = c.roster.who(chat.Slot)
	if chat.Slot == sim.Nobody {
		entry.Player = proto.ServerVoice
	}
	n.record(Line{LogEntry: entry, Colour: c.roster.colour(chat.Slot), Mine: chat.Slot == c.roster.me}, true)
	c.effects.play(scene.Effect{Kind: scene.Chat, Player: chat.Slot})
}

// lost says that the connection has ended and the match is being looked for.
// heir is who should take over, if anybody.
func (n *notices) lost(why session.Reason, heir string) {
	n.reconnecting = true
	switch {
	case why.Code == session.Moved && n.client.roster.at(n.client.roster.me).Host:
		n.gaveWay = true
		n.interruption = goneOnElsewhere
	case heir == "":
		n.interruption = proto.Sentence(why.Text) + " Trying to reconnect."
		n.reportParting(why)
	case why.Code == session.Moved:
		n.moveTo(heir)
	default:
		// It may be this player's own link that is down.
		n.interruption = "The host does not answer. Looking for the match."
	}
}

// found says that the match is at a player's, who may be the old host after all.
func (n *notices) found(host string) {
	if !n.gaveWay && !slices.ContainsFunc(n.client.roster.entries, func(m rosterEntry) bool { return m.Host && m.Name == host }) {
		n.moveTo(host)
	}
}

// moveTo says that the host has gone, and who takes over.
func (n *notices) moveTo(heir string) {
	roster := &n.client.roster
	heir = proto.CleanName(heir)
	n.interruption = HostLeft + heir
	// A host who gives way to another has not left.
	if slot := slices.IndexFunc(roster.entries, func(m rosterEntry) bool { return m.Host }); slot >= 0 && slot != roster.me {
		n.left(slot, "the match moves to "+heir)
	}
}

// reportParting tells a script, once, that this player is out of the match.
func (n *notices) reportParting(why session.Reason) {
	c := n.client
	if c.roster.at(c.roster.me).present {
		n.record(Line{LogEntry: proto.LogEntry{Kind: proto.Left, Player: c.Name(), Text: why.Code.String()}}, false)
		c.roster.entries[c.roster.me].present = false
	}
}
