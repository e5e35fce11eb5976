// The men's names and pictures.

import { h } from "../core/dom.js";
import { colourOf } from "../core/notation.js";

/** Those that board.css has pictures of. */
const PICTURED = "KQRBNPACM";

/** @type {Map<string, string>} */
let names = new Map();
const tokens = document.head.appendChild(h("style"));

/**
 * Takes the present variant's men. One with no picture is drawn as a token with his letter.
 * @param {{letter: string, name: string}[]} kinds
 */
export function nameMen(kinds) {
  names = new Map(kinds.map(({ letter, name }) => [letter, name]));
  const declared = kinds.map((kind) => kind.letter).filter((letter) => !PICTURED.includes(letter));
  tokens.textContent = declared.flatMap((letter) => [token(letter), token(letter.toLowerCase())]).join("\n");
}

/** @param {string} man */
function token(man) {
  const [fill, ink] = colourOf(man) === "white" ? ["white", "black"] : ["black", "white"];
  const picture = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 45 45">
    <circle cx="22.5" cy="22.5" r="16" fill="${fill}" stroke="black" stroke-width="1.5"/>
    <circle cx="22.5" cy="22.5" r="13" fill="none" stroke="${ink}"/>
    <text x="22.5" y="29" text-anchor="middle" font-family="serif" font-weight="bold" font-size="18"
      fill="${ink}">${man.toUpperCase()}</text></svg>`;
  return `.${classes(man).replace(" ", ".")} { background-image: url("data:image/svg+xml,${encodeURIComponent(picture)}") }`;
}

/** @param {string} man */
const classes = (man) => `${man.toLowerCase()}-piece ${colourOf(man)}`;

/** @param {string} man his FEN letter */
export const manName = (man) => `${colourOf(man)} ${names.get(man.toUpperCase()) ?? man}`;

/** @param {string} man his FEN letter */
export const manPicture = (man) => h("span", { class: `man ${classes(man)}`, "aria-hidden": true });
