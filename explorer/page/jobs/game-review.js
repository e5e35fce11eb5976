// One marked game: its graph, its sums and its mistakes, each of which can be tried again.

/** @import { App } from "../core/app.js" */
/** @import { Annotation, GameRecord, Mark } from "../core/types.js" */
import { h, put } from "../core/dom.js";
import { Step } from "../core/tree.js";
import { capitalised, counted, numbered } from "../core/words.js";
import { button, card, hint, row } from "../parts/controls.js";
import { depthGraph } from "../parts/depth-graph.js";
import { fill } from "../parts/loading.js";
import { arrow, judgement, moveMarks, reasonMarks } from "../parts/reasons.js";

/** @param {Mark} mark */
const glyph = (mark) => (mark.depth_lost === null ? "??" : "?!");

export class GameReview {
  #graph = h("div");
  #comment = h("div", { class: "stack steady" });
  /** @type {Map<Mark, Step>} the step after each marked move */
  #steps = new Map();
  /** @type {Mark | null} the mistake that is being tried again */
  #retried = null;
  #app;
  #mistakes;

  /**
   * Puts the game on the board.
   * @param {App} app
   * @param {Annotation} game
   * @param {GameRecord} record
   */
  constructor(app, game, record) {
    this.#app = app;
    const root = new Step(record.fen);
    root.grow(record.moves.map((ply) => ({ ...ply, comments: [], variations: [] })));
    for (const step of root.mainLine()) {
      const mark = game.moves.find(({ number, side }) => number === step.ply?.number && side === step.ply.side);
      if (mark) this.#steps.set(mark, step);
      if (mark?.question_marks) step.glyph = glyph(mark);
    }
    this.#mistakes = [...this.#steps.keys()].filter((mark) => mark.question_marks > 0);
    const rows = this.#mistakes.map((mark) => this.#mistakeRow(mark));
    this.panel = [
      card("Depth", this.#graph, this.#comment),
      card(
        "Mistakes",
        tallies(game),
        rows.length > 0 ? h("ul", { class: "mistakes" }, rows) : hint("Neither side made one."),
      ),
    ];
    const wasAt = app.root.fen === root.fen ? root.find(app.step.moves()) : undefined;
    app.root = root;
    app.go(wasAt ?? root);
  }

  /** @param {Mark} mark */
  #mistakeRow(mark) {
    const cost =
      mark.depth_lost === null
        ? `turns a ${mark.result_before} into a ${mark.result}`
        : `costs ${counted(mark.depth_lost, "move")}`;
    const name = h("strong", { "data-glyph": glyph(mark) }, numbered(mark) + glyph(mark));
    const retry = button("Retry", () => this.#retry(mark), { "aria-label": `Retry ${numbered(mark)}` });
    return h(
      "li",
      {},
      button([name, h("span", { class: "quiet" }, cost)], () => this.#visit(mark), { class: "line" }),
      retry,
    );
  }

  /** @param {Mark} mark */
  #visit(mark) {
    this.#retried = null;
    this.#app.go(this.#steps.get(mark));
  }

  /** @param {Mark} mark */
  #retry(mark) {
    this.#retried = mark;
    this.#app.go(this.#steps.get(mark)?.parent ?? undefined);
  }

  /**
   * @param {Step} step
   * @param {AbortSignal} signal
   */
  show(step, signal) {
    const marks = [...this.#steps.keys()];
    const current = marks.find((mark) => this.#steps.get(mark) === step);
    put(
      this.#graph,
      depthGraph(marks, current, (mark) => this.#visit(mark)),
    );
    const retried = this.#retried;
    const before = retried && this.#steps.get(retried)?.parent;
    if (before !== step && before !== step.parent) this.#retried = null;
    fill(this.#comment, signal, async () => {
      if (retried && before === step) return this.#challenge(retried, step, signal);
      if (!step.parent) return hint("Step through the game, or choose a mistake.");
      const { moves } = await this.#app.client.ask("why", { position: step.parent.fen }, signal);
      const move = moves.find((each) => each.uci === step.ply?.uci) ?? moves[0];
      // What a failed try has missed is the answer, so it is not given away.
      const told = this.#retried && move.reasons[0]?.role === "misses" ? { ...move, reasons: [] } : move;
      this.#app.board.mark(reasonMarks(told));
      return [judgement(told, moves[0]), this.#retried && this.#afterTry(this.#retried, move.grade === "best")];
    });
  }

  /**
   * @param {Mark} mark
   * @param {Step} step the one before the mistake
   * @param {AbortSignal} signal
   */
  async #challenge(mark, step, signal) {
    const { board, client } = this.#app;
    const { moves } = await client.ask("why", { position: step.fen }, signal);
    board.mark({ arrows: [arrow(this.#steps.get(mark)?.ply?.uci ?? "", "paleRed")] });
    const reveal = () => {
      board.mark(moveMarks(moves[0]));
      put(this.#comment, judgement(moves[0], moves[0]));
    };
    const task = h(
      "p",
      { class: "task", role: "status" },
      `${capitalised(mark.side)} played ${mark.san} here. Find a better move.`,
    );
    return [task, row(button("Show the answer", reveal))];
  }

  /**
   * @param {Mark} mark
   * @param {boolean} isRight
   */
  #afterTry(mark, isRight) {
    if (!isRight) return row(button("Try again", () => this.#retry(mark), { class: "primary" }));
    const next = this.#mistakes[this.#mistakes.indexOf(mark) + 1];
    return next
      ? row(button("Next mistake", () => this.#retry(next), { class: "primary" }))
      : hint("That was the last mistake.");
  }
}

/** @param {Annotation} game */
function tallies(game) {
  const headings = ["Side", "Best moves", "Depth lost", "Blunders"].map((text) => h("th", { scope: "col" }, text));
  const rows = /** @type {const} */ (["white", "black"]).map((side) => {
    const { optimal, moves, depth_lost, results_lost } = game[side];
    const cells = [`${optimal} of ${moves}`, `${depth_lost}`, `${results_lost}`].map((text) => h("td", {}, text));
    return h("tr", {}, h("th", { scope: "row" }, capitalised(side)), cells);
  });
  return h("table", {}, h("tr", {}, headings), rows);
}
