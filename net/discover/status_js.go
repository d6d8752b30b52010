package discover

import (
	"context"
	"errors"
	"net/netip"
)

// These let a game's code compile for a browser, without net/http in its download.

var errInBrowser = errors.New("discover: a browser neither serves nor fetches a status")

// A StatusServer cannot be started in a browser.
type StatusServer struct{}

// ServeStatus fails in a browser.
func ServeStatus(string, func() Status) (*StatusServer, error) { return nil, errInBrowser }

// ServeStatusFrom fails in a browser.
func ServeStatusFrom(uint16, func() Status) (*StatusServer, error) { return nil, errInBrowser }

// Port returns zero.
func (*StatusServer) Port() uint16 { return 0 }

// Close does nothing.
func (*StatusServer) Close() error { return nil }

// FetchStatus fails in a browser.
func FetchStatus(context.Context, netip.AddrPort) (Status, error) { return Status{}, errInBrowser }
