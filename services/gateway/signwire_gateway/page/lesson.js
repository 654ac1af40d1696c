// Prompts each sign beside the live picture, counts down, and records it.

import { $, setText } from "./dom.js";
import { isWord, nameOf } from "./labels.js";
import { handshapeAddress } from "./partner.js";
import { showRecording } from "./reading.js";

const COUNTDOWN_S = 3;
const TAKE_S = 3; // A moving sign is read only if it is over within 3.5 s.
const MOVING_TAKES = 3;
const OUTCOME_MS = 1500; // Long enough to read, and to lower the hand.
const REFUSED = 400; // As when no hand was seen, which need not stop the next sign.

const screen = $(".screen");
const lesson = $("#lesson");

export function countOf(examples, moving) {
  return `${examples} ${moving ? "take" : "example"}${examples === 1 ? "" : "s"}`;
}

/** There is one picture on the page, and the lesson borrows it. */
export function showLesson(on) {
  lesson.hidden = !on;
  $("#plan").hidden = on;
  (on ? lesson : $("#stage")).prepend(screen);
  showRecording(on);
}

/**
 * Records `{label, moving, drawn}` signs until `stop` is aborted. Returns the labels that were
 * `kept`, and `notes` on the others.
 */
export async function giveLesson(course, signs, crops, stop) {
  const takes = signs.flatMap((sign) => Array(sign.moving ? MOVING_TAKES : 1).fill(sign));
  const [kept, notes] = [new Set(), new Set()];
  for (const [index, sign] of takes.entries()) {
    const { label, moving } = sign;
    const name = nameOf(label);
    showSign(sign, `Take ${index + 1} of ${takes.length}`);
    for (let left = COUNTDOWN_S; left > 0; left--) {
      cue("ready", left, moving ? `Get ready to sign ${name}.` : `Form ${name}, and hold it.`);
      await wait(1000, stop);
    }
    if (stop.aborted) break;
    cue("recording", "●", `Recording. ${moving ? "Sign it once, now." : "Turn it a little."}`);
    try {
      const taken = await course.record({ label, seconds: TAKE_S, moving, crops }, stop);
      kept.add(taken.label);
      cue("kept", "✓", outcomeOf(taken, moving));
    } catch (error) {
      if (stop.aborted) {
        notes.add(`The unfinished take of ${name} was dropped.`);
        break;
      }
      if (error.status !== REFUSED) throw error;
      notes.add(`A take of ${name} failed. ${error.message}.`);
      cue("missed", "!", `${error.message}.`);
    }
    await wait(OUTCOME_MS, stop);
  }
  return { kept: [...kept], notes: [...notes] };
}

function outcomeOf({ examples, duplicates }, moving) {
  if (!examples) return "Nothing new: it was just like your earlier takes.";
  const dropped = duplicates ? `, and dropped ${duplicates} alike` : "";
  return `Kept ${countOf(examples, moving)}${dropped}.`;
}

function showSign({ label, drawn }, progress) {
  setText($("#lesson-progress"), progress);
  setText($("#lesson-sign"), nameOf(label));
  $("#lesson-sign").classList.toggle("word", isWord(label));
  const picture = $("#lesson-picture");
  picture.hidden = !drawn;
  picture.alt = "";
  picture.removeAttribute("src");
  if (!drawn) return;
  handshapeAddress(label).then(
    (src) => Object.assign(picture, { src, alt: `The handshape for ${nameOf(label)}` }),
    () => (picture.hidden = true), // The letter's name is prompt enough.
  );
}

function cue(phase, mark, sentence) {
  lesson.dataset.phase = phase;
  setText($("#lesson-mark"), String(mark));
  setText($("#lesson-cue"), sentence);
}

function wait(ms, stop) {
  return new Promise((resolve) => {
    setTimeout(resolve, stop.aborted ? 0 : ms);
    stop.addEventListener("abort", resolve);
  });
}
