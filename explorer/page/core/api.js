// Sends one request, and reads the events that answer it.

/** @import { Answers, Failure, Reply } from "./types.js" */

/** A request that the server refused, or that did not reach it. */
export class Refusal extends Error {
  /** @param {Failure} failure */
  constructor(failure) {
    super(failure.error);
    this.place = failure.place;
    this.missing = failure.missing;
  }
}

const UNREACHABLE = "The server is not answering. Start `endlore serve` again, and then try again.";

/**
 * @template {keyof Answers} C
 * @param {C} command
 * @param {object} request
 * @param {{signal?: AbortSignal, forms?: string, onProgress?: (line: string) => void}} [options]
 *   `forms` is `text` or `markup`, to have that as well
 * @returns {Promise<Reply<Answers[C]>>}
 */
export async function send(command, request, { signal, forms = "", onProgress } = {}) {
  /** @type {Reply<Answers[C]>} */
  const reply = { responses: [], notices: [], text: "", markup: "" };
  try {
    const response = await fetch(`api/${command}?${forms}`, {
      method: "POST",
      headers: { accept: "text/event-stream", "content-type": "application/json" },
      body: JSON.stringify(request),
      signal,
    });
    if (!response.ok || !response.body) throw new Refusal(await response.json());
    for await (const { name, data } of events(response.body)) {
      if (name === "error") throw new Refusal(data);
      if (name === "end") return reply;
      if (name === "progress") onProgress?.(data);
      if (name === "notice") reply.notices.push(data);
      if (name === "response") reply.responses.push(data);
      if (name === "text" || name === "markup") reply[name] = data;
    }
  } catch (error) {
    if (error instanceof Refusal || signal?.aborted) throw error;
  }
  throw new Refusal({ error: UNREACHABLE });
}

/** @param {ReadableStream<BufferSource>} body */
async function* events(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const frames = (unread + chunk.value).split("\n\n");
    unread = frames.pop() ?? "";
    for (const frame of frames) {
      const [name, data] = frame.split("\n");
      yield { name: name.slice("event: ".length), data: JSON.parse(data.slice("data: ".length)) };
    }
  }
}

/**
 * @template {object} T
 * @param {T | Failure} response
 * @returns {response is Failure}
 */
export function isFailure(response) {
  return "error" in response;
}

/**
 * The first response, unless it is a failure.
 * @template {object} T
 * @param {Reply<T>} reply
 * @returns {T}
 */
export function first(reply) {
  const response = reply.responses[0];
  if (isFailure(response)) throw new Refusal(response);
  return response;
}
