// Package net is the root of a networking library for LAN games, in pure Go.
// It has no code of its own. Its packages know nothing of any one game:
//
//   - session: encrypted connections, typed messages, channels, statistics
//   - transport: UDP and memory sockets
//   - wire: the bit codec for messages
//   - discover: finding servers on the LAN
//   - predict: prediction, reconciliation and clocks
//   - replica: delta snapshots and history
//   - migrate: reconnecting, and outliving a host
//   - netsim: a bad link on demand
//   - config: the settings file
//
// The example directory is a whole game built on them, and docs/networking.md walks through it.
package net
