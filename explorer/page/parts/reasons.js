// A move and its reason, as marks on the board and as words.

/** @import { ExplainedMove, Marks } from "../core/types.js" */
import { h } from "../core/dom.js";
import { squaresOf } from "../core/notation.js";
import { counted } from "../core/words.js";

const BRUSHES = { best: "green", inferior: "yellow", fails: "red" };

/**
 * @param {string} uci
 * @param {string} brush
 */
export const arrow = (uci, brush) => ({ ...squaresOf(uci), brush });

/**
 * The squares and moves that a move's first reason is about.
 * @param {ExplainedMove} move
 */
export function reasonMarks({ reasons: [reason], grade }) {
  const isGood = grade === "best" || reason?.role === "misses";
  return {
    arrows: (reason?.arrows ?? []).map((uci) => arrow(uci, isGood ? "paleGreen" : "paleRed")),
    circles: (reason?.squares ?? []).map((square) => ({ square, brush: isGood ? "green" : "red" })),
  };
}

/**
 * The same, with the move itself.
 * @param {ExplainedMove} move
 * @returns {Marks}
 */
export function moveMarks(move) {
  const { arrows, circles } = reasonMarks(move);
  return { arrows: [arrow(move.uci, BRUSHES[move.grade]), ...arrows], circles };
}

/**
 * What a move has done to the result, and why.
 * @param {ExplainedMove} move
 * @param {ExplainedMove} best
 */
export function judgement(move, best) {
  const lost = counted(Math.abs((move.depth ?? 0) - (best.depth ?? 0)), "move");
  const verdicts = {
    best: best.result === "draw" ? "holds the draw." : "is best.",
    inferior: move.result === "win" ? `still wins, ${lost} more slowly.` : `loses ${lost} sooner.`,
    fails: best.result === "win" ? `gives away the win${move.result === "loss" ? ", and loses" : ""}.` : "loses.",
  };
  const tone = { best: "good", inferior: "doubtful", fails: "bad" }[move.grade];
  const reason = move.reasons[0] && h("p", {}, move.reasons[0].text);
  return h(
    "div",
    { class: `note ${tone}`, role: "status" },
    h("p", {}, h("strong", {}, `${move.san} ${verdicts[move.grade]}`)),
    reason,
  );
}
