package e2e

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/e2e/internal/rig"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
)

// playing is true in a tab once the game has drawn its first frame of a match or a replay.
const playing = `performance.getEntriesByName("playing").length`

// listener sets window.heard when the page starts a sound.
const listener = `
	const startSound = AudioBufferSourceNode.prototype.start;
	AudioBufferSourceNode.prototype.start = function () {
		window.heard ||= this.context.state === "running" && this.buffer.getChannelData(0).some((sample) => sample !== 0);
		startSound.call(this);
	};`

// iPhone takes away what Safari lacks there, and has the settings of one that once asked for fullscreen.
const iPhone = `
	for (const name of ["requestFullscreen", "webkitRequestFullscreen", "requestPointerLock"]) delete Element.prototype[name];
	for (const name of ["fullscreenEnabled", "exitPointerLock"]) delete Document.prototype[name];
	localStorage["lanfall/settings.json"] = '{"version": 1, "fullscreen": true}';`

func needChromium(t testing.TB) {
	if testing.Short() {
		t.Skip("opens a browser")
	}
	rig.Need(t, "chromium")
}

func goEnv(t testing.TB, name string) string {
	value, err := exec.Command("go", "env", name).Output()
	require.NoError(t, err)
	return strings.TrimSpace(string(value))
}

// mayBuild lets the user's servers build the game for browsers, as in a clone, in a cache that all such users share.
func (u *user) mayBuild() {
	u.env = append(u.env, "GOMODCACHE="+goEnv(u.t, "GOMODCACHE"), "GOCACHE="+goEnv(u.t, "GOCACHE"), "XDG_CACHE_HOME="+filepath.Join(filepath.Dir(executable), "cache"))
}

// awaitBuild waits until the site that a tab shows offers the game. A first build takes minutes on a busy machine.
func awaitBuild(t testing.TB, tab *rig.Tab) {
	t.Helper()
	for end := time.Now().Add(8 * rig.Patience); tab.Eval(`fetch("/play").then(answer => answer.status)`) != float64(http.StatusOK); time.Sleep(250 * time.Millisecond) {
		require.NotContains(t, fmt.Sprint(tab.Eval("document.body.innerText")), "could not build")
		require.True(t, time.Now().Before(end), "the host has not built the game")
	}
}

// scores returns the scoreboard of the server whose page the tab shows, as "NAME SCORE" for each player.
func scores(tab *rig.Tab) any {
	time.Sleep(400 * time.Millisecond) // the server keeps a board for that long
	return tab.Eval(`fetch("/board").then((answer) => answer.text()).then((board) =>
		[...new DOMParser().parseFromString(board, "text/html").querySelectorAll(".live td.name")].map((name) => name.textContent + " " + name.nextSibling.textContent).join())`)
}

// lanes writes an arena whose two spawns face along opposite walls. A player
// who has not moved hits nothing, and one who walks right to the wall faces the other.
func (u *user) lanes() string {
	const spawn = "info_player_deathmatch"
	room := testmap.Room(testmap.Box(-80, -80, 0, 80, 80, 200)).Put(spawn, geom.V(-40, 60, 0)).Put(spawn, geom.V(40, -60, 0), "angle", "180")
	return u.write("lanes.map", string(room.Arena().Source))
}

func TestABrowser(t *testing.T) {
	t.Parallel()
	needChromium(t)
	// One after the other, so that the game is built once.
	t.Run("gives a password and watches a replay", browserGivesAPasswordAndWatchesAReplay)
	t.Run("chats by touch", browserChatsByTouch)
	t.Run("frags, reloads and outlives its host", browserFragsReloadsAndOutlivesItsHost)
}

