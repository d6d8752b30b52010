package sound

import "math"

// A Tune is a piece of music that repeats.
type Tune uint8

// The tunes.
const (
	NoTune Tune = iota
	MenuTune
	FinaleTune
	tunes
)

// fadeTime is the seconds in which music comes in or dies away.
const fadeTime = 0.6

// A track is a Tune being played.
type track struct {
	// samples is nil until the tune has been composed, which starts when it is first wanted.
	samples   []float32
	composing bool
	at        int
	// gain moves towards goal.
	gain, goal float32
}

// SetMusic fades a tune in at a loudness from 0 to 100, and any other out.
func (m *Mixer) SetMusic(tune Tune, percent int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.bank == nil {
		return
	}
	for i := range m.tracks {
		m.tracks[i].goal = 0
	}
	if t := &m.tracks[tune]; tune != NoTune && percent > 0 {
		t.goal = gainOf(percent)
		if !t.composing {
			t.composing = true
			go m.compose(tune)
		}
	}
	m.notify()
}

func (m *Mixer) compose(tune Tune) {
	samples := scores[tune].render()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.tracks[tune].samples = samples
}

// addTo plays on into mix. A tune that has died away starts from its beginning the next time.
func (t *track) addTo(mix []ears) {
	if t.samples == nil || t.gain == 0 && t.goal == 0 {
		t.at = 0
		return
	}
	const step = 1 / (fadeTime * rate)
	for i := range mix {
		t.gain += min(max(t.goal-t.gain, -step), step)
		level := t.samples[t.at] * t.gain
		mix[i].left += level
		mix[i].right += level
		t.at = (t.at + 1) % len(t.samples)
	}
}

// A score is a chord for every two bars, and the parts that play over them.
// Notes are in semitones above concert A.
type score struct {
	beatsAMinute float64
	chords       [][3]float64
	parts        []part
}

// A part repeats a pattern with a character for each sixteenth note: a dot rests,
// and a digit plays that note of the chord, where 3 to 5 are an octave above 0 to 2.
type part struct {
	pattern    string
	instrument func(hertz float64) []layer
}

func kick(float64) []layer { return []layer{tone(sine, 130, 42, 0.3, 0.5)} }
func snare(float64) []layer {
	return []layer{hiss(5000, 1800, 0.2, 0.2), tone(sine, 210, 160, 0.1, 0.14)}
}
func hat(float64) []layer { return []layer{hiss(7000, 7000, 0.05, 0.05)} }

func bass(hertz float64) []layer { return []layer{tone(buzz, hertz/4, hertz/4, 0.45, 0.3)} }

// pluck is a note with two echoes.
func pluck(hertz float64) []layer {
	return []layer{tone(bell, hertz, hertz, 0.5, 0.1), tone(sine, hertz, hertz, 0.5, 0.04).after(0.45), tone(sine, hertz, hertz, 0.5, 0.02).after(0.9)}
}

// pad is two tones slightly apart, which beat against each other.
func pad(hertz float64) []layer {
	return []layer{tone(sine, hertz, hertz, 7, 0.09).swelling(1), tone(sine, hertz*1.004, hertz*1.004, 7, 0.07).swelling(1.5)}
}

func brass(hertz float64) []layer {
	return []layer{tone(buzz, hertz, hertz, 0.8, 0.15).swelling(0.02), tone(buzz, hertz*1.005, hertz*1.005, 0.8, 0.08).swelling(0.03)}
}

var scores = [tunes]score{
	// A minor, F, C and G.
	MenuTune: {100, [][3]float64{{-12, -9, -5}, {-16, -12, -9}, {-9, -5, -2}, {-14, -10, -7}}, []part{
		{"0...............................", pad},
		{"1...............................", pad},
		{"2...............................", pad},
		{"0.....0...0.....0.....0...3...2.", bass},
		{"3.2.4...5...4.2.3.2.4...5.4.....", pluck},
		{"0.......0.......", kick},
		{"..0...0...0...00", hat},
	}},
	// C, G, F and C again.
	FinaleTune: {128, [][3]float64{{-9, -5, -2}, {-14, -10, -7}, {-16, -12, -9}, {-9, -5, -2}}, []part{
		{"0...............................", pad},
		{"2...............................", pad},
		{"0.0.3.0.0.0.3.0.", bass},
		{"2..2..3.....4.3.5.....4...3.....", brass},
		{"0...0...0...0...", kick},
		{"....0.......0...", snare},
		{"..0...0...0...0.", hat},
	}},
}

// render plays the score once. What rings on past its end is added to its beginning, so that it repeats with no seam.
func (s *score) render() []float32 {
	const stepsAChord = 32
	stepLength := int(rate * 60 / s.beatsAMinute / 4)
	out := make([]float32, len(s.chords)*stepsAChord*stepLength)
	for _, p := range s.parts {
		notes := map[float64][]float32{}
		for step := range len(s.chords) * stepsAChord {
			symbol := p.pattern[step%len(p.pattern)]
			if symbol == '.' {
				continue
			}
			degree := int(symbol - '0')
			note := s.chords[step/stepsAChord][degree%3] + float64(degree/3*12)
			if notes[note] == nil {
				notes[note] = synthesise(p.instrument(440 * math.Exp2(note/12)))
			}
			for i, level := range notes[note] {
				out[(step*stepLength+i)%len(out)] += level
			}
		}
	}
	return out
}
