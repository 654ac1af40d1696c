// The latest words alone, to lie over a video in OBS.

import { ApiError, json, Session } from "./api.js";
import { $, setText } from "./dom.js";
import { Link } from "./link.js";
import { recall } from "./memory.js";

const LINGER_MS = 8000; // Longer than a slow speller takes over the next word.
const MAX_WORDS = 30; // More than two lines hold.

const query = new URLSearchParams(location.search);
const words = new Map();
let timer;

async function address() {
  const token = query.get("token");
  const session = query.has("session")
    ? new Session(query.get("session"), token)
    : await likeliest(token);
  await session.get(); // A WebSocket that is refused may not say why.
  return session.streamAddress("word,revision,erased");
}

/** The source that Signwire opened, or else this browser's own session. */
async function likeliest(token) {
  token ??= recall("access");
  const { camera } = await json("GET", "/api/about", { token });
  if (camera) return new Session(camera, token);
  const own = recall("session");
  if (own) return new Session(own.session, own.token);
  throw new ApiError(404, "Copy the captions' address from Settings on the Signwire page.");
}

function message(word) {
  if (word.topic === "erased") return clear();
  if (word.topic !== "word" && word.topic !== "revision") return;
  // An audience is shown only what would be spoken.
  if (word.deleted || word.held || word.unsure) words.delete(word.id);
  else words.set(word.id, word.text);
  if (words.size > MAX_WORDS) words.delete(words.keys().next().value);
  setText($("#captions"), [...words.values()].join(" "));
  clearTimeout(timer);
  timer = setTimeout(clear, LINGER_MS);
}

function clear() {
  words.clear();
  setText($("#captions"), "");
}

new Link({
  address,
  message,
  opened: () => setText($("#problem"), ""),
  // A lost connection is not put on air, but a wrong address needs mending.
  closed: ({ detail }) => setText($("#problem"), detail ?? ""),
}).connect();
