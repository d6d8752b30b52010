// Loads the game and starts it. The game calls back through window.lanfall; see package browser.
"use strict";

const settings = JSON.parse(document.getElementById("settings").textContent);
const cover = document.getElementById("cover");
const progress = document.getElementById("progress");
const message = document.getElementById("message");
// The bar shows the download first, and then the game's own loading.
const downloadShare = 0.6;
const noWebGL = "This browser has no WebGL 2, which the game needs. Turn on graphics acceleration in its settings, try another browser, or download the game.";

function fail(text) {
  cover.hidden = false;
  progress.hidden = true;
  message.textContent = text;
  document.exitPointerLock?.();
}

// get repeats a request that a busy server has put off.
async function get(url) {
  for (let tries = 1; ; tries++) {
    const response = await fetch(url);
    if (response.ok) return response;
    if (response.status !== 503 || tries === 20) throw new Error((await response.text()).trim());
    await new Promise((resolve) => setTimeout(resolve, 3000));
  }
}

// bytes fetches a file. An image comes as its RGBA pixels, which the browser decodes far faster than Go can here.
async function bytes(url) {
  const response = await get(url);
  if (!response.headers.get("Content-Type").startsWith("image/")) return new Uint8Array(await response.arrayBuffer());
  const image = await createImageBitmap(await response.blob(), { colorSpaceConversion: "none" });
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.drawImage(image, 0, 0);
  return context.getImageData(0, 0, image.width, image.height).data;
}

async function showProgress(response) {
  const reader = response.body.getReader();
  for (let size = 0, chunk; !(chunk = await reader.read()).done; ) {
    size += chunk.value.length;
    progress.value = (downloadShare * size) / settings.gameSize;
  }
}

// After a change of host this page's server may be gone, so a reload goes to the new host's page.
// The fragment, which is never sent, carries the player's identity and the password there.
let movedTo = "";

function reload() {
  if (!movedTo) return location.reload();
  location.replace(`${movedTo}&${new URLSearchParams({ password: lanfall.password })}`);
}

const query = new URLSearchParams(location.search);
const carried = new URLSearchParams(location.hash.slice(1));
if (location.hash) history.replaceState(null, "", location.pathname + location.search);

const prefetched = new Map();

window.lanfall = {
  settings: JSON.stringify(settings),
  socketURL: location.origin.replace(/^http/, "ws") + "/play/socket",
  name: query.get("name") ?? "",
  spectate: query.has("spectate"),
  replay: query.get("replay") ?? "",
  secret: stored("sessionStorage", "secret", carried.get("secret") ?? undefined),
  password: "",
  touch: matchMedia("(pointer: coarse)").matches,
  // An iPhone has neither, and an iPad no pointer lock. Ebitengine would call them regardless.
  fullscreen: Boolean(document.fullscreenEnabled),
  pointerLock: Boolean(requestPointerLock),
  rememberPassword(password) {
    if (settings.locked || password) lanfall.password = storedPassword(password);
  },
  // fetch calls done with the bytes, or with the reason as a string.
  fetch(url, done) {
    const pending = prefetched.get(url) ?? bytes(url);
    prefetched.delete(url);
    pending.then(done, (error) => done(error.message));
  },
  loading(doing, done) {
    if (message.textContent !== doing) message.textContent = doing;
    progress.value = downloadShare + (1 - downloadShare) * done;
  },
  shown() {
    cover.hidden = true;
    performance.mark("shown");
  },
  playing() {
    performance.mark("playing");
  },
  moved(url) {
    movedTo = url;
  },
  reload,
  fail,
};

// The game takes every key, but these belong to the browser.
addEventListener("keydown", (event) => {
  const reloads = event.key === "F5" || (event.key === "r" && (event.ctrlKey || event.metaKey));
  if (reloads || event.key === "F12") event.stopPropagation();
  if (reloads && movedTo) {
    event.preventDefault();
    reload();
  }
}, true);

// The connection has closed by the time that the page is put away, so one that is brought back starts afresh.
addEventListener("pageshow", (event) => event.persisted && reload());

// Ebitengine would reload this page's own address.
addEventListener("webglcontextlost", (event) => {
  event.stopPropagation();
  reload();
}, true);

// warmUp has the browser start its shader compiler and its sound during the download.
// The game would otherwise wait for each in turn.
function warmUp(gl) {
  const program = gl.createProgram();
  for (const [kind, source] of [[gl.VERTEX_SHADER, "void main() { gl_Position = vec4(0); }"], [gl.FRAGMENT_SHADER, "void main() { gl_FragColor = vec4(0); }"]]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.flush();
  if (window.AudioContext) new AudioContext().close();
}

async function start() {
  document.getElementById("stalled").remove();
  if (!window.WebAssembly?.instantiateStreaming) {
    return fail("This browser has no WebAssembly, which the game needs. Try another browser, or download the game.");
  }
  const go = new Go();
  const loading = get(settings.game).then((response) => {
    showProgress(response.clone()).catch(() => {}); // the other copy reports the failure
    return WebAssembly.instantiateStreaming(response, go.importObject);
  });
  const probe = document.createElement("canvas").getContext("webgl2");
  if (!probe) return fail(noWebGL);
  warmUp(probe);

  loading.catch(() => {}); // it is reported below, after the password
  if (settings.locked) lanfall.password = await unlock(carried.get("password"));
  const { instance } = await loading;
  // These come while the game starts, so that until now it has had the network to itself.
  for (const url of settings.prefetch ?? []) {
    prefetched.set(url, bytes(url));
    prefetched.get(url).catch(() => {}); // the game is told when it asks
  }
  go.exit = () => fail("The game has crashed. Reload the page to come back with your score.");
  await go.run(instance);
}

start().catch((error) => fail(`The game could not be loaded: ${error.message}. Reload the page to try again.`));
