// Tells the person how a request went.

import { $ } from "./dom.js";

const problem = $("#problem");
problem.querySelector("button").onclick = () => (problem.hidden = true);

export function complain(sentence) {
  problem.querySelector("p").textContent = sentence;
  problem.hidden = false;
}

/** Runs `action`, and shows its fault under the transcript. */
export async function attempt(action) {
  problem.hidden = true;
  try {
    await action();
  } catch (error) {
    complain(error.message);
  }
}

/** Runs `action`, and shows the sentence that it returns, or its fault, in a part of a dialog. */
export async function report(part, action, meanwhile = "") {
  const result = part.querySelector(".result");
  result.classList.remove("bad");
  result.textContent = meanwhile;
  try {
    result.textContent = (await action()) ?? "";
  } catch (error) {
    result.classList.add("bad");
    result.textContent = error.message;
  }
}

/** Hands a form's fields to `action`, and ignores a second press while it runs. */
export function onSubmit(form, action) {
  let busy = false;
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    try {
      await action(form.elements);
    } finally {
      busy = false;
    }
  };
}
