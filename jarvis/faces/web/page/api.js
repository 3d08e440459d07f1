// The token is kept in localStorage, and not in a cookie, which every other port of this host would be sent too.

const ANSWER_MILLISECONDS = 20_000;
/** The server sends a heartbeat every 15 s. A phone that changes network gets no other sign that a stream is dead. */
export const SILENCE_MILLISECONDS = 40_000;

/** The server said no. */
export class Refused extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** There was no answer, or none that counts: the same request may work later. */
export class Unreachable extends Error {
  constructor(message = "Jarvis can't be reached: check the network, and that his computer is on.") {
    super(message);
  }
}

/** The API's refusals are worded for programmers. */
function failure(status, { detail, limit }) {
  if (status === 429) return new Unreachable("That was too much at once: wait a moment.");
  if (!detail) return new Unreachable(); // A proxy answered in his place.
  if (limit) return new Refused(`That is too long: shorten it to ${limit.toLocaleString()} characters.`, status);
  const plain = {
    403: "Jarvis is not served at this address: open the link that `jarvis serve` prints.",
    413: "That is too long: send less at a time.",
    422: "Jarvis can't take that as it is: change it and try again.",
  };
  return new Refused(plain[status] ?? detail, status);
}

function unreachable() {
  throw new Unreachable();
}

async function request(method, path, body, signal, token) {
  const headers = { authorization: `Bearer ${token}` };
  if (body && !(body instanceof Blob)) {
    headers["content-type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await fetch(`/api/${path}`, { method, headers, body, signal }).catch(unreachable);
  if (response.ok) return response;
  if (response.status === 401 && token === localStorage.token) dispatchEvent(new Event("signed-out"));
  throw failure(response.status, await response.json().catch(() => ({})));
}

export async function call(method, path, body, token = localStorage.token) {
  const response = await request(method, path, body, AbortSignal.timeout(ANSWER_MILLISECONDS), token);
  return response.status === 204 ? null : response.json().catch(unreachable);
}

/** Gives a function that runs `work`, and once more if it is called while that is under way. */
export function oneAtATime(work) {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    while (isWanted && !isRunning) {
      [isWanted, isRunning] = [false, true];
      await work().finally(() => (isRunning = false));
    }
  };
}

/** Server-sent events, until `hangUp` is aborted. EventSource can send neither a token nor a body. */
export async function* events(method, path, body, hangUp = new AbortController()) {
  const response = await request(method, path, body, hangUp.signal, localStorage.token);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  const read = () => {
    const silence = setTimeout(() => hangUp.abort(), SILENCE_MILLISECONDS);
    return reader.read().catch(unreachable).finally(() => clearTimeout(silence));
  };
  let partial = "";
  try {
    for (let piece; !(piece = await read()).done; ) {
      const frames = (partial + piece.value).split("\n\n");
      partial = frames.pop();
      for (const frame of frames) {
        const event = frame.startsWith("data: ") ? JSON.parse(frame.slice("data: ".length)) : { type: "heartbeat" };
        if (event.type === "error") throw new Refused(event.message);
        yield event;
      }
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}
