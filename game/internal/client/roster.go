package client

import (
	"errors"
	"image/color"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// roster is who is in the match, by slot.
type roster struct {
	me      int
	members []rosterEntry
}

type rosterEntry struct {
	present bool
	proto.Member
	// score is refreshed by survey.
	score entities.Score
}

// at returns a slot's entry, or an empty one.
func (r *roster) at(slot int) rosterEntry {
	if slot < 0 || slot >= len(r.members) || !r.members[slot].present {
		return rosterEntry{}
	}
	return r.members[slot]
}

func (r *roster) who(slot int) (string, entities.Team) {
	entry := r.at(slot)
	return entry.Name, entry.score.Team
}

func (r *roster) colour(slot int) color.RGBA {
	entry := r.at(slot)
	if entry.score.Team != entities.Free {
		return scene.TeamColour(entry.score.Team)
	}
	return scene.Paints[int(entry.Colour)%len(scene.Paints)].Colour
}

func (r *roster) myTeam() entities.Team { return r.at(r.me).score.Team }

// isMate reports whether a slot plays on the viewer's side.
func (r *roster) isMate(slot int) bool {
	team := r.myTeam()
	return slot != r.me && (team == entities.Orange || team == entities.Blue) && r.at(slot).score.Team == team
}

func (c *Client) admit(members []proto.Member) error {
	for _, m := range members {
		if m.Slot == sim.Nobody {
			return errors.New("a member with no slot")
		}
		for len(c.roster.members) <= m.Slot {
			c.roster.members = append(c.roster.members, rosterEntry{})
		}
		m.Name = proto.CleanName(m.Name)
		c.roster.members[m.Slot] = rosterEntry{present: true, Member: m}
		if !m.Bot {
			// Those who were there first are news to a script, but not to the screen.
			c.journal.record(c.now, Line{News: proto.News{Kind: proto.Joined, Player: m.Name}}, c.roster.me != sim.Nobody)
		}
	}
	if c.game != nil {
		// A newcomer's score may have come first.
		c.game.others.surveyed = neverSurveyed
	}
	if c.roster.me == sim.Nobody && len(members) > 0 {
		c.roster.me = members[len(members)-1].Slot
	}
	return nil
}

func (c *Client) dismiss(gone *proto.Gone) {
	entry := c.roster.at(gone.Slot)
	if !entry.present {
		return
	}
	c.roster.members[gone.Slot] = rosterEntry{}
	if !entry.Bot {
		c.journal.record(c.now, Line{News: proto.News{Kind: proto.Left, Player: entry.Name, Text: proto.Clean(gone.Reason, proto.MaxChat)}}, true)
	}
}

func (c *Client) witness(deed *proto.Deed) {
	me := c.roster.me
	killed := deed.Kind == sim.Killed
	c.journal.record(c.now, Line{
		News: deed.News(c.roster.who), Colour: c.roster.colour(deed.Slot), VictimColour: c.roster.colour(deed.Other),
		Mine: deed.Slot == me || killed && deed.Other == me,
	}, true)

	ours := deed.Slot == me || c.roster.isMate(deed.Slot)
	switch {
	case killed && deed.Other == me && c.game != nil:
		c.game.killer = deed.Slot
	case killed && deed.Slot == me:
		c.play(scene.Effect{Kind: scene.KillConfirmed, Player: deed.Other, Own: true})
	case deed.Kind == sim.FlagTaken:
		c.play(scene.Effect{Kind: scene.FlagTaken, Player: deed.Slot, Own: ours})
	case deed.Kind == sim.FlagReturned:
		c.play(scene.Effect{Kind: scene.FlagReturned, Player: deed.Slot, Own: deed.Team == c.roster.myTeam()})
	case deed.Kind == sim.FlagCaptured:
		c.play(scene.Effect{Kind: scene.FlagCaptured, Player: deed.Slot, Own: ours})
	}
}

func (c *Client) hear(chat *proto.Chat) {
	news := proto.News{Kind: proto.Talk, Text: proto.Clean(chat.Text, proto.MaxChat), TeamOnly: chat.Team}
	if news.Player, news.Team = c.roster.who(chat.Slot); chat.Slot == sim.Nobody {
		news.Player = proto.ServerVoice
	}
	c.journal.record(c.now, Line{News: news, Colour: c.roster.colour(chat.Slot), Mine: chat.Slot == c.roster.me}, true)
	c.play(scene.Effect{Kind: scene.Chat, Player: chat.Slot})
}

// Note adds a sentence to the player's messages.
func (c *Client) Note(text string) {
	c.journal.record(c.now, Line{News: proto.News{Kind: proto.Info, Text: proto.Clean(text, proto.MaxChat)}}, true)
}

// A Line is a piece of news as the screen shows it.
type Line struct {
	proto.News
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
	// maxUnread bounds the news of a caller that never takes it.
	maxUnread = 2 * sim.MaxSeats
)

// journal keeps the latest news. Kills are apart, or a crowd's would push out the chat.
type journal struct {
	kills, messages []Line
	unread          []proto.News
}

func (j *journal) record(now time.Time, line Line, shown bool) {
	if len(j.unread) < maxUnread {
		j.unread = append(j.unread, line.News)
	}
	if !shown {
		return
	}
	lines := &j.messages
	if line.Kind == proto.Kill {
		lines = &j.kills
	}
	if len(*lines) == maxLines {
		*lines = append((*lines)[:0], (*lines)[1:]...)
	}
	line.at = now
	*lines = append(*lines, line)
}

// TakeNews returns what has happened since the last call.
func (c *Client) TakeNews() []proto.News {
	news := c.journal.unread
	c.journal.unread = nil
	return news
}

// Name returns the player's name, as the server made it distinct.
func (c *Client) Name() string {
	if name, _ := c.roster.who(c.roster.me); name != "" {
		return name
	}
	return proto.CleanName(c.options.Name)
}
