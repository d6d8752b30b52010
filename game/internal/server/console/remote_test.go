package console_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/game/internal/server/console"
)

func FuzzReadAnswer(f *testing.F) {
	f.Add([]byte(`{"text": "a  b\n\u001b[2J"}`))
	f.Add([]byte(`{"error": "\u001b[2J"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		reply, err := console.ReadAnswer(data)
		if err != nil {
			reply.Text = err.Error()
		}
		require.NotContains(t, reply.Text, "\x1b")
	})
}
