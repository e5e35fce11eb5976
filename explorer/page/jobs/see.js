// See the ending: depthcharts, the pen, the concepts that hold, a method's goal, and the landmarks.

/** @import { App, Job } from "../core/app.js" */
/** @import { Step } from "../core/tree.js" */
/** @import { Answers, Label, Marks, View } from "../core/types.js" */
import { manName, manPicture } from "../board/men.js";
import { h, put } from "../core/dom.js";
import { readDiagram } from "../core/notation.js";
import { capitalised, counted } from "../core/words.js";
import { button, card, checkbox, field, hint, row, segments, select } from "../parts/controls.js";
import { advice } from "../parts/goal.js";
import { fill, latestOnly } from "../parts/loading.js";
import { positionBar } from "../parts/position-bar.js";
import { Landmarks } from "./landmarks.js";

/** A method for more men than this takes too long to work out unasked. */
const QUICK_MEN = 4;

/** @implements {Job} */
export class See {
  #men = h("div", { class: "row" });
  #chartWords = h("div");
  #patterns = h("div", { class: "stack" });
  #methods = h("div");
  #goal = h("div", { class: "stack" });
  /** @type {{chart?: Map<string, Label>, pen?: string[], goal?: Marks}} a depthchart hides the others */
  #layers = {};
  /** @type {string | null} the square whose man is to be charted in the next position */
  #moved = null;
  #app;
  #bar;
  #landmarks;

