// What a strategy is heading for.

/** @import { App } from "../core/app.js" */
/** @import { Goal, Marks, Strategy, View } from "../core/types.js" */
import { zoneLegend } from "../board/zones.js";
import { h } from "../core/dom.js";
import { counted } from "../core/words.js";
import { bullets, button, hint, row } from "./controls.js";
import { arrow } from "./reasons.js";

/**
 * The goal in words, without the move.
 * @param {Goal} goal
 */
export function goalWords(goal) {
  const preferences = goal.measure.map((wish, place) => `${place === 0 ? "Prefer" : "Then"}: ${wish}`);
  const words = [...goal.conditions, ...preferences];
  return [
    h("p", {}, h("strong", {}, goal.name), ` can be forced within ${counted(goal.within, "move")}.`),
    bullets(words),
    goal.reversed && words.length > 0 && hint("These words have the colours and the ranks reversed. The zones do not."),
  ];
}

/**
 * Asks a strategy about a position, and gives its goal and move, or why it has none.
 * @param {App} app
 * @param {Strategy} strategy
 * @param {View} view
 * @param {AbortSignal} signal
 * @param {(marks: Marks) => void} mark draws the zones and the move
 */
export async function advice(app, strategy, view, signal, mark) {
  const { applies, goal } = await app.client.ask("goal", { strategy, position: view.fen }, signal);
  if (view.end) return hint(`It is ${view.end}.`);
  if (!applies)
    return hint("It is not this strategy's move. Play a move for the other side to see what it wants next.");
  if (!goal)
    return hint("It can force none of its goals here: the result is gone, or it does not cover this position.");
  const [ply] = goal.line;
  const arrows = [arrow(ply.uci, "green")];
  mark({ zones: goal.zones, arrows });
  const playOn = () => app.go(app.step.grow(goal.line), "push");
  return [
    ...goalWords(goal),
    zoneLegend(goal.zones, (zones) => mark({ zones, arrows })),
    row(
      button(`Play ${ply.san}`, () => app.play(ply), { class: "primary" }),
      goal.line.length > 1 && button("Show how it is forced", playOn),
    ),
  ];
}
