// A field for `.lore` text, with line numbers, that shows a mistake at its place.

/** @import { Failure } from "../core/types.js" */
import { h, put } from "../core/dom.js";
import { sentence } from "./loading.js";

export class CodeField {
  /** The same text behind the field, where marks can go. */
  #mirror = h("div", { class: "mirror", "aria-hidden": true });
  #message = h("p", { class: "mistake", role: "alert" });
  #input;

  /**
   * @param {string} label
   * @param {string} text
   * @param {string} [placeholder]
   */
  constructor(label, text, placeholder = "") {
    this.#input = h("textarea", {
      rows: 1,
      spellcheck: "false",
      autocapitalize: "off",
      "aria-label": label,
      placeholder,
    });
    this.#input.addEventListener("input", () => this.markMistake());
    const editor = h("div", { class: "code" }, h("div", {}, this.#mirror, this.#input));
    this.element = h("div", { class: "field" }, h("span", {}, label), editor, this.#message);
    this.text = text;
  }

  get text() {
    return this.#input.value;
  }

  set text(text) {
    this.#input.value = text;
    this.markMistake();
  }

  /** @param {Failure["place"]} [place] with none, any mark is taken away */
  markMistake(place) {
    const lines = this.text.split("\n");
    const rows = lines.map((line, index) =>
      h("div", {}, index + 1 === place?.line ? marked(line, place.column) : line || " "),
    );
    put(this.#mirror, rows);
    put(this.#message, place && [`Line ${place.line}, column ${place.column}: `, ...sentence(place.message)]);
    this.#input.ariaInvalid = String(place !== undefined);
    if (!place) return;
    const before = [
      ...lines.slice(0, place.line - 1),
      [...(lines[place.line - 1] ?? "")].slice(0, place.column - 1).join(""),
    ];
    const offset = before.join("\n").length;
    this.#input.focus();
    this.#input.setSelectionRange(offset, offset);
    this.#mirror.querySelector("mark")?.scrollIntoView({ block: "nearest" });
  }
}

/**
 * A line with the word at a column marked.
 * @param {string} line
 * @param {number} column in characters, from 1
 */
function marked(line, column) {
  const before = [...line].slice(0, column - 1).join("");
  const rest = line.slice(before.length);
  const word = rest.match(/^(\w+|.)/u)?.[0] ?? " ";
  return [before, h("mark", {}, word), rest.slice(word.length)];
}
