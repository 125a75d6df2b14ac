/** The small parts that several screens share. */

import { button, fill, h } from "../../table/dom.js";
import { Refusal, UNFINISHED, call } from "./api.js";

/** @import { Child } from "../../table/dom.js" */
/** @import { Game, RuleSet } from "./types.js" */

/** @param {string} text Nothing clears it. */
export function alertWith(text) {
  const place = /** @type {HTMLElement} */ (document.querySelector("#alert"));
  fill(place, text && [h("span", {}, text), button("Close", () => alertWith(""))]);
}

/**
 * An object whose fields outlast a reload: each is stored as it is set.
 * @template {object} Kept
 * @param {string} name
 * @param {Kept} usual
 * @returns {Kept}
 */
export function remembered(name, usual) {
  const fields = { ...usual, ...JSON.parse(localStorage.getItem(name) ?? "{}") };
  return new Proxy(fields, {
    set(_, key, value) {
      fields[key] = value;
      localStorage.setItem(name, JSON.stringify(fields));
      return true;
    },
  });
}

/**
 * @param {string} label
 * @param {Child} control
 */
export function labelled(label, control) {
  return h("label", { class: "field" }, h("span", {}, label), control);
}

/**
 * @param {[string | number, string][]} options Each value with its words.
 * @param {string | number} value
 * @param {(value: string) => unknown} onChange
 * @param {import("../../table/dom.js").Attributes} [attributes]
 */
export function select(options, value, onChange, attributes = {}) {
  const items = options.map(([each, words]) =>
    h("option", { value: each, selected: String(each) === String(value) }, words),
  );
  return h("select", { ...attributes, onchange: (event) => onChange(event.target.value) }, items);
}

/**
 * Draws something again, and gives the focus back to the control that had it, by its `name`.
 * @param {HTMLElement} place
 * @param {Child[]} children
 */
export function refill(place, ...children) {
  const name =
    place.contains(document.activeElement) && document.activeElement?.getAttribute("name");
  fill(place, children);
  if (name)
    /** @type {HTMLElement | null} */ (
      place.querySelector(`[name="${CSS.escape(name)}"]`)
    )?.focus();
}

/**
 * @param {Game[]} games
 * @param {Game} chosen
 * @param {(name: string) => unknown} onChange
 */
export function gameTabs(games, chosen, onChange) {
  const tabs = games.map(({ name, title }) =>
    button(title, () => onChange(name), {
      name: `game-${name}`,
      "aria-pressed": String(name === chosen.name),
    }),
  );
  return h("div", { class: "tabs", role: "group", "aria-label": "Game" }, tabs);
}

/** @param {Game} game */
export function ruleSets(game) {
  return [...game.saved, ...game.presets];
}

/** @param {RuleSet} rules */
export function keyOf(rules) {
  return rules.id ?? rules.name;
}

/**
 * The table that was last chosen, as far as it still fits. All screens share it.
 * @param {Game[]} games
 */
export function chosenTable(games) {
  const kept = remembered("table", {
    game: "",
    rules: /** @type {Record<string, string>} */ ({}),
    players: 2,
  });
  const game = games.find((each) => each.name === kept.game) ?? games[0];
  const rules =
    ruleSets(game).find((each) => keyOf(each) === kept.rules[game.name]) ?? game.presets[0];
  const players = rules.sizes.includes(kept.players) ? kept.players : rules.sizes[0];
  /** @param {{game?: string, rules?: string, players?: number}} change */
  const choose = (change) => {
    Object.assign(kept, {
      game: change.game ?? game.name,
      players: change.players ?? kept.players,
    });
    if (change.rules) kept.rules = { ...kept.rules, [game.name]: change.rules };
  };
  return {
    game,
    rules,
    players,
    choose,
    sent: { game: game.name, rules: { name: rules.name, keys: rules.keys }, players },
  };
}

/**
 * The controls for the game, its rules and the number of players.
 * @param {Game[]} games
 * @param {() => unknown} redraw
 */
export function tableFields(games, redraw) {
  const { game, rules, players, choose } = chosenTable(games);
  /** @param {Parameters<typeof choose>[0]} change */
  const change = (change) => {
    choose(change);
    redraw();
  };
  return [
    gameTabs(games, game, (name) => change({ game: name })),
    labelled(
      "Rules",
      select(
        ruleSets(game).map((each) => [keyOf(each), each.name]),
        keyOf(rules),
        (key) => change({ rules: key }),
        { name: "rules" },
      ),
    ),
    labelled(
      "Players",
      select(
        rules.sizes.map((size) => [size, String(size)]),
        players,
        (size) => change({ players: Number(size) }),
        { name: "players" },
      ),
    ),
  ];
}

/**
 * @param {string} question
 * @param {string} yes
 * @returns {Promise<boolean>}
 */
export function confirmed(question, yes) {
  return new Promise((resolve) => {
    const answers = [
      button("Cancel", () => dialog.close()),
      button(yes, () => dialog.close("yes"), { class: "uc-button is-main" }),
    ];
    /** @type {HTMLDialogElement} */
    const dialog = h(
      "dialog",
      { "aria-label": question },
      h("p", {}, question),
      h("div", { class: "row" }, answers),
    );
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
    document.body.append(dialog);
    dialog.showModal();
  });
}

/**
 * Asks first if the game is not over. There is no answer if the player says no.
 * @param {string} path
 * @param {string} yes
 */
export async function revealing(path, yes) {
  try {
    return await call("POST", path, {});
  } catch (error) {
    if (!(error instanceof Refusal && error.status === UNFINISHED)) throw error;
    return (await confirmed(error.message, yes))
      ? call("POST", path, { is_sure: true })
      : undefined;
  }
}

/** @param {{name: string, text: string}} file */
export function download({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} label
 * @param {(file: File) => Promise<unknown>} onFile
 */
export function uploader(label, onFile, multiple = false) {
  const input = h("input", { type: "file", hidden: true, multiple });
  input.addEventListener("change", async () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    for (const file of files)
      await onFile(file).catch((error) => alertWith(`${file.name}: ${error.message}`));
  });
  return [button(label, () => input.click()), input];
}
