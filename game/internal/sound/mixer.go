// Package sound synthesises the game's sounds and music, places the sounds around
// the listener, and plays them. With no audio device it stays silent and costs nothing.
package sound

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

const (
	// maxVoices sounds play at once; past it the quietest gives way.
	maxVoices = 32
	// maxAlike of one cue start in a frame: a volley's pellets land together.
	maxAlike = 2
	// frameBytes is one float32 for each ear.
	frameBytes = 8
	// nearby is the distance within which a sound is at full strength.
	nearby = 160
)

// Mixer turns cues into a stream of stereo samples. It is safe for concurrent
// use. The zero Mixer ignores all that it is given.
type Mixer struct {
	mu       sync.Mutex
	bank     *[cues][]float32
	voices   []voice
	listener scene.Camera
	volume   float32
	tracks   [tunes]track
	// started counts the voices, and so names them.
	started int
	// changed, if set, is called with the mutex held when there may be something new to play.
	changed func()
}

type voice struct {
	id        int
	samples   []float32
	at, speed float64
	pos       geom.Vec
	reach     float64
	// ears are the gains that the last sample was played at.
	ears ears
}

type ears struct{ left, right float32 }

// Load synthesises every cue, and so makes the mixer audible. Run calls it.
func (m *Mixer) Load() {
	var bank [cues][]float32
	for cue, r := range recipes {
		bank[cue] = synthesise(r.layers)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.bank = &bank
}

// SetVolume sets the loudness, from 0 to 100.
func (m *Mixer) SetVolume(percent int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.volume = gainOf(percent)
}

// gainOf squares a percentage, which makes equal steps of a slider sound about equal.
func gainOf(percent int) float32 { return float32(percent*percent) / (100 * 100) }

func (m *Mixer) notify() {
	if m.changed != nil {
		m.changed()
	}
}

// Play starts a sound that has no place.
func (m *Mixer) Play(cue Cue) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.bank != nil {
		m.start(voice{samples: m.bank[cue], speed: 1})
		m.notify()
	}
}

// Hear moves the listener to a frame's camera, and starts its effects' sounds.
func (m *Mixer) Hear(s *scene.Scene) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.bank == nil {
		return
	}
	m.listener = s.Camera
	var started [cues]int
	for _, e := range s.Effects {
		cue, ok := cueOf(e)
		if !ok || started[cue] >= maxAlike && (!e.Own || cue == ricochet) {
			continue
		}
		v := voice{samples: m.bank[cue], speed: 1, pos: e.Pos, reach: recipes[cue].reach}
		if v.reach > 0 {
			v.speed = 0.95 + 0.1*rand.Float64()
		}
		switch {
		case cue == ricochet:
			v.pos = e.End
		case cue == hit:
			// Heavier hits ring lower.
			v.speed = 1.1 - 0.4*min(float64(e.Amount)/100, 1)
		case e.Own && cue != explosion && cue != wound:
			// The listener would otherwise run away from their own sounds.
			v.reach = 0
		}
		if m.start(v) {
			started[cue]++
		}
	}
	m.notify()
}

// start adds a voice, and reports whether it can be heard.
func (m *Mixer) start(v voice) bool {
	v.ears = v.heardBy(m.listener)
	if v.loudness() == 0 {
		return false
	}
	m.started++
	v.id = m.started
	if len(m.voices) < maxVoices {
		m.voices = append(m.voices, v)
		return true
	}
	quietest := &m.voices[0]
	for i := range m.voices {
		if m.voices[i].loudness() < quietest.loudness() {
			quietest = &m.voices[i]
		}
	}
	if quietest.loudness() > v.loudness() {
		return false
	}
	*quietest = v
	return true
}

// loudness ranks voices: every sound dies away as it plays.
func (v *voice) loudness() float32 {
	return (v.ears.left + v.ears.right) * float32(1-v.at/float64(len(v.samples)))
}

// heardBy pans a voice at constant power, and fades it with distance.
func (v *voice) heardBy(listener scene.Camera) ears {
	if v.reach == 0 {
		return ears{math.Sqrt2 / 2, math.Sqrt2 / 2}
	}
	to := v.pos.Sub(listener.Pos)
	far := max(to.Len(), nearby)
	sin, cos := math.Sincos(listener.Yaw)
	right, ahead := (to.X*sin-to.Y*cos)/far, (to.X*cos+to.Y*sin)/far
	gain := math.Sqrt(nearby/far) * max(1-(far-nearby)/(v.reach-nearby), 0)
	gain *= 1 + 0.25*min(ahead, 0)
	r, l := math.Sincos((1 + 0.8*right) * math.Pi / 4)
	return ears{float32(gain * l), float32(gain * r)}
}

// Read fills p with little-endian float32 samples, left and right in turn.
func (m *Mixer) Read(p []byte) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var block [256]ears
	frames := len(p) / frameBytes
	for done := 0; done < frames; done += len(block) {
		mix := block[:min(len(block), frames-done)]
		clear(mix)
		for i := range m.voices {
			m.voices[i].addTo(mix, m.listener)
		}
		for i := range m.tracks {
			m.tracks[i].addTo(mix)
		}
		for i, e := range mix {
			out := p[(done+i)*frameBytes:]
			binary.LittleEndian.PutUint32(out, math.Float32bits(m.volume*limit(e.left)))
			binary.LittleEndian.PutUint32(out[4:], math.Float32bits(m.volume*limit(e.right)))
		}
	}
	m.dropFinished()
	return frames * frameBytes, nil
}

func (m *Mixer) dropFinished() {
	m.voices = slices.DeleteFunc(m.voices, func(v voice) bool { return int(v.at)+1 >= len(v.samples) })
}

// addTo plays on into mix, gliding to the listener's new bearing so that a turn does not click.
func (v *voice) addTo(mix []ears, listener scene.Camera) {
	goal := v.heardBy(listener)
	glide := ears{(goal.left - v.ears.left) / float32(len(mix)), (goal.right - v.ears.right) / float32(len(mix))}
	for i := range mix {
		n := int(v.at)
		if n+1 >= len(v.samples) {
			return
		}
		level := v.samples[n] + (v.samples[n+1]-v.samples[n])*float32(v.at-float64(n))
		v.ears.left += glide.left
		v.ears.right += glide.right
		mix[i].left += level * v.ears.left
		mix[i].right += level * v.ears.right
		v.at += v.speed
	}
}

// limit bends any level smoothly into ±1.
func limit(x float32) float32 { return x / float32(math.Sqrt(float64(1+x*x))) }
