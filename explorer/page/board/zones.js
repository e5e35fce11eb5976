// Zones as outlines. They overlap, so each keeps its own distance from the squares' edges.

/** @import { Zone } from "../core/types.js" */
import { h, svg } from "../core/dom.js";
import { manPicture } from "./men.js";

const SIDES = [
  { x: 0, y: -1 },
  { x: 1, y: 0 },
  { x: 0, y: 1 },
  { x: -1, y: 0 },
];

/** @type {Record<string, string>} a man keeps his colour from one goal to the next */
const COLOURS = { K: "#1565d8", k: "#d3222a", Q: "#00897b", R: "#00897b", B: "#00897b", N: "#8e24aa", P: "#8e24aa" };

/** @param {Zone} zone */
function zoneColour({ man }) {
  if (man === "pen") return "#30343b";
  return COLOURS[man] ?? "#e06c00";
}

/**
 * @param {Zone} zone
 * @param {number} place among the zones that are drawn together
 * @param {(square: string) => {x: number, y: number}} locate a square's column and row on the screen
 */
export function outline(zone, place, locate) {
  const cells = zone.squares.map(locate);
  const held = new Set(cells.map(({ x, y }) => `${x} ${y}`));
  const has = (/** @type {number} */ x, /** @type {number} */ y) => held.has(`${x} ${y}`);
  const reach = 0.5 - (0.04 + 0.06 * place);
  let border = "";
  for (const { x, y } of cells) {
    for (const side of SIDES.filter((side) => !has(x + side.x, y + side.y))) {
      const ends = [1, -1].map((way) => {
        const along = { x: -side.y * way, y: side.x * way };
        const goesOn = has(x + along.x, y + along.y);
        const turnsOut = goesOn && has(x + along.x + side.x, y + along.y + side.y);
        const length = goesOn ? (turnsOut ? 1 - reach : 0.5) : reach;
        return `${x + 0.5 + side.x * reach + along.x * length} ${y + 0.5 + side.y * reach + along.y * length}`;
      });
      border += `M${ends[0]}L${ends[1]}`;
    }
  }
  const area = cells.map(({ x, y }) => `M${x} ${y}h1v1h-1z`).join("");
  const colour = zoneColour(zone);
  return svg(
    "g",
    { class: "zone" },
    svg("path", { d: area, fill: colour }),
    svg("path", { d: border, stroke: colour }),
  );
}

/**
 * A button for each zone, which shows it alone.
 * @param {Zone[]} zones
 * @param {(shown: Zone[]) => void} onChoose
 */
export function zoneLegend(zones, onChoose) {
  const buttons = zones.map((zone) => {
    const choose = () => {
      const wasAlone = own.ariaPressed === "true";
      for (const each of buttons) each.ariaPressed = String(each === own && !wasAlone);
      onChoose(wasAlone ? zones : [zone]);
    };
    const attributes = { class: "chip zone-key", style: `--zone: ${zoneColour(zone)}`, "aria-pressed": false };
    const picture = zone.man !== "pen" && manPicture(zone.man);
    /** @type {HTMLButtonElement} */
    const own = h("button", { ...attributes, title: "Show this zone alone", onclick: choose }, picture, zone.title);
    return own;
  });
  return zones.length > 0 && h("div", { class: "row" }, buttons);
}
