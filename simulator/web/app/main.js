/** Shows the screen that the address names. */

import { all, fill, h } from "../../table/dom.js";
import { call } from "./api.js";
import { showGames } from "./games.js";
import { showHome } from "./home.js";
import { alertWith } from "./parts.js";
import { showPlay } from "./play.js";
import { showPosition } from "./position.js";
import { showReview } from "./review.js";
import { showRules } from "./rules.js";

/** @type {Record<string, (visit: import("./types.js").Visit) => unknown>} */
const SCREENS = {
  home: showHome,
  play: showPlay,
  games: showGames,
  review: showReview,
  position: showPosition,
  rules: showRules,
};

let leaving = new AbortController();
const choices = call("GET", "choices");

async function route() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const [, typed, id = ""] = location.hash.split("/");
  const name = Object.hasOwn(SCREENS, typed) ? typed : "home";
  const main = h("div", { class: `screen ${name}` });
  for (const link of all(document, "nav a"))
    link.ariaCurrent = link.dataset.for?.split(" ").includes(name) ? "page" : null;
  alertWith("");
  fill(all(document, "main")[0], main);
  scrollTo(0, 0);
  await SCREENS[name]({ main, games: await choices, id: encodeURIComponent(id), signal });
}

history.replaceState(null, "", location.pathname + location.hash); // The token is in a cookie now.
addEventListener("unhandledrejection", (event) => alertWith(event.reason.message));
addEventListener("hashchange", route);
route();
