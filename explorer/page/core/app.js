// Joins the address, the tree of moves and the board, and hands each position to the job in hand.

/** @import { Address } from "./address.js" */
/** @import { GameRecord, Ply, Settings, Shelf, View } from "./types.js" */
import { Board } from "../board/board.js";
import { nameMen } from "../board/men.js";
import { choosePromotion } from "../board/promotion.js";
import { button } from "../parts/controls.js";
import { problem } from "../parts/loading.js";
import { readAddress, writeAddress } from "./address.js";
import { Client } from "./client.js";
import { byId, put, say } from "./dom.js";
import { readDiagram, writeFen } from "./notation.js";
import { Step } from "./tree.js";
import { numbered } from "./words.js";

/**
 * One of the things that a user can be doing.
 * @typedef {object} Job
 * @property {HTMLElement[]} panel
 * @property {(step: Step, view: View, signal: AbortSignal) => void} show
 *   is called for each position; the signal ends when the user leaves it
 */
/** @typedef {(app: App, signal: AbortSignal) => Job} JobMaker the signal ends when the user leaves the job */

/** Neumann against Steinitz, 1870: one move wins in three, and it has a reason. */
const FIRST_POSITION = "5K2/7r/4k3/8/6N1/8/8/8 b - - 0 1";

export class App extends EventTarget {
  client = new Client();
  board = new Board(byId("board"));
  root = new Step(FIRST_POSITION);
  step = this.root;
  /** @type {Shelf} */
  shelf = { files: 8, ranks: 8, metric: "dtc", rule50: false, men: [], strategies: [] };
  jobName = "";
  /** @type {Record<string, string>} the job's own keys in the address */
  extras = {};
  /** @type {Job | null} */
  #job = null;
  #jobLife = new AbortController();
  #stepLife = new AbortController();
  #makers;

  /** @param {Record<string, JobMaker>} makers */
  constructor(makers) {
    super();
    this.#makers = makers;
    addEventListener("popstate", () => this.open(readAddress(location.hash), "replace"));
  }

  /** @returns {Address} */
  get address() {
    return {
      job: this.jobName,
      fen: this.root.fen,
      moves: this.step.moves(),
      flipped: this.board.flipped,
      settings: this.client.settings,
      extras: this.extras,
    };
  }

  /**
   * Goes to an address, and starts its job afresh. The tree of moves stays if it has the same root.
   * @param {Address} address
   * @param {"push" | "replace"} [history]
   */
  async open(address, history = "push") {
    this.#stepLife.abort();
    this.#jobLife.abort();
    this.#jobLife = new AbortController();
    const signal = this.#jobLife.signal;
    this.#job = null;
    this.jobName = Object.hasOwn(this.#makers, address.job) ? address.job : "explore";
    this.extras = address.extras;
    try {
      await this.#restore(address, signal);
    } catch (error) {
      if (signal.aborted) return;
      const afresh = button("Start afresh", () => this.open(readAddress("")));
      put(
        byId("panel"),
        problem(error, () => this.open(address, history)),
        afresh,
      );
      this.dispatchEvent(new Event("change"));
      return;
    }
    this.board.setFlipped(address.flipped);
    this.#job = this.#makers[this.jobName](this, signal);
    put(byId("panel"), this.#job.panel);
    this.go(this.step, history);
  }

  /**
   * @param {Address} address
   * @param {AbortSignal} signal
   */
  async #restore(address, signal) {
    const rules = (/** @type {Settings} */ { metric, rule50, ...rest }) => JSON.stringify(rest);
    const hasSameRules = rules(address.settings) === rules(this.client.settings);
    this.client.settings = address.settings;
    this.shelf = await this.client.ask("shelf", {}, signal);
    nameMen(this.shelf.men);
    const position = address.fen || this.#firstPosition();
    const known = hasSameRules && position === this.root.fen && this.root.find(address.moves);
    if (known) {
      this.step = known;
      return;
    }
    const record = await this.client.ask("replay", { position, moves: address.moves }, signal);
    if (!hasSameRules || record.fen !== this.root.fen) this.root = new Step(record.fen);
    this.step = this.root.grow(record.moves);
  }

  #firstPosition() {
    const { files, ranks } = this.shelf;
    if (files === 8 && ranks === 8) return FIRST_POSITION;
    const men = new Map(Object.entries({ a1: "K", b1: "R", [`c${ranks}`]: "k" }));
    return writeFen(this.shelf, men, "white");
  }

  /**
   * Goes to another job with the same position, or with whatever else is given.
   * @param {string} job
   * @param {Partial<Address>} [changes]
   */
  visit(job, changes = {}) {
    return this.open({ ...this.address, job, extras: {}, ...changes });
  }

  /** @param {Settings} settings those that change */
  adjust(settings) {
    return this.open({ ...this.address, settings: { ...this.client.settings, ...settings } });
  }

  /**
   * Notes some of the job's own keys in the address.
   * @param {Record<string, string>} extras
   */
  note(extras) {
    this.extras = { ...this.extras, ...extras };
    this.#record("replace");
  }

  /**
   * Puts a new game on the board, at its start.
   * @param {Pick<GameRecord, "fen" | "moves">} record
   * @param {"push" | "replace"} [history]
   */
  load({ fen, moves }, history = "push") {
    this.root = new Step(fen);
    this.root.grow(moves);
    return this.go(this.root, history);
  }

  /** @param {Ply} ply */
  play(ply) {
    this.go(this.step.after(ply), "push");
  }

  flip() {
    this.board.setFlipped(!this.board.flipped);
    this.#record("replace");
  }

  /**
   * Shows a step of the tree. With none, it shows the present one again.
   * @param {Step} [step]
   * @param {"push" | "replace"} [history]
   */
  async go(step = this.step, history = "replace") {
    this.#stepLife.abort();
    this.#stepLife = new AbortController();
    const signal = this.#stepLife.signal;
    if (step !== this.step && step.ply) say(numbered(step.ply));
    this.step = step;
    this.#record(history);
    this.board.show(readDiagram(step.fen), step.ply);
    this.dispatchEvent(new Event("change"));
    try {
      const view = await this.client.ask("view", { position: step.fen }, signal);
      this.board.showCheck(view.check);
      this.allowMoves(view, signal);
      this.#job?.show(step, view, signal);
    } catch (error) {
      if (!signal.aborted)
        put(
          byId("panel"),
          problem(error, () => this.open(this.address, "replace")),
        );
    }
  }

  /**
   * Lets the user play a position's moves on the board.
   * @param {View} view
   * @param {AbortSignal} signal
   * @param {(square: string | null) => void} [onLift]
   */
  allowMoves(view, signal, onLift) {
    const onMove = async (/** @type {string} */ from, /** @type {string} */ to) => {
      const fitting = view.moves.filter((ply) => ply.from === from && ply.to === to);
      const ply = fitting.length > 1 ? await choosePromotion(fitting) : fitting[0];
      if (signal.aborted) return;
      if (ply) this.play(ply);
      else this.go();
    };
    this.board.allow({ moves: view.moves, side: view.turn, onMove, onLift });
  }

  /** @param {"push" | "replace"} how */
  #record(how) {
    const hash = writeAddress(this.address);
    if (hash === location.hash) return;
    if (how === "push") history.pushState(null, "", hash);
    else history.replaceState(null, "", hash);
  }
}
