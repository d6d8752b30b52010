package match

import (
	"crypto/sha256"
	"errors"

	"github.com/lanfall-game/lanfall/net/internal/migrate"
)

// A loader is a client's way into a round.
type loader struct {
	roundStart
	// open is set while the round is that of the present connection.
	open bool
	// data is the content named by hash, or as much of its size as has come.
	hash [32]byte
	data []byte
	size int
	// loaded is the latest content that the game could host with, if hasLoaded.
	// Its bytes are there only if this package can check them.
	loaded    Content
	hasLoaded bool
	level     any
}

func (l *loader) complete() bool { return l.size > 0 && len(l.data) == l.size }

func (c *Client[P, C]) beginRound(notice *roundStart) {
	l := &c.loader
	if l.open {
		c.members.clearEntities()
	}
	l.level = nil
	// While it fetches new content, a client can still take over from the end of the round before.
	c.inheritances.keepOnly(notice.Hash, l.loaded.hash)
	l.roundStart = *notice
	l.open = true
	c.stage = Loading
	c.play = nil
	if !l.complete() || l.hash != notice.Hash {
		l.hash, l.data = notice.Hash, nil
		if l.loaded.hash == notice.Hash && l.loaded.load != nil {
			l.data = l.loaded.load()
		}
		l.size = len(l.data)
	}
	c.reportReadiness()
	c.events = append(c.events, Event{Kind: RoundBegan})
	switch {
	case c.game.LoadsContent:
	case notice.Hash == [32]byte{} || l.complete():
		c.Ready()
	default:
		c.Download()
	}
}

func (c *Client[P, C]) receiveChunk(chunk *contentChunk) error {
	l := &c.loader
	if c.stage != Downloading || chunk.round != l.number {
		return nil
	}
	l.data, l.size = append(l.data, chunk.data...), chunk.size
	switch {
	case len(l.data) < l.size:
		return nil
	case len(l.data) > l.size || l.checksummed && sha256.Sum256(l.data) != l.hash:
		return errors.New("content that does not match its hash")
	}
	c.stage, c.events = Loading, append(c.events, Event{Kind: Downloaded})
	if !c.game.LoadsContent {
		c.Ready()
	}
	return nil
}

// Round describes the latest round that the server has announced.
func (c *Client[P, C]) Round() Round { return c.loader.Round }

// Content returns the round's content once it has been downloaded, and how
// much of it has come, from 0 to 1. The caller must not change it.
func (c *Client[P, C]) Content() (data []byte, progress float64) {
	if l := &c.loader; !l.complete() {
		return nil, float64(len(l.data)) / float64(max(l.size, 1))
	}
	return c.loader.data, 1
}

// Download asks the server for the round's content; see [RoundBegan].
func (c *Client[P, C]) Download() {
	switch {
	case c.stage != Loading || c.play != nil:
	case c.loader.complete():
		c.events = append(c.events, Event{Kind: Downloaded})
	default:
		c.stage = Downloading
		c.tell(&request{round: c.loader.number, content: true})
	}
}

// SetLevel gives Step and Simulate the round's content in the form that they use,
// such as its walls, as [Tick.Level]. Call it before Ready; see [RoundBegan].
func (c *Client[P, C]) SetLevel(level any) { c.loader.level = level }

// Loaded says that the game has the round's content, so that this player could
// take the match over; see [RoundBegan].
func (c *Client[P, C]) Loaded() {
	l := &c.loader
	l.loaded, l.hasLoaded = Content{hash: l.Hash}, true
	if data := l.data; l.complete() && l.checksummed {
		l.loaded = Content{l.Hash, true, func() []byte { return data }}
	}
	c.reportReadiness()
}

// reportReadiness says what this player could take over. That takes both a round's content and a state to go on from.
func (c *Client[P, C]) reportReadiness() {
	switch l := &c.loader; {
	case !l.hasLoaded:
		c.node.SetReadiness(migrate.Unable)
	case c.inheritances.of(l.loaded.hash).newest.data == nil:
		c.node.SetReadiness(migrate.Waiting)
	case l.loaded.hash == l.Hash:
		c.node.SetReadiness(migrate.Current)
	default:
		c.node.SetReadiness(migrate.Behind)
	}
}

// Ready is Loaded, and asks to enter the round; see [RoundBegan].
func (c *Client[P, C]) Ready() {
	if c.stage == Loading && c.play == nil {
		c.Loaded()
		c.play = newPrediction(c)
		c.tell(&request{round: c.loader.number})
	}
}
