package server

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/net/session"
)

// handle deals with one event from the network.
func (w *world) handle(ev session.Event) {
	m := w.people[ev.Peer]
	switch {
	case ev.Kind == session.Joined:
		w.strangers[ev.Peer] = w.now.Add(helloWithin)
	case ev.Kind == session.Left:
		delete(w.strangers, ev.Peer)
		if m != nil {
			w.remove(m, ev.Reason.Code.String())
		}
	case ev.Kind != session.Message:
	case m != nil:
		w.request(m, ev)
	default:
		_, waiting := w.strangers[ev.Peer]
		if hello, ok := ev.Message.(*proto.Hello); ok && waiting {
			w.admit(ev.Peer, *hello)
		}
	}
}

// request answers a member. What makes no sense now is ignored, since it may
// have made sense when it was sent.
func (w *world) request(m *member, ev session.Event) {
	switch msg := ev.Message.(type) {
	case *proto.Input:
		if m.seated && msg.Stamp == w.epoch.Stamp() {
			m.feed.Confirm(msg.Ack)
			m.queue.Put(msg.First, msg.Commands)
		}
	case *proto.Ready:
		if !m.seated && msg.Epoch == w.epoch {
			w.seat(m)
		}
	case *proto.WantArena:
		if m.download == notAsked && msg.Epoch == w.epoch {
			m.download = asked
			w.serveDownloads()
		}
	case *proto.Chat:
		w.relay(m, msg)
	case *proto.JoinTeam:
		w.changeTeam(m, msg.Team)
	case *proto.Vote:
		if w.poll != nil && int(msg.Choice) < len(w.poll.arenas) {
			m.vote = int(msg.Choice)
		}
	}
}

// relay passes on a line of chat. Team chat is sent to nobody else.
func (w *world) relay(from *member, said *proto.Chat) {
	team := w.standingOf(from).Team
	line := proto.Chat{Slot: from.Slot, Team: said.Team && (team != entities.Free || w.settings.Mode.HasTeams()), Text: proto.Clean(said.Text, proto.MaxChat)}
	if line.Text == "" {
		return
	}
	if !from.talk.AllowN(w.now, 1) {
		w.tell(from, &proto.Notice{Text: "Not sent: you can say one line a second."})
		return
	}
	for _, m := range w.members {
		if m != nil && m.person != nil && (!line.Team || w.standingOf(m).Team == team) {
			w.tell(m, &line)
		}
	}
	// The host reads the server's log, and may be on the other team.
	if !line.Team {
		w.news = append(w.news, proto.News{Kind: proto.Talk, Player: from.Name, Team: team, Text: line.Text})
	}
}
