package rig

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// A Chromium is a headless browser on a Machine. It is driven by the DevTools
// protocol over a pair of pipes, which unlike a port reach into its namespace.
type Chromium struct {
	t        testing.TB
	commands *os.File

	mu      sync.Mutex
	lastID  int
	waiting map[int]chan devToolsMessage
	errors  []string
	// trace collects the events of a Trace, and traced is told when they have all come.
	trace  []TraceEvent
	traced chan struct{}
}

// Params are those of a DevTools command.
type Params map[string]any

type devToolsMessage struct {
	ID     int
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *struct{ Message string }
}

// StartChromium runs a browser with a new profile until the test ends.
func StartChromium(t testing.TB, on Machine, flags ...string) *Chromium {
	t.Helper()
	Need(t, "chromium")
	// Its helpers may still be writing when it has ended, which would fail t.TempDir.
	home, err := os.MkdirTemp("", "lanfall-chromium")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	fromTest, commands, err := os.Pipe()
	require.NoError(t, err)
	answers, toTest, err := os.Pipe()
	require.NoError(t, err)

	cmd := on.Command("chromium", append([]string{
		"--headless", "--no-sandbox", "--remote-debugging-pipe", "--user-data-dir=" + home, "--no-first-run", "--no-proxy-server",
		"--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-component-update", "--disable-extensions",
	}, append(flags, "about:blank")...)...)
	cmd.Env, cmd.ExtraFiles = Home(home), []*os.File{fromTest, toTest}
	Start(t, cmd)
	fromTest.Close()
	toTest.Close()
	c := &Chromium{t: t, commands: commands, waiting: map[int]chan devToolsMessage{}, traced: make(chan struct{}, 1)}
	t.Cleanup(c.Quit)
	go c.read(answers)
	return c
}

// Quit ends the browser before the test does.
func (c *Chromium) Quit() { c.commands.Close() }

func (c *Chromium) read(answers *os.File) {
	defer answers.Close()
	for r := bufio.NewReader(answers); ; {
		data, err := r.ReadBytes(0)
		var m devToolsMessage
		if err != nil || json.Unmarshal(data[:len(data)-1], &m) != nil {
			return
		}
		c.mu.Lock()
		switch params := string(m.Params); {
		case c.waiting[m.ID] != nil:
			c.waiting[m.ID] <- m
			delete(c.waiting, m.ID)
		case m.Method == "Tracing.dataCollected":
			var part struct{ Value []TraceEvent }
			_ = json.Unmarshal(m.Params, &part) // whoever asked finds no events
			c.trace = append(c.trace, part.Value...)
		case m.Method == "Tracing.tracingComplete":
			c.traced <- struct{}{}
		case m.Method == "Runtime.exceptionThrown", m.Method == "Runtime.consoleAPICalled",
			m.Method == "Log.entryAdded" && strings.Contains(params, `"level":"error"`):
			c.errors = append(c.errors, params)
		}
		c.mu.Unlock()
	}
}

// Errors returns the exceptions, the errors and all console output of the tabs since the last call.
func (c *Chromium) Errors() (errors []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	errors, c.errors = c.errors, nil
	return errors
}

func (c *Chromium) call(session, method string, params Params, result any) error {
	answer := make(chan devToolsMessage, 1)
	c.mu.Lock()
	c.lastID++
	command := Params{"id": c.lastID, "method": method}
	c.waiting[c.lastID] = answer
	c.mu.Unlock()
	if params != nil {
		command["params"] = params
	}
	if session != "" {
		command["sessionId"] = session
	}
	data, err := json.Marshal(command)
	if err == nil {
		_, err = c.commands.Write(append(data, 0))
	}
	if err != nil {
		return err
	}
	select {
	case m := <-answer:
		if m.Error != nil {
			return fmt.Errorf("%s: %s", method, m.Error.Message)
		}
		if result == nil {
			return nil
		}
		return json.Unmarshal(m.Result, result)
	case <-time.After(Patience):
		return fmt.Errorf("%s: Chromium does not answer", method)
	}
}

