// A lesson, one part at a time, with each picture and model line on the live board.

/** @import { App, Job } from "../core/app.js" */
/** @import { Child } from "../core/dom.js" */
/** @import { Answers, Aside, Chapter, Colour, Course, Dilemma, GameRecord, Marks } from "../core/types.js" */
/** @import { Mistakes, Outset, Remark, Unit } from "../core/types.js" */
import { zoneLegend } from "../board/zones.js";
import { first } from "../core/api.js";
import { h, put } from "../core/dom.js";
import { markRead, reading } from "../core/store.js";
import { capitalised, percent } from "../core/words.js";
import { bullets, button, card, download, hint, row } from "../parts/controls.js";
import { fill, latestOnly } from "../parts/loading.js";
import { startPractice } from "./practice.js";

/**
 * @typedef {object} Part
 * @property {string} label
 * @property {string} name
 * @property {boolean} [isRare]
 * @property {(signal: AbortSignal) => Promise<Child[]>} open sets the board, and gives the words
 */

/** @implements {Job} */
export class Lesson {
  #page = h("section", { class: "card", "aria-label": "This part" });
  #contents = h("ol", { class: "contents" });
  #remark = h("div", { class: "remark", role: "status" });
  /** @type {Part[]} */
  #parts = [];
  /** @type {Marks} the picture of the part in hand */
  #marks = {};
  #app;
  #strategy;
  #nextSignal;

