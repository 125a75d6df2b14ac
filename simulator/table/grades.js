/** The panels that tell of graded moves: one move with its alternatives, and all the mistakes. */

import { button, h } from "./dom.js";

/** @import { Graded } from "./types.js" */

/** @type {Record<string, string>} */
const SIGNS = { best: "★", fine: "✓", doubtful: "?!", mistake: "?", blunder: "??" };

/** @param {string} grade */
function badge(grade) {
  return h(
    "span",
    { class: `uc-grade is-${grade}` },
    h("span", { "aria-hidden": "true" }, SIGNS[grade], " "),
    grade,
  );
}

/**
 * @param {Graded} move
 * @param {string} unit
 */
export function drawGrade(move, unit) {
  const rows = move.alternatives.map(({ label, cost, is_best: isBest, is_played: isPlayed }) =>
    h(
      "tr",
      { class: isPlayed && "is-played" },
      h(
        "th",
        { scope: "row" },
        label,
        " ",
        h("small", {}, [isBest && "best", isPlayed && "played"].filter(Boolean).join(", ")),
      ),
      h("td", {}, cost),
    ),
  );
  const header = h(
    "tr",
    {},
    h("th", { scope: "col" }, "Choice"),
    h("th", { scope: "col" }, `Cost, ${unit}`),
  );
  return [
    h(
      "p",
      { class: "uc-played" },
      h("b", {}, `${move.number}. ${move.label}`),
      " ",
      badge(move.grade),
    ),
    move.cost &&
      h(
        "p",
        {},
        move.grade === "fine"
          ? `It cannot be told from ‘${move.best}’.`
          : `‘${move.best}’ was better, by ${move.cost} ${unit}. ${move.reason}`,
      ),
    h("table", { class: "uc-choices" }, h("thead", {}, header), h("tbody", {}, rows)),
  ];
}

/**
 * It does not give the answers away.
 * @param {Graded[]} mistakes
 * @param {(move: Graded) => unknown} onShow
 * @param {(move: Graded) => unknown} onRetry
 */
export function drawMistakes(mistakes, onShow, onRetry) {
  const items = mistakes.map((move) =>
    h(
      "li",
      {},
      button([`${move.number}. ${move.label} `, badge(move.grade)], () => onShow(move), {
        class: "uc-link",
      }),
      button("Retry", () => onRetry(move), { "aria-label": `Retry move ${move.number}` }),
    ),
  );
  return items.length > 0 && h("ul", { class: "uc-mistakes", "aria-label": "Mistakes" }, items);
}
