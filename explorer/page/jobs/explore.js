// Explore: every move with its result, depth and reason.

/** @import { App, JobMaker } from "../core/app.js" */
/** @import { Explained, Label, Marks, Outcome, Probed, RatedMove, View } from "../core/types.js" */
import { h, put } from "../core/dom.js";
import { squaresOf } from "../core/notation.js";
import { capitalised, counted, METRICS, other, winner } from "../core/words.js";
import { button, hint } from "../parts/controls.js";
import { fill } from "../parts/loading.js";
import { positionBar } from "../parts/position-bar.js";
import { arrow, moveMarks } from "../parts/reasons.js";

/** With more best moves than this, arrows would hide the board and say nothing. */
const MOST_ARROWS = 4;
/** @type {[Outcome, string][]} */
const GROUPS = [
  ["win", "Winning"],
  ["draw", "Drawing"],
  ["loss", "Losing"],
];

/** @type {JobMaker} */
export function explore(app, life) {
  const bar = positionBar(app, life);
  const answer = h("section", { class: "card answer", "aria-label": "Result and moves" });
  return {
    panel: [bar.element, answer],
    show(_step, view, signal) {
      bar.show(view);
      fill(answer, signal, async () => {
        const probed = await app.client.ask("probe", { position: view.fen }, signal);
        const list = new MoveList(app, view, probed, signal);
        const summary = h("div", { class: "summary" });
        fill(summary, signal, async () => {
          if (view.end) return hint("Step back, or set up another position.");
          const explained = await app.client.ask("why", { position: view.fen }, signal);
          list.explain(explained);
          return h("p", {}, explained.summary[0]);
        });
        return [verdict(app, view, probed), summary, list.element];
      });
    },
  };
}

/**
 * @param {App} app
 * @param {View} view
 * @param {Probed} probed
 */
function verdict(app, view, probed) {
  const side = winner(probed.result, view.turn);
  let title = `${capitalised(side)} wins in ${probed.depth}`;
  let detail = `moves ${METRICS[probed.metric]}`;
  if (side === "draw") {
    title = probed.cursed ? "Drawn by the 50-move rule" : "Drawn";
    detail = "with best play";
  }
  if (view.end) title = view.end === "mate" ? `${capitalised(other(view.turn))} has mated` : "Stalemate";
  const subtitle = view.end ? view.ending : `${detail} · ${view.ending}`;
  const extras = { side: view.turn };
  const practise = () => app.visit("practice", { fen: view.fen, moves: [], flipped: view.turn === "black", extras });
  return h(
    "div",
    { class: `verdict for-${side}` },
    h("div", { role: "status" }, h("h2", {}, title), h("p", {}, subtitle)),
    !view.end && button("Play it out", practise, { title: "Play this position against the table" }),
  );
}

/** The moves by result, which mark the board as the user points at them. */
class MoveList {
  /** @type {Map<string, HTMLElement>} where each move's reason goes, by its UCI */
  #reasons = new Map();
  /** @type {Explained | null} */
  #explained = null;
  #app;
  #view;
  #probed;
  #signal;

  /**
   * @param {App} app
   * @param {View} view
   * @param {Probed} probed
   * @param {AbortSignal} signal
   */
  constructor(app, view, probed, signal) {
    this.#app = app;
    this.#view = view;
    this.#probed = probed;
    this.#signal = signal;
    const groups = GROUPS.flatMap(([result, title]) => {
      const moves = probed.moves.filter((move) => move.result === result);
      if (moves.length === 0) return [];
      const rows = moves.map((move) => h("li", {}, this.#row(move)));
      return [
        h("h3", {}, title, h("span", {}, String(moves.length))),
        h("ul", { "aria-label": `${title} moves` }, rows),
      ];
    });
    this.element = h("div", { class: "moves" }, groups);
    app.allowMoves(view, signal, (square) => this.#mark(square ? this.#destinations(square) : this.#bestArrows()));
    this.#mark(this.#bestArrows());
  }

  /** @param {Explained} explained */
  explain(explained) {
    this.#explained = explained;
    for (const { uci, san, reasons } of explained.moves) {
      const place = this.#reasons.get(uci);
      if (place && reasons[0]) put(place, reasons[0].text.replace(`${san} `, ""));
    }
  }

  /** @param {RatedMove} move */
  #row(move) {
    const reason = h("span", { class: "reason" });
    this.#reasons.set(move.uci, reason);
    const label = this.#label(move);
    const outcome =
      move.depth === null ? (move.cursed ? "Draw by rule" : "Draw") : `${capitalised(move.result)} ${move.depth}`;
    const play = () => {
      const ply = this.#view.moves.find((legal) => legal.uci === move.uci);
      if (ply && !this.#signal.aborted) this.#app.play(ply);
    };
    const point = () => {
      const explained = this.#explained?.moves.find((each) => each.uci === move.uci);
      this.#mark(explained ? moveMarks(explained) : { arrows: [arrow(move.uci, "blue")] });
    };
    const leave = () => this.#mark(this.#bestArrows());
    const title = move.depth === null ? null : `${counted(move.depth, "more move")} ${METRICS[this.#probed.metric]}`;
    return button(
      [h("strong", {}, move.san), reason, h("span", { class: `pill for-${label.tone}`, title }, outcome)],
      play,
      {
        class: move.optimal && move.result !== "draw" ? "best" : "",
        onmousemove: point,
        onfocus: point,
        onmouseleave: leave,
        onblur: leave,
      },
    );
  }

  /**
   * @param {RatedMove} move
   * @returns {Label}
   */
  #label(move) {
    return { text: String(move.depth ?? "="), tone: winner(move.result, this.#view.turn) };
  }

  /** @param {Marks} marks */
  #mark(marks) {
    if (!this.#signal.aborted) this.#app.board.mark(marks);
  }

  #bestArrows() {
    const best = this.#probed.moves.filter((move) => move.optimal);
    const brush = { win: "green", draw: "paleBlue", loss: "paleGrey" }[this.#probed.result];
    const shown = best.length > MOST_ARROWS && this.#probed.result === "draw" ? [] : best.slice(0, MOST_ARROWS);
    return { arrows: shown.map((move) => arrow(move.uci, brush)) };
  }

  /**
   * What each move of a lifted man is worth. Of several promotions, the best stands.
   * @param {string} square
   */
  #destinations(square) {
    const moves = this.#probed.moves.filter((move) => squaresOf(move.uci).from === square).reverse();
    return { labels: new Map(moves.map((move) => [squaresOf(move.uci).to, this.#label(move)])) };
  }
}
