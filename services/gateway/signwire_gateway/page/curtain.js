// What stands in the picture's place when there is none: the cause, and what to do.

import { $, setIcon, setText } from "./dom.js";

const AGAIN = "Try again";
const CURTAINS = {
  connecting: { icon: "camera", title: "Connecting…" },
  starting: {
    icon: "camera",
    title: "Starting the camera…",
    advice: "If your browser asks, allow it. The video goes only to Signwire.",
  },
  waiting: { icon: "camera", title: "Waiting for the picture…" },
  off: {
    icon: "camera-off",
    title: "The camera is off",
    advice: "You can still type something to say.",
    action: "Turn the camera on",
  },
  refused: {
    icon: "camera-off",
    title: "The camera is blocked",
    advice: "Press the icon beside this page's address, and allow the camera.",
    action: AGAIN,
  },
  missing: {
    icon: "camera-off",
    title: "No camera was found",
    advice: "Plug one in, or type what you want to say.",
    action: AGAIN,
  },
  busy: {
    icon: "camera-off",
    title: "The camera would not start",
    advice: "Close other apps that use it, or choose another in Settings.",
    action: AGAIN,
  },
  unplugged: {
    icon: "camera-off",
    title: "The camera has stopped",
    advice: "Check that it is plugged in and still allowed.",
    action: AGAIN,
  },
  insecure: {
    icon: "warning",
    title: "The camera needs HTTPS",
    advice:
      "Browsers offer it only on localhost or an https:// address. Start Signwire with a certificate, or type what you want to say.",
  },
  taken: {
    icon: "camera-off",
    title: "Signwire is open in another tab",
    advice: "One tab at a time can use the camera.",
    action: "Use this tab",
  },
  lost: {
    icon: "warning",
    title: "Connection lost",
    advice:
      "Check that Signwire is running and that you are on its network. This page reconnects by itself.",
  },
  rejected: { icon: "warning", title: "Signwire refused the connection" },
  finished: {
    icon: "spoken",
    title: "The video has ended",
    advice: "Its words are in the transcript.",
  },
  sourceLost: {
    icon: "camera-off",
    title: "The video source has stopped",
    advice: "Check the camera or stream that Signwire opened, or choose another in Settings.",
  },
};

/** Null opens the curtain. `detail` is the gateway's own advice, if it gave any. */
export function showCurtain(name, detail) {
  $("#curtain").hidden = !name;
  if (!name) return;
  const refusal = detail ? `${detail.replace(/\.$/, "")}. This page keeps trying.` : "";
  const { icon, title, advice = refusal, action = "" } = CURTAINS[name];
  setIcon($("#curtain"), icon);
  setText($("#curtain-title"), title);
  setText($("#curtain-advice"), advice);
  setText($("#curtain-action"), action);
  $("#curtain-action").hidden = !action;
}
