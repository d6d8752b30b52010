// Adapts the calls that Ebitengine makes on its canvas to what each device has.
"use strict";

const canvasMethods = HTMLCanvasElement.prototype;

// Ebitengine leaves multisampling and a depth buffer on, though the game uses neither.
// Without a graphics card they would take most of each frame.
const getContext = canvasMethods.getContext;
canvasMethods.getContext = function (kind, options) {
  const plain = { antialias: false, depth: false, stencil: false, alpha: false, powerPreference: "high-performance" };
  return getContext.call(this, kind, kind === "webgl2" ? { ...options, ...plain } : options);
};

// With only the canvas in fullscreen, the hidden field that takes typed text could not have the focus.
canvasMethods.requestFullscreen = () => document.documentElement.requestFullscreen().catch(() => {}); // the game sees that it has not happened

// Without unadjustedMovement the system accelerates the aim, and a fast mouse can make it jump on Windows.
// A browser that cannot give it refuses, and is asked again without. Ebitengine would give up at the
// first refusal's event, so where there is a promise, that decides what Ebitengine hears.
const requestPointerLock = Element.prototype.requestPointerLock;
let lockHasPromise = false;
canvasMethods.requestPointerLock = function () {
  const asking = requestPointerLock.call(this, { unadjustedMovement: true });
  lockHasPromise = Boolean(asking);
  asking
    ?.catch((error) => (error.name === "NotSupportedError" ? requestPointerLock.call(this) : Promise.reject(error)))
    .catch(() => document.dispatchEvent(new Event("pointerlockerror")));
};
addEventListener("pointerlockerror", (event) => event.isTrusted && lockHasPromise && event.stopPropagation(), true);
