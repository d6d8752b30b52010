// Asks for a locked match's password, once for the page and the game.
//
// A page on plain HTTP has no crypto.subtle, so the browser's own HTTP Digest proves the password
// without sending it. The server answers a wrong one with 403, for which no browser opens its box.
"use strict";

// stored reads an item of localStorage or sessionStorage, after writing it if a value is given.
// A browser may forbid storage, and then nothing is remembered.
function stored(area, key, value) {
  try {
    if (value !== undefined) window[area].setItem(key, value);
    return window[area].getItem(key) ?? "";
  } catch {
    return value ?? "";
  }
}

const storedPassword = (value) => stored("localStorage", "lanfall/password", value);

const passwordRight = 204;
const passwordWrong = 403;

// tryPassword resolves to the server's status, or to 0 if it does not answer.
function tryPassword(password) {
  // Browsers differ in how they encode a password, but not in how they encode hexadecimal digits.
  const hex = [...new TextEncoder().encode(password.normalize("NFC"))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  // A new path keeps the browser from answering with its last attempt.
  const attempt = Math.random().toString(36).slice(2);
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("GET", `/unlock/${attempt}/`, true, attempt, hex);
    request.timeout = 5000;
    request.onloadend = () => resolve(request.status);
    request.send();
  });
}

// unlock resolves to the right password, which it first looks for among those remembered.
async function unlock(carried) {
  const known = carried || storedPassword();
  if (known) {
    const status = await tryPassword(known);
    if (status === passwordRight) return storedPassword(known);
    if (status === passwordWrong) storedPassword("");
  }
  const form = document.getElementById("unlock");
  const verdict = form.querySelector("output");
  const field = form.elements.password;
  form.hidden = false;
  field.focus({ preventScroll: true });
  return new Promise((resolve) => {
    form.onsubmit = async (event) => {
      event.preventDefault();
      const password = field.value;
      verdict.value = "Checking…";
      const status = await tryPassword(password);
      if (status === passwordRight) {
        form.hidden = true;
        form.reset();
        return resolve(storedPassword(password));
      }
      verdict.value = {
        [passwordWrong]: "That is not the password. Capital letters matter.",
        429: "Too many wrong passwords. Wait a few seconds.",
      }[status] ?? "The server does not answer.";
      field.select();
    };
  });
}
