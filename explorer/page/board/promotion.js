// Asks what a pawn is to become.

/** @import { Ply } from "../core/types.js" */
import { h } from "../core/dom.js";
import { button } from "../parts/controls.js";
import { manName, manPicture } from "./men.js";

/** Fairy men come after these. */
const USUAL_ORDER = "QRBN";

/**
 * @param {Ply[]} plies one pawn's promotions on one square
 * @returns {Promise<Ply | undefined>} none if the user backs out
 */
export function choosePromotion(plies) {
  const dialog = h("dialog", { class: "promotion", "aria-label": "Promote to" });
  const place = (/** @type {Ply} */ ply) =>
    `${USUAL_ORDER}${ply.promotion}`.toUpperCase().indexOf(`${ply.promotion}`.toUpperCase());
  for (const ply of plies.toSorted((one, another) => place(one) - place(another))) {
    const man = ply.promotion ?? "";
    dialog.append(button(manPicture(man), () => dialog.close(ply.uci), { "aria-label": manName(man) }));
  }
  dialog.append(button("Cancel", () => dialog.close(), { class: "plain" }));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(plies.find((ply) => ply.uci === dialog.returnValue));
    });
  });
}
