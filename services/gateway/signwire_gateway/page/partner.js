// The rendered hand, for whoever does not fingerspell: the chart, and a typed reply as a video.

import { accessToken } from "./access.js";
import { request } from "./api.js";
import { $, element, setText } from "./dom.js";
import { complain, onSubmit, report } from "./feedback.js";
import { titleOf } from "./labels.js";

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const SPELLING_TIMEOUT_MS = 180_000; // A long, slow reply is minutes of video.

const video = $("#spelled");

export function setUpPartner() {
  $("#handshapes").append(...[...LETTERS].map(cardOf));
  $("#open-chart").addEventListener("click", () =>
    loadChart().catch((error) => complain(error.message)),
  );
  $("#answer").onclose = () => video.pause();
  onSubmit($("#spelling"), (fields) =>
    report($("#spelling"), () => spell(fields), "Drawing the hand…"),
  );
}

export function showChart(alphabet) {
  $("#other-alphabet").hidden = alphabet.name === "asl";
  setText(
    $("#other-alphabet"),
    `Signwire is reading ${titleOf(alphabet)}, and this chart is for ASL letters only. The open palm and the thumb may not work, but lowering your hand always ends a word.`,
  );
}

function cardOf(letter) {
  const name = letter.toUpperCase();
  const picture = element("img", { alt: `The handshape for ${name}` });
  picture.dataset.letter = letter;
  return element("li", {}, picture, element("span", { ariaHidden: "true" }, name));
}

/** One at a time, so that drawing them does not hold up the camera. */
async function loadChart() {
  for (const picture of document.querySelectorAll("#handshapes img:not([src])")) {
    picture.src = await handshapeAddress(picture.dataset.letter);
  }
}

export async function handshapeAddress(letter) {
  const response = await request("GET", `/api/handshapes/${letter}.png`, { token: accessToken() });
  return URL.createObjectURL(await response.blob());
}

async function spell({ text, pace, left }) {
  const response = await request("POST", "/api/spelling", {
    token: accessToken(),
    body: { text: text.value, pace: Number(pace.value), left_handed: left.checked },
    timeoutMs: SPELLING_TIMEOUT_MS,
  });
  URL.revokeObjectURL(video.src);
  video.src = URL.createObjectURL(await response.blob());
  video.hidden = false;
  video.autoplay = $("#answer").open;
}
