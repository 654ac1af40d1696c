// Draws the censored video, with the skeleton of each tracked hand.

import { blobOf } from "./base64.js";
import { $ } from "./dom.js";

// MediaPipe's landmarks, as lines through the thumb, each finger and the knuckles.
const LINES = [
  [0, 1, 2, 3, 4],
  [0, 5, 6, 7, 8],
  [9, 10, 11, 12],
  [13, 14, 15, 16],
  [0, 17, 18, 19, 20],
  [5, 9, 13, 17],
];

const canvas = $("#picture");
const context = canvas.getContext("2d");
let newest = null;
let drawing = false;

/** Of the pictures that arrive while one is being decoded, only the newest is drawn. */
export async function showPicture(video, mirrored) {
  newest = video;
  if (drawing || document.hidden) return;
  drawing = true;
  try {
    while (newest) {
      const { pixels, hands } = newest;
      newest = null;
      draw(await createImageBitmap(blobOf(pixels, "image/jpeg")), hands, mirrored);
    }
  } finally {
    drawing = false;
  }
}

function draw(picture, hands, mirrored) {
  const { width, height } = picture;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  context.setTransform(mirrored ? -1 : 1, 0, 0, 1, mirrored ? width : 0, 0);
  context.drawImage(picture, 0, 0);
  picture.close();
  for (const { landmarks } of hands) {
    if (landmarks) drawSkeleton(landmarks, Math.max(width, height) / 320);
  }
}

function drawSkeleton(landmarks, linePx) {
  const bones = new Path2D();
  for (const [first, ...rest] of LINES) {
    bones.moveTo(...landmarks[first]);
    for (const joint of rest) bones.lineTo(...landmarks[joint]);
  }
  const joints = new Path2D();
  for (const [x, y] of landmarks) {
    joints.moveTo(x, y);
    joints.arc(x, y, 1.3 * linePx, 0, 2 * Math.PI);
  }
  // A dark edge keeps the lines visible on any skin and any wall.
  Object.assign(context, { lineJoin: "round", lineWidth: 2 * linePx, strokeStyle: "#06211f66" });
  context.stroke(bones);
  Object.assign(context, { lineWidth: linePx, strokeStyle: "#5fe6d6", fillStyle: "#fff" });
  context.stroke(bones);
  context.fill(joints);
}
