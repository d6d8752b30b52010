package server

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/bans"
	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	// kickLasts is how long somebody who was kicked stays out.
	kickLasts = 5 * time.Minute
	// maxVisitors is how many people are remembered, so that they can be banned after they have left.
	maxVisitors = 256
)

var errHostStays = errors.New("the host cannot be sent away; leave the match instead")

// sanctions keeps people out, or quiet.
type sanctions struct {
	*common
	bans bans.List
	// fileMu makes a change to file and the same change to bans one step. It is taken before the server's mutex.
	fileMu sync.Mutex
	file   bans.File
	// visitors are those who have been here, the latest last.
	visitors []visitor
	mutes    []mute
	// mutedKeys lists the mutes for the players. It is replaced and never changed.
	mutedKeys []uint64
}

// A visitor is a person who is here or has been. An address that is banned by itself has no key.
type visitor struct {
	key  uint64
	name string
	session.Ban
}

func wireVisitor(c *wire.Codec, v *visitor) {
	addr := v.Addr.AsSlice()
	proto.WireKey(c, &v.key)
	c.Array(v.Identity[:])
	c.Bytes(&addr, 16)
	c.String(&v.name, proto.MaxName*utf8.UTFMax)
	if c.Reading() {
		v.Addr, _ = netip.AddrFromSlice(addr)
		v.name = proto.CleanName(v.name)
	}
}

// visitorOf describes a member. Of one who is not connected, it has what was last known.
func (s *sanctions) visitorOf(m *member) visitor {
	v := visitor{m.Key, m.Name, session.Ban{Identity: m.Identity(), Addr: m.Addr().Addr().Unmap()}}
	if known, found := s.visitorWith(m.Key); found && !m.Connected() {
		v.Ban = known.Ban
	}
	return v
}

func (s *sanctions) visitorWith(key uint64) (visitor, bool) {
	if i := slices.IndexFunc(s.visitors, func(v visitor) bool { return v.key == key }); i >= 0 {
		return s.visitors[i], true
	}
	return visitor{}, false
}

func (s *sanctions) noteVisitor(m *member) {
	v := s.visitorOf(m)
	if v.Ban == (session.Ban{}) || slices.Contains(s.visitors, v) {
		return
	}
	s.visitors = slices.DeleteFunc(s.visitors, func(other visitor) bool { return other.key == m.Key })
	s.visitors = append(s.visitors[max(len(s.visitors)+1-maxVisitors, 0):], v)
}

// identify finds who a user means: somebody who is here, somebody who has left, or an address.
func (s *sanctions) identify(who string) (visitor, error) {
	if addr, err := netip.ParseAddr(who); err == nil {
		return visitor{name: "An address", Ban: session.Ban{Addr: addr.Unmap().WithZone("")}}, nil
	}
	m, err := s.find(who)
	if err == nil {
		return s.visitorOf(m), nil
	}
	for _, v := range slices.Backward(s.visitors) {
		if means(who, v.key, v.name) && s.byKey(v.key) == nil {
			return v, nil
		}
	}
	return visitor{}, err
}

// Knows reports whether who names somebody who is here or has been.
func (s *sanctions) Knows(who string) bool {
	_, err := s.identify(who)
	return err == nil
}

// enforce has package session refuse those who are banned for good. The others are refused in admit, which can tell them how long for.
func (s *sanctions) enforce() { s.net.SetBans(s.bans.Endless()) }

// restore takes up an earlier host's sanctions beside this host's own.
func (s *sanctions) restore(earlier bans.List, mutes []mute, visitors []visitor) {
	s.bans.Inherit(earlier)
	s.enforce()
	s.setMutes(mutes)
	s.visitors = visitors
}

func (s *sanctions) update() {
	if s.every(time.Second) {
		s.bans.Expire(s.net.Now())
		s.expireMutes()
	}
}

// Kick sends a player away for a while. A bot is not replaced.
func (s *sanctions) Kick(who string) (string, error) {
	m, err := s.find(who)
	if err != nil {
		return "", err
	}
	return "Kicked " + m.Name + ".", s.kick(s.visitorOf(m), "the host has sent you away")
}

