// The access token, and this browser's own session.

import { json, Session } from "./api.js";
import { $ } from "./dom.js";
import { recall, remember } from "./memory.js";

const dialog = $("#access");

export const accessToken = () => recall("access");

/** Asks the gateway about itself, and the person for a token until one is accepted. */
export async function enter() {
  takeTokenFromAddress();
  for (;;) {
    try {
      return await json("GET", "/api/about", { token: accessToken() });
    } catch (error) {
      if (!error.refused) throw error;
      remember("access", await askForToken());
    }
  }
}

/** The session of the last visit, or a new one if that can no longer be opened. */
export async function ownSession() {
  const last = recall("session");
  if (last) {
    const session = new Session(last.session, last.token);
    try {
      await session.get();
      return session;
    } catch (error) {
      if (!error.refused && error.status !== 404) throw error;
    }
  }
  const made = await json("POST", "/api/sessions", { token: accessToken() });
  remember("session", made);
  return new Session(made.session, made.token);
}

function takeTokenFromAddress() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  remember("access", token);
  history.replaceState(null, "", location.pathname);
}

function askForToken() {
  const form = dialog.querySelector("form");
  form.reset();
  form.querySelector(".result").textContent = accessToken() ? "That token was not accepted." : "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(form.elements.token.value.trim());
  });
}

// Pasting the printed address into a tab that has the page open changes only the fragment.
addEventListener("hashchange", () => location.reload());
