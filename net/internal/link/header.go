package link

import (
	"encoding/binary"
	"math"

	"github.com/lanfall-game/lanfall/net/transport"
)

// A Side is one end of a connection.
type Side uint8

// The two sides.
const (
	Client Side = iota
	Server
)

func (s Side) other() Side { return Server - s }

const (
	// shortFlag marks a short packet. A first byte with its top bit set marks a handshake.
	shortFlag = 1 << 14
	// MaxID is the largest connection id.
	MaxID = shortFlag - 1
)

// A header is the part of a data packet that is not encrypted.
type header struct {
	size  int
	short bool
	id    uint16
	// counter holds the bits of the packet counter that are in counterMask.
	counter, counterMask uint16
}

// appendHeader leaves the id out of a server's short packet, since a client has only one connection.
func appendHeader(p []byte, from Side, short bool, id uint16, counter uint64) []byte {
	switch {
	case short && from == Server:
		return binary.BigEndian.AppendUint16(p, shortFlag|uint16(counter)%shortFlag)
	case short:
		id |= shortFlag
	}
	return binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint16(p, id), uint16(counter))
}

// parseHeader reports false for what cannot be a data packet.
func parseHeader(packet []byte, from Side) (h header, ok bool) {
	if len(packet) < clearSize || len(packet) > transport.MaxDatagram {
		return h, false
	}
	first := binary.BigEndian.Uint16(packet)
	h.short = first&shortFlag != 0
	if h.short && from == Server {
		h.size = 2
		h.counter, h.counterMask = first&MaxID, MaxID
	} else {
		h.size = clearSize
		h.id = first & MaxID
		h.counter, h.counterMask = binary.BigEndian.Uint16(packet[2:]), math.MaxUint16
	}
	least := headerSize + tagSize
	if h.short {
		least = h.size + 1 + tagSize
	}
	return h, first < 2*shortFlag && len(packet) >= least
}

// PacketID returns the connection id of what may be a data packet from one side. It is 0 if the packet has none.
func PacketID(packet []byte, from Side) (id uint16, isData bool) {
	h, ok := parseHeader(packet, from)
	return h.id, ok
}
