package e2e

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/game/e2e/internal/rig"
)

// stopwatch runs before a page's own scripts. It notes when each task that the
// page's thread spent over 50 ms on began, and how long each of the game's frames took.
const stopwatch = `
	window.pauses = [];
	new PerformanceObserver((tasks) => pauses.push(...tasks.getEntries())).observe({ type: "longtask" });
	window.frameTimes = [];
	const request = requestAnimationFrame;
	window.requestAnimationFrame = (draw) => request((now) => {
		const began = performance.now();
		draw(now);
		frameTimes.push(performance.now() - began);
	});`

// cpuPerFrame is the milliseconds for which the page's thread runs in a frame, over the next five
// seconds. The stopwatch also counts the time for which software rendering keeps that thread from a core.
func cpuPerFrame(b *testing.B, browser *rig.Chromium) float64 {
	var frames, microseconds float64
	for _, event := range browser.Trace(func() { time.Sleep(5 * time.Second) }) {
		if event.Name == "FireAnimationFrame" {
			frames, microseconds = frames+1, microseconds+event.CPU
		}
	}
	require.NotZero(b, microseconds)
	return microseconds / frames / 1000
}

// BenchmarkBrowser opens /play in a Chromium with an empty cache, at 800×500, on
// another machine than the server. The player then runs and fires among three bots for ten seconds.
func BenchmarkBrowser(b *testing.B) {
	b.Run("first", func(b *testing.B) { benchmarkBrowser(b, false) })
	// The server starts a download slowly when somebody plays over the network.
	b.Run("second", func(b *testing.B) { benchmarkBrowser(b, true) })
}

func benchmarkBrowser(b *testing.B, company bool) {
	users := newLAN(b, 3)
	users[0].mayBuild()
	users[0].write("config.txt", "WARM_UP = 0\nFRAG_LIMIT = 0")
	site := "http://" + users[0].machine.Addr + ":6175"

	figures := map[string][]float64{}
	for b.Loop() {
		server := users[0].serve("-bots", "3")
		running := []*process{server}
		if company {
			running = append(running, users[2].start("bots", "-for", "10m", users[0].machine.Addr))
			server.await(object{"msg": "joined"})
		}
		browser := rig.StartChromium(b, *users[1].machine)
		tab := browser.NewTab(800, 500)
		note := func(unit, expression string) {
			value, ok := tab.Eval(expression).(float64)
			require.True(b, ok, expression)
			figures[unit] = append(figures[unit], value)
		}
		tab.Open(site)
		tab.Await("document.querySelector('#board')")
		awaitBuild(b, tab)
		time.Sleep(2 * time.Second) // Chromium is still starting its helpers
		tab.Do("Page.addScriptToEvaluateOnNewDocument", rig.Params{"source": stopwatch}, nil)

		tab.Open(site + "/play?name=Guest")
		tab.Await(playing)
		tab.Mouse(400, 250, true)
		tab.Key("KeyW", true)
		tab.Eval("frameTimes.length = 0")
		const played = 10 * time.Second
		time.Sleep(played)

		note("frames/s", fmt.Sprint("frameTimes.length / ", played.Seconds()))
		note("ms-Go/frame", "frameTimes.reduce((a, b) => a + b) / frameTimes.length")
		note("s-to-play", `performance.getEntriesByName("playing")[0].startTime / 1000`)
		note("ms-longest-freeze", `Math.max(50, ...pauses.filter((p) => p.startTime + p.duration > performance.getEntriesByName("shown")[0].startTime).map((p) => p.duration))`)
		const megabytes = `performance.getEntriesByType("resource").filter((r) => r.name.includes(%q)).reduce((sum, r) => sum + r.encodedBodySize, 0) / 1e6`
		note("MB-game", fmt.Sprintf(megabytes, "/game/"))
		note("MB-baked", fmt.Sprintf(megabytes, "/baked/"))
		figures["ms-Go-CPU/frame"] = append(figures["ms-Go-CPU/frame"], cpuPerFrame(b, browser))
		browser.Quit()
		for _, p := range running {
			p.signal(os.Interrupt)
			p.wait()
		}
	}
	for unit, values := range figures {
		slices.Sort(values)
		b.ReportMetric(values[len(values)/2], unit)
	}
	b.ReportMetric(0, "ns/op")
}
