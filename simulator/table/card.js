/** Draws a card from its name, such as `7H`, `K`, `joker=7H`, or `?` for a back. */

import { svg } from "./dom.js";

export const BACK = "?";
const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "joker"];
/** @type {Record<string, string>} */
const RANK_WORDS = { J: "jack", Q: "queen", K: "king", A: "ace" };

// Each shape fills a square of 20, about the origin. Red and black take turns in this order.
/** @type {Record<string, {word: string, sign: string, shape: string}>} */
const SUITS = {
  S: {
    word: "spades",
    sign: "♠",
    shape:
      "M0-10C3-5 9.5-2 9.5 2.5C9.5 7 3.5 8 1.2 4.3C1.3 7 2 8.5 3.5 10H-3.5" +
      "C-2 8.5-1.3 7-1.2 4.3C-3.5 8-9.5 7-9.5 2.5C-9.5-2-3-5 0-10Z",
  },
  H: {
    word: "hearts",
    sign: "♥",
    shape:
      "M0 10C-3 5-9.5 1-9.5-4.3C-9.5-10.5-1.5-11 0-4.8" +
      "C1.5-11 9.5-10.5 9.5-4.3C9.5 1 3 5 0 10Z",
  },
  C: {
    word: "clubs",
    sign: "♣",
    shape:
      "M-2.3-1.6A4.5 4.5 0 1 1 2.3-1.6A4.5 4.5 0 1 1 1.1 3.6" +
      "C1.2 7 2 8.5 3.5 10H-3.5C-2 8.5-1.2 7-1.1 3.6A4.5 4.5 0 1 1-2.3-1.6Z",
  },
  D: {
    word: "diamonds",
    sign: "♦",
    shape: "M0-10Q3.5-4.5 8 0Q3.5 4.5 0 10Q-3.5 4.5-8 0Q-3.5-4.5 0-10Z",
  },
};
const STAR = "M0-10L2.6-3.3L9.8-3L4.2 1.6L6 8.6L0 4.6L-6 8.6L-4.2 1.6L-9.8-3L-2.6-3.3Z";
const ROSETTE = "M0-10Q2-2 10 0Q2 2 0 10Q-2 2-10 0Q-2-2 0-10Z";
/** @type {Record<string, string>} */
const HEADWEAR = {
  J: "M-9 6Q-10-4 0-4Q4-4 6-2Q8-7 11-8Q10-2 8 1Q9 3 9 6Z",
  Q: "M-8 6L-10-3Q-6 2-4.5-5Q-1.5 1 0-8Q1.5 1 4.5-5Q6 2 10-3L8 6Z",
  K: "M-9 6L-10-5L-4.5 0L-1.2-5V-6.5H-3V-8.5H-1.2V-10H1.2V-8.5H3V-6.5H1.2V-5L4.5 0L10-5L9 6Z",
};
// By rank: the rows, from -1 to 1, that have a pip at each side, and those that have one between.
/** @type {Record<string, number[][]>} */
const PIPS = {
  2: [[], [-0.8, 0.8]],
  3: [[], [-1, 0, 1]],
  4: [[-0.8, 0.8], []],
  5: [[-1, 1], [0]],
  6: [[-1, 0, 1], []],
  7: [[-1, 0, 1], [-0.5]],
  8: [
    [-1, 0, 1],
    [-0.5, 0.5],
  ],
  9: [[-1, -0.33, 0.33, 1], [0]],
  10: [
    [-1, -0.33, 0.33, 1],
    [-0.67, 0.67],
  ],
};

/** @param {string} name */
function read(name) {
  const [own, standsFor] = name.split("=");
  const shown = own === "wild" ? standsFor : own;
  const suit = shown.slice(-1) in SUITS ? shown.slice(-1) : "";
  return { rank: shown.slice(0, shown.length - suit.length), suit, standsFor, own };
}

/** @param {string} name */
export function hasSuit(name) {
  return read(name).suit !== "";
}

/**
 * For a screen reader.
 * @param {string} name
 * @returns {string}
 */
export function spoken(name) {
  if (name === BACK) return "hidden card";
  const { rank, suit, standsFor, own } = read(name);
  if (standsFor) return `${own} as ${spoken(standsFor)}`;
  return (RANK_WORDS[rank] ?? rank) + (suit && ` of ${SUITS[suit].word}`);
}

/**
 * Backs come last.
 * @param {string[]} names
 * @param {boolean} bySuit
 */
