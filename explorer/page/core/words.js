// Numbers and results in words.

/** @import { Colour, Outcome, Ply } from "./types.js" */

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} number */
export const grouped = (number) => number.toLocaleString("en");

/** @param {number} number */
export const roughly = (number) =>
  `about ${number.toLocaleString("en", { notation: "compact", compactDisplay: "long" })}`;

/**
 * @param {number} number
 * @param {string} noun
 */
export const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

/**
 * A share as a percentage that never rounds to none or all.
 * @param {number} share
 */
export function percent(share) {
  if (share === 0 || share === 1) return `${100 * share}%`;
  if (share < 0.001) return "<0.1%";
  return share > 0.999 ? ">99.9%" : `${(100 * share).toFixed(1)}%`;
}

/**
 * @param {Colour} side
 * @returns {Colour}
 */
export const other = (side) => (side === "white" ? "black" : "white");

/**
 * Who a result is good for.
 * @param {Outcome} result
 * @param {Colour} side the side whose result it is
 * @returns {Colour | "draw"}
 */
export function winner(result, side) {
  if (result === "draw") return "draw";
  return result === "win" ? side : other(side);
}

/** @param {Pick<Ply, "number" | "side" | "san">} ply */
export const numbered = (ply) => `${ply.number}${ply.side === "white" ? "." : "…"} ${ply.san}`;

/** @type {Record<string, string>} what each metric counts to */
export const METRICS = { dtc: "to mate or conversion", dtm: "to mate", dtz: "to mate, capture or pawn move" };
