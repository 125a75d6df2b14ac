/** Starts a viewer for each game that a report or a notebook holds. */

import { all, fill } from "./dom.js";
import { Viewer } from "./viewer.js";

for (const place of all(document, "[data-showing]")) {
  fill(place, new Viewer(JSON.parse(place.firstElementChild?.textContent ?? "")).element);
}
