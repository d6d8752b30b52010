package sound

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

// Cue names a sound.
type Cue uint8

// The menus' sounds.
const (
	MenuMove Cue = iota
	MenuAccept
	MenuBack

	ricochet
	bounce
	wound
	explosion
	death
	spawn
	teleport
	jumpPad
	jump
	land
	step
	moverStart
	moverStop
	buttonPress
	takeGun
	takeAmmo
	takeHealth
	takeArmour
	takePower
	hit
	kill
	hurt
	dryFire
	weaponSwitch
	chat
	countdown
	matchStart
	matchWon
	matchLost
	flagOurs
	flagTheirs
	flagHome
	captureOurs
	captureTheirs
	medal
	leadTaken
	leadTied
	leadLost
	timeWarning
	roundWon
	roundLost
	// shots+Cue(w) is the sound of weapon w.
	shots
	cues = shots + Cue(entities.AllWeapons)
)

// A recipe says how a cue sounds.
type recipe struct {
	// reach is the distance at which the sound has faded to nothing. A sound
	// with none has no place, and keeps its pitch.
	reach  float64
	layers []layer
}

func placed(reach float64, layers ...layer) recipe { return recipe{reach, layers} }

func direct(layers ...layer) recipe { return recipe{0, layers} }

var recipes = [cues]recipe{
	MenuMove:   direct(tone(sine, 1300, 1250, 0.04, 0.1)),
	MenuAccept: direct(tune(bell, 0.04, 0.16, 7, 14)...),
	MenuBack:   direct(tune(bell, 0.04, 0.14, 7, 2)...),

	shots + Cue(entities.Rapid):   placed(2400, hiss(6000, 900, 0.11, 0.5), tone(buzz, 420, 90, 0.09, 0.35), tone(sine, 130, 60, 0.1, 0.3)),
	shots + Cue(entities.Spread):  placed(2600, hiss(5000, 300, 0.42, 0.9), tone(sine, 140, 38, 0.26, 0.7), hiss(2500, 5000, 0.05, 0.2).after(0.4), hiss(4000, 1500, 0.06, 0.25).after(0.52)),
	shots + Cue(entities.Rocket):  placed(2600, tone(sine, 170, 45, 0.24, 0.7), hiss(500, 2600, 0.6, 0.6).swelling(0.05), hiss(4000, 800, 0.06, 0.4)),
	shots + Cue(entities.Precise): placed(3200, tone(buzz, 2400, 110, 0.45, 0.4), tone(bell, 880, 830, 0.9, 0.2), hiss(7000, 1500, 0.2, 0.45), tone(sine, 110, 45, 0.3, 0.5)),
	// The beam sounds twenty times a second, and each swells into the next to make one hum.
	shots + Cue(entities.Beam):    placed(1800, tone(buzz, 120, 118, 0.2, 0.3).swelling(0.02), tone(buzz, 724, 700, 0.14, 0.09).swelling(0.02), hiss(6500, 4000, 0.1, 0.14)),
	shots + Cue(entities.Grenade): placed(2200, tone(sine, 310, 95, 0.2, 0.8), hiss(1400, 250, 0.16, 0.5), hiss(3500, 1800, 0.04, 0.2).after(0.42), tone(bell, 520, 480, 0.07, 0.1).after(0.52)),
	shots + Cue(entities.Melee):   placed(1100, tone(buzz, 330, 760, 0.55, 0.34).swelling(0.03), tone(bell, 1900, 3100, 0.45, 0.09).swelling(0.05), hiss(2500, 6000, 0.4, 0.22).swelling(0.03)),

	bounce:      placed(1300, tone(bell, 1150, 1080, 0.16, 0.3), tone(sine, 240, 140, 0.06, 0.25)),
	ricochet:    placed(600, hiss(6000, 2000, 0.04, 0.14), tone(sine, 3100, 1900, 0.08, 0.03)),
	wound:       placed(900, hiss(1200, 300, 0.09, 0.3), tone(sine, 210, 90, 0.08, 0.25)),
	explosion:   placed(3600, hiss(3200, 70, 1.2, 1.2), tone(sine, 95, 26, 0.8, 0.9), hiss(300, 60, 1.3, 0.6).swelling(0.1)),
	death:       placed(1800, tone(buzz, 330, 45, 0.6, 0.4), hiss(3500, 200, 0.45, 0.45), tone(bell, 620, 300, 0.25, 0.2).after(0.08)),
	spawn:       placed(1200, tone(sine, 220, 880, 0.5, 0.3).swelling(0.12), tone(bell, 330, 1320, 0.5, 0.2).swelling(0.15)),
	teleport:    placed(1400, tone(bell, 1500, 200, 0.22, 0.3), tone(bell, 250, 1900, 0.4, 0.3).after(0.1), hiss(900, 6000, 0.45, 0.25).swelling(0.1)),
	jumpPad:     placed(1400, tone(buzz, 90, 520, 0.45, 0.45), hiss(400, 3000, 0.4, 0.3).swelling(0.04)),
	jump:        placed(700, hiss(500, 1500, 0.13, 0.2).swelling(0.02), tone(sine, 130, 210, 0.1, 0.14)),
	land:        placed(900, tone(sine, 110, 45, 0.15, 0.4), hiss(1400, 250, 0.12, 0.3)),
	step:        placed(800, hiss(1500, 350, 0.07, 0.17), tone(sine, 120, 70, 0.06, 0.14)),
	moverStart:  placed(1400, tone(buzz, 62, 98, 0.9, 0.3).swelling(0.05), hiss(350, 1300, 0.8, 0.3).swelling(0.08), hiss(3000, 1200, 0.04, 0.2)),
	moverStop:   placed(1400, tone(sine, 95, 42, 0.24, 0.5), hiss(1600, 200, 0.16, 0.35), tone(bell, 310, 290, 0.2, 0.08)),
	buttonPress: placed(1000, hiss(4500, 2000, 0.04, 0.3), tone(bell, 660, 660, 0.25, 0.2).after(0.04)),
	takeGun:     placed(1000, hiss(3000, 5000, 0.05, 0.3), hiss(4500, 1200, 0.09, 0.4).after(0.09), tone(buzz, 220, 330, 0.25, 0.25).after(0.09)),
	takeAmmo:    placed(800, hiss(5000, 2500, 0.04, 0.3), tone(bell, 700, 700, 0.12, 0.2).after(0.05)),
	takeHealth:  placed(900, tune(sine, 0.055, 0.28, 3, 7, 10)...),
	takeArmour:  placed(1000, tone(bell, 294, 294, 0.4, 0.35), tone(bell, 440, 440, 0.5, 0.3).after(0.07), hiss(5000, 2000, 0.05, 0.25)),
	takePower:   placed(4000, tune(buzz, 0.11, 0.35, -24, -17, -12, -5, 0)...),

	hit:           direct(tone(bell, 1480, 1400, 0.09, 0.32)),
	kill:          direct(append(tune(bell, 0.06, 0.32, 14, 21), tone(sine, 160, 60, 0.2, 0.4))...),
	hurt:          direct(tone(buzz, 160, 65, 0.2, 0.45), hiss(900, 200, 0.15, 0.4)),
	dryFire:       direct(hiss(5000, 3000, 0.025, 0.3), tone(bell, 900, 700, 0.04, 0.12)),
	weaponSwitch:  direct(hiss(1500, 4000, 0.07, 0.16), hiss(4000, 1500, 0.05, 0.22).after(0.11)),
	chat:          direct(tune(sine, 0.05, 0.18, 12, 17)...),
	countdown:     direct(tone(buzz, 440, 440, 0.3, 0.35)),
	matchStart:    direct(tone(buzz, 880, 880, 0.9, 0.3), tone(buzz, 587, 587, 0.9, 0.25), tone(sine, 110, 55, 0.6, 0.5)),
	matchWon:      direct(tune(buzz, 0.15, 0.3, -9, -5, -2, 3, -2, 3, 7)...),
	matchLost:     direct(tune(buzz, 0.24, 0.3, -5, -7, -9, -12)...),
	flagOurs:      direct(tune(buzz, 0.09, 0.3, -2, 3, 7)...),
	flagTheirs:    direct(tune(buzz, 0.13, 0.3, 6, 0, 6, 0)...),
	flagHome:      direct(tune(bell, 0.1, 0.3, 7, 3)...),
	captureOurs:   direct(tune(buzz, 0.11, 0.3, -2, 3, 7, 10, 15)...),
	captureTheirs: direct(tune(buzz, 0.16, 0.3, -2, -6, -11)...),
	medal:         direct(tune(bell, 0.07, 0.26, 7, 12, 16, 19, 24)...),
	leadTaken:     direct(tune(buzz, 0.12, 0.26, 0, 7, 12)...),
	leadTied:      direct(tune(buzz, 0.14, 0.24, 3, 3)...),
	leadLost:      direct(tune(buzz, 0.14, 0.26, 3, -2, -9)...),
	timeWarning:   direct(tune(bell, 0.28, 0.36, -5, -5, -5)...),
	roundWon:      direct(tune(buzz, 0.1, 0.28, -5, 0, 4, 7)...),
	roundLost:     direct(tune(buzz, 0.18, 0.28, -4, -8)...),
}

