/** House rules: a form beside the game in plain words, with saving and the workshop. */

import { button, fill, h } from "../../table/dom.js";
import { call } from "./api.js";
import { chosenOpponents, dealButton } from "./home.js";
import {
  chosenTable,
  confirmed,
  download,
  gameTabs,
  keyOf,
  labelled,
  refill,
  remembered,
  ruleSets,
  select,
  uploader,
} from "./parts.js";
import { drawRuleForm } from "./rule_form.js";
import { drawWorkshop } from "./workshop.js";

/** @import { Described, Keys, Visit } from "./types.js" */

class Draft {
  words = h("div", { class: "told" });
  #status = h("p", { role: "status" });
  #sizes = h("div");
  #form = h("div", { class: "panel form" });
  #toolbar = h("div", { class: "row" });
  #latest = 0;
  /** @type {string[]} */
  #told = [];

  /** @param {Visit} visit */
  constructor(visit) {
    this.visit = visit;
    const { game, rules, players, choose } = chosenTable(visit.games);
    this.game = game;
    this.players = players;
    this.draft = remembered(`rules ${game.name}`, {
      name: rules.id ? rules.name : "",
      keys: { ...rules.keys },
    });
    this.draft.keys = { ...game.presets[0].keys, ...this.draft.keys };
    const tabs = gameTabs(visit.games, game, (name) => {
      choose({ game: name });
      showRules(visit);
    });
    const play = dealButton("Play by these rules", () => ({
      ...this.asked,
      seats: chosenOpponents(game, this.players).specs,
    }));
    refill(
      visit.main,
      h("div", { class: "row between" }, h("h1", {}, "House rules"), tabs),
      this.#toolbar,
      h(
        "div",
        { class: "columns" },
        this.#form,
        h(
          "div",
          { class: "panel stack words" },
          h("h2", {}, "The game, in plain words"),
          this.#status,
          this.words,
          h("div", { class: "row" }, this.#sizes, play),
        ),
      ),
      drawWorkshop(
        game,
        () => this.asked,
        (keys) => this.#adopt(keys, this.draft.name),
        visit.signal,
      ),
    );
    this.#adopt(this.draft.keys, this.draft.name);
  }

  get sent() {
    return { game: this.game.name, rules: this.draft };
  }

  get asked() {
    return { ...this.sent, players: this.players };
  }

  /**
   * @param {Keys} keys
   * @param {string} name
   */
  #adopt(keys, name) {
    Object.assign(this.draft, { keys: { ...keys }, name });
    fill(
      this.#form,
      drawRuleForm(this.game, keys, (key, value) => {
        this.draft.keys = { ...this.draft.keys, [key]: value };
        this.#describe();
      }),
    );
    this.#drawToolbar();
    this.#describe();
  }

  #drawToolbar() {
    const { game, draft } = this;
    const known = ruleSets(game);
    const saved = game.saved.find((each) => each.name === draft.name);
    /** @param {string} key */
    const startFrom = (key) =>
      known
        .filter((each) => keyOf(each) === key)
        .forEach(({ keys, name, id }) => this.#adopt(keys, id ? name : ""));
    /** @type {[string, string][]} */
    const options = [
      ["", "choose…"],
      ...known.map((each) => /** @type {[string, string]} */ ([keyOf(each), each.name])),
    ];
    const name = h("input", {
      name: "name",
      value: draft.name,
      maxlength: 80,
      placeholder: "Our rules",
      oninput: (event) => (draft.name = event.target.value),
    });
    const open = (/** @type {File} */ file) =>
      call("PUT", `rules/${game.name}/file`, file).then(({ keys }) =>
        this.#adopt(keys, file.name.replace(/\.[^.]*$/, "").slice(0, 80)),
      );
    refill(
      this.#toolbar,
      labelled("Start from", select(options, "", startFrom, { name: "start" })),
      labelled("Name", name),
      button("Save", () => this.#save(saved?.name), { class: "uc-button is-main", name: "save" }),
      button("Download", async () => download(await call("POST", "rules/file", this.sent))),
      uploader("Open a rule file", open),
      saved?.id && button("Delete", () => this.#delete(saved.id ?? "")),
    );
  }

  /** @param {string} [opened] The name of the saved rules that are being edited. */
  async #save(opened) {
    const name = (this.draft.name = this.draft.name.trim() || "Our rules");
    const isTaken = name !== opened && this.game.saved.some((each) => each.name === name);
    if (isTaken && !(await confirmed(`Replace the rules called “${name}”?`, "Replace"))) return;
    this.game.saved = await call("POST", "rules/save", this.sent);
    chosenTable(this.visit.games).choose({
      rules: this.game.saved.find((each) => each.name === name)?.id,
    });
    this.#drawToolbar();
    this.#toolbar.append(
      h("span", { role: "status" }, "Saved. You can now choose them under Play."),
    );
  }

  /** @param {string} id */
  async #delete(id) {
    if (!(await confirmed("Delete these saved rules?", "Delete"))) return;
    this.game.saved = await call("DELETE", `rules/${this.game.name}/${id}`);
    this.#drawToolbar();
  }

  async #describe() {
    const own = ++this.#latest;
    /** @type {Described | Error} */
    const found = await call("POST", "rules/words", this.sent).catch((error) => error);
    if (own !== this.#latest) return;
    this.#status.className = found instanceof Error ? "problem" : "muted";
    if (found instanceof Error) return void fill(this.#status, found.message);
    fill(this.#status, found.notes.join(" "));
    const before = this.#told.join(" ");
    const marked = (/** @type {string} */ text) =>
      text
        .split(/(?<=\. )/)
        .map((each) => (before && !before.includes(each.trim()) ? h("mark", {}, each) : each));
    fill(
      this.words,
      found.told.map((text) => h("p", {}, marked(text))),
    );
    this.#told = found.told;
    this.players = found.sizes.includes(this.players) ? this.players : found.sizes[0];
    fill(
      this.#sizes,
      labelled(
        "Players",
        select(
          found.sizes.map((size) => [size, String(size)]),
          this.players,
          (size) => (this.players = Number(size)),
        ),
      ),
    );
  }
}

/** @param {Visit} visit */
export function showRules(visit) {
  return new Draft(visit);
}
