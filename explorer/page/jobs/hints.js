// Hints that go from the goal, through the man, to the move.

/** @import { App } from "../core/app.js" */
/** @import { Child } from "../core/dom.js" */
/** @import { Marks, View } from "../core/types.js" */
import { manName } from "../board/men.js";
import { h } from "../core/dom.js";
import { readDiagram, squaresOf } from "../core/notation.js";
import { counted } from "../core/words.js";
import { goalWords } from "../parts/goal.js";
import { arrow, reasonMarks } from "../parts/reasons.js";

/** @typedef {{words: Child | Child[], marks: Marks}} Hint */
/** @typedef {{aim: Hint, uci: string, explanation: string}} Idea */

/**
 * From the game's method where it has a move, and otherwise from the table.
 * @param {App} app
 * @param {View} view
 * @param {AbortSignal} signal
 * @returns {Promise<Hint[]>}
 */
export async function hintsFor(app, view, signal) {
  const { aim, uci, explanation } = (await methodsIdea(app, view, signal)) ?? (await tablesIdea(app, view, signal));
  const { from } = squaresOf(uci);
  const man = manName(readDiagram(view.fen).men.get(from) ?? "");
  return [
    aim,
    {
      words: h("p", {}, `Move the ${man} on ${from}.`),
      marks: { ...aim.marks, circles: [{ square: from, brush: "blue" }] },
    },
    { words: h("p", {}, explanation), marks: { ...aim.marks, arrows: [arrow(uci, "green")] } },
  ];
}

/**
 * @param {App} app
 * @param {View} view
 * @param {AbortSignal} signal
 * @returns {Promise<Idea | null>}
 */
async function methodsIdea(app, view, signal) {
  const strategy = app.extras.strategy;
  const goal = strategy && (await app.client.ask("goal", { strategy, position: view.fen }, signal)).goal;
  if (!goal) return null;
  const [{ uci, san }] = goal.line;
  return { aim: { words: goalWords(goal), marks: { zones: goal.zones } }, uci, explanation: `Play ${san}.` };
}

/**
 * @param {App} app
 * @param {View} view
 * @param {AbortSignal} signal
 * @returns {Promise<Idea>}
 */
async function tablesIdea(app, view, signal) {
  const { moves, result, depth } = await app.client.ask("why", { position: view.fen }, signal);
  const best = moves.filter((move) => move.grade === "best");
  const move = best.find((each) => each.reasons.length > 0) ?? best[0];
  const [reason] = move.reasons;
  const length = counted(depth ?? 0, "move");
  const task = { win: `You can win in ${length}.`, draw: "You can draw.", loss: `You can make it take ${length}.` }[
    result
  ];
  const theme = reason && ` The best move ${reason.theme}.`;
  const words = h("p", {}, `${task} Of ${counted(moves.length, "move")}, ${best.length} will do that.`, theme);
  const aim = { words, marks: { circles: reasonMarks(move).circles } };
  return { aim, uci: move.uci, explanation: reason?.text ?? `Play ${move.san}.` };
}