var plainCues = map[scene.EffectKind]Cue{
	scene.Wound: wound, scene.Explosion: explosion, scene.Death: death, scene.Spawn: spawn,
	scene.Teleport: teleport, scene.JumpPad: jumpPad, scene.Jump: jump, scene.Land: land, scene.Step: step,
	scene.HitConfirmed: hit, scene.KillConfirmed: kill, scene.Hurt: hurt, scene.DryFire: dryFire,
	scene.Switch: weaponSwitch, scene.Chat: chat, scene.Countdown: countdown, scene.MatchStart: matchStart,
	scene.MatchWon: matchWon, scene.MatchLost: matchLost, scene.FlagReturned: flagHome,
	scene.Bounce: bounce, scene.Medal: medal, scene.LeadTaken: leadTaken, scene.LeadTied: leadTied, scene.LeadLost: leadLost,
	scene.MoverStart: moverStart, scene.MoverStop: moverStop, scene.ButtonPress: buttonPress,
	scene.TimeWarning: timeWarning, scene.RoundWon: roundWon, scene.RoundLost: roundLost,
}

// cueOf is the sound of an effect, if it has one.
func cueOf(e scene.Effect) (Cue, bool) {
	switch {
	case e.Kind == scene.Fire || e.Kind == scene.Gunfire:
		return shots + Cue(e.Weapon%entities.AllWeapons), true
	case e.Kind == scene.Tracer:
		return ricochet, e.Normal.Len() > 0
	case e.Kind == scene.Take:
		return takeCue(e.Item), true
	case e.Kind == scene.FlagTaken && e.Own:
		return flagOurs, true
	case e.Kind == scene.FlagTaken:
		return flagTheirs, true
	case e.Kind == scene.FlagCaptured && e.Own:
		return captureOurs, true
	case e.Kind == scene.FlagCaptured:
		return captureTheirs, true
	}
	cue, ok := plainCues[e.Kind]
	return cue, ok
}

func takeCue(item entities.Item) Cue {
	switch _, isGun := item.Gun(); {
	case isGun:
		return takeGun
	case item < entities.Health:
		return takeAmmo
	case item < entities.Armour:
		return takeHealth
	case item != entities.Overdrive:
		return takeArmour
	}
	return takePower
}
