// The squares under the men: their colours, labels and zones, and the grid that the keyboard and screen readers use.

/** @import { Men, Size } from "../core/notation.js" */
/** @import { Marks } from "../core/types.js" */
import { h, svg } from "../core/dom.js";
import { coordinates, fileName, squareName } from "../core/notation.js";
import { manName } from "./men.js";
import { outline } from "./zones.js";

/** @type {Record<string, {x: number, y: number}>} */
const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

export class Squares {
  /** @type {Map<string, HTMLElement>} */
  #cells = new Map();
  #size;
  #flipped;
  #zones;

  /**
   * @param {Size} size
   * @param {boolean} flipped
   * @param {(square: string | null) => void} onChoose is called for Enter on a square, and with none for Escape
   */
  constructor(size, flipped, onChoose) {
    this.#size = size;
    this.#flipped = flipped;
    const rows = Array.from({ length: size.ranks }, (_, y) => {
      const cells = Array.from({ length: size.files }, (_, x) => this.#cell(x, y));
      return h("div", { role: "row" }, cells);
    });
    const onkeydown = (/** @type {KeyboardEvent} */ event) => this.#onKey(event, onChoose);
    const grid = h("div", { role: "grid", "aria-label": "The board", onkeydown }, rows);
    this.#zones = svg("svg", { viewBox: `0 0 ${size.files} ${size.ranks}`, "aria-hidden": true });
    this.element = h("div", { class: "squares" }, grid, this.#zones);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #cell(x, y) {
    const file = this.#flipped ? this.#size.files - 1 - x : x;
    const rank = this.#flipped ? y : this.#size.ranks - 1 - y;
    const isBottom = y === this.#size.ranks - 1;
    const cell = h("div", {
      role: "gridcell",
      class: (file + rank) % 2 === 0 ? "dark" : "light",
      tabindex: isBottom && x === 0 ? 0 : -1,
      "data-square": squareName(file, rank),
      "data-file": isBottom && fileName(file),
      "data-rank": x === 0 && rank + 1,
    });
    this.#cells.set(squareName(file, rank), cell);
    return cell;
  }

  /** @param {string} square */
  #locate(square) {
    const { file, rank } = coordinates(square);
    return this.#flipped ? { x: this.#size.files - 1 - file, y: rank } : { x: file, y: this.#size.ranks - 1 - rank };
  }

  /**
   * @param {KeyboardEvent} event
   * @param {(square: string | null) => void} onChoose
   */
  #onKey(event, onChoose) {
    const cell = /** @type {HTMLElement} */ (event.target);
    const square = cell.dataset.square ?? "";
    const arrow = event.altKey ? undefined : ARROWS[event.key];
    if (arrow) {
      const { file, rank } = coordinates(square);
      const way = this.#flipped ? -1 : 1;
      const next = this.#cells.get(squareName(file + way * arrow.x, rank - way * arrow.y)) ?? cell;
      cell.tabIndex = -1;
      next.tabIndex = 0;
      next.focus();
    } else if (["Enter", " ", "Escape"].includes(event.key)) {
      onChoose(event.key === "Escape" ? null : square);
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  /**
   * @param {Men} men
   * @param {Marks} marks
   */
  draw(men, { labels, zones = [], pen = [] }) {
    for (const [square, cell] of this.#cells) {
      const man = men.get(square);
      const label = labels?.get(square);
      const isInPen = pen.includes(square);
      const held = zones.filter((zone) => zone.squares.includes(square)).map((zone) => `zone: ${zone.title}`);
      cell.ariaLabel = [square, man && manName(man), label?.text, isInPen && "in the pen", ...held]
        .filter(Boolean)
        .join(", ");
      cell.classList.toggle("pen", isInPen);
      cell.classList.toggle("taken", man !== undefined);
      const kind = label?.shade === undefined ? "badge" : "shade";
      const style = `--shade: ${label?.shade ?? 0}`;
      cell.replaceChildren(label ? h("span", { class: `${kind} for-${label.tone}`, style }, label.text) : "");
    }
    this.#zones.replaceChildren(...zones.map((zone, place) => outline(zone, place, (square) => this.#locate(square))));
  }
}