func browserGivesAPasswordAndWatchesAReplay(t *testing.T) {
	users := newLAN(t, 2)
	users[0].mayBuild()
	users[0].write("config.txt", "WARM_UP = 0\nFRAG_LIMIT = 1\nEND_PAUSE = 3")
	server := users[0].serve("-map", users[0].pit(), "-bots", "2", "-instagib", "-password", "pizza")
	address := users[0].machine.Addr + ":6175"
	browser := rig.StartChromium(t, *users[1].machine)

	laptop := browser.NewTab(320, 180)
	laptop.Open("http://" + address)
	awaitBuild(t, laptop)
	laptop.Open("http://" + address + "/play?name=Kay")
	givePassword(laptop, "pasta")
	laptop.Await(`document.querySelector("output").value.includes("not the password")`)
	assert.Equal(t, true, laptop.Eval(`!localStorage["lanfall/password"]`), "a wrong one is not remembered")
	givePassword(laptop, "pizza")
	server.await(object{"msg": "joined", "player": "Kay"})
	// Only a match in which a person has played leaves a replay.
	laptop.Await(playing)
	laptop.Await(`fetch("/board").then((answer) => answer.text()).then((board) => board.includes("?replay="))`)

	// The cookie is gone, as after a restart of the server.
	laptop.Do("Network.clearBrowserCookies", nil, nil)
	laptop.Open("http://" + address)
	laptop.Await(`document.querySelector(".replay a")`)
	laptop.Eval(`window.link = document.querySelector(".replay a"); link.focus(); window.before = board.innerText`)
	laptop.Await(`board.innerText != before`)
	assert.Equal(t, true, laptop.Eval(`document.activeElement == link`), "an update keeps the focus")
	laptop.Open("http://" + address + fmt.Sprint(laptop.Eval(`document.querySelector(".replay a").getAttribute("href")`)))
	laptop.Await(playing)
	laptop.Key("Escape", true)
	laptop.Await(`location.pathname == "/"`)

	const stalled = `(document.getAnimations().forEach((delay) => delay.finish()), document.body.innerText.includes("has not arrived"))`
	laptop.Do("Network.enable", nil, nil)
	for _, lost := range []string{"unlock.js", "devices.js", "play.js"} {
		laptop.Do("Network.setBlockedURLs", rig.Params{"urls": []string{"*/" + lost}}, nil)
		laptop.Open("http://" + address + "/play")
		laptop.Await(`document.readyState == "complete" && ` + stalled)
	}
	laptop.Do("Network.setBlockedURLs", rig.Params{"urls": []string{}}, nil)

	laptop.Do("Page.addScriptToEvaluateOnNewDocument", rig.Params{"source": "HTMLCanvasElement.prototype.getContext = () => null"}, nil)
	laptop.Open("http://" + address + "/play")
	laptop.Await(`document.body.innerText.includes("no WebGL 2")`)
	assert.Equal(t, false, laptop.Eval(stalled))

	browser.Errors()
	phone := browser.NewTab(300, 180)
	phone.Do("Emulation.setTouchEmulationEnabled", rig.Params{"enabled": true}, nil)
	phone.Do("Page.addScriptToEvaluateOnNewDocument", rig.Params{"source": iPhone}, nil)
	phone.Open("http://" + address + "/play")
	phone.Await(playing)
	server.await(object{"msg": "joined", "player": "Player"})
	phone.Key("F11", true)
	phone.Frames()
	assert.Empty(t, browser.Errors(), "an iPhone has no fullscreen")
}

func givePassword(tab *rig.Tab, password string) {
	tab.Await(`document.activeElement.id == "password"`)
	tab.Do("Input.insertText", rig.Params{"text": password}, nil)
	tab.Eval(`document.querySelector("#unlock button").click()`)
}

// browserChatsByTouch has a phone at half the size of a real one, which software draws faster.
func browserChatsByTouch(t *testing.T) {
	users := newLAN(t, 2)
	users[0].mayBuild()
	server := users[0].serve("-map", users[0].lanes(), "-bots", "0")
	site := "http://" + users[0].machine.Addr + ":6175"
	browser := rig.StartChromium(t, *users[1].machine)
	phone := browser.NewTab(300, 180)
	phone.Do("Emulation.setTouchEmulationEnabled", rig.Params{"enabled": true}, nil)
	phone.Open(site)
	awaitBuild(t, phone)
	phone.Open(site + "/play")
	phone.Await(`performance.getEntriesByName("shown").length`)
	phone.Tap(180, 48) // the name
	phone.Do("Input.insertText", rig.Params{"text": "Tia"}, nil)
	phone.Frames()
	phone.Tap(240, 115) // Continue
	server.await(object{"msg": "joined", "player": "Tia"})
	phone.Await(playing)

	// The system cancels a touch on Score, and a tap between two frames closes the scores again.
	phone.Do("Input.dispatchTouchEvent", rig.Params{"type": "touchStart", "touchPoints": []rig.Params{{"x": 14, "y": 40}}}, nil)
	phone.Do("Input.dispatchTouchEvent", rig.Params{"type": "touchCancel", "touchPoints": []rig.Params{}}, nil)
	phone.Frames()
	phone.Eval(`for (const type of ["touchstart", "touchend"]) {
		const target = document.querySelector("canvas");
		target.dispatchEvent(new TouchEvent(type, {bubbles: true, changedTouches: [new Touch({identifier: 9, target, clientX: 30, clientY: 165})]}));
	}`)
	phone.Frames()
	phone.Tap(14, 66) // Chat
	phone.Do("Input.insertText", rig.Params{"text": "hello"}, nil)
	phone.Frames()
	phone.Tap(272, 14) // Send
	server.await(object{"msg": "chat", "player": "Tia", "text": "hello"})
}

