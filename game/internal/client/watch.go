package client

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/client/spectate"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// mourning is how long a player who is out sees their own death before they follow a team-mate.
const mourning = 2 * time.Second

// Watching describes the view of a spectator, or of a player who is out until the next round.
type Watching struct {
	// Active is set while the viewer is either. The rest is zero otherwise.
	Active bool
	View   spectate.View
	// Followed is the player on screen, and its Slot is sim.Nobody if there is
	// none. Its Status is Alive only once its health and ammunition are known.
	Followed Me
}

// watcher turns a spectator's controls into a camera. It lasts from match to match.
type watcher struct {
	client   *Client
	active   bool
	held     Controls
	steering spectate.Steering
	// told is whom the server knows to be followed, in the round toldIn.
	told   int
	toldIn *round
	// loadout is the followed player's as of the last frame.
	loadout entities.Loadout
}

// control takes a frame's controls: fire and the weapon keys choose the player, and jump the view.
func (w *watcher) control(in Controls) {
	camera, was := &w.client.Camera, w.held
	w.held = in
	if !w.active {
		return
	}
	switch {
	case in.Fire && !was.Fire:
		camera.Step(1)
	case in.Cycle != 0:
		camera.Step(in.Cycle)
	case in.Jump && !was.Jump:
		camera.View = (camera.View + 1) % spectate.Views
		if camera.View == spectate.Free && w.client.roster.myTeam() != entities.Spectator {
			camera.View = spectate.Automatic
		}
	case in.Select > 0 && in.Select <= int(spectate.Views):
		camera.View = spectate.View(in.Select - 1)
	}
	s := &w.steering
	s.Forward = in.Forward
	s.Side = in.Side
	s.Turn += in.Turn
	s.Tilt += in.Tilt
}

// apply changes a frame to a watcher's view, if the viewer is one. elapsed is the real time since the last frame.
func (w *watcher) apply(f *Frame, elapsed time.Duration) {
	c, r := w.client, w.client.round
	out := f.Me.Status == entities.Dead && c.roster.at(c.roster.me).score.Eliminated && r.duration(r.tick()-r.own.diedAt) >= mourning
	w.active = out || f.Me.Team == entities.Spectator
	f.Watching = Watching{}
	if !w.active {
		return
	}
	players := append([]scene.Figure(nil), f.Scene.Players...)
	view, slot := c.Camera.Apply(&f.Scene, spectate.Frame{Walls: &r.movers.drawn, Seconds: min(elapsed.Seconds(), 0.1), Steering: w.steering, MatesOnly: out})
	w.steering = spectate.Steering{}
	if slot != w.told || w.toldIn != r {
		w.told, w.toldIn = slot, r
		c.send(&proto.Watch{Slot: slot})
	}
	f.Watching = Watching{Active: true, View: view, Followed: Me{Slot: slot, Team: c.roster.teamOf(slot), Killer: sim.Nobody}}
	f.Watching.Followed.Status = entities.Dead
	for _, p := range players {
		if p.ID == slot && !p.Dead {
			w.describe(f, p)
			return
		}
	}
	w.loadout.Slot = sim.Nobody
}

// describe fills in the followed player's HUD, and plays their hits and wounds.
func (w *watcher) describe(f *Frame, p scene.Figure) {
	was, followed := w.loadout, &f.Watching.Followed
	w.loadout.Slot = sim.Nobody
	for _, loadout := range entities.Loadouts.Drawn(w.client.Net.View()) {
		if loadout.Slot == p.ID {
			w.loadout = loadout
		}
	}
	now := w.loadout
	if now.Slot != p.ID {
		return
	}
	followed.Player = entities.Player{
		Status: entities.Alive, Health: now.Health, Armour: now.Armour, Weapon: p.Weapon, Owned: now.Owned, Ammo: now.Ammo, PowerUntil: int32(now.PowerLeft),
	}
	followed.PowerLeft = time.Duration(now.PowerLeft) * time.Second
	// A larger change is a jump in time, as when a replay is wound back.
	const mostAtOnce, somewayOff = 1000, 256
	play := func(kind scene.EffectKind, amount uint16, pos geom.Vec) {
		if was.Slot == p.ID && f.Watching.View == spectate.Eyes && amount > 0 && amount < mostAtOnce {
			f.Scene.Effects = append(f.Scene.Effects, scene.Effect{Kind: kind, Amount: int(amount), Pos: pos, Player: p.ID, Own: true, Colour: p.Colour})
		}
	}
	play(scene.HitConfirmed, now.Dealt-was.Dealt, p.Pos)
	play(scene.Hurt, now.Taken-was.Taken, p.Pos.Along(geom.Facing(uint16(now.Threat)<<8, 0), somewayOff))
}
