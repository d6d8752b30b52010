// Keeps the scores fresh. The server's template has escaped every name in them.
"use strict";

const board = document.getElementById("board");
const offline = document.getElementById("offline");
// patience is the milliseconds after which a silent server counts as gone.
const patience = 3000;

// patch makes a node's content like another's, and keeps each element that is still there. So a link
// keeps the focus and a click that has begun on it, and a result that has been opened stays open.
function patch(shown, wanted) {
  let old = shown.firstChild;
  for (const node of [...wanted.childNodes]) {
    let kept = old;
    while (node.id && kept && kept.id !== node.id) kept = kept.nextSibling;
    if (kept?.nodeName !== node.nodeName || kept.id !== node.id) {
      shown.insertBefore(node, old);
      continue;
    }
    while (old !== kept) {
      old = old.nextSibling;
      old.previousSibling.remove();
    }
    old = kept.nextSibling;
    if (node.nodeType === Node.ELEMENT_NODE) {
      patchAttributes(kept, node);
      patch(kept, node);
    } else if (kept.data !== node.data) {
      kept.data = node.data;
    }
  }
  while (old) {
    const next = old.nextSibling;
    old.remove();
    old = next;
  }
}

function patchAttributes(shown, wanted) {
  for (const name of shown.getAttributeNames()) {
    if (name !== "open" && !wanted.hasAttribute(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
}

async function fetchBoard() {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), patience);
  try {
    const response = await fetch("/board", { signal: controller.signal });
    if (!response.ok) throw new Error(response.statusText);
    const wanted = document.createElement("template");
    wanted.innerHTML = await response.text();
    patch(board, wanted.content);
    offline.hidden = true;
  } catch {
    offline.hidden = false;
  }
  clearTimeout(timer);
}

let unlocking = false;

// followLock unlocks again whenever the board is locked, as it is after a restart of the server.
function followLock() {
  if (!document.getElementById("locked")) {
    document.getElementById("unlock").hidden = true;
    unlocking = false;
  } else if (!unlocking) {
    unlocking = true;
    unlock().then(fetchBoard).then(() => (unlocking = false));
  }
}

async function refresh() {
  if (!document.hidden) await fetchBoard();
  followLock();
  setTimeout(refresh, 1000);
}

followLock();
setTimeout(refresh, 1000);