// A TraceEvent is a piece of work that the browser did.
type TraceEvent struct {
	Name string
	// CPU is the microseconds for which its thread ran, without those in which it waited for a core.
	CPU float64 `json:"tdur"`
}

// Trace returns the events of DevTools' timeline while during runs.
func (c *Chromium) Trace(during func()) (events []TraceEvent) {
	c.t.Helper()
	require.NoError(c.t, c.call("", "Tracing.start", Params{"traceConfig": Params{"includedCategories": []string{"devtools.timeline"}, "excludedCategories": []string{"*"}}}, nil))
	during()
	require.NoError(c.t, c.call("", "Tracing.end", nil, nil))
	select {
	case <-c.traced:
	case <-time.After(Patience):
		require.FailNow(c.t, "Chromium does not end its trace")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	events, c.trace = c.trace, nil
	return events
}

// A Tab is one page of a Chromium.
type Tab struct {
	browser *Chromium
	session string
}

// NewTab opens an empty tab of a size in front of the others.
func (c *Chromium) NewTab(width, height int) *Tab {
	c.t.Helper()
	var ids struct{ TargetID, SessionID string }
	require.NoError(c.t, c.call("", "Target.createTarget", Params{"url": "about:blank"}, &ids))
	require.NoError(c.t, c.call("", "Target.attachToTarget", Params{"targetId": ids.TargetID, "flatten": true}, &ids))
	tab := &Tab{c, ids.SessionID}
	for _, domain := range []string{"Runtime", "Log", "Page"} {
		tab.Do(domain+".enable", nil, nil)
	}
	tab.Do("Emulation.setDeviceMetricsOverride", Params{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}, nil)
	return tab
}

// Do runs a DevTools command, and decodes its answer into result unless that is nil.
func (t *Tab) Do(method string, params Params, result any) {
	t.browser.t.Helper()
	require.NoError(t.browser.t, t.browser.call(t.session, method, params, result))
}

// Open goes to a URL.
func (t *Tab) Open(url string) { t.Do("Page.navigate", Params{"url": url}, nil) }

// Eval returns the value of a JavaScript expression as JSON has it, or nil if it throws or the page is being replaced.
func (t *Tab) Eval(expression string) any {
	var answer struct{ Result struct{ Value any } }
	_ = t.browser.call(t.session, "Runtime.evaluate", Params{"expression": expression, "returnByValue": true, "awaitPromise": true}, &answer)
	return answer.Result.Value
}

// Await waits until a JavaScript expression, or what it promises, is true.
func (t *Tab) Await(expression string) {
	t.browser.t.Helper()
	for end := time.Now().Add(Patience); t.Eval("Promise.resolve("+expression+").then(Boolean)") != true; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(end) {
			require.FailNow(t.browser.t, "never true: "+expression, "the page says %q\n%s", t.Eval("document.body.innerText"), t.browser.Errors())
		}
	}
}

// Key presses or releases a key, given by its code such as "KeyW".
func (t *Tab) Key(code string, down bool) {
	kind := map[bool]string{true: "rawKeyDown", false: "keyUp"}[down]
	t.Do("Input.dispatchKeyEvent", Params{"type": kind, "code": code, "key": strings.TrimPrefix(code, "Key")}, nil)
}

// Frames waits until the page has drawn a few, and so has seen the input so far.
func (t *Tab) Frames() {
	for range 3 {
		t.Eval("new Promise(requestAnimationFrame)")
	}
}

// Tap touches the screen at a place.
func (t *Tab) Tap(x, y int) {
	t.Do("Input.dispatchTouchEvent", Params{"type": "touchStart", "touchPoints": []Params{{"x": x, "y": y}}}, nil)
	t.Frames()
	t.Do("Input.dispatchTouchEvent", Params{"type": "touchEnd", "touchPoints": []Params{}}, nil)
	t.Frames()
}

// Mouse presses or releases the left button at a place.
func (t *Tab) Mouse(x, y int, down bool) {
	kind := map[bool]string{true: "mousePressed", false: "mouseReleased"}[down]
	t.Do("Input.dispatchMouseEvent", Params{"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}, nil)
}
