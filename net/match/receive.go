package match

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/lanfall-game/lanfall/net/internal/migrate"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// This file is what a Client does with what arrives.

func (c *Client[P, C]) update(input func() C) error {
	for ev := range c.node.Poll(c.now) {
		if err := c.handle(ev); err != nil {
			return err
		}
	}
	if c.play != nil {
		c.play.runTicks(input)
	}
	// The game's input function may have closed the client.
	if c.stage == Ended {
		return nil
	}
	if c.play != nil {
		c.play.advanceView(c.play.momentToDraw())
	}
	if err := c.releaseMail(false); err != nil {
		return unusable(err)
	}
	c.sendReceipt()
	c.node.Flush(c.now)
	return nil
}

func unusable(err error) error {
	return fmt.Errorf("the server sent something that this game cannot use (%w); check that both run the same release", err)
}

// end stops the client, and gives the game the messages that were held back or not delivered.
func (c *Client[P, C]) end(why error) {
	_ = c.releaseMail(true) // there is a reason to end already
	c.abandonMail()
	c.stage = Ended
	c.err = why
	c.play = nil
}

// leaveRound drops the round's entities, and keeps them for a take-over.
func (c *Client[P, C]) leaveRound() error {
	if play := c.play; play != nil && play.mirror.Complete() >= 0 {
		seen := seenEntities{round: c.loader.ID, gameTick: play.gameTick() + 1, mirror: play.mirror}
		seen.players = slices.Collect(maps.Keys(c.members.byEntity))
		c.inheritances.of(c.loader.Hash).seen = seen
	}
	c.play = nil
	return c.releaseMail(true)
}

func (c *Client[P, C]) handle(ev migrate.Event) error {
	switch ev.Kind {
	case session.Joined:
		// Asking for the name that it last had keeps that, also under a host who never heard of it.
		if self, admitted := c.Self(); admitted {
			c.options.Player = self.Name
		}
		c.tell(&hello{
			name: c.options.Player, data: c.options.JoinData, key: c.members.ownKey, canHost: !c.options.NeverHost,
			stream: c.outbox.stream, received: c.inbox.received, pledge: c.pledge, gaveWay: c.gaveWay,
		})
		c.members = memberList{self: -1, ownKey: c.members.ownKey}
		c.inheritances.incoming = incomingCheckpoint{}
	case session.Left:
		return ev.Reason
	case session.Message:
		if err := c.receive(ev.Message); err != nil {
			return unusable(err)
		}
	case migrate.Lost:
		if err := c.leaveRound(); err != nil {
			return unusable(err)
		}
		if self, _ := c.Self(); self.Host && ev.Reason.Code == session.Moved {
			c.gaveWay = c.outbox.term
			// What this player holds is from before they hosted.
			c.inheritances = inheritances{}
			c.reportReadiness()
		}
		c.lostTerm, c.outbox.term = c.outbox.term, 0
		c.stage, c.loader.open = Connecting, false
		c.events = append(c.replays.interrupt(c.events), Event{Kind: Lost, Reason: ev.Reason, Heir: ev.Name})
	case migrate.Moving:
		c.events = append(c.events, Event{Kind: Moving, Heir: ev.Name})
	case migrate.Promoted:
		shortfall, failure := c.takeOver(ev)
		if failure != nil {
			return failure
		}
		c.events = append(c.events, Event{Kind: Promoted, Err: shortfall})
	}
	return nil
}

// receive takes one of this package's messages. Those that only a server takes are ignored.
func (c *Client[P, C]) receive(message wire.Message) error {
	switch msg := message.(type) {
	case *snapshotPacket:
		if c.play != nil && msg.stamp == c.loader.stamp {
			return c.play.readSnapshot(msg)
		}
	case *snapshotPart:
		if c.play == nil {
			return nil
		}
		whole, err := c.play.assembler.add(msg)
		if whole == nil || err != nil {
			return err
		}
		return c.receive(whole)
	case *rosterChange:
		c.queueRosterChange(&rosterChange{slices.Clone(msg.members), msg.earlier, msg.self})
	case *departure:
		c.queueRosterChange(new(*msg))
	case *spawnNotice:
		c.queueRosterChange(new(*msg))
	case *clockState:
		c.clock = *msg
	case *roundStart:
		if err := c.leaveRound(); err != nil {
			return err
		}
		if c.members.self < 0 {
			return errors.New("a round with no roster")
		}
		c.beginRound(msg)
	case *contentChunk:
		return c.receiveChunk(msg)
	case *replayChunk:
		c.events = c.replays.receive(c.events, msg)
	case *welcome:
		c.resumeMail(msg)
	case *serverEnvelope:
		return c.receiveEnvelope(msg)
	case *unreliableEnvelope:
		return c.deliver(&letter{data: msg.data})
	case *receipt:
		c.outbox.takeReceipt(msg)
	case *publicUpdate:
		err := c.inheritances.takePublic(msg, c.loader.Hash)
		c.node.SetCommits(c.inheritances.of(c.loader.Hash).committed)
		c.reportReadiness()
		return err
	case *backupUpdate:
		c.tell(&checkpointAck{serial: msg.serial})
		return c.inheritances.takeBackup(msg)
	case *commitNotice:
		c.inheritances.of(c.loader.Hash).committed = msg.serial
		c.node.SetCommits(msg.serial)
		c.pledge = termCount{c.outbox.term, msg.serial}
		c.tell(&checkpointAck{msg.serial, true})
	}
	return nil
}

// queueRosterChange applies a change of the roster, after the messages that came before it.
func (c *Client[P, C]) queueRosterChange(change wire.Message) {
	if len(c.inbox.held) > 0 {
		c.inbox.held = append(c.inbox.held, heldMessage{message: change})
	} else {
		c.changeRoster(change)
	}
}

func (c *Client[P, C]) changeRoster(change wire.Message) {
	switch msg := change.(type) {
	case *rosterChange:
		c.events = c.members.add(c.events, msg)
		if self, admitted := c.Self(); admitted {
			c.node.SetName(self.Name)
		}
	case *departure:
		c.events = c.members.remove(c.events, msg)
	case *spawnNotice:
		c.members.spawn(msg)
	}
}

// tell sends one of this package's own messages. The queue fills only on a dead connection, which Poll reports.
func (c *Client[P, C]) tell(msg wire.Message) { _ = c.node.Send(session.Reliable, msg) }
