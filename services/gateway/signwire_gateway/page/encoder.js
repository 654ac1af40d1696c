// A worker that turns pictures into frame messages. It also keeps time for a tab in the
// background, whose own timers the browser slows to one a second.

const LONG_SIDE_PX = 640;
const JPEG_QUALITY = 0.8;
const TIME_BYTES = 8;

const canvas = new OffscreenCanvas(1, 1);
const context = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
let ticker;

onmessage = async ({ data: { picture, timeS, tickMs } }) => {
  if (picture) {
    postMessage(await encode(picture, timeS).catch(() => null));
  } else {
    clearInterval(ticker);
    if (tickMs) ticker = setInterval(() => postMessage("tick"), tickMs);
  }
};

async function encode(picture, timeS) {
  const scale = Math.min(1, LONG_SIDE_PX / Math.max(picture.width, picture.height));
  canvas.width = Math.round(picture.width * scale);
  canvas.height = Math.round(picture.height * scale);
  context.drawImage(picture, 0, 0, canvas.width, canvas.height);
  picture.close();
  const jpeg = await canvas.convertToBlob({ type: "image/jpeg", quality: JPEG_QUALITY });
  const frame = new Uint8Array(TIME_BYTES + jpeg.size);
  new DataView(frame.buffer).setFloat64(0, timeS, true);
  frame.set(new Uint8Array(await jpeg.arrayBuffer()), TIME_BYTES);
  return frame;
}
