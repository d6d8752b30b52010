package client

import (
	"image/color"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/net/match"
)

// roster is who is in the match, by slot, as the screen shows them.
type roster struct {
	me      int
	entries []rosterEntry
	// outsider is set for the viewer of a replay, who is a spectator with no slot.
	outsider bool
	// While duellistsAlike, the player in the slot repainted is shown in another colour.
	duellistsAlike bool
	repainted      int
}

type rosterEntry struct {
	present bool
	match.Member
	proto.Profile
	// score is set by round.refresh, and hasScore is set if the server has sent it in this round.
	score    entities.Score
	hasScore bool
}

var nobody rosterEntry

// at returns a slot's entry, or an empty one. The caller must not change it.
func (r *roster) at(slot int) *rosterEntry {
	if slot < 0 || slot >= len(r.entries) || !r.entries[slot].present {
		return &nobody
	}
	return &r.entries[slot]
}

// entry returns the place for a slot, whether or not somebody has it.
func (r *roster) entry(slot int) *rosterEntry {
	for len(r.entries) <= slot {
		r.entries = append(r.entries, rosterEntry{})
	}
	return &r.entries[slot]
}

// set adds or changes a member. A newcomer's score may have come first, and stays.
func (r *roster) set(m match.Member) {
	m.Name = proto.CleanName(m.Name)
	entry := r.entry(m.ID)
	entry.present = true
	entry.Member = m
	entry.Profile = proto.ReadProfile(m.Info)
}

func (r *roster) setScore(score entities.Score) {
	entry := r.entry(score.Slot)
	entry.score, entry.hasScore = score, true
}

func (r *roster) forgetScores() {
	for slot := range r.entries {
		r.entries[slot].hasScore = false
	}
}

// blankMissingScores is for those who have not entered this round, as they are still loading or have dropped
// out. They must show neither the last round's points nor as one of a duel's two.
func (r *roster) blankMissingScores(duel bool) {
	for slot := range r.entries {
		entry := &r.entries[slot]
		if entry.hasScore {
			continue
		}
		entry.score = entities.Score{Slot: slot, Team: entry.score.Team, Away: entry.Dropped}
		if duel && slot != r.me {
			entry.score.Team = entities.Spectator
		}
	}
}

func (r *roster) who(slot int) (string, entities.Team) { return r.at(slot).Name, r.teamOf(slot) }

func (r *roster) teamOf(slot int) entities.Team { return r.at(slot).score.Team }

func (r *roster) colour(slot int) color.RGBA {
	entry := r.at(slot)
	if entry.score.Team != entities.Free {
		return scene.TeamColour(entry.score.Team)
	}
	paint := int(entry.Colour)
	if r.duellistsAlike && slot == r.repainted {
		paint += len(scene.Paints) / 2
	}
	return scene.Paints[paint%len(scene.Paints)].Colour
}

// tellDuellistsApart gives one of a duel's two another colour if they have chosen the same.
func (r *roster) tellDuellistsApart() {
	var paints []int
	for slot, entry := range r.entries {
		if entry.present && entry.score.Team == entities.Free {
			paints, r.repainted = append(paints, int(entry.Colour)%len(scene.Paints)), slot
		}
	}
	r.duellistsAlike = len(paints) == 2 && paints[0] == paints[1]
}

func (r *roster) myTeam() entities.Team {
	if r.outsider {
		return entities.Spectator
	}
	return r.teamOf(r.me)
}

// isMate reports whether a slot plays on the viewer's side.
func (r *roster) isMate(slot int) bool {
	team := r.myTeam()
	return slot != r.me && (team == entities.Orange || team == entities.Blue) && r.teamOf(slot) == team
}
