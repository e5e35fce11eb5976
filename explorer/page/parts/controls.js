// Buttons, choices and cards, alike in every job.

/** @import { Attributes, Child } from "../core/dom.js" */
import { h, svg } from "../core/dom.js";
import { percent } from "../core/words.js";

/**
 * @param {Child | Child[]} label
 * @param {() => unknown} onclick
 * @param {Attributes} [attributes]
 */
export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, label);

/**
 * @param {string} label
 * @param {string} path its picture, as lines in a box of 24 by 24
 * @param {() => unknown} onclick
 */
export function iconButton(label, path, onclick) {
  const picture = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: path }));
  return button(picture, onclick, { class: "icon", "aria-label": label, title: label });
}

/**
 * @param {string} title
 * @param {...(Child | Child[])} children
 */
export const card = (title, ...children) =>
  h("section", { class: "card", "aria-label": title }, h("h2", {}, title), ...children);

/** @param {...(Child | Child[])} children */
export const row = (...children) => h("div", { class: "row" }, ...children);

/** @param {...(Child | Child[])} children */
export const hint = (...children) => h("p", { class: "quiet" }, ...children);

/** @param {string[]} items */
export const bullets = (items) =>
  items.length > 0 &&
  h(
    "ul",
    {},
    items.map((item) => h("li", {}, item)),
  );

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  control.ariaLabel = label;
  return h("label", { class: "field" }, h("span", {}, label), control);
}

/**
 * @param {[value: string, label: string][]} options
 * @param {string} chosen
 * @param {(value: string) => unknown} [onChoose]
 */
export function select(options, chosen, onChoose) {
  const items = options.map(([value, label]) => h("option", { value, selected: value === chosen }, label));
  const element = h("select", {}, items);
  element.addEventListener("change", () => onChoose?.(element.value));
  return element;
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} onChange
 */
export function checkbox(label, checked, onChange) {
  const box = h("input", { type: "checkbox", checked });
  box.addEventListener("change", () => onChange(box.checked));
  return h("label", { class: "check" }, box, label);
}

/**
 * A few buttons, of which one is pressed.
 * @template {string} T
 * @param {string} label
 * @param {[value: T, label: string][]} options
 * @param {T} chosen
 * @param {(value: T) => unknown} onChoose
 */
export function segments(label, options, chosen, onChoose) {
  const choose = (/** @type {T} */ value) => {
    for (const each of buttons) each.ariaPressed = String(each.value === value);
    onChoose(value);
  };
  /** @type {HTMLButtonElement[]} */
  const buttons = options.map(([value, text]) =>
    button(text, () => choose(value), { value, "aria-pressed": value === chosen }),
  );
  return h("div", { class: "segments", role: "group", "aria-label": label }, buttons);
}

/**
 * @param {string} label
 * @param {number} share from 0 to 1
 */
export function meter(label, share) {
  const bar = h("span", { class: "bar", style: `--share: ${share}` });
  return h("div", { class: "meter" }, h("span", {}, label), h("strong", {}, percent(share)), bar);
}

/**
 * Has the browser save some text.
 * @param {string} name
 * @param {string} type
 * @param {string} text
 */
export function download(name, type, text) {
  h("a", { href: URL.createObjectURL(new Blob([text], { type })), download: name }).click();
}
