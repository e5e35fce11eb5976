// A progress bar for one request, which appears only if the request takes a while.

import { byId, h } from "../core/dom.js";
import { capitalised } from "../core/words.js";
import { button } from "./controls.js";

const PATIENCE_MS = 400;

export class Activity {
  #life = new AbortController();
  #line = h("span", { class: "quiet" });
  #bar;
  #element;
  #timer;

  /** @param {string} title */
  constructor(title) {
    this.#bar = h("progress", { "aria-label": title });
    const cancel = button("Cancel", () => this.#life.abort());
    this.#element = h("div", { class: "activity" }, h("strong", {}, title), cancel, this.#bar, this.#line);
    this.#timer = setTimeout(() => byId("activity").append(this.#element), PATIENCE_MS);
  }

  /** Ends if the user cancels. */
  get signal() {
    return this.#life.signal;
  }

  /** @param {string} line */
  report(line) {
    this.#line.textContent = capitalised(line);
  }

  /**
   * One step alone has no share to show.
   * @param {number} done
   * @param {number} steps
   */
  advance(done, steps) {
    if (steps > 1) this.#bar.value = done / steps;
  }

  end() {
    clearTimeout(this.#timer);
    this.#element.remove();
  }
}