// kick works also on somebody who has just left.
func (s *sanctions) kick(v visitor, how string) error {
	m := s.byKey(v.key)
	switch {
	case m != nil && m.Host:
		return errHostStays
	case m != nil && m.Bot:
		s.dismissBot(m)
		return nil
	}
	// Others who play from the same machine must still be able to come back.
	shared := func(other visitor) bool { return other.Addr == v.Addr && other.key != v.key }
	if v.Addr.IsLoopback() || slices.ContainsFunc(s.visitors, shared) {
		v.Addr = netip.Addr{}
	}
	now := s.net.Now()
	if v.Ban != (session.Ban{}) && s.bans.Check(v.Identity, v.Addr, now.Add(kickLasts)) == nil {
		if err := s.bans.Add(bans.Ban{Name: v.name, Ban: v.Ban, Since: now, Until: now.Add(kickLasts)}, bans.Kicked); err != nil {
			return err
		}
	}
	if m != nil {
		s.net.Kick(m.Player, how+forHowLong(kickLasts))
	}
	s.checkpoint()
	return nil
}

func (s *sanctions) dismissBot(m *member) {
	left := s.count - s.people - 1
	if s.settings.Fill > 0 {
		s.settings.Bots, s.settings.Fill = 0, s.playing()+left
	} else {
		s.settings.Bots = left
	}
	s.net.Kick(m.Player, "")
}

// Ban keeps somebody out, and writes that to the file. It must not be called with the mutex held.
func (s *sanctions) Ban(who string, length time.Duration) (string, error) {
	s.fileMu.Lock()
	defer s.fileMu.Unlock()
	var name string
	var err error
	s.net.Do(func() { name, err = s.ban(who, length) })
	if err != nil {
		return "", err
	}
	if err := s.writeFile(nil); err != nil {
		return proto.Sentence(name + " is banned only until the server stops: " + err.Error()), nil
	}
	return "Banned " + name + forHowLong(length) + ".", nil
}

func forHowLong(length time.Duration) string {
	if length == 0 {
		return ""
	}
	return " for " + words.Duration(length)
}

func (s *sanctions) ban(who string, length time.Duration) (name string, err error) {
	v, err := s.identify(who)
	switch m := s.byKey(v.key); {
	case err != nil:
		return "", err
	case m != nil && m.Host:
		return "", errHostStays
	case m != nil && m.Bot:
		return "", errors.New("a bot cannot be banned; kick it to have one bot fewer")
	case v.Ban == session.Ban{}:
		return "", errors.New(v.name + " is reconnecting; try again in a moment")
	}
	ban := bans.Ban{Name: v.name, Ban: v.Ban, Since: s.net.Now().UTC().Truncate(time.Second)}
	why := "the host has sent you away for good"
	if length > 0 {
		ban.Until = ban.Since.Add(length)
		why = "the host has sent you away" + forHowLong(length)
	}
	if err := s.bans.Add(ban, bans.Unsaved); err != nil {
		return "", err
	}
	for m := range s.all {
		if !m.Host && (m.Key == v.key || v.key == 0 && s.visitorOf(m).Addr == v.Addr) {
			s.net.Ban(m.Player, why)
		}
	}
	s.enforce()
	s.checkpoint()
	if v.key == 0 {
		return v.Addr.String(), nil
	}
	return v.name, nil
}

// writeFile lifts some bans in the file, and adds all that it lacks. It needs fileMu, and the server's mutex free.
func (s *sanctions) writeFile(lifted []bans.Ban) error {
	var unsaved []bans.Ban
	var now time.Time
	s.net.Do(func() { unsaved, now = s.bans.Unsaved(), s.net.Now() })
	if err := s.file.Update(unsaved, lifted, now); err != nil || s.file.Path == "" {
		return err
	}
	s.net.Do(func() { s.bans.MarkStored(unsaved) })
	return nil
}

// Unban lifts one ban. It must not be called with the mutex held.
func (s *sanctions) Unban(who string) (string, error) {
	s.fileMu.Lock()
	defer s.fileMu.Unlock()
	var entry bans.Entry
	var err error
	s.net.Do(func() { entry, err = s.bans.Find(who) })
	if err != nil {
		return "", err
	}
	if entry.Source == bans.Stored {
		if err := s.writeFile([]bans.Ban{entry.Ban}); err != nil {
			return "", fmt.Errorf("the ban stays: %w", err)
		}
	}
	s.net.Do(func() {
		s.bans.Remove(entry.Ban)
		s.enforce()
	})
	return entry.Name + " may join again.", nil
}

// reload reads the file again. The bans that could not be written stay in force, and are tried once more.
func (s *sanctions) reload() error {
	s.fileMu.Lock()
	defer s.fileMu.Unlock()
	_ = s.writeFile(nil) // the list of bans shows which are still not saved
	stored, err := s.file.Load()
	if err == nil {
		s.net.Do(func() {
			s.bans.SetStored(stored)
			s.enforce()
		})
	}
	return err
}

// ListBans is the table for a terminal.
func (s *sanctions) ListBans() string { return s.bans.Table(s.net.Now()) }
