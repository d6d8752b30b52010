package sound

import (
	"context"
	"slices"
	"syscall/js"
	"unsafe"
)

// A browser mixes the voices itself, on its audio thread. Over plain HTTP, oto
// can only feed samples from the page's one thread, where a short buffer runs dry
// in every slow frame and a long one delays a shot by 140 ms or more.
type browser struct {
	context js.Value
	// input is where all sounds meet, and master the volume after the limiter.
	input, master js.Value
	volume        float32
	// buffers holds each sound once it has been played, by its first sample.
	buffers map[*float32]js.Value
	voices  map[int]*playback
	tracks  [tunes]*playback
}

// A playback is one sound's source, with a gain for each ear.
type playback struct {
	source, left, right js.Value
	ears                ears
	began               float64
}

// headroom is the level that the limiter's curve covers.
const headroom = 8

// Run has the browser play the mixer's sounds from now on.
func (m *Mixer) Run(ctx context.Context) {
	class := js.Global().Get("AudioContext")
	if !class.Truthy() {
		return
	}
	b := newBrowser(class.New())
	// Sound starts only with a click or a key, and iOS stops it again at a screen lock or a call.
	allowed, allow := context.WithCancel(ctx)
	resume := js.FuncOf(func(js.Value, []js.Value) any {
		allow()
		if !b.running() {
			b.context.Call("resume")
		}
		return nil
	})
	for _, event := range []string{"touchend", "mousedown", "keydown"} {
		js.Global().Call("addEventListener", event, resume, true)
	}
	// Synthesising any earlier would hold up the start of the game.
	<-allowed.Done()
	m.Load()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.changed = func() { b.follow(m) }
}

func newBrowser(audio js.Value) *browser {
	b := &browser{context: audio, buffers: map[*float32]js.Value{}, voices: map[int]*playback{}, volume: -1}
	curve := make([]float32, 2049)
	for i := range curve {
		curve[i] = limit(headroom * (float32(i)/1024 - 1))
	}
	limiter := audio.Call("createWaveShaper")
	limiter.Set("curve", toJS(curve))
	b.input, b.master = audio.Call("createChannelMerger", 2), audio.Call("createGain")
	b.input.Call("connect", limiter).Call("connect", b.master).Call("connect", audio.Get("destination"))
	return b
}

func toJS(samples []float32) js.Value {
	bytes := js.Global().Get("Uint8Array").New(4 * len(samples))
	js.CopyBytesToJS(bytes, unsafe.Slice((*byte)(unsafe.Pointer(&samples[0])), 4*len(samples)))
	return js.Global().Get("Float32Array").New(bytes.Get("buffer"))
}

func (b *browser) running() bool { return b.context.Get("state").String() == "running" }

// follow starts, moves and stops the browser's sounds to match the mixer's.
func (b *browser) follow(m *Mixer) {
	if !b.running() {
		// They would all be heard at once when the sound starts.
		m.voices = m.voices[:0]
		return
	}
	now := b.context.Get("currentTime").Float()
	if b.volume != m.volume {
		b.volume = m.volume
		b.master.Get("gain").Set("value", m.volume)
	}
	for i := range m.voices {
		v := &m.voices[i]
		v.ears = v.heardBy(m.listener)
		if b.voices[v.id] == nil {
			b.voices[v.id] = b.start(v.samples, v.speed, v.ears, now)
		}
		b.voices[v.id].glide(v.ears, now, 0.01)
		v.at = (now - b.voices[v.id].began) * rate * v.speed
	}
	m.dropFinished()
	for id, p := range b.voices {
		if !slices.ContainsFunc(m.voices, func(v voice) bool { return v.id == id }) {
			p.source.Call("stop")
			delete(b.voices, id)
		}
	}
	for tune := range tunes {
		b.followTrack(tune, &m.tracks[tune], now)
	}
}

func (b *browser) followTrack(tune Tune, t *track, now float64) {
	p := b.tracks[tune]
	if p == nil && (t.goal == 0 || t.samples == nil) {
		return
	}
	if p == nil {
		p = b.start(t.samples, 1, ears{}, now)
		p.source.Set("loop", true)
		b.tracks[tune] = p
	}
	p.glide(ears{t.goal, t.goal}, now, fadeTime/3)
	if t.goal == 0 {
		p.source.Call("stop", now+2*fadeTime)
		b.tracks[tune] = nil
	}
}

func (b *browser) start(samples []float32, speed float64, gains ears, now float64) *playback {
	buffer, known := b.buffers[&samples[0]]
	if !known {
		buffer = b.context.Call("createBuffer", 1, len(samples), rate)
		buffer.Call("getChannelData", 0).Call("set", toJS(samples))
		b.buffers[&samples[0]] = buffer
	}
	p := &playback{source: b.context.Call("createBufferSource"), ears: gains, began: now}
	p.source.Set("buffer", buffer)
	p.source.Get("playbackRate").Set("value", speed)
	ear := func(channel int, gain float32) js.Value {
		node := b.context.Call("createGain")
		node.Get("gain").Set("value", gain/headroom)
		p.source.Call("connect", node).Call("connect", b.input, 0, channel)
		return node.Get("gain")
	}
	p.left, p.right = ear(0, gains.left), ear(1, gains.right)
	p.source.Call("start")
	return p
}

// glide moves the gains towards new ones, most of the way within some seconds.
func (p *playback) glide(to ears, now, seconds float64) {
	if to == p.ears {
		return
	}
	p.ears = to
	p.left.Call("setTargetAtTime", to.left/headroom, now, seconds)
	p.right.Call("setTargetAtTime", to.right/headroom, now, seconds)
}
