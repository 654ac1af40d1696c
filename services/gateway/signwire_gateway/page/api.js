// Requests to the gateway.

// A request that hangs must not stop the page from reconnecting.
const TIMEOUT_MS = 10_000;

/** Its message is fit to show. `status` is 0 if there was no answer. */
export class ApiError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }

  get refused() {
    return this.status === 401 || this.status === 403;
  }
}

export async function request(
  method,
  path,
  { token, body, timeoutMs = TIMEOUT_MS, keepalive, stop } = {},
) {
  const headers = {};
  if (token) headers.Authorization = `Bearer ${token}`;
  if (body) headers["Content-Type"] = "application/json";
  const signal = AbortSignal.any([AbortSignal.timeout(timeoutMs), stop].filter(Boolean));
  let response;
  try {
    response = await fetch(path, {
      method,
      headers,
      signal,
      keepalive,
      body: body && JSON.stringify(body),
    });
  } catch {
    throw new ApiError(0, "Signwire did not answer. Check that it is running, then try again.");
  }
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  throw new ApiError(response.status, detail ?? `Signwire answered with error ${response.status}.`);
}

export async function json(method, path, options) {
  return (await request(method, path, options)).json();
}

/** One session's part of the API, with the token that opens it. */
export class Session {
  constructor(name, token) {
    this.name = name;
    this.token = token;
    this.path = `/api/sessions/${encodeURIComponent(name)}`;
  }

  request(method, part, body, options) {
    return request(method, this.path + part, { token: this.token, body, ...options });
  }

  async get(part = "") {
    return (await this.request("GET", part)).json();
  }

  /** An address that carries the token, for what cannot send a header. */
  address(path, query = {}) {
    const url = new URL(path, location.href);
    url.search = new URLSearchParams(this.token ? { ...query, token: this.token } : query);
    return url.href;
  }

  streamAddress(topics) {
    return this.address(`${this.path}/stream`, { topics }).replace(/^http/, "ws");
  }
}