func browserFragsReloadsAndOutlivesItsHost(t *testing.T) {
	users := newLAN(t, 3)
	for _, u := range users[:2] {
		u.mayBuild()
		// Three pictures are drawn in software at once.
		require.NoError(t, settings.WriteFile(filepath.Join(u.home, "lanfall", "settings.json"), []byte(`{"max_fps": 30}`)))
	}
	users[0].write("config.txt", "WARM_UP = 0\nFRAG_LIMIT = 0")
	host := users[0].play("host", "Ada", "-bots", "0", "-instagib", "-map", users[0].lanes())
	site := "http://" + users[0].machine.Addr + ":6175"

	browser := rig.StartChromium(t, *users[2].machine)
	tab := browser.NewTab(320, 180)
	tab.Open(site)
	tab.Await(`document.querySelector("#board").innerText.includes("Ada")`)
	assert.Equal(t, false, tab.Eval("isSecureContext"))
	awaitBuild(t, tab)
	browser.Errors() // the 503s of the wait

	tab.Do("Page.addScriptToEvaluateOnNewDocument", rig.Params{"source": listener}, nil)
	tab.Open(site + "/play?name=Cy")
	tab.Await(playing)
	// In the corner, because Chromium may report the place of a made-up click as travel, which would turn the view.
	tab.Mouse(1, 1, true)
	tab.Mouse(1, 1, false)
	tab.Await("document.pointerLockElement")
	tab.Mouse(1, 1, true)
	tab.Await("window.heard")
	tab.Key("KeyD", true)
	host.await(object{"msg": "kill", "killer": "Cy", "victim": "Ada"})
	tab.Key("KeyD", false)
	tab.Mouse(1, 1, false)

	heir := users[1].play("join", "Bob", "-spectate")
	before := scores(tab)
	require.Regexp(t, `^Cy [1-9],Ada 0$`, before)

	reload(tab)
	assert.Equal(t, before, scores(tab), "a reload gets the score back")
	assert.Empty(t, browser.Errors())

	host.signal(syscall.SIGKILL)
	heir.await(object{"msg": "left", "player": "Ada", "reason": "the match moves to Bob"})
	tab.Await("movedTo") // play.js is told once the game is connected to the new host
	reload(tab)
	assert.Equal(t, users[1].machine.Addr, tab.Eval("location.hostname"), "a reload goes to the new host's page")
	// Ada is listed for as long as her place is held.
	assert.Regexp(t, "^"+strings.TrimSuffix(fmt.Sprint(before), ",Ada 0")+"(,Ada 0)?$", scores(tab))
}

func reload(tab *rig.Tab) {
	tab.Eval(`window.old = true; movedTo ? reload() : location.reload()`)
	tab.Await("!window.old && " + playing)
}

func TestTheRulesGiveTheSameHashesInABrowser(t *testing.T) {
	t.Parallel()
	needChromium(t)
	const rules = "github.com/lanfall-game/lanfall/game/tools/determinism"
	// The built-in arenas would take a browser half a minute, and the program's own has some of everything.
	const quick = "-built-in=false"
	want, err := exec.Command("go", "run", rules, quick).Output()
	require.NoError(t, err)
	require.NotEmpty(t, want)

	u := newLAN(t, 1)[0]
	// The flag is the real build's, so that both use the same compiled packages.
	compile := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-o", filepath.Join(u.home, "rules.wasm"), rules)
	compile.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	out, err := compile.CombinedOutput()
	require.NoError(t, err, "%s", out)
	page := u.write("rules.html", `<script src=`+strconv.Quote(filepath.Join(goEnv(t, "GOROOT"), "lib", "wasm", "wasm_exec.js"))+`></script><script>
		let printed = "";
		console.log = (line) => printed += line + "\n";
		const go = new Go();
		go.argv.push("`+quick+`");
		fetch("rules.wasm").then((file) => file.arrayBuffer()).then((module) => WebAssembly.instantiate(module, go.importObject))
			.then(({ instance }) => go.run(instance)).then(() => window.hashes = printed);
	</script>`)

	tab := rig.StartChromium(t, *u.machine, "--allow-file-access-from-files").NewTab(100, 100)
	tab.Open("file://" + page)
	tab.Await("window.hashes")
	assert.Equal(t, string(want), tab.Eval("hashes"))
}
