/** A line within the band of its intervals, with marks on some points and a cursor. */

import { svg } from "./dom.js";

/** @typedef {{x: number, y: import("./types.js").Estimate, mark?: string}} Point */

const [WIDTH, HEIGHT, LEFT, MARGIN] = [340, 130, 36, 9];

/**
 * @param {Point[]} points
 * @param {{label: string, last: number, ticks: [number, string][], cursor?: number, onPick?: (x: number) => unknown}} options
 *   `x` runs from 0 to `last`, and `y` from the first tick to the last.
 */
export function drawChart(points, { label, last, ticks, cursor, onPick }) {
  const [low, high] = [ticks[0][0], ticks[ticks.length - 1][0]];
  /** @param {number} x */
  const across = (x) => LEFT + (WIDTH - LEFT - MARGIN) * (last ? x / last : 0.5);
  /** @param {number} y */
  const up = (y) =>
    HEIGHT -
    MARGIN -
    ((HEIGHT - 2 * MARGIN) * (Math.min(Math.max(y, low), high) - low)) / (high - low);
  /** @param {0 | 1 | 2} end */
  const along = (end) => points.map(({ x, y }) => `${across(x)},${up(y[end])}`);
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    const x = ((event.clientX - box.left) / box.width) * WIDTH;
    onPick?.(Math.round((last * (x - LEFT)) / (WIDTH - LEFT - MARGIN)));
  };
  return svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      class: "uc-chart",
      role: "img",
      "aria-label": label,
      onclick,
    },
    ticks.map(([y, text]) => [
      svg("path", { class: "uc-grid", d: `M${LEFT} ${up(y)}H${WIDTH - MARGIN}` }),
      svg("text", { x: LEFT - 5, y: up(y) + 3.5 }, text),
    ]),
    svg("polygon", { class: "uc-band", points: [...along(1), ...along(2).reverse()].join(" ") }),
    svg("polyline", { class: "uc-line", points: along(0).join(" ") }),
    cursor !== undefined &&
      svg("path", { class: "uc-cursor", d: `M${across(cursor)} 2V${HEIGHT - 2}` }),
    points.map(
      ({ x, y, mark }) =>
        mark && svg("circle", { class: `uc-mark is-${mark}`, cx: across(x), cy: up(y[0]), r: 4 }),
    ),
  );
}
