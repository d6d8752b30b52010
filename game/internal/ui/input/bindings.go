package input

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
)

// Action is something that a player does in a match.
type Action int

// The actions. Weapon1+Action(w) selects weapon w.
const (
	Forward Action = iota
	Back
	StrafeLeft
	StrafeRight
	Jump
	Fire
	NextWeapon
	PreviousWeapon
	Weapon1
	weapon2
	weapon3
	weapon4
	weapon5
	weapon6
	weapon7
	Zoom
	Scores
	Chat
	TeamChat
	NetPanel
	Ready
	NotReady
	Yes
	No
	CleanView
	// Actions counts them.
	Actions
)

var actions = [Actions]struct {
	key, title string
	defaults   []Control
}{
	Forward:        {"forward", "Forward", []Control{Key(ebiten.KeyW)}},
	Back:           {"back", "Back", []Control{Key(ebiten.KeyS)}},
	StrafeLeft:     {"left", "Left", []Control{Key(ebiten.KeyA)}},
	StrafeRight:    {"right", "Right", []Control{Key(ebiten.KeyD)}},
	Jump:           {"jump", "Jump", []Control{Space, MouseRight, PadLT, PadA}},
	Fire:           {"fire", "Fire", []Control{MouseLeft, PadRT}},
	NextWeapon:     {"next_weapon", "Next weapon", []Control{Key(ebiten.KeyE), WheelDown, PadRB}},
	PreviousWeapon: {"previous_weapon", "Previous weapon", []Control{Key(ebiten.KeyQ), WheelUp, PadLB}},
	Weapon1:        {"weapon_1", "Repeater", []Control{Key(ebiten.KeyDigit1), PadUp}},
	weapon2:        {"weapon_2", "Scattergun", []Control{Key(ebiten.KeyDigit2), PadLeft}},
	weapon3:        {"weapon_3", "Launcher", []Control{Key(ebiten.KeyDigit3), PadRight}},
	weapon4:        {"weapon_4", "Lance", []Control{Key(ebiten.KeyDigit4), PadDown}},
	weapon5:        {"weapon_5", "Welder", []Control{Key(ebiten.KeyDigit5)}},
	weapon6:        {"weapon_6", "Mortar", []Control{Key(ebiten.KeyDigit6)}},
	weapon7:        {"weapon_7", "Saw", []Control{Key(ebiten.KeyDigit7), Key(ebiten.KeyF), PadY}},
	Zoom:           {"zoom", "Zoom the Lance", []Control{Key(ebiten.KeyC), mouseMiddle, PadX}},
	Scores:         {"scores", "Scores", []Control{Tab, padBack}},
	Chat:           {"chat", "Chat", []Control{Key(ebiten.KeyT), Enter}},
	TeamChat:       {"team_chat", "Team chat", []Control{Key(ebiten.KeyY)}},
	NetPanel:       {"network_panel", "Network panel", []Control{Key(ebiten.KeyF3)}},
	// Users' settings hold the keys "yes" and "no" for readiness.
	Ready:     {"yes", "Ready", []Control{Key(ebiten.KeyF1)}},
	NotReady:  {"no", "Not ready", []Control{Key(ebiten.KeyF2)}},
	Yes:       {"vote_yes", "Vote yes", []Control{Key(ebiten.KeyF8)}},
	No:        {"vote_no", "Vote no", []Control{Key(ebiten.KeyF9)}},
	CleanView: {"clean_view", "Spectator's clean view", []Control{Key(ebiten.KeyH)}},
}

// String is the action's name as players read it.
func (a Action) String() string { return actions[a].title }

// Bindings give each action its controls.
type Bindings [Actions][]Control

// LoadBindings starts from the defaults and takes what saved holds. A name that
// it does not know is passed over.
func LoadBindings(saved map[string][]string) *Bindings {
	var b Bindings
	for a, action := range actions {
		b[a] = slices.Clone(action.defaults)
	}
	for a, action := range actions {
		names, ok := saved[action.key]
		if !ok {
			continue
		}
		b[a] = nil
		for _, name := range names {
			if c, ok := parseControl(name); ok && Bindable(c) {
				b.release(c)
				b[a] = append(b[a], c)
			}
		}
	}
	return &b
}

// SaveTo puts into saved what differs from the defaults, and returns it.
// Actions of other versions of the game stay as they are.
func (b *Bindings) SaveTo(saved map[string][]string) map[string][]string {
	if saved == nil {
		saved = map[string][]string{}
	}
	for a, action := range actions {
		delete(saved, action.key)
		if !slices.Equal(b[a], action.defaults) {
			saved[action.key] = []string{}
			for _, c := range b[a] {
				saved[action.key] = append(saved[action.key], c.String())
			}
		}
	}
	return saved
}

// Bindable reports whether c is free for actions. The way to the menu never is.
func Bindable(c Control) bool { return c != Escape && c != PadStart && c != F11 }

// Bind makes c the one control of an action on its kind of device, gamepad or
// not. It returns the action that had c before, if that was another.
func (b *Bindings) Bind(a Action, c Control) (loser Action, taken bool) {
	loser, taken = b.release(c)
	b[a] = append(slices.DeleteFunc(b[a], func(old Control) bool { return old.OnPad() == c.OnPad() }), c)
	return loser, taken && loser != a
}

func (b *Bindings) release(c Control) (Action, bool) {
	for a := range Actions {
		if i := slices.Index(b[a], c); i >= 0 {
			b[a] = slices.Delete(b[a], i, i+1)
			return a, true
		}
	}
	return 0, false
}

// Labels name an action's controls on the gamepad, or on keyboard and mouse.
func (b *Bindings) Labels(a Action, pad bool, layout Layout) []string {
	var labels []string
	for _, c := range b[a] {
		if c.OnPad() == pad {
			labels = append(labels, layout.Label(c))
		}
	}
	return labels
}
