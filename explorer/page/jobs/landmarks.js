// The landmarks of the ending on the board, and a walk from one to the next.

/** @import { App } from "../core/app.js" */
/** @import { Landmark, View } from "../core/types.js" */
import { miniBoard } from "../board/mini.js";
import { first } from "../core/api.js";
import { h, put } from "../core/dom.js";
import { capitalised, percent } from "../core/words.js";
import { button, card, hint, row } from "../parts/controls.js";
import { fill, latestOnly } from "../parts/loading.js";

/** @param {Landmark} landmark */
const title = (landmark) => capitalised(landmark.title ?? landmark.men);

export class Landmarks {
  #body = h("div", { class: "stack" });
  #here = h("div", { class: "stack" });
  /** @type {string | null} */
  #ending = null;
  /** @type {Landmark[]} */
  #all = [];
  /** @type {HTMLButtonElement[]} */
  #tiles = [];
  #app;
  #nextSearch;
  #nextWalk;

  /**
   * @param {App} app
   * @param {AbortSignal} life
   */
  constructor(app, life) {
    this.#app = app;
    this.#nextSearch = latestOnly(life);
    this.#nextWalk = latestOnly(life);
    this.element = card("Landmarks", this.#body);
  }

  /** @param {View} view */
  show(view) {
    const ending = view.stronger_first;
    const isInLandmarksLine = this.#all.some((landmark) => landmark.fen === this.#app.root.fen);
    if (ending === this.#ending || isInLandmarksLine) return;
    this.#ending = ending;
    this.#all = [];
    const signal = this.#nextSearch();
    const find = () => fill(this.#body, signal, () => this.#find(signal));
    if (ending && this.#app.extras.landmarks === ending) find();
    else {
      const words = hint("Landmarks are the positions that best play keeps passing through.");
      fill(this.#body, signal, async () => [words, ending && row(button(`Find the landmarks of ${ending}`, find))]);
    }
  }

  /** @param {AbortSignal} signal */
  async #find(signal) {
    const ending = this.#ending ?? "";
    const reply = await this.#app.client.askAll("landmarks", { ending }, { signal, forms: "markup" });
    this.#app.note({ landmarks: ending });
    this.#all = first(reply).landmarks;
    if (this.#all.length === 0)
      return hint(`Best play crowds nowhere in ${ending}. Try an ending with long wins, such as KQvKR.`);
    this.#tiles = this.#all.map((landmark, place) => {
      const figures = h("span", { class: "quiet" }, `${percent(landmark.traffic)} · depth ${landmark.depth}`);
      const label = [miniBoard(landmark.fen), h("strong", {}, `${place + 1}. ${title(landmark)}`), figures];
      return button(label, () => this.#walk(place), { "aria-pressed": false });
    });
    put(this.#here, hint("Each has the share of best lines that pass through it. Choose one to play its line."));
    return [
      this.#here,
      h("div", { class: "tiles" }, this.#tiles),
      row(button("Open the map", () => this.#openMap(reply.markup))),
    ];
  }

  /** @param {number} place */
  #walk(place) {
    const landmark = this.#all[place];
    const signal = this.#nextWalk();
    const ways = (/** @type {string} */ label, /** @type {number[]} */ places) => {
      const links = places.map((next) =>
        button(`${next + 1}. ${title(this.#all[next])}`, () => this.#walk(next), { class: "chip" }),
      );
      return (
        links.length > 0 &&
        h("div", { class: "row", role: "group", "aria-label": label }, h("span", { class: "quiet" }, label), links)
      );
    };
    const sources = [...this.#all.keys()].filter((each) => this.#all[each].leads_to.includes(place));
    for (const [each, tile] of this.#tiles.entries()) tile.ariaPressed = String(each === place);
    fill(this.#here, signal, async () => {
      this.#app.load(await this.#app.client.ask("replay", { position: landmark.fen, moves: landmark.line }, signal));
      return [
        h(
          "p",
          {},
          h("strong", {}, title(landmark)),
          `: ${percent(landmark.traffic)} of best lines pass through it. Step on to see one.`,
        ),
        ways("Comes from", sources),
        ways("Leads to", landmark.leads_to),
      ];
    });
  }

  /** @param {string} markup the server's drawing, in which each landmark is a link */
  #openMap(markup) {
    const drawing = new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
    const onclick = (/** @type {MouseEvent} */ event) => {
      const link = /** @type {Element} */ (event.target).closest("a")?.getAttribute("href");
      if (!link) return;
      event.preventDefault();
      dialog.close();
      this.#walk(Number(link.replace(/\D/g, "")) - 1);
    };
    const close = button("Close", () => dialog.close());
    /** @type {HTMLDialogElement} */
    const dialog = h(
      "dialog",
      { class: "map", "aria-label": "The map of landmarks", onclick, onclose: () => dialog.remove() },
      close,
      drawing,
    );
    document.body.append(dialog);
    dialog.showModal();
  }
}
