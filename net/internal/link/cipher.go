package link

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"math/bits"
)

// A cipherPair encrypts each direction under its own key. The nonce is a
// 64-bit packet counter, of which only the low bits travel.
type cipherPair struct {
	send, receive cipher.AEAD
	counter       uint64 // of the next packet to send
	seen          replayWindow
	nonce         [12]byte
}

func newCipherPair(sendKey, receiveKey [32]byte) cipherPair {
	return cipherPair{send: newGCM(sendKey), receive: newGCM(receiveKey)}
}

func newGCM(key [32]byte) cipher.AEAD {
	block, err := aes.NewCipher(key[:])
	if err != nil {
		panic(err) // only for a key of the wrong size
	}
	gcm, err := cipher.NewGCMWithTagSize(block, tagSize)
	if err != nil {
		panic(err) // only for a cipher other than AES
	}
	return gcm
}

// seal encrypts p in place, except for its first bytes, which must hold the counter's low bits.
func (c *cipherPair) seal(p []byte, inClear int) []byte {
	binary.BigEndian.PutUint64(c.nonce[4:], c.counter)
	c.counter++
	return c.send.Seal(p[:inClear], c.nonce[:], p[inClear:], p[:inClear])
}

func (c *cipherPair) open(dst, packet []byte, h header) (plain []byte, newest, ok bool) {
	counter := c.seen.expand(h.counter, h.counterMask)
	if c.receive == nil || c.seen.has(counter) {
		return nil, false, false
	}
	binary.BigEndian.PutUint64(c.nonce[4:], counter)
	plain, err := c.receive.Open(dst, c.nonce[:], packet[h.size:], packet[:h.size])
	if err != nil {
		return nil, false, false
	}
	return plain, c.seen.add(counter), true
}

const (
	replayBlocks = 16
	replaySpan   = (replayBlocks - 1) * 64 // how far back a packet may lie
	lossBlocks   = 5
)

// A replayWindow remembers which of the latest counters have come.
type replayWindow struct {
	next   uint64 // one past the highest counter seen
	lost   uint64 // counters below next that have not come
	depth  uint64 // how far behind the newest a packet has come lately
	blocks [replayBlocks]uint64
}

// expand returns the first counter inside or after the window that ends in low, within a mask.
func (w *replayWindow) expand(low, mask uint16) uint64 {
	oldest := w.next - min(w.next, replaySpan)
	return oldest + uint64((low-uint16(oldest))&mask)
}

func (w *replayWindow) has(counter uint64) bool {
	return counter < w.next && w.blocks[counter/64%replayBlocks]&(1<<(counter%64)) != 0
}

func (w *replayWindow) add(counter uint64) (newest bool) {
	if newest = counter >= w.next; newest {
		for block := (w.next + 63) / 64; block <= counter/64; block++ {
			w.blocks[block%replayBlocks] = 0
			w.depth -= min(w.depth, 1)
		}
		w.lost += counter - w.next
		w.next = counter + 1
	} else {
		w.lost--
		w.depth = min(max(w.depth, w.next-counter), 256)
	}
	w.blocks[counter/64%replayBlocks] |= 1 << (counter % 64)
	return newest
}

// recentLoss returns the share of the last 257 to 320 packets that have not come,
// leaving out those that may only have been overtaken.
func (w *replayWindow) recentLoss() float64 {
	settled := w.next - w.depth
	if w.lost == 0 || settled == 0 {
		return 0
	}
	end := (settled + 63) / 64
	start := end - min(end, lossBlocks)
	came := 0
	for block := start; block < end; block++ {
		came += bits.OnesCount64(w.blocks[block%replayBlocks] & (1<<(settled-block*64) - 1))
	}
	return 1 - float64(came)/float64(settled-start*64)
}
