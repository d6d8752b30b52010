package sound

import (
	"math"
	"math/rand/v2"

	"github.com/lanfall-game/lanfall/game/internal/arena/timeslice"
)

// rate is the number of samples a second, on each channel.
const rate = 44100

// A wave gives the level at a phase, counted in turns.
type wave func(phase float64) float64

func sine(p float64) float64 { return math.Sin(2 * math.Pi * p) }

// buzz is a sawtooth cut to four harmonics, so that it does not alias.
func buzz(p float64) float64 { return 0.6 * (sine(p) + sine(2*p)/2 + sine(3*p)/3 + sine(4*p)/4) }

// bell adds an overtone that is no harmonic, as struck metal does.
func bell(p float64) float64 { return 0.75*sine(p) + 0.25*sine(2.76*p) }

// A layer is one strand of a sound: a tone or a hiss that glides and dies away.
type layer struct {
	// wave is nil for noise, and then the pitches are a low-pass filter's cut-off.
	wave wave
	// from and to are the first and last pitch, in hertz.
	from, to float64
	gain     float64
	// delay, attack and length are in seconds.
	delay, attack, length float64
}

func tone(w wave, from, to, length, gain float64) layer {
	return layer{wave: w, from: from, to: to, length: length, gain: gain, attack: 0.002}
}

func hiss(from, to, length, gain float64) layer { return tone(nil, from, to, length, gain) }

func (l layer) after(delay float64) layer { l.delay = delay; return l }

func (l layer) swelling(attack float64) layer { l.attack = attack; return l }

// tune plays notes, given in semitones above concert A, a step apart. The last rings on.
func tune(w wave, step, gain float64, notes ...float64) []layer {
	layers := make([]layer, len(notes))
	for i, n := range notes {
		pitch := 440 * math.Exp2(n/12)
		layers[i] = tone(w, pitch, pitch, 3*step, gain).after(float64(i) * step)
	}
	layers[len(layers)-1].length *= 1.7
	return layers
}

// synthesise sums layers into one channel of samples.
func synthesise(layers []layer) []float32 {
	var length float64
	for _, l := range layers {
		length = max(length, l.delay+l.length)
	}
	samples := make([]float32, int(length*rate)+1)
	noise := rand.New(rand.NewPCG(1, uint64(len(samples))))
	for _, l := range layers {
		l.addTo(samples[int(l.delay*rate):], noise)
		timeslice.Yield()
	}
	return samples
}

func (l layer) addTo(samples []float32, noise *rand.Rand) {
	n := min(int(l.length*rate), len(samples))
	pitch, glide := l.from, math.Pow(l.to/l.from, 1/float64(n))
	var phase, low, lower float64
	for i := range n {
		var level float64
		if l.wave != nil {
			phase += pitch / rate
			level = l.wave(phase)
		} else {
			// Two poles in series; the square root makes up for the power that they remove.
			k := min(2*math.Pi*pitch/rate, 1)
			low += k * (2*noise.Float64() - 1 - low)
			lower += k * (low - lower)
			level = lower / math.Sqrt(k)
		}
		left := 1 - float64(i)/float64(n)
		rise := min(float64(i)/(l.attack*rate), 1)
		samples[i] += float32(level * l.gain * rise * left * left * left)
		pitch *= glide
	}
}