  /**
   * @param {App} app
   * @param {AbortSignal} life
   */
  constructor(app, life) {
    this.#app = app;
    this.#strategy = app.extras.strategy ?? "";
    this.#nextSignal = latestOnly(life);
    const whole = h(
      "div",
      { class: "stack" },
      card("Lesson", hint("Proving the method, and playing games to describe it.")),
    );
    this.panel = [row(button("‹ All lessons", () => app.visit("learn"), { class: "plain" })), whole];
    fill(whole, life, async () => {
      const reply = await app.client.askAll(
        "lesson",
        { strategy: this.#strategy, rule50: false },
        { signal: life, forms: "markup" },
      );
      this.#parts = this.#partsOf(first(reply));
      this.#turnTo(Math.min(Number(app.extras.part) || 0, this.#parts.length - 1), "replace");
      const save = button("Download it for printing", () =>
        download(`${this.#strategy}.html`, "text/html", reply.markup),
      );
      return [this.#page, card("Contents", this.#contents, row(save))];
    });
  }

  show() {
    const { board, step } = this.#app;
    board.mark(this.#marks);
    const words = step.ply?.comments?.join(" ");
    put(this.#remark, words && h("p", { class: "note" }, h("strong", {}, `${step.ply?.san} `), words));
  }

  /**
   * @param {Answers["lesson"]} lesson
   * @returns {Part[]}
   */
  #partsOf({ method, chapters, mistakes, start }) {
    /** @type {Part[]} */
    const opening = [];
    if (mistakes)
      opening.push({ label: "Games", name: "The commonest mistakes", open: async () => this.#mistakes(mistakes) });
    if (start) opening.push({ label: "Position", name: "Where it applies", open: async () => this.#outset(start) });
    if (!method) {
      /** @type {Part[]} */
      const statements = chapters.map((chapter) => ({
        label: "",
        name: capitalised(chapter.name),
        open: (signal) => this.#chapter(chapter, signal),
      }));
      return [...opening, ...statements];
    }
    /** @type {(unit: Unit, isRare: boolean) => Part} */
    const part = (unit, isRare) => ({
      label: unit.label,
      name: unit.name,
      isRare,
      open: (signal) => this.#unit(unit, method.side, signal),
    });
    const { game } = method;
    return [
      { label: "Start", name: method.title, open: async () => this.#preface(method) },
      ...opening,
      ...method.main.map((unit) => part(unit, false)),
      ...method.examples.map((example, place) => ({
        label: "Choice",
        name: `Worked example ${place + 1}`,
        open: async () => this.#dilemma(example),
      })),
      ...(game
        ? [
            {
              label: "Game",
              name: "A whole game",
              open: (/** @type {AbortSignal} */ signal) => this.#game(game, signal),
            },
          ]
        : []),
      ...method.appendix.map((unit) => part(unit, true)),
    ];
  }

  /**
   * @param {number} place
   * @param {"push" | "replace"} [history]
   */
  #turnTo(place, history = "push") {
    const signal = this.#nextSignal();
    const part = this.#parts[place];
    const turn = (/** @type {string} */ label, /** @type {number} */ by) =>
      button(label, () => this.#turnTo(place + by), { disabled: !this.#parts[place + by] });
    if (history === "push") window.history.pushState(null, "", location.hash);
    this.#app.note({ part: String(place) });
    markRead(this.#strategy, place, this.#parts.length);
    this.#listParts(place);
    this.#marks = {};
    fill(this.#page, signal, async () => [
      h(
        "div",
        { class: "row apart" },
        h("span", { class: "eyebrow" }, part.label),
        row(turn("Previous", -1), turn("Next", 1)),
      ),
      h("h2", { class: "title" }, part.name),
      ...(await part.open(signal)),
    ]);
  }

  /** @param {number} current */
  #listParts(current) {
    const { read } = reading(this.#strategy);
    const items = this.#parts.map(({ label, name, isRare }, place) => {
      const tick = read.includes(place) && h("span", { class: "tick", role: "img", "aria-label": "read" }, "✓");
      const words = [h("span", { class: "quiet" }, label), h("span", {}, name, isRare && " (rare)"), tick];
      return h(
        "li",
        {},
        button(words, () => this.#turnTo(place), { "aria-current": place === current }),
      );
    });
    put(this.#contents, items);
  }

  /** @param {Course} course */
  #preface({ claim, instructions, terms, tie_break, foundation, main }) {
    if (main[0].start) this.#app.load({ fen: main[0].start, moves: [] }, "replace");
    const glossary = terms.flatMap(({ term, meaning }) => [h("dt", {}, capitalised(term)), h("dd", {}, meaning)]);
    const fine = h("details", {}, h("summary", {}, "The exact meanings"), h("dl", {}, glossary), h("p", {}, tie_break));
    return [h("p", {}, claim), bullets(instructions), foundation && h("p", {}, foundation), fine];
  }

  /** @param {Mistakes} mistakes */
  #mistakes({ text, commonest }) {
    const show = (/** @type {string} */ fen) => this.#app.load({ fen, moves: [] }, "replace");
    if (commonest[0]) show(commonest[0].fen);
    const cards = commonest.map(({ title, meaning, count, fen, example }) => {
      const onBoard = button("Put it on the board", () => show(fen), { class: "plain" });
      return h("p", {}, h("strong", {}, `${title}. `), `${meaning} ${count} ${example} `, onBoard);
    });
    return [h("p", {}, text), ...cards];
  }

  /** @param {Outset} start */
  #outset({ text, conditions, fen, zones }) {
    this.#marks = { zones };
    this.#app.load({ fen, moves: [] }, "replace");
    return [h("p", {}, text), bullets(conditions), zoneLegend(zones, (shown) => this.#isolate(shown))];
  }

  /** @param {Unit["zones"]} zones */
  #isolate(zones) {
    this.#marks = { ...this.#marks, zones };
    this.#app.board.mark(this.#marks);
  }

  /** @param {Dilemma} dilemma */
  #dilemma({ fen, setting, candidates, answers }) {
    this.#app.load({ fen, moves: [] }, "replace");
    const weighed = candidates.flatMap(({ san, forces, verdict }) => [
      h("dt", {}, san),
      h("dd", {}, `${capitalised(forces)} ${verdict}`),
    ]);
    return [h("p", {}, setting), h("dl", {}, weighed), h("p", {}, answers)];
  }

  /**
   * @param {{start: string, line: Remark[]}} game
   * @param {AbortSignal} signal
   */
  async #game(game, signal) {
    const record = await this.#modelLine(game, signal);
    if (record) this.#app.load(record, "replace");
    return [hint("Step through it with the arrows under the board."), this.#remark];
  }

  /**
   * @param {Chapter} chapter
   * @param {AbortSignal} signal
   */
  async #chapter({ fen, game, tests }, signal) {
    this.#app.load(await this.#app.client.ask("replay", { text: `[FEN "${fen}"]\n\n${game} *` }, signal), "replace");
    return [bullets(tests.map(capitalised)), hint("Step through the model game on the board.")];
  }

  /**
   * @param {Unit} unit
   * @param {Colour} side
   * @param {AbortSignal} signal
   */
  async #unit(unit, side, signal) {
    const app = this.#app;
    const model = await this.#modelLine(unit, signal);
    const present = (/** @type {Pick<GameRecord, "fen" | "moves">} */ record, /** @type {Marks} */ marks) => {
      this.#marks = marks;
      app.load(record, "replace");
    };
    const showPicture = () => present({ fen: unit.fen ?? "", moves: [] }, { zones: unit.zones, pen: unit.pen });
    const showModel = () => model && present(model, { zones: unit.zones });
    if (unit.fen) showPicture();
    else showModel();

    const status = h("div");
    const aside = (/** @type {string} */ title, /** @type {Aside | null | undefined} */ found) => {
      if (!found) return null;
      const request = { position: found.fen, moves: found.line.map((ply) => ply.uci) };
      const play = () =>
        fill(status, signal, async () => void present(await app.client.ask("replay", request, signal), {}));
      return h(
        "p",
        {},
        h("strong", {}, `${title}. `),
        found.text,
        " ",
        button("Put it on the board", play, { class: "plain" }),
      );
    };
    const ending = app.shelf.strategies.find((each) => each.name === this.#strategy)?.ending ?? "";
    /** @type {Record<string, string>} */
    const stage = unit.goal ? { goal: `${unit.goal}` } : { depth: "2" };
    const plan = { ending, side, strategy: this.#strategy };
    // A defence has no stages to pass through, so it is practised from its model line.
    const visit = { fen: unit.start ?? "", moves: [], flipped: true, extras: plan };
    const begin = async () =>
      side === "white" ? startPractice(app, { ...plan, ...stage }, signal) : void (await app.visit("practice", visit));
    const practise = () => fill(status, signal, begin);
    const preferences = unit.measure.map((wish, place) => `${place === 0 ? "Prefer" : "Then"}: ${wish}`);
    return [
      h("p", {}, unit.purpose, unit.pattern && ` Known pattern: ${unit.pattern}.`),
      bullets([...unit.conditions, ...preferences, ...unit.notes]),
      zoneLegend(unit.zones, (shown) => this.#isolate(shown)),
      row(
        unit.fen && button("The picture", showPicture),
        model && button("The model line", showModel),
        (side === "white" || model) && button("Practise this stage", practise, { class: "primary" }),
      ),
      this.#remark,
      status,
      aside("Best try", unit.best_try),
      aside("Trap", unit.trap),
      hint(
        `It decides ${percent(unit.share)} of the moves.`,
        unit.leads_to.length > 0 && ` Next comes ${unit.leads_to.join(" or ")}.`,
      ),
    ];
  }

  /**
   * A line, with its remarks as comments.
   * @param {Pick<Unit, "start" | "line">} unit
   * @param {AbortSignal} signal
   */
  async #modelLine({ start, line }, signal) {
    if (!start || !line) return null;
    const record = await this.#app.client.ask("replay", { position: start, moves: line.map((ply) => ply.uci) }, signal);
    for (const [place, { reason, progress }] of line.entries()) {
      record.moves[place].comments = [reason ? `${reason}.` : "", progress ?? ""].filter(Boolean);
    }
    return record;
  }
}
