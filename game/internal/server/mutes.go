package server

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/net/wire"
)

// A mute keeps a person from talking, also after they have left and come back. until is zero for no end.
type mute struct {
	key   uint64
	until time.Time
}

// wireMutes carries the time that is left after now, because two machines' clocks may differ.
func wireMutes(c *wire.Codec, mutes *[]mute, now time.Time) {
	wire.Slice(c, mutes, proto.MaxMuted, func(c *wire.Codec, m *mute) {
		var secondsLeft uint32
		if !m.until.IsZero() {
			secondsLeft = uint32(max(m.until.Sub(now)/time.Second+1, 1))
		}
		proto.WireKey(c, &m.key)
		wire.Bits(c, &secondsLeft, 32)
		if c.Reading() && secondsLeft > 0 {
			m.until = now.Add(time.Duration(secondsLeft) * time.Second)
		}
	})
}

func (s *sanctions) setMutes(mutes []mute) {
	s.mutes, s.mutedKeys = mutes, nil
	for _, m := range mutes {
		s.mutedKeys = append(s.mutedKeys, m.key)
	}
}

func (s *sanctions) mutesWithout(key uint64) []mute {
	return slices.DeleteFunc(slices.Clone(s.mutes), func(m mute) bool { return m.key == key })
}

// Mute silences somebody for everybody.
func (s *sanctions) Mute(who string, length time.Duration) (string, error) {
	v, err := s.identify(who)
	others := s.mutesWithout(v.key)
	switch {
	case err != nil:
		return "", err
	case v.key == 0:
		return "", errors.New("an address cannot be muted; give a player's name")
	case len(others) >= proto.MaxMuted:
		return "", fmt.Errorf("%d people are muted, which is the limit; unmute somebody first", proto.MaxMuted)
	}
	added := mute{key: v.key}
	if length > 0 {
		added.until = s.net.Now().Add(length)
	}
	s.setMutes(append(others, added))
	return v.name + " is muted" + s.describeMute(added) + ".", nil
}

func (s *sanctions) describeMute(m mute) string {
	if m.until.IsZero() {
		return " until the host lifts it"
	}
	return " for " + words.Duration(m.until.Sub(s.net.Now()))
}

// Unmute lets somebody talk again.
func (s *sanctions) Unmute(who string) (string, error) {
	v, err := s.identify(who)
	if err != nil {
		return "", err
	}
	if !slices.Contains(s.mutedKeys, v.key) {
		return "", errors.New(v.name + " is not muted")
	}
	s.setMutes(s.mutesWithout(v.key))
	return v.name + " may talk again.", nil
}

func (s *sanctions) expireMutes() {
	for _, expired := range s.mutes {
		if expired.until.IsZero() || s.net.Now().Before(expired.until) {
			continue
		}
		s.setMutes(s.mutesWithout(expired.key))
		if m := s.byKey(expired.key); m != nil {
			s.notify(m, "You may talk again.")
		}
	}
}

// checkMayTalk returns what to tell a member who is muted. A new name or a vote would reach everybody too.
func (s *sanctions) checkMayTalk(m *member) error {
	if i := slices.Index(s.mutedKeys, m.Key); i >= 0 {
		return errors.New("you are muted" + s.describeMute(s.mutes[i]))
	}
	return nil
}
