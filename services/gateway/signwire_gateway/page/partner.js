// The rendered hand, for whoever does not fingerspell: the chart, and a typed reply as a video.

import { accessToken } from "./access.js";
import { request } from "./api.js";
import { $, element } from "./dom.js";
import { complain, onSubmit, report } from "./feedback.js";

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

function cardOf(letter) {
  const name = letter.toUpperCase();
  const picture = element("img", { alt: `The handshape for ${name}` });
  picture.dataset.letter = letter;
  return element("li", {}, picture, element("span", { ariaHidden: "true" }, name));
}

/** One at a time, so that drawing them does not hold up the camera. */
async function loadChart() {
  for (const picture of document.querySelectorAll("#handshapes img:not([src])")) {
    const path = `/api/handshapes/${picture.dataset.letter}.png`;
    const response = await request("GET", path, { token: accessToken() });
    picture.src = URL.createObjectURL(await response.blob());
  }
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
