/** The form for a game's rules, made from its keys. The commonest come first. */

import { fill, h } from "../../table/dom.js";
import { select } from "./parts.js";

/** @import { Game, Keys, RuleKey } from "./types.js" */

const COMMONEST = 16;
const NO_RANKS = "none";
/** @type {Record<string, string>} */
const SAID = { true: "yes", false: "no" };

/** @param {string} text */
function plain(text) {
  return text.trim().toLowerCase().replaceAll(/[-_]/g, " ");
}

/**
 * @param {RuleKey} key
 * @param {string} value
 * @param {(value: string) => unknown} onChange
 */
function control({ name, control: kind, choices, takes, said }, value, onChange) {
  const named = {
    id: `key-${name}`,
    "aria-labelledby": `title-${name}`,
    "aria-describedby": `meaning-${name}`,
  };
  if (kind === "switch") {
    return h("input", {
      ...named,
      type: "checkbox",
      role: "switch",
      checked: value === "true",
      onchange: (event) => onChange(String(event.target.checked)),
    });
  }
  if (kind === "choice")
    return select(
      choices.map((each) => [each, said[each] ?? SAID[each] ?? each.replaceAll("_", " ")]),
      value,
      onChange,
      named,
    );
  if (kind === "text")
    return h("input", {
      ...named,
      value,
      title: takes,
      oninput: (event) => onChange(event.target.value),
    });
  const boxes = choices.map((rank) =>
    h("input", { type: "checkbox", value: rank, checked: value.split("+").includes(rank) }),
  );
  const onchange = () =>
    onChange(
      boxes
        .filter((box) => box.checked)
        .map((box) => box.value)
        .join("+") || NO_RANKS,
    );
  return h(
    "div",
    { ...named, class: "ranks", role: "group", onchange },
    boxes.map((box) => h("label", {}, box, h("span", {}, box.value))),
  );
}

/**
 * @param {Game} game
 * @param {Keys} keys
 * @param {(key: string, value: string) => unknown} onChange
 */
export function drawRuleForm(game, keys, onChange) {
  const standard = game.presets[0].keys;
  const rows = game.keys.map((key) => {
    const title = key.name.charAt(0).toUpperCase() + key.name.slice(1).replaceAll("_", " ");
    /** @param {string} value */
    const set = (value) => {
      row.classList.toggle("is-changed", value !== standard[key.name]);
      onChange(key.name, value);
    };
    const words = h(
      "div",
      {},
      h("b", { id: `title-${key.name}` }, title),
      h("p", { class: "muted", id: `meaning-${key.name}` }, key.meaning),
    );
    const row = h(
      "div",
      { class: `key${keys[key.name] === standard[key.name] ? "" : " is-changed"}` },
      words,
      control(key, keys[key.name], set),
    );
    return row;
  });
  const rest = h(
    "details",
    {},
    h("summary", {}, `${rows.length - COMMONEST} rarer rules`),
    rows.slice(COMMONEST),
  );
  const status = h("p", { role: "status" });
  /** @param {string} sought */
  const filter = (sought) => {
    game.keys.forEach(({ name, meaning, also_called: alsoCalled, choices }, at) => {
      rows[at].hidden = !plain([name, meaning, alsoCalled, ...choices].join(" ")).includes(sought);
    });
    rest.open = Boolean(sought);
    fill(status, rows.every((row) => row.hidden) && "No rule has those words. Try others.");
  };
  const finder = h("input", {
    type: "search",
    placeholder: "Find a rule, such as joker",
    "aria-label": "Find a rule",
    oninput: (event) => filter(plain(event.target.value)),
  });
  return [finder, status, rows.slice(0, COMMONEST), rest];
}
