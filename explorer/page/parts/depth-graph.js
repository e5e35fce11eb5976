// A game's depth, move by move: White's wins above the line, Black's below, and draws on it.

/** @import { Mark } from "../core/types.js" */
import { svg } from "../core/dom.js";
import { counted, numbered, winner } from "../core/words.js";

const WIDTH = 480;
const HEIGHT = 130;
const MARGIN = 8;
const LEFT = 28;

/**
 * A win in no moves must still stand apart from a draw.
 * @param {Mark} mark
 */
function height(mark) {
  const side = winner(mark.result ?? "draw", mark.side);
  return { white: 1, draw: 0, black: -1 }[side] * ((mark.depth ?? 0) + 1);
}

/** @param {Mark} mark */
function described(mark) {
  const side = winner(mark.result ?? "draw", mark.side);
  return `${numbered(mark)}: ${side === "draw" ? "drawn" : `${side} wins in ${counted(mark.depth ?? 0, "move")}`}`;
}

/**
 * @param {Mark[]} marks
 * @param {Mark | undefined} current
 * @param {(mark: Mark) => void} onChoose
 */
export function depthGraph(marks, current, onChoose) {
  const heights = marks.map(height);
  const top = Math.max(1, ...heights);
  const bottom = Math.min(0, ...heights);
  const y = (/** @type {number} */ value) => MARGIN + ((top - value) / (top - bottom)) * (HEIGHT - 2 * MARGIN);
  const step = (WIDTH - LEFT) / marks.length;
  const columns = marks.map((mark, place) => {
    const x = LEFT + place * step;
    const value = heights[place];
    const bar = { x, width: step, y: y(Math.max(value, 0)), height: Math.abs(y(value) - y(0)) };
    const fault = mark.question_marks > 0 && (mark.depth_lost === null ? "blunder" : "slip");
    return svg(
      "g",
      { class: mark === current ? "current" : "", onclick: () => onChoose(mark) },
      svg("title", {}, described(mark)),
      svg("rect", { class: "column", x, width: step, y: 0, height: HEIGHT }),
      svg("rect", { ...bar, class: value > 0 ? "for-white" : "for-black" }),
      fault && svg("circle", { class: fault, cx: x + step / 2, cy: y(value), r: 4.5 }),
    );
  });
  const tick = (/** @type {number} */ value, /** @type {string} */ text) =>
    svg("text", { x: LEFT - 5, y: y(value) + 4 }, text);
  return svg(
    "svg",
    { class: "graph", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Depth after each move" },
    svg("path", { class: "axis", d: `M${LEFT} ${y(0)}H${WIDTH}` }),
    columns,
    tick(0, "="),
    top > 1 && tick(top, String(top - 1)),
    bottom < -1 && tick(bottom, String(-bottom - 1)),
  );
}
