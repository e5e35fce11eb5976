// How squares, moves and diagrams are spelt. Nothing here knows how a man moves.

/** @import { Colour } from "./types.js" */

/** @typedef {Map<string, string>} Men each man's FEN letter, by his square */
/** @typedef {{files: number, ranks: number}} Size */

const ALPHABET = "abcdefghijklmnopqrstuvwxyz";

/**
 * Files past z are aa, ab and so on.
 * @param {number} file from 0
 */
export const fileName = (file) => (file < 26 ? "" : "a") + ALPHABET[file % 26];

/**
 * @param {number} file from 0
 * @param {number} rank from 0
 */
export const squareName = (file, rank) => fileName(file) + (rank + 1);

/** @param {string} square */
export function coordinates(square) {
  const letters = square.replace(/\d/g, "");
  const file = 26 * (letters.length - 1) + ALPHABET.indexOf(letters.slice(-1));
  return { file, rank: Number(square.slice(letters.length)) - 1 };
}

/** @param {string} uci */
export function squaresOf(uci) {
  const [from = "", to = ""] = uci.match(/[a-z]+\d+/g) ?? [];
  return { from, to };
}

/**
 * @param {string} man his FEN letter
 * @returns {Colour}
 */
export const colourOf = (man) => (man === man.toUpperCase() ? "white" : "black");

/**
 * @param {string} fen as the server writes it
 * @returns {Colour}
 */
export const turnOf = (fen) => (fen.split(" ")[1] === "b" ? "black" : "white");

/**
 * @param {string} fen as the server writes it
 * @returns {Size & {men: Men}}
 */
export function readDiagram(fen) {
  const rows = fen.split(" ")[0].split("/").reverse();
  const men = new Map();
  let files = 0;
  for (const [rank, row] of rows.entries()) {
    files = 0;
    for (const item of row.match(/\d+|\D/g) ?? []) {
      if (/\d/.test(item)) files += Number(item);
      else men.set(squareName(files++, rank), item);
    }
  }
  return { files, ranks: rows.length, men };
}

/**
 * @param {Size} size
 * @param {Men} men
 * @param {Colour} turn
 */
export function writeFen({ files, ranks }, men, turn) {
  const rows = [];
  for (let rank = ranks - 1; rank >= 0; rank--) {
    const row = Array.from({ length: files }, (_, file) => men.get(squareName(file, rank)) ?? ".");
    rows.push(row.join("").replace(/\.+/g, (gap) => String(gap.length)));
  }
  return `${rows.join("/")} ${turn[0]} - - 0 1`;
}