  /**
   * @param {App} app
   * @param {AbortSignal} life
   */
  constructor(app, life) {
    this.#app = app;
    this.#bar = positionBar(app, life);
    this.#landmarks = new Landmarks(app, life);
    const choose = (/** @type {Record<string, string>} */ extras) => {
      app.note(extras);
      app.go();
    };
    const lifting = segments(
      "What lifting a man does",
      [
        ["", "Lift to chart"],
        ["play", "Lift to play"],
      ],
      app.extras.lift ?? "",
      (lift) => choose({ lift }),
    );
    const pen = checkbox("Show the pen", app.extras.pen !== "off", (isOn) => choose({ pen: isOn ? "" : "off" }));
    this.panel = [
      this.#bar.element,
      card("Depthchart", h("div", { class: "row apart" }, this.#men, lifting), this.#chartWords),
      card("A method's goal", this.#methods, this.#goal),
      card("The pen and concepts", pen, this.#patterns),
      this.#landmarks.element,
    ];
  }

  /**
   * @param {Step} _step
   * @param {View} view
   * @param {AbortSignal} signal
   */
  show(_step, view, signal) {
    this.#layers = {};
    this.#bar.show(view);
    this.#landmarks.show(view);
    this.#offerCharts(view, signal);
    this.#showMethod(view, signal);
    fill(this.#patterns, signal, async () => {
      const patterns = await this.#app.client.ask("patterns", { position: view.fen }, signal);
      this.#draw({ pen: this.#app.extras.pen === "off" ? [] : patterns.pen });
      return patternWords(patterns);
    });
  }

  /** @param {{chart?: Map<string, Label>, pen?: string[], goal?: Marks}} layers those that change */
  #draw(layers) {
    const { chart, pen, goal } = Object.assign(this.#layers, layers);
    this.#app.board.mark(chart ? { labels: chart } : { pen, ...goal });
  }

  /**
   * @param {View} view
   * @param {AbortSignal} signal
   */
  #offerCharts(view, signal) {
    const nextSignal = latestOnly(signal);
    const ask = (/** @type {string} */ vary, /** @type {AbortSignal} */ signal) =>
      this.#app.client.ask("chart", { position: view.fen, vary }, signal);
    const chart = (/** @type {string | null} */ square) => {
      const latest = nextSignal();
      for (const each of buttons) each.ariaPressed = String(each.value === square);
      fill(this.#chartWords, latest, async () => {
        const drawn = square ? await ask(square, latest) : undefined;
        this.#draw({ chart: drawn && labels(drawn) });
        return hint(
          drawn ? `${drawn.caption}.` : "Lift a man, or choose him here, to see the depth with him on each square.",
        );
      });
    };
    const onMove = async (/** @type {string} */ from, /** @type {string} */ to) => {
      const drawn = await ask(from, signal).catch(() => null);
      const cell = drawn?.squares.find((each) => each.square === to);
      if (signal.aborted) return;
      this.#moved = cell ? to : from;
      if (cell) this.#app.load({ fen: cell.fen, moves: [] });
      else this.#app.go();
    };
    /** @type {HTMLButtonElement[]} */
    const buttons = [...readDiagram(view.fen).men].map(([square, man], place) => {
      const toggle = () => chart(buttons[place].ariaPressed === "true" ? null : square);
      return button(manPicture(man), toggle, {
        class: "icon",
        value: square,
        "aria-label": `Chart the ${manName(man)} on ${square}`,
      });
    });
    put(this.#men, buttons);
    if (this.#app.extras.lift !== "play") this.#app.board.allow({ side: "both", onMove, onLift: chart });
    chart(this.#moved);
    this.#moved = null;
  }

  /**
   * @param {View} view
   * @param {AbortSignal} signal
   */
  #showMethod(view, signal) {
    const app = this.#app;
    const methods = app.shelf.strategies.filter((each) => each.ending === view.stronger_first);
    const isQuick = readDiagram(view.fen).men.size <= QUICK_MEN && app.shelf.files === 8 && app.shelf.ranks === 8;
    const usual = isQuick ? methods.find((method) => method.plain) : undefined;
    const named = methods.find((method) => method.name === app.extras.strategy);
    const strategy = app.extras.strategy === "none" ? undefined : (named ?? usual)?.name;
    /** @type {[string, string][]} */
    const options = methods.map(({ name, plain }) => [name, plain ? `${name} (pictures)` : name]);
    const choice = select([["none", "None"], ...options], strategy ?? "none", (strategy) => {
      app.note({ strategy });
      app.go();
    });
    put(this.#methods, methods.length > 0 && field("Method", choice));
    fill(this.#goal, signal, async () => {
      if (strategy) return advice(app, strategy, view, signal, (goal) => this.#draw({ goal }));
      if (methods.length > 0) return hint("Choose a method to see what it heads for here, and its move.");
      return [
        hint(`No method comes with ${view.ending}.`),
        row(button("Write one", () => app.visit("idea", { extras: { kind: "strategy" } }))),
      ];
    });
  }
}

/**
 * @param {Answers["chart"]} chart
 * @returns {Map<string, Label>}
 */
function labels({ squares }) {
  // Shades go by rank, so that one deep square does not make all the others look alike.
  const depths = [...new Set(squares.flatMap((cell) => cell.number ?? []))].sort((one, another) => one - another);
  return new Map(
    squares.map(({ square, text, number }) => {
      const tone = number === null ? "draw" : text.startsWith("-") ? "black" : "white";
      return [
        square,
        { text, tone, shade: number === null ? 0 : depths.indexOf(number) / Math.max(depths.length - 1, 1) },
      ];
    }),
  );
}

/** @param {Answers["patterns"]} patterns */
function patternWords({ defender, pen, concepts }) {
  const item = (/** @type {{name: string, meaning: string}} */ { name, meaning }) =>
    h("li", {}, `${capitalised(meaning)} `, h("code", {}, name));
  return [
    hint(`${capitalised(defender)}'s king has ${counted(pen.length, "square")} to walk in, if no other man moves.`),
    concepts.length > 0
      ? h("ul", { "aria-label": "Concepts that hold" }, concepts.map(item))
      : hint("No concept holds here."),
    concepts.length > 0 &&
      defender === "white" &&
      hint("Concepts call the stronger side White, so read the colours reversed."),
  ];
}
