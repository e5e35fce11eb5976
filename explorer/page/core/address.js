// The address, as in `#/explore?fen=...&moves=a1g1,h8h7&metric=dtm`. It holds all that a bookmark needs.

/** @import { Settings } from "./types.js" */

/**
 * @typedef {object} Address
 * @property {string} job
 * @property {string} fen where the moves start; empty for the job's usual start
 * @property {string[]} moves
 * @property {boolean} flipped
 * @property {Settings} settings those that differ from the server's
 * @property {Record<string, string>} extras the job's own keys
 */

const SHARED_KEYS = ["fen", "moves", "flip", "board", "man", "promotions", "double_step", "metric", "rule50"];

/**
 * @param {string} hash
 * @returns {Address}
 */
export function readAddress(hash) {
  const [job, query] = hash.replace(/^#\/?/, "").split("?");
  const keys = new URLSearchParams(query);
  /** @type {Settings} */
  const settings = {};
  for (const key of /** @type {const} */ (["board", "promotions", "metric"])) {
    if (keys.has(key)) settings[key] = keys.get(key) ?? "";
  }
  for (const key of /** @type {const} */ (["double_step", "rule50"])) {
    if (keys.has(key)) settings[key] = keys.get(key) === "true";
  }
  if (keys.has("man")) settings.man = keys.getAll("man");
  return {
    job: job || "explore",
    fen: (keys.get("fen") ?? "").replaceAll("_", " "),
    moves: keys.get("moves")?.split(",") ?? [],
    flipped: keys.has("flip"),
    settings,
    extras: Object.fromEntries([...keys].filter(([key]) => !SHARED_KEYS.includes(key))),
  };
}

/** @param {Address} address */
export function writeAddress({ job, fen, moves, flipped, settings, extras }) {
  const keys = new URLSearchParams();
  const all = {
    fen: fen.replaceAll(" ", "_"),
    moves: moves.join(","),
    flip: flipped ? "1" : "",
    ...settings,
    ...extras,
  };
  for (const [key, values] of Object.entries(all)) {
    for (const value of [values].flat()) {
      if (value !== "" && value !== undefined) keys.append(key, String(value));
    }
  }
  return `#/${job}?${keys.toString().replaceAll("%2F", "/").replaceAll("%2C", ",")}`;
}
