// Keeps the screen on while the camera is, since someone who is spelling never touches it.

let wanted = false;
let lock = Promise.resolve();

export function keepAwake(on) {
  wanted = on;
  lock = lock
    .then((held) => held?.release())
    .then(() => (wanted ? navigator.wakeLock?.request() : null))
    .catch(() => null); // It is refused in the background and on a low battery.
}

document.addEventListener("visibilitychange", () => keepAwake(wanted));
