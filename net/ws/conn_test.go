package ws

import (
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func FuzzParse(f *testing.F) {
	f.Add(uint8(3), uint16(65535), []byte{0, 1, 'x'})
	f.Fuzz(func(t *testing.T, sent uint8, confirmed uint16, message []byte) {
		c := newConn(netip.AddrPort{})
		c.confirmed = confirmed
		for range sent {
			c.send(nil)
		}
		datagram, ok := c.parse(time.Now(), message)
		require.Equal(t, int(sent), len(c.unread)+int(c.confirmed-confirmed), "each message is either unread or confirmed")
		if ok {
			require.Equal(t, message[headerSize:], datagram)
		}
	})
}
