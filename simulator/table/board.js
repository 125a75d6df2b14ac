/** Lays a scene out. What can be clicked is there but disabled, until the table turns it on. */

import { BACK, face, sorted, spoken } from "./card.js";
import { counted, h } from "./dom.js";

/** @import { Name, Scene, SeatScene, Sheet } from "./types.js" */

const ROOMY_TABLE = 3;
const MOST_BACKS = 14;

/**
 * @param {Scene} scene
 * @param {Name[]} names
 * @param {{bySuit: boolean, hands?: string[][]}} options
 */
export function drawBoard(scene, names, { bySuit, hands }) {
  const count = scene.seats.length;
  /** @param {number} seat */
  const seatAt = (seat) => {
    const shown = scene.seats[seat];
    return drawSeat(scene, seat, names[seat], sorted(hands?.[seat] ?? shown.hand, bySuit));
  };
  const others = Array.from({ length: count - 1 }, (_, step) => (scene.viewer + step + 1) % count);
  return [
    h("div", { class: `uc-others${count > ROOMY_TABLE ? " is-crowded" : ""}` }, others.map(seatAt)),
    h("div", { class: "uc-middle" }, drawStock(scene), drawPile(scene)),
    scene.melds.length > 0 &&
      h(
        "div",
        { class: "uc-melds" },
        scene.melds.map((_, at) => drawMeld(scene, at, names)),
      ),
    scene.sheet && drawSheet(scene.sheet, names),
    seatAt(scene.viewer),
  ];
}

/**
 * @param {Scene} scene
 * @param {string} name
 * @param {string} zone By this, a card is followed from one frame to the next.
 * @param {import("./dom.js").Attributes} [clicking] If it may be picked, or is a target.
 */
function card(scene, name, zone, clicking) {
  const caption = scene.captions[name];
  const label = spoken(name) + (caption ? `, ${caption}` : "");
  const common = { class: "uc-card", "data-zone": zone, "data-name": name };
  const named = { role: "img", "aria-label": label, "aria-hidden": name === BACK && "true" };
  const picture = h("span", named, face(name, caption));
  return clicking
    ? h("button", { ...common, type: "button", disabled: true, ...clicking }, picture)
    : h("span", common, picture);
}

/**
 * @param {HTMLElement[]} cards
 * @param {string} label
 */
function fan(cards, label, kind = "") {
  const backs = cards.filter((each) => each.dataset.name === BACK).length;
  const sizes = { "--faces": Math.max(cards.length - backs, 1), "--backs": backs };
  return h("div", { class: `uc-fan ${kind}`, role: "group", "aria-label": label, ...sizes }, cards);
}

/**
 * It covers a part of the table while a click there would make a move.
 * @param {string} target
 */
function overlay(target) {
  return h("button", {
    type: "button",
    class: "uc-overlay",
    "data-target": target,
    disabled: true,
  });
}

/**
 * @param {Scene} scene
 * @param {number} seat
 * @param {Name} name
 * @param {string[]} hand
 */
function drawSeat(scene, seat, name, hand) {
  const shown = scene.seats[seat];
  const isOwn = seat === scene.viewer;
  const faces = hand.filter((each) => each !== BACK);
  const held = hand
    .slice(0, faces.length + MOST_BACKS)
    .map((each) => card(scene, each, `hand:${seat}`, isOwn ? { "data-pick": each } : undefined));
  const seen = isOwn || scene.sheet ? 0 : shown.hand.filter((each) => each !== BACK).length;
  const size = `${hand.length} in hand${seen ? ` (you saw ${seen})` : ""}`;
  const facts = shown.is_out ? ["out"] : [size, ...shown.facts];
  const states = [
    isOwn && "is-own",
    scene.turn === seat && !shown.is_out && "has-turn",
    shown.is_out && "is-out",
  ];
  return h(
    "div",
    {
      class: ["uc-seat", ...states].filter(Boolean).join(" "),
      role: "group",
      "aria-label": name.name,
      "data-seat": seat,
    },
    h(
      "p",
      { class: "uc-plate" },
      h("b", {}, name.name),
      name.label && h("span", { class: "uc-label", title: name.label }, name.label),
      facts.map((fact) => h("span", { class: "uc-facts" }, fact)),
    ),
    h(
      "div",
      { class: "uc-holding" },
      drawTableCards(scene, seat, shown),
      fan(held, `Hand, ${counted(hand.length, "card")}`, "uc-hand"),
    ),
    overlay(`seat:${seat}`),
  );
}

