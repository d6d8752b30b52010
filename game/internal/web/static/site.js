// Keeps the scores fresh. The server's template has escaped every name in them.
"use strict";

const board = document.getElementById("board");
const offline = document.getElementById("offline");
let shown = [];

// Only the sections that have changed are replaced, so that a link in another keeps the focus.
function show(html) {
  const sections = [...new DOMParser().parseFromString(html, "text/html").body.children];
  const texts = sections.map((section) => section.outerHTML);
  if (texts.length !== shown.length) {
    board.replaceChildren(...sections);
  } else {
    sections.forEach((section, i) => texts[i] !== shown[i] && board.children[i].replaceWith(section));
  }
  shown = texts;
}

async function refresh() {
  try {
    if (!document.hidden) {
      const response = await fetch("/board");
      if (!response.ok) throw new Error(response.statusText);
      show(await response.text());
      offline.hidden = true;
    }
  } catch {
    offline.hidden = false;
  }
  setTimeout(refresh, 1000);
}

setTimeout(refresh, 1000);