export function sorted(names, bySuit) {
  const suits = [...Object.keys(SUITS), ""];
  /** @param {string} name */
  const place = (name) => {
    const { rank, suit } = read(name);
    const [high, wide] = [RANKS.indexOf(rank), suits.indexOf(suit)];
    return name === BACK ? 1000 : bySuit ? wide * 20 + high : high * 20 + wide;
  };
  return [...names].sort((one, other) => place(one) - place(other));
}

/** @type {Map<string, SVGElement>} */
const drawn = new Map();

/**
 * @param {string} name
 * @param {string} caption What the card does, if it is special.
 */
export function face(name, caption = "") {
  const key = `${name} ${caption}`;
  const picture = drawn.get(key) ?? (name === BACK ? back() : front(name, caption));
  drawn.set(key, picture);
  return picture.cloneNode(true);
}

/**
 * @param {string} kind
 * @param {import("./dom.js").Child[]} parts
 */
function blank(kind, ...parts) {
  const paper = svg("rect", { class: "uc-paper", x: 0.5, y: 0.5, width: 59, height: 83, rx: 5 });
  return svg("svg", { viewBox: "0 0 60 84", class: kind, "aria-hidden": "true" }, paper, parts);
}

function back() {
  const cloth = svg("rect", { class: "uc-cloth", x: 3.5, y: 3.5, width: 53, height: 77, rx: 3 });
  const edge = svg("rect", { class: "uc-edge", x: 7, y: 7, width: 46, height: 70, rx: 2 });
  return blank("uc-back", cloth, edge, mark(ROSETTE, 30, 42, 1.5));
}

/**
 * @param {string} shape
 * @param {number} x
 * @param {number} y
 * @param {number} scale
 */
function mark(shape, x, y, scale, kind = "") {
  return svg("path", { d: shape, class: kind, transform: `translate(${x} ${y}) scale(${scale})` });
}

/**
 * @param {string} name
 * @param {string} caption
 */
function front(name, caption) {
  const { rank, suit, standsFor, own } = read(name);
  const isJoker = rank === "joker";
  const shape = isJoker ? STAR : (SUITS[suit]?.shape ?? ROSETTE);
  const squeezed = rank === "10" ? { textLength: 18, lengthAdjust: "spacingAndGlyphs" } : {};
  const index = isJoker
    ? [mark(STAR, 11, 12, 0.8), svg("text", { x: 39, y: 15, class: "uc-small" }, "JOKER")]
    : [svg("text", { x: 11.5, y: 20, class: "uc-index", ...squeezed }, rank)];
  const ribbon = own === "wild" ? "wild" : standsFor ? written(standsFor) : caption;
  const ink = isJoker ? "uc-purple" : suit === "H" || suit === "D" ? "uc-red" : "uc-black";
  return blank(
    suit || isJoker ? ink : caption ? "uc-purple" : "uc-navy",
    index,
    suit && mark(shape, 11.5, 31, 0.68),
    middle(rank, shape, ribbon ? 38 : 45),
    ribbon && banner(ribbon, Boolean(standsFor) || Boolean(suit)),
  );
}

/** @param {string} name */
function written(name) {
  const { rank, suit } = read(name);
  return rank + (SUITS[suit]?.sign ?? "");
}

/**
 * @param {string} rank
 * @param {string} shape
 * @param {number} y Of its centre.
 */
function middle(rank, shape, y) {
  if (rank in HEADWEAR) {
    const panel = { class: "uc-court", x: 23, y: y - 26, width: 32, height: 52, rx: 3 };
    return [
      svg("rect", panel),
      mark(HEADWEAR[rank], 39, y - 9, 1.25, "uc-gold"),
      mark(shape, 39, y + 12, 0.9),
    ];
  }
  if (!(rank in PIPS)) return mark(shape, 37, y + 2, 1.65);
  const [sides, between] = PIPS[rank];
  const size = sides.length > 3 || sides.length + between.length > 3 ? 0.5 : 0.62;
  return [
    sides.map((row) => [29, 49].map((x) => mark(shape, x, y + 23 * row, size))),
    between.map((row) => mark(shape, 39, y + 23 * row, size)),
  ];
}

/**
 * @param {string} text
 * @param {boolean} atLeft So that it shows in a fan.
 */
function banner(text, atLeft) {
  const place = atLeft ? { x: 3, class: "uc-caption uc-at-left" } : { x: 30, class: "uc-caption" };
  return [
    svg("path", {
      d: "M.5 68H59.5V78.5Q59.5 83.5 54.5 83.5H5.5Q.5 83.5 .5 78.5Z",
      class: "uc-ribbon",
    }),
    svg("text", { y: 79.5, ...place }, text),
  ];
}
