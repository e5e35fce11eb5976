// Set up: men by dragging or tapping, on any board.

/** @import { App, Job } from "../core/app.js" */
/** @import { Men } from "../core/notation.js" */
import { manName, manPicture } from "../board/men.js";
import { h, put } from "../core/dom.js";
import { coordinates, readDiagram, squareName, turnOf, writeFen } from "../core/notation.js";
import { button, card, field, hint, row, segments } from "../parts/controls.js";
import { latestOnly, problem } from "../parts/loading.js";

/** @implements {Job} */
export class Setup {
  /** A man's FEN letter, `move` or `remove`. */
  #tool = "move";
  /** @type {HTMLButtonElement[]} */
  #tools = [];
  #status = h("div");
  #done = button("Explore this position", () => this.#finish(), { class: "primary" });
  #app;
  #men;
  #turn;
  #nextSignal;

  /**
   * @param {App} app
   * @param {AbortSignal} life
   */
  constructor(app, life) {
    this.#app = app;
    this.#men = readDiagram(app.step.fen).men;
    this.#turn = turnOf(app.step.fen);
    this.#nextSignal = latestOnly(life);
    const letters = app.shelf.men.map((kind) => kind.letter);
    const box = (/** @type {string[]} */ men) =>
      h(
        "div",
        { class: "box" },
        men.map((man) => this.#manButton(man)),
      );
    const sides = segments(
      "Side to move",
      [
        ["white", "White to move"],
        ["black", "Black to move"],
      ],
      this.#turn,
      (turn) => {
        this.#turn = turn;
        this.#change(this.#men);
      },
    );
    this.panel = [
      card(
        "Set up a position",
        hint("Drag men onto the board, or choose one and tap squares. Drag a man off to remove him."),
        box(letters),
        box(letters.map((letter) => letter.toLowerCase())),
        row(
          this.#toolButton("move", "Move"),
          this.#toolButton("remove", "Remove"),
          button("Clear the board", () => this.#change(new Map())),
        ),
        sides,
        this.#status,
        row(
          this.#done,
          button("Cancel", () => app.visit("explore")),
        ),
      ),
      this.#rules(),
    ];
  }

  show() {
    this.#change(this.#men);
  }

  /**
   * @param {string} tool
   * @param {string | HTMLElement} label
   */
  #toolButton(tool, label) {
    const element = button(label, () => this.#choose(tool), { value: tool, "aria-pressed": tool === this.#tool });
    this.#tools.push(element);
    return element;
  }

  /** @param {string} man */
  #manButton(man) {
    const element = this.#toolButton(man, manPicture(man));
    element.title = manName(man);
    element.ariaLabel = manName(man);
    const drag = (/** @type {MouseEvent | TouchEvent} */ event) => {
      this.#choose(man);
      this.#app.board.dragOn(man, event);
    };
    element.addEventListener("mousedown", drag);
    element.addEventListener("touchstart", drag, { passive: true });
    return element;
  }

  /** @param {string} tool */
  #choose(tool) {
    this.#tool = tool;
    for (const each of this.#tools) each.ariaPressed = String(each.value === tool);
    const onEdit = (/** @type {Men} */ men) => {
      if (this.#fen(men) === this.#fen(this.#men)) return;
      this.#tool = "move";
      this.#change(men);
    };
    this.#app.board.allow(
      tool === "move" ? { side: "both", onEdit } : { onEdit, onTap: (square) => this.#tap(square) },
    );
  }

  /**
   * A man is put on a square, or taken off if he is there. A king leaves his old square.
   * @param {string} square
   */
  #tap(square) {
    const isOldKing = (/** @type {string} */ man) => man === this.#tool && man.toUpperCase() === "K";
    const men = new Map([...this.#men].filter(([at, man]) => at !== square && !isOldKing(man)));
    if (this.#tool !== "remove" && this.#men.get(square) !== this.#tool) men.set(square, this.#tool);
    this.#change(men);
  }

  /** @param {Men} men */
  #fen(men) {
    return writeFen(this.#app.shelf, men, this.#turn);
  }

  /** @param {Men} men */
  async #change(men) {
    const signal = this.#nextSignal();
    this.#men = men;
    this.#app.board.show({ ...this.#app.shelf, men });
    this.#choose(this.#tool);
    this.#done.disabled = true;
    try {
      const view = await this.#app.client.ask("view", { position: this.#fen(men) }, signal);
      const words = view.ending ? `A legal position of ${view.ending}.` : "Tables hold six men at most. Take some off.";
      put(this.#status, h("p", { class: view.ending ? "note good" : "note doubtful", role: "status" }, words));
      this.#done.disabled = !view.ending;
    } catch (error) {
      if (signal.aborted || !(error instanceof Error)) return;
      const cause = error.message.replace(/^position `[^`]*`: /, "");
      put(this.#status, h("p", { class: "note doubtful", role: "status" }, `Not legal yet: ${cause}.`));
    }
  }

  #finish() {
    return this.#app.visit("explore", { fen: this.#fen(this.#men), moves: [] });
  }

  #rules() {
    const { client, shelf } = this.#app;
    const side = (/** @type {number} */ value) =>
      h("input", { type: "number", min: 3, max: 40, required: true, value });
    const files = side(shelf.files);
    const ranks = side(shelf.ranks);
    const men = h("input", { value: client.settings.man?.join(" "), placeholder: "X=WF Z=2,3", spellcheck: "false" });
    const promotions = h("input", { value: client.settings.promotions, placeholder: "QRBN", size: 6 });
    const trouble = h("div");
    const onsubmit = async (/** @type {Event} */ event) => {
      event.preventDefault();
      const board = `${files.value}x${ranks.value}`;
      const changes = { board, man: men.value.split(/\s+/).filter(Boolean), promotions: promotions.value || undefined };
      try {
        await this.#useRules({ ...client.settings, ...changes });
      } catch (error) {
        put(trouble, problem(error));
      }
    };
    return card(
      "Another board, or other men",
      h(
        "form",
        { onsubmit },
        row(field("Files", files), field("Ranks", ranks), field("Pawns become", promotions)),
        field("More men, in Betza notation or as leaps", men),
        trouble,
        row(h("button", {}, "Use these rules")),
      ),
    );
  }

  /**
   * Keeps the men if they are still a position, and otherwise starts from bare kings.
   * @param {import("../core/types.js").Settings} settings
   */
  async #useRules(settings) {
    const signal = this.#nextSignal();
    const shelf = await this.#app.client.ask("shelf", settings, signal);
    const fits = (/** @type {string} */ square) =>
      coordinates(square).file < shelf.files && coordinates(square).rank < shelf.ranks;
    const kept = writeFen(shelf, new Map([...this.#men].filter(([square]) => fits(square))), this.#turn);
    const kings = new Map(Object.entries({ a1: "K", [squareName(shelf.files - 1, shelf.ranks - 1)]: "k" }));
    const view = await this.#app.client.ask("view", { ...settings, position: kept }, signal).catch(() => null);
    await this.#app.visit("setup", { settings, fen: view?.fen ?? writeFen(shelf, kings, "white"), moves: [] });
  }
}
