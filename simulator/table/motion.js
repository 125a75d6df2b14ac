/** Slides each card from where it was in the last frame, so that a move can be followed. */

import { BACK } from "./card.js";
import { all } from "./dom.js";

/** @typedef {{zone: string, name: string, box: DOMRect, element: HTMLElement}} Placed */

/**
 * @param {HTMLElement} felt
 * @returns {Placed[]}
 */
export function placesIn(felt) {
  return all(felt, ".uc-card").map((element) => ({
    zone: element.dataset.zone ?? "",
    name: element.dataset.name ?? "",
    box: element.getBoundingClientRect(),
    element,
  }));
}

/**
 * @param {Placed[]} before
 * @param {Placed[]} after
 * @param {number} milliseconds
 */
export function slide(before, after, milliseconds) {
  const left = new Set(before);
  /** @param {(old: Placed) => boolean} fits */
  const take = (fits) => {
    const found = [...left].find(fits);
    if (found) left.delete(found);
    return found;
  };
  const stayed = after.map((now) => take((old) => old.zone === now.zone && old.name === now.name));
  const stock = before.find((old) => old.zone === "stock");
  const pile = before.findLast((old) => old.zone === "pile");
  const isPileTaken = pile && left.has(pile) && !after.some((now) => now.zone === "pile");
  const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
  after.forEach((now, at) => {
    const source =
      stayed[at] ??
      take((old) => old.name === now.name) ??
      take((old) => old.name === BACK && old.zone !== "stock") ??
      (isPileTaken ? pile : stock);
    now.element.classList.toggle("is-new", !stayed[at] && before.length > 0);
    if (source && milliseconds && !isStill) fly(now, source.box, milliseconds);
  });
}

/**
 * @param {Placed} card
 * @param {DOMRect} from
 * @param {number} duration
 */
function fly({ element, box }, from, duration) {
  const [across, down] = [from.left - box.left, from.top - box.top];
  if (Math.hypot(across, down) < 1) return;
  const start = {
    translate: `${across}px ${down}px`,
    scale: from.width / box.width,
    transformOrigin: "0 0",
  };
  element.animate([start, { translate: "0 0", scale: 1, transformOrigin: "0 0" }], {
    duration,
    easing: "ease-out",
  });
}
