package ws

import (
	"errors"

	"github.com/coder/websocket"
)

var dialOptions *websocket.DialOptions

// Listen always fails in a browser.
func (*Socket) Listen() error { return errors.New("ws: a browser cannot listen") }
