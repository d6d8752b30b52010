// Package bans keeps the list of who may not join a server, and the file in
// which that outlasts the server.
package bans

import (
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/net/session"
)

// Max is the most bans in a file or a List. It is the limit of package session.
const Max = 1024

// A Ban keeps a person's identity and address out.
type Ban struct {
	Name string `json:"name"`
	session.Ban
	Since time.Time `json:"since"`
	// Until is zero for a ban with no end.
	Until time.Time `json:"until,omitzero"`
}

func (b Ban) expired(now time.Time) bool { return !b.Until.IsZero() && !now.Before(b.Until) }

func (b Ban) covers(identity session.PublicKey, addr netip.Addr) bool {
	return b.Addr.IsValid() && b.Addr == addr.Unmap() || b.Identity != session.PublicKey{} && b.Identity == identity
}

// A Source says whose a ban is.
type Source uint8

// The sources.
const (
	// Stored is in this server's file, and Unsaved has yet to be written there.
	Stored Source = iota
	Unsaved
	// Inherited is an earlier host's. It holds for this match and enters no file here.
	Inherited
	// Kicked follows a kick, and enters no file.
	Kicked
)

// An Entry is a ban in force.
type Entry struct {
	Ban
	Source Source
}

// A List is the bans in force, oldest first.
type List []Entry

// Add puts a ban in force. It takes the place of one of the same identity and address.
func (l *List) Add(ban Ban, source Source) error {
	l.Remove(ban)
	if len(*l) >= Max {
		return fmt.Errorf("%d bans are in force, which is the limit; unban somebody first", Max)
	}
	*l = append(*l, Entry{ban, source})
	return nil
}

// Remove lifts a ban.
func (l *List) Remove(ban Ban) {
	*l = slices.DeleteFunc(*l, func(e Entry) bool { return e.Ban.Ban == ban.Ban })
}

// Expire lifts the bans whose time is up.
func (l *List) Expire(now time.Time) {
	*l = slices.DeleteFunc(*l, func(e Entry) bool { return e.expired(now) })
}

// SetStored takes the content of the file. The bans from other sources stay.
func (l *List) SetStored(stored []Ban) {
	others := slices.DeleteFunc(*l, func(e Entry) bool { return e.Source == Stored })
	*l = nil
	for _, ban := range stored {
		*l = append(*l, Entry{ban, Stored})
	}
	*l = append(*l, others...)
}

// Inherit adds an earlier host's bans, except those that say no more than one in the list.
func (l *List) Inherit(earlier List) {
	for _, e := range earlier {
		known := slices.ContainsFunc(*l, func(own Entry) bool {
			return own.Identity == e.Identity && (own.Addr == e.Addr || !e.Addr.IsValid()) && own.Until.IsZero()
		})
		if e.Source != Kicked {
			e.Source = Inherited
		}
		if !known {
			*l = append(*l, e)
		}
	}
}

// Unsaved returns the bans that have yet to be written.
func (l List) Unsaved() (unsaved []Ban) {
	for _, e := range l {
		if e.Source == Unsaved {
			unsaved = append(unsaved, e.Ban)
		}
	}
	return unsaved
}

// MarkStored notes that some bans have been written.
func (l List) MarkStored(written []Ban) {
	for i := range l {
		if l[i].Source == Unsaved && slices.Contains(written, l[i].Ban) {
			l[i].Source = Stored
		}
	}
}

// Endless returns the bans that package session can refuse by itself, with nothing to explain.
func (l List) Endless() (endless []session.Ban) {
	for _, e := range l {
		if e.Until.IsZero() {
			endless = append(endless, e.Ban.Ban)
		}
	}
	return endless
}

// Check returns the error to show somebody who may not join, or nil.
func (l List) Check(identity session.PublicKey, addr netip.Addr, now time.Time) error {
	var longest *Entry
	for i, e := range l {
		if !e.covers(identity, addr) || e.expired(now) {
			continue
		}
		if e.Until.IsZero() {
			return fmt.Errorf("you are %v", session.Banned)
		}
		if longest == nil || e.Until.After(longest.Until) {
			longest = &l[i]
		}
	}
	switch {
	case longest == nil:
		return nil
	case longest.Source == Kicked:
		return fmt.Errorf("you were kicked, and can join again in %s", words.Duration(longest.Until.Sub(now)))
	}
	return fmt.Errorf("you are banned for another %s", words.Duration(longest.Until.Sub(now)))
}

// Find returns the ban with a name, an address, or a number as in "#0".
func (l List) Find(who string) (Entry, error) {
	number, marked := strings.CutPrefix(who, "#")
	var found List
	for i, e := range l {
		if number == strconv.Itoa(i) && marked {
			return e, nil
		}
		if number == strconv.Itoa(i) || strings.EqualFold(e.Name, who) || e.Addr.String() == who {
			found = append(found, e)
		}
	}
	switch len(found) {
	case 0:
		return Entry{}, fmt.Errorf("no ban is for %.40q; give a name, an address, or a number from bans as in #0", who)
	case 1:
		return found[0], nil
	}
	return Entry{}, fmt.Errorf("%d bans fit %.40q; give a number from bans, as in #0", len(found), who)
}

// Table is the list for a terminal.
func (l List) Table(now time.Time) string {
	if len(l) == 0 {
		return "Nobody is banned."
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "#\tADDRESS\tSINCE\tLEFT\tNAME")
	for i, e := range l {
		addr, left := "-", "no end"
		if e.Addr.IsValid() {
			addr = e.Addr.String()
		}
		if !e.Until.IsZero() {
			left = words.Duration(e.Until.Sub(now))
		}
		note := [...]string{Unsaved: " (not saved)", Inherited: " (an earlier host's)", Kicked: " (kicked)"}[e.Source]
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s%s\n", i, addr, e.Since.Local().Format("2006-01-02 15:04"), left, e.Name, note)
	}
	table.Flush()
	return strings.TrimSpace(text.String())
}
