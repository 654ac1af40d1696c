// The teaching dialog: choose signs, record them, teach them, delete them.

import { $, element, icon, setText } from "./dom.js";
import { attempt, report } from "./feedback.js";
import { hush, unhush } from "./hush.js";
import { nameOf, titleOf } from "./labels.js";
import { countOf, giveLesson, showLesson } from "./lesson.js";

const ASL_STROKES = ["j", "z"];

const dialog = $("#teach");
const form = $("#signs");
let stopper = null; // Of the lesson that is under way.
let busy = false;

/** `page` gives the present `course`, `session` and `state`, and whether it `hasPicture`. */
export function setUpTeaching(page) {
  const { course } = page;
  form.onsubmit = (event) => {
    event.preventDefault();
    work(form, () => record(page));
  };
  $("#stop-lesson").onclick = () => stopper?.abort();
  $("#train").onclick = () => work($("#recorded"), () => teach(course), "Learning your signs…");
  $("#takes").onclick = ({ target }) => {
    const button = target.closest("button");
    if (button) work($("#recorded"), () => forget(course, button.value));
  };
  $("#open-forget").onclick = () => busy || $("#forget").showModal();
  $("#forget-all").onclick = () => work($("#recorded"), () => forgetAll(course));
  $("#open-teach").addEventListener("click", () => attempt(() => course.refresh()));

  // Reading resumes only now, since a hand that has just been recorded is often still up.
  const finish = () => {
    stopper?.abort();
    if (!busy) clearResults();
    attempt(() => unhush(page));
  };
  dialog.onclose = finish;
  addEventListener("pagehide", finish);
}

export function showTeaching(course) {
  const { base, reading, signs, taught } = course;
  const [from, now] = [titleOf(base), titleOf(reading)];
  form.hidden = base !== reading;
  $("#other-base").hidden = base === reading;
  setText(
    $("#other-base"),
    `Your recordings are for ${from}, and Signwire is reading ${now}. To add to them, choose ${from} in Settings. To teach ${now}, delete them.`,
  );
  setText($("#signs legend"), `Which ${from} signs does it misread?`);
  const labels = new Set([...base.letters, ...signs.map(({ label }) => label)]);
  showChoices([...labels]);
  $("#takes").replaceChildren(...signs.map(rowOf));
  $("#no-takes").hidden = signs.length > 0;
  $("#train").disabled = !signs.length;
  $("#open-forget").disabled = !signs.length && !taught;
}

/** Boxes that are there already stay, with their ticks and the focus. */
function showChoices(labels) {
  const shown = [...form.querySelectorAll("#letters input")].map(({ value }) => value);
  if (shown.join("\n") === labels.join("\n")) return;
  const ticked = tickedBoxes().map(({ value }) => value);
  const choiceOf = (value) => {
    const box = element("input", { type: "checkbox", value, checked: ticked.includes(value) });
    return element("label", {}, box, nameOf(value));
  };
  $("#letters").replaceChildren(...labels.map(choiceOf));
}

function rowOf({ label, examples, moving }) {
  const title = `Delete ${nameOf(label)}`;
  return element(
    "li",
    {},
    element("b", {}, nameOf(label)),
    element("span", {}, countOf(examples, moving)),
    element(
      "button",
      { className: "plain", value: label, title, ariaLabel: title },
      icon("delete"),
    ),
  );
}

const tickedBoxes = () => [...form.querySelectorAll("#letters :checked")];

/** One thing at a time. The buttons are not disabled meanwhile, which would drop the focus. */
async function work(part, action, meanwhile) {
  if (busy) return;
  setBusy(true);
  clearResults();
  const reveal = () => part.querySelector(".result").scrollIntoView({ block: "nearest" });
  const reported = report(part, action, meanwhile);
  reveal();
  await reported;
  setBusy(false);
  if (dialog.open && !dialog.contains(document.activeElement)) $("#recorded h3").focus();
  reveal();
}

function clearResults() {
  for (const result of dialog.querySelectorAll(".result")) result.textContent = "";
}

function setBusy(on) {
  busy = on;
  for (const button of dialog.querySelectorAll("#plan .row > button")) button.ariaDisabled = on;
}

function chosenSigns(course) {
  const { own, moves } = form.elements;
  const typed = own.value.trim().toLowerCase();
  const labels = new Set([...tickedBoxes().map(({ value }) => value), ...(typed ? [typed] : [])]);
  return [...labels].map((label) => {
    const known = course.base.letters.includes(label);
    const drawn = known && course.base.name === "asl";
    const moving = known ? drawn && ASL_STROKES.includes(label) : moves.checked;
    return { label, drawn, moving: course.find(label)?.moving ?? moving };
  });
}

async function record(page) {
  const { own, moves, crops } = form.elements;
  const signs = chosenSigns(page.course);
  if (!signs.length) throw new Error("Choose a sign first, or type one of your own.");
  if (!page.hasPicture) throw new Error("There is no picture. Close this, and start the camera.");
  stopper = new AbortController();
  const { signal } = stopper;
  await hush(page);
  if (signal.aborted) return unhush(page);

  const leave = () => {
    showLesson(false);
    $("#record").focus();
  };
  showLesson(true);
  $("#stop-lesson").focus();
  signal.onabort = leave;
  const { kept, notes } = await giveLesson(page.course, signs, crops.checked, signal).finally(() =>
    stopper.abort(),
  );
  for (const box of tickedBoxes()) box.checked = !kept.includes(box.value);
  if (kept.length && page.course.find(own.value.trim().toLowerCase())) {
    own.value = "";
    moves.checked = false;
  }
  if (!kept.length) throw new Error(["Nothing was recorded.", ...notes].join(" "));
  $("#train").focus();
  $("#train").scrollIntoView({ block: "nearest" });
  return [`Recorded ${kept.map(nameOf).join(", ")}. Now press Teach.`, ...notes].join(" ");
}

async function teach(course) {
  const sentences = await course.teach();
  const advice = sentences.filter((sentence) => sentence.includes(" Record "));
  const headline = advice.length
    ? "Taught, with more to record."
    : "Taught. Close this, and try it.";
  return [...new Set([headline, ...advice, ...sentences])].join("\n");
}

async function forget(course, label) {
  if (course.signs.length === 1) return forgetAll(course); // There is nothing to teach it afresh.
  await course.forget(label);
  return `Deleted ${nameOf(label)}.${course.taught ? "\nPress Teach, so that it is unlearned." : ""}`;
}

async function forgetAll(course) {
  await course.forgetAll();
  return "All that you taught is deleted.";
}
