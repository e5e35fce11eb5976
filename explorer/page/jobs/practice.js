// A game against the table, with hints, a reason after a mistake, and take-back.

/** @import { App, Job } from "../core/app.js" */
/** @import { Child } from "../core/dom.js" */
/** @import { Step } from "../core/tree.js" */
/** @import { Colour, Standing, View } from "../core/types.js" */
import { h } from "../core/dom.js";
import { addGame } from "../core/store.js";
import { capitalised, counted, METRICS, winner } from "../core/words.js";
import { button, card, hint, row } from "../parts/controls.js";
import { fill } from "../parts/loading.js";
import { judgement, reasonMarks } from "../parts/reasons.js";
import { hintsFor } from "./hints.js";

/** Long enough to see one's own move land. */
const THINKING_MS = 300;

/** @type {WeakSet<Step>} the roots of the games in which the user had help */
const aided = new WeakSet();
/** @type {WeakSet<Step>} the roots of the games that have been counted */
const scored = new WeakSet();

/**
 * Draws a start, and opens a game from it.
 * @param {App} app
 * @param {Record<string, string>} plan `ending` and `side`; maybe `strategy`; and maybe `depth`, `goal`, `drawn`, or
 *   `own` for the strategy's own start
 * @param {AbortSignal} signal
 */
export async function startPractice(app, plan, signal) {
  const stage = plan.goal || plan.own ? { strategy: plan.strategy, goal: Number(plan.goal) || null } : {};
  const depth = plan.depth ? Number(plan.depth) : null;
  const [seed] = crypto.getRandomValues(new Uint32Array(1));
  const { fen } = await app.client.ask(
    "start",
    { ending: plan.ending, depth, drawn: Boolean(plan.drawn), seed, ...stage },
    signal,
  );
  await app.visit("practice", { fen, moves: [], flipped: plan.side === "black", extras: plan });
  return null;
}

/** @implements {Job} */
export class Practice {
  #state = h("div", { class: "stack" });
  #hints = h("div", { class: "stack", role: "status" });
  #hint = button("Hint", () => this.#giveHint(), { disabled: true });
  #takeBack = button("Take back", () => this.#retract());
  #giveHint = () => {};
  #app;
  /** @type {Colour} */
  #side;

  /**
   * @param {App} app
   * @param {AbortSignal} life
   */
  constructor(app, life) {
    this.#app = app;
    this.#side = app.extras.side === "black" ? "black" : "white";
    const status = h("div");
    const again = () => fill(status, life, () => startPractice(app, app.extras, life));
    const restart = () => app.load({ fen: app.root.fen, moves: [] });
    const buttons = row(
      this.#hint,
      this.#takeBack,
      button("Restart", restart),
      app.extras.ending && button("New position", again),
    );
    this.panel = [
      row(button("‹ Lessons and practice", () => app.visit("learn"), { class: "plain" })),
      card(`You play ${capitalised(this.#side)}`, buttons, this.#state, this.#hints, status),
    ];
  }

  /**
   * @param {Step} step
   * @param {View} view
   * @param {AbortSignal} signal
   */
  show(step, view, signal) {
    const { board, client, root } = this.#app;
    const own = this.#lastOwnMove();
    if (view.turn !== this.#side) board.allow({});
    this.#takeBack.disabled = !own;
    this.#hint.disabled = true;
    fill(this.#hints, signal, async () => null);
    fill(this.#state, signal, async () => {
      const standing = await client.ask("round", { position: root.fen, moves: step.moves(), side: this.#side }, signal);
      const judged = own && (await this.#judge(own, signal));
      const hasJustFailed = own === step && judged?.move.grade === "fails";
      if (hasJustFailed) board.mark(reasonMarks(judged.move));
      if (standing.result) return [judged?.words, await this.#finish(standing, signal)];
      const { reply } = standing;
      if (!reply) {
        this.#offerHints(view, signal);
        return [h("p", { class: "task" }, this.#task(standing)), judged?.words];
      }
      const answer = () => signal.aborted || this.#app.go(step.after(reply));
      if (hasJustFailed)
        return [
          judged.words,
          row(
            button("Take it back and try again", () => this.#retract(), { class: "primary" }),
            button("Play on", answer),
          ),
        ];
      if (step.children.length === 0) setTimeout(answer, THINKING_MS);
      return [h("p", { class: "task" }, "The table's move."), judged?.words];
    });
  }

  #lastOwnMove() {
    return this.#app.step.path().findLast((step) => step.ply?.side === this.#side);
  }

  /**
   * A move that a method allows is not called slow.
   * @param {Step} step the one after the move
   * @param {AbortSignal} signal
   */
  async #judge(step, signal) {
    const { client, extras } = this.#app;
    const position = step.parent?.fen;
    const { moves } = await client.ask("why", { position }, signal);
    const move = moves.find((each) => each.uci === step.ply?.uci) ?? moves[0];
    const guidance = extras.strategy ? await client.ask("goal", { strategy: extras.strategy, position }, signal) : null;
    const follows = move.grade === "inferior" && guidance?.goal?.allowed.includes(move.uci);
    const praise = h("p", { class: "note good", role: "status" }, h("strong", {}, `${move.san} follows the method.`));
    return { move, words: follows ? praise : judgement(move, moves[0]) };
  }

  /** @param {Standing} standing */
  #task({ expected, depth }) {
    const length = `${counted(depth ?? 0, "move")} ${METRICS[this.#app.shelf.metric]}`;
    const tasks = {
      win: `Win: from the start, best play needs ${length}.`,
      draw: "Hold the draw.",
      loss: `Last as long as you can: the best defence makes it take ${length}.`,
    };
    return `Your move. ${tasks[expected]}`;
  }

  /**
   * @param {View} view
   * @param {AbortSignal} signal
   */
  #offerHints(view, signal) {
    let given = 0;
    this.#hint.disabled = false;
    this.#giveHint = () => {
      aided.add(this.#app.root);
      const level = ++given;
      fill(this.#hints, signal, async () => {
        const hints = (await hintsFor(this.#app, view, signal)).slice(0, level);
        this.#app.board.mark(hints[hints.length - 1].marks);
        return hints.map(({ words }) => h("div", { class: "note" }, words));
      });
    };
  }

  #retract() {
    const before = this.#lastOwnMove()?.parent;
    if (!before) return;
    aided.add(this.#app.root);
    before.children = [];
    this.#app.go(before);
  }

  /**
   * @param {Standing} standing
   * @param {AbortSignal} signal
   * @returns {Promise<Child>}
   */
  async #finish({ result, expected, depth }, signal) {
    const { board, client, root, step } = this.#app;
    board.allow({});
    const moves = step.path().filter((each) => each.ply?.side === winner(expected, this.#side)).length;
    const kept = result === expected && (expected !== "loss" || moves >= (depth ?? 0));
    const start = await client.ask("view", { position: root.fen }, signal);
    if (!scored.has(root)) addGame(start.stronger_first ?? "", { kept, unaided: !aided.has(root) });
    scored.add(root);
    const titles = { win: "You have won.", draw: "It is a draw.", loss: "You have lost." };
    const length =
      result === expected && depth !== null && ` It took ${counted(moves, "move")}, where best play takes ${depth}.`;
    const words = h("p", {}, h("strong", {}, titles[result ?? "draw"]), length);
    return h(
      "div",
      { class: kept ? "note good" : "note doubtful", role: "status" },
      words,
      hint("Take a move back, restart, or go on to a new position."),
    );
  }
}
