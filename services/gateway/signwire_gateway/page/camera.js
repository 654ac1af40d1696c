// Opens and closes this browser's camera.

// Wishes, not demands. Unless told not to, a browser crops a wide picture to fit them.
const WANTED = { width: 640, height: 480, frameRate: 30, resizeMode: "none" };
const STATE_OF_ERROR = {
  NotAllowedError: "refused",
  SecurityError: "refused",
  NotFoundError: "missing",
  OverconstrainedError: "missing",
};

export class Camera {
  /** `off`, `starting`, `on`, or a fault: `refused`, `missing`, `busy`, `unplugged`, `insecure`. */
  state = "off";
  track = null;
  #changed;
  #attempt = 0;

  constructor(changed) {
    this.#changed = changed;
  }

  /** Desktop cameras do not say which way they face, and nearly all face the user. */
  get facesUser() {
    return this.track?.getSettings().facingMode !== "environment";
  }

  async start(deviceId) {
    if (!navigator.mediaDevices) return this.stop("insecure");
    this.stop("starting");
    const attempt = this.#attempt;
    try {
      const track = await open(deviceId);
      if (attempt !== this.#attempt) return track.stop();
      track.onended = () => this.stop("unplugged");
      this.track = track;
      this.state = "on";
      this.#changed();
    } catch (error) {
      if (attempt === this.#attempt) this.stop(STATE_OF_ERROR[error.name] ?? "busy");
    }
  }

  stop(state = "off") {
    this.#attempt++;
    this.track?.stop();
    this.track = null;
    this.state = state;
    this.#changed();
  }
}

/** A browser names its cameras only once it has been allowed to use one. */
export async function namedCameras() {
  const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
  return devices.filter((device) => device.kind === "videoinput" && device.label);
}

async function open(deviceId) {
  const which = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: "user" };
  try {
    const stream = await navigator.mediaDevices.getUserMedia({ video: { ...WANTED, ...which } });
    return stream.getVideoTracks()[0];
  } catch (error) {
    // The camera of the last visit may be gone.
    if (deviceId && STATE_OF_ERROR[error.name] === "missing") return open(null);
    throw error;
  }
}
