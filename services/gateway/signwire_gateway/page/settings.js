// The settings dialog: camera, alphabet, confirming, vocabulary, and addresses for other apps.

import { namedCameras } from "./camera.js";
import { $ } from "./dom.js";
import { onSubmit, report } from "./feedback.js";
import { titleOf } from "./labels.js";

export const OPENED_SOURCE = "opened";
export const ANY_CAMERA = "any";

/** `page` gives the present `about`, `course`, `session`, `state` and `source`, and `chooseSource(source)`. */
export function setUpSettings(page) {
  const configure = (change) =>
    report($("#choices"), async () => {
      try {
        await page.session.request("PATCH", "", change);
      } catch (error) {
        showSettings(page);
        throw error;
      }
    });
  $("#camera").onchange = ({ target }) => page.chooseSource(target.value);
  $("#alphabet").onchange = ({ target }) => configure({ alphabet: target.value });
  $("#confirm").onchange = ({ target }) => configure({ confirm: target.checked });

  onSubmit($("#vocabulary"), ({ text }) =>
    report($("#vocabulary"), async () => {
      await page.session.request("PUT", "/vocabulary", { text: text.value });
      text.defaultValue = text.value;
      return "Saved.";
    }),
  );

  for (const button of document.querySelectorAll("#addresses button")) {
    button.onclick = () => report($("#addresses"), () => copy(button.previousElementSibling));
  }
}

export function showSettings({ about, course, session, state }) {
  const alphabets = about.alphabets.map((alphabet) => new Option(titleOf(alphabet), alphabet.name));
  if (course.taught) alphabets.push(new Option(`Your own ${titleOf(course.base)}`, course.taught));
  $("#alphabet").replaceChildren(...alphabets);
  $("#alphabet").value = state.alphabet ?? about.alphabet;
  $("#confirm").checked = state.confirm;
  $("#captions-address").value = session.address("/captions", { session: session.name });
  $("#video-address").value = session.address(`${session.path}/video.mjpeg`);
}

export async function showCameras(page) {
  const options = (await namedCameras()).map(({ label, deviceId }) => new Option(label, deviceId));
  if (!options.length) options.push(new Option("This browser's camera", ANY_CAMERA));
  const opened = page.about?.camera
    ? [new Option("The source that Signwire opened", OPENED_SOURCE)]
    : [];
  $("#camera").replaceChildren(...opened, ...options);
  $("#camera").value = page.source;
  if (!$("#camera").value) options[0].selected = true;
}

/** Until the stored words are in the box it cannot be saved, which would overwrite them. */
export function showVocabulary(session) {
  const [text, save] = $("#vocabulary").elements;
  const sameSession = text.dataset.session === session.name;
  if (sameSession && text.value !== text.defaultValue) return; // Edits that are not yet saved stay.
  if (!sameSession) text.disabled = save.disabled = true;
  report($("#vocabulary"), async () => {
    const stored = await session.get("/vocabulary");
    if (sameSession && text.value !== text.defaultValue) return;
    text.value = text.defaultValue = stored.text;
    text.dataset.session = session.name;
    text.disabled = save.disabled = false;
  });
}

async function copy(input) {
  input.select();
  if (!navigator.clipboard) return "The address is selected, for you to copy.";
  await navigator.clipboard.writeText(input.value);
  return "Copied.";
}
