// Asks the server under the present settings: remembers answers, shows progress, and has missing tables built.

/** @import { Answers, Failure, Reply, Settings } from "./types.js" */
import { Activity } from "../parts/activity.js";
import { button } from "../parts/controls.js";
import { first, Refusal, send } from "./api.js";
import { h } from "./dom.js";
import { counted, roughly } from "./words.js";

const MOST_REMEMBERED = 400;
/** Their answers are large, and are not asked for twice. */
const FORGOTTEN = ["annotate", "replay"];
const COUNT_TABLES_EVERY_MS = 1000;

/** @typedef {{signal: AbortSignal, forms?: string}} Options */

export class Client {
  /** @type {Settings} */
  settings = {};
  /** @type {Map<string, Reply<any>>} */
  #remembered = new Map();
  /** @type {Map<string, Promise<unknown>>} the builds under way, by their tables' names */
  #builds = new Map();

  /**
   * The one response to a request.
   * @template {keyof Answers} C
   * @param {C} command
   * @param {object} request
   * @param {AbortSignal} signal
   */
  async ask(command, request, signal) {
    return first(await this.askAll(command, request, { signal }));
  }

  /**
   * All that is said in answer to a request. No table is built until the user has had a chance to see its cost.
   * @template {keyof Answers} C
   * @param {C} command
   * @param {object} request
   * @param {Options} options
   * @returns {Promise<Reply<Answers[C]>>}
   */
  async askAll(command, request, options) {
    const whole = { ...this.settings, no_solve: true, ...request };
    const key = JSON.stringify([command, whole, options.forms]);
    const reply = this.#remembered.get(key) ?? (await this.#obtain(command, whole, options));
    if (!FORGOTTEN.includes(command)) this.#remember(key, reply);
    options.signal.throwIfAborted();
    return reply;
  }

  /**
   * @param {string} key
   * @param {Reply<any>} reply
   */
  #remember(key, reply) {
    this.#remembered.delete(key);
    this.#remembered.set(key, reply);
    const [oldest] = this.#remembered.keys();
    if (this.#remembered.size > MOST_REMEMBERED) this.#remembered.delete(oldest);
  }

  /**
   * @template {keyof Answers} C
   * @param {C} command
   * @param {object} request
   * @param {Options} options
   * @returns {Promise<Reply<Answers[C]>>}
   */
  async #obtain(command, request, options) {
    const activity = new Activity("Working");
    const signal = AbortSignal.any([options.signal, activity.signal]);
    let missing;
    try {
      return await send(command, request, { ...options, signal, onProgress: (line) => activity.report(line) });
    } catch (error) {
      if (!(error instanceof Refusal && error.missing)) throw error;
      missing = error.missing;
    } finally {
      activity.end();
    }
    const cost = first(await send("cost", { ...this.settings, ending: missing.ending }, options));
    const under = this.#builds.get(missing.table);
    const build = () => this.#build(command, request, options.forms, missing, cost);
    if (!cost.small) throw new TableWanted(missing, cost, build, under);
    return under ? under.then(() => this.#obtain(command, request, options)) : build();
  }

  /**
   * Sends a request again, and lets it build. It goes on when the user moves to another position.
   * @template {keyof Answers} C
   * @param {C} command
   * @param {object} request
   * @param {string | undefined} forms
   * @param {NonNullable<Failure["missing"]>} missing
   * @param {Answers["cost"]} cost
   */
  async #build(command, request, forms, missing, cost) {
    const activity = new Activity(`Building ${missing.table}`);
    const asked = { ...this.settings, ending: missing.ending };
    const count = async () => activity.advance(cost.tables - first(await send("cost", asked)).tables, cost.tables);
    const counting = setInterval(() => count().catch(() => {}), COUNT_TABLES_EVERY_MS);
    const allowed = { ...request, no_solve: false, solve_missing: true };
    const build = send(command, allowed, {
      forms,
      signal: activity.signal,
      onProgress: (line) => activity.report(line),
    });
    this.#builds.set(missing.table, build);
    try {
      return await build;
    } finally {
      this.#builds.delete(missing.table);
      clearInterval(counting);
      activity.end();
    }
  }
}

/** A request that needs a table too large to build unasked. */
export class TableWanted extends Error {
  /**
   * @param {NonNullable<Failure["missing"]>} missing
   * @param {Answers["cost"]} cost
   * @param {() => Promise<unknown>} build
   * @param {Promise<unknown>} [under] the build, if it has been started already
   */
  constructor(missing, cost, build, under) {
    super(`The table for ${missing.table} is not built yet.`);
    this.missing = missing;
    this.cost = cost;
    this.build = build;
    this.under = under;
  }

  /**
   * Its cost, and a button that builds it.
   * @param {(build: Promise<unknown>) => void} onStart
   */
  offer(onStart) {
    const others =
      this.cost.tables > 1 ? ` It rests on ${counted(this.cost.tables - 1, "more table")} to be built.` : "";
    return h(
      "div",
      { class: "note" },
      h("p", {}, h("strong", {}, this.message)),
      h(
        "p",
        {},
        `It stores ${roughly(this.cost.positions)} positions, and solving it takes ${this.missing.cost}.${others}`,
      ),
      h("p", { class: "quiet" }, "It is built once and kept. You can go on exploring meanwhile."),
      button("Build the table", () => onStart(this.build()), { class: "primary" }),
    );
  }
}
