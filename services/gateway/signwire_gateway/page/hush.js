// Pauses a session while signs are recorded, so that none is spoken, and puts it back afterwards.

import { recall, remember } from "./memory.js";

// A tab can be killed without warning, so the next visit must know that the pause was the page's.
const keyOf = (session) => `hushed.${session.name}`;

/** A pause of the person's own is left as it is. */
export async function hush({ session, state }) {
  if (!state.paused) remember(keyOf(session), true);
  await session.request("PATCH", "", { paused: true });
}

/** Its request outlives the tab. */
export async function unhush({ session }) {
  if (!session || !recall(keyOf(session))) return;
  await session.request("PATCH", "", { paused: false }, { keepalive: true });
  remember(keyOf(session), false);
}
