// The current letter, the word so far, and a hint on what the camera sees.

import { $, setText } from "./dom.js";
import { isWord, nameOf } from "./labels.js";

const SETTLE_MS = 700; // A hand drops out of view after every word, and needs no hint for that.
const STALE_LETTER_MS = 1000; // The video goes on when the tracker or the classifier has stopped.
const SMALL_PALM = 0.06; // Of the picture's long side: under 40 px, where fingers start to blur.
const [WRIST, MIDDLE_KNUCKLE] = [0, 9];
const GESTURES = new Map([
  ["palm", "Open palm: end the word"],
  ["thumb_down", "Thumb down: delete a letter"],
]);

const hint = $("#hint");
const now = { paused: false, covered: false, obscured: false, label: null, framing: "" };
let recording = false;
let predictedMs = 0;
let candidate = { framing: "", sinceMs: 0 };

export function read(message) {
  switch (message.topic) {
    case "state":
      now.paused = message.paused;
      break;
    case "cover":
      now.covered = message.on;
      break;
    case "draft":
      setText($("#draft"), message.text);
      break;
    case "prediction":
      predictedMs = performance.now();
      showLetter(message);
      break;
    case "video":
      now.obscured = message.obscured;
      settle(framingOf(message));
      if (performance.now() - predictedMs > STALE_LETTER_MS) showLetter({ label: null });
      break;
    default:
      return;
  }
  showHint();
}

export function clearReading() {
  Object.assign(now, { covered: false, obscured: false, framing: "" });
  setText($("#draft"), "");
  showLetter({ label: null });
  showHint();
}

/** While a sign is recorded, the hint is on framing and not on reading. */
export function showRecording(on) {
  recording = on;
  showHint();
}

function showLetter({ label, confidence }) {
  now.label = label;
  const isLetter =
    label !== null && !["rest", "between", "repeat"].includes(label) && !GESTURES.has(label);
  setText($("#letter"), isLetter ? nameOf(label) : "");
  $("#letter").classList.toggle("word", isLetter && isWord(label));
  setText($("#percent"), isLetter ? `${Math.round(100 * confidence)}%` : "");
  $("#confidence").value = isLetter ? confidence : 0;
}

function framingOf({ width, height, hands }) {
  const seen = hands.map((hand) => hand.landmarks).filter(Boolean);
  if (!seen.length) return "No hand in view";
  const outside = ([x, y]) => x < 0 || y < 0 || x > width || y > height;
  if (seen.every((points) => points.some(outside))) return "Bring your whole hand into view";
  const palm = (points) =>
    Math.hypot(...points[WRIST].map((v, i) => v - points[MIDDLE_KNUCKLE][i]));
  const small = seen.every((points) => palm(points) < SMALL_PALM * Math.max(width, height));
  return small ? "Move your hand closer" : "";
}

function settle(framing) {
  const nowMs = performance.now();
  if (framing !== candidate.framing) candidate = { framing, sinceMs: nowMs };
  now.framing = nowMs - candidate.sinceMs >= SETTLE_MS ? framing : "";
}

function showHint() {
  setText(hint, hintText());
  hint.hidden = !hint.textContent;
}

function hintText() {
  if (now.paused && !recording) return "Paused: nothing you spell is read";
  if (now.obscured) return "The picture is hidden until hands can be checked";
  if (now.covered) return "A gesture is being hidden";
  if (recording) return now.framing;
  return GESTURES.get(now.label) ?? now.framing;
}
