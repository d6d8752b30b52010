package server

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
)

var errNoQueue = errors.New("only a duel has a queue")

// fights reports whether the player in a slot is one of a duel's two.
func (t *teams) fights(slot int) bool {
	return slot < len(t.world.Seats) && t.world.Seats[slot].Playing()
}

// queuePlace is 1 for who fights next, and 0 for somebody who is not waiting.
func (t *teams) queuePlace(m *member) int {
	place := 0
	for _, slot := range t.world.Queue {
		if t.fights(slot) {
			continue
		}
		place++
		if slot == m.ID {
			return place
		}
	}
	return 0
}

func (t *teams) setQueuePlace(m *member, place int) {
	if !slices.Contains(t.world.Queue, m.ID) {
		return
	}
	var fighting, waiting []int
	for _, slot := range t.world.Queue {
		switch {
		case slot == m.ID:
		case t.fights(slot):
			fighting = append(fighting, slot)
		default:
			waiting = append(waiting, slot)
		}
	}
	// In a warm-up, the first who waits takes the place that a duellist gives up.
	if t.fights(m.ID) {
		place++
	}
	t.world.Queue = append(fighting, slices.Insert(waiting, min(place-1, len(waiting)), m.ID)...)
}

// Queue names those who wait for a duel, in their turn.
func (t *teams) Queue() (string, error) {
	if !t.world.Rules.Spec().Queue {
		return "", errNoQueue
	}
	var names []string
	for _, slot := range t.world.Queue {
		if m := t.at(slot); m != nil && !t.fights(slot) {
			names = append(names, fmt.Sprintf("%d. %s", len(names)+1, m.Name))
		}
	}
	return "Queue: " + cmp.Or(strings.Join(names, ", "), "nobody"), nil
}

// MoveInQueue gives somebody another turn.
func (t *teams) MoveInQueue(who string, place int) (string, error) {
	m, err := t.find(who)
	switch {
	case !t.world.Rules.Spec().Queue:
		return "", errNoQueue
	case t.organiser.Running():
		return "", errors.New("the tournament decides who is next")
	case err != nil:
		return "", err
	case !slices.Contains(t.world.Queue, m.ID):
		return "", errors.New(m.Name + " is not in the queue; move them to play first")
	case t.fights(m.ID) && t.world.Phase != entities.WarmUp:
		return "", errors.New(m.Name + " is in the present duel")
	}
	t.setQueuePlace(m, place)
	return m.Name + " has a new place in the queue.", nil
}