/**
 * @param {Scene} scene
 * @param {number} seat
 * @param {SeatScene} shown
 */
function drawTableCards(scene, seat, { face_up: faceUp, face_down: faceDown }) {
  const mayPick = seat === scene.viewer && scene.picks_face_up;
  const stacks = Array.from({ length: Math.max(faceUp.length, faceDown) }, (_, at) =>
    h(
      "div",
      { class: "uc-stack" },
      at < faceDown && card(scene, BACK, `down:${seat}`),
      at < faceUp.length &&
        card(scene, faceUp[at], `up:${seat}`, mayPick ? { "data-pick": faceUp[at] } : undefined),
    ),
  );
  const label = `On the table: ${faceUp.length} face up, ${faceDown} face down`;
  return (
    stacks.length > 0 &&
    h("div", { class: "uc-stacks", role: "group", "aria-label": label }, stacks)
  );
}

/**
 * @param {string} kind
 * @param {string} caption
 * @param {import("./dom.js").Child[]} children
 */
function place(kind, caption, ...children) {
  return h("div", { class: `uc-place ${kind}` }, children, h("p", { class: "uc-tag" }, caption));
}

/** @param {Scene} scene */
function drawStock(scene) {
  const top = scene.stock
    ? card(scene, scene.stock_top ?? BACK, "stock")
    : h("span", { class: "uc-gap" });
  const deck = h(
    "div",
    { class: `uc-spot${scene.stock > 1 ? " is-thick" : ""}` },
    top,
    overlay("stock"),
  );
  return place("uc-stock", scene.stock ? `Stock · ${scene.stock}` : "No stock", deck);
}

/** @param {Scene} scene */
function drawPile(scene) {
  const { cards, size, note, spots } = scene.pile;
  const drawn = cards.map((name, at) => card(scene, name, "pile", { "data-target": `pile:${at}` }));
  const heap = spots?.length
    ? scatter(drawn, spots)
    : fan(drawn, "The pile, with the top card last");
  const isThick = size > cards.length;
  const spot = h(
    "div",
    { class: `uc-spot${isThick ? " is-thick" : ""}` },
    size ? heap : h("span", { class: "uc-gap" }),
    overlay("pile"),
  );
  return [
    place("uc-pile", size ? `Pile · ${size}` : "No pile", spot),
    note && h("p", { class: "uc-beneath" }, note),
  ];
}

/**
 * @param {HTMLElement[]} cards
 * @param {import("./types.js").Spot[]} spots
 */
function scatter(cards, spots) {
  const [xs, ys] = [spots.map(({ x }) => x), spots.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  spots.forEach(({ x, y, angle }, at) => {
    const placing = { x: x - left, y: y - top, angle: angle > 90 ? angle - 180 : angle };
    for (const [name, value] of Object.entries(placing))
      cards[at].style.setProperty(`--${name}`, String(value));
  });
  const sizes = { "--wide": Math.max(...xs) - left, "--tall": Math.max(...ys) - top };
  return h(
    "div",
    { class: "uc-scatter", role: "group", "aria-label": "The discards, oldest first", ...sizes },
    cards,
  );
}

/**
 * @param {Scene} scene
 * @param {number} at
 * @param {Name[]} names
 */
function drawMeld(scene, at, names) {
  const { cards, owner } = scene.melds[at];
  const drawn = fan(
    cards.map((name) => card(scene, name, `meld:${at}`)),
    `Meld ${at + 1}`,
  );
  return place(
    "uc-meld",
    `${at + 1} · ${names[owner].name}`,
    h("div", { class: "uc-spot" }, drawn, overlay(`meld:${at}`)),
  );
}

/**
 * @param {Sheet} sheet
 * @param {Name[]} names
 */
function drawSheet({ title, columns }, names) {
  const headings = columns.map(([heading]) => h("th", { scope: "col" }, heading));
  const rows = names.map(({ name }, seat) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      columns.map(([, cells]) => h("td", {}, cells[seat])),
    ),
  );
  return h(
    "table",
    { class: "uc-sheet" },
    h("caption", {}, title),
    h("thead", {}, h("tr", {}, h("td", {}), headings)),
    h("tbody", {}, rows),
  );
}
