// Starts the page, and decides which session and which camera it shows.

import { accessToken, enter, ownSession } from "./access.js";
import { Session } from "./api.js";
import { keepAwake } from "./awake.js";
import { Camera } from "./camera.js";
import { Course } from "./course.js";
import { showCurtain } from "./curtain.js";
import { $, setIcon, setText } from "./dom.js";
import { attempt, complain } from "./feedback.js";
import { FrameSender } from "./frames.js";
import { unhush } from "./hush.js";
import { Link } from "./link.js";
import { recall, remember } from "./memory.js";
import { setUpPartner, showChart } from "./partner.js";
import { showPicture } from "./picture.js";
import { clearReading, read } from "./reading.js";
import {
  ANY_CAMERA,
  OPENED_SOURCE,
  setUpSettings,
  showCameras,
  showSettings,
  showVocabulary,
} from "./settings.js";
import { Talk } from "./talk.js";
import { setUpTeaching, showTeaching } from "./teach.js";

const TOPICS = "state,word,revision,erased,speech,sound,draft,prediction,cover,end,video";
const STALE_PICTURE_MS = 3000; // A frozen picture must not pass for a live one.
const ABANDONED_MS = 30_000; // Signwire has been stopped, so the camera's light should go out.

const otherTabs = new BroadcastChannel("signwire.camera");
const link = new Link({ address, opened, message, closed });
const camera = new Camera(cameraChanged);
const frames = new FrameSender(link);
const talk = new Talk(link);

const page = {
  about: null,
  session: null,
  state: null,
  /** Whether the person has chosen this browser's camera over a source that Signwire opened. */
  prefersOwn: false,
  get ownCamera() {
    return this.prefersOwn || !this.about?.camera;
  },
  get source() {
    return this.ownCamera ? camera.track?.getSettings().deviceId : OPENED_SOURCE;
  },
  get hasPicture() {
    return !curtain();
  },
  chooseSource,
};
page.course = new Course(page, showChoices);
let trouble = { name: "connecting" }; // Why there is no connection.
let ending = null; // How a source that Signwire opened came to an end.
let pictureTimer = null; // Runs while pictures are arriving.
let abandonTimer = null; // Runs while there is no connection.
let cameraWanted = true;

async function address() {
  page.about = await enter();
  page.session = page.ownCamera
    ? await ownSession()
    : new Session(page.about.camera, accessToken());
  return page.session.streamAddress(TOPICS);
}

function opened() {
  const { limits } = page.about;
  trouble = ending = null;
  clearTimeout(abandonTimer);
  abandonTimer = null;
  frames.limit(limits.frames_per_s);
  talk.open(page.session);
  page.course.refresh().catch((error) => complain(error.message));
  if (!$("#teach").open) unhush(page).catch((error) => complain(error.message));
  if ($("#settings").open) showVocabulary(page.session);
  if (!page.ownCamera) camera.stop();
  else if (cameraWanted && camera.state === "off") startCamera();
  show();
}

function closed({ taken, detail }) {
  trouble = { name: taken ? "taken" : detail ? "rejected" : "lost", detail };
  if (taken) camera.stop();
  abandonTimer ??= setTimeout(() => camera.stop(), ABANDONED_MS);
  pictureStopped();
}

function message(message) {
  talk.take(message);
  if (message.topic === "state") {
    // A repeat of the same settings must not undo a choice that is on its way.
    const news = ["session", "confirm", "alphabet"].some(
      (key) => message[key] !== page.state?.[key],
    );
    page.state = message;
    if (news) showChoices();
    show();
  } else if (message.topic === "end" && !page.ownCamera && message.reason !== "silence") {
    ending = message.reason === "finished" ? "finished" : "sourceLost";
    show();
  } else if (page.ownCamera && !camera.track) {
    return; // The last frames of a camera that is now off.
  } else if (message.topic === "video") {
    showPicture(message, page.ownCamera ? camera.facesUser : page.about.mirrored);
    pictureArrived();
  }
  read(message);
}

function showChoices() {
  showSettings(page);
  showChart(page.course.reading);
  showTeaching(page.course);
}

function pictureArrived() {
  const first = !pictureTimer;
  clearTimeout(pictureTimer);
  pictureTimer = setTimeout(pictureStopped, STALE_PICTURE_MS);
  if (!first) return;
  if (ending === "sourceLost") ending = null;
  show();
}

function pictureStopped() {
  clearTimeout(pictureTimer);
  pictureTimer = null;
  clearReading();
  show();
}

function startCamera() {
  cameraWanted = true;
  otherTabs.postMessage("starting");
  camera.start(recall("camera"));
}

function cameraChanged() {
  frames.follow(camera.track);
  keepAwake(Boolean(camera.track));
  showCameras(page);
  pictureStopped();
}

function chooseSource(source) {
  const wasOwn = page.ownCamera;
  page.prefersOwn = source !== OPENED_SOURCE;
  if (page.prefersOwn) remember("camera", source === ANY_CAMERA ? null : source);
  if (wasOwn && page.ownCamera && trouble?.name !== "taken") return startCamera();
  cameraWanted = true;
  reconnect();
}

function reconnect() {
  trouble = { name: "connecting" };
  camera.stop();
  link.connect();
}

function curtain() {
  if (ending === "finished" && trouble) return ending; // `run` exits when its file is over.
  if (trouble) return trouble.name;
  if (page.ownCamera && camera.state !== "on") return camera.state;
  return pictureTimer ? null : (ending ?? "waiting");
}

function show() {
  showCurtain(curtain(), trouble?.detail);
  const paused = Boolean(page.state?.paused);
  setIcon($("#pause"), paused ? "play" : "pause");
  setText($("#pause span"), paused ? "Resume" : "Pause");
  $("#pause").classList.toggle("primary", paused);
  $("#pause").disabled = Boolean(trouble);
  $("#open-settings").disabled = $("#open-teach").disabled = !page.state;
  $("#stop-camera").hidden = !camera.track;
}

// A tab left from an earlier run would reconnect, and take the camera from the one just opened.
otherTabs.onmessage = () => {
  if (trouble?.name === "lost" && page.ownCamera) link.giveWay();
};

$("#pause").onclick = () =>
  attempt(() => page.session.request("PATCH", "", { paused: !page.state.paused }));
$("#stop-camera").onclick = () => {
  cameraWanted = false;
  camera.stop();
  $("#curtain-action").focus();
};
$("#curtain-action").onclick = () => (trouble ? reconnect() : startCamera());
for (const name of ["answer", "chart", "teach", "settings", "erase"]) {
  $(`#open-${name}`).onclick = () => $(`#${name}`).showModal();
}
$("#open-settings").addEventListener("click", () => {
  showSettings(page);
  showCameras(page);
  showVocabulary(page.session);
});

setUpSettings(page);
setUpPartner();
setUpTeaching(page);
show();
link.connect();
