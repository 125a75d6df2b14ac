/** A review: the game can be stepped through at once, and its grades come as they are found. */

import { fill, h } from "../../table/dom.js";
import { Viewer } from "../../table/viewer.js";
import { call, newName } from "./api.js";
import { follow } from "./findings.js";
import { revealing } from "./parts.js";

/** @param {import("./types.js").Visit} visit */
export async function showReview({ main, games, id, signal }) {
  const found = await revealing(`games/${id}/review`, "Review it anyway");
  if (!found) return location.replace("#/games");
  const name = newName();
  const viewer = new Viewer(found.showing, async (decision) => {
    await call("PUT", `games/${name}/branch`, { source: id, decision });
    location.hash = `#/play/${name}`;
  });
  const [progress, title] = [h("div"), games.find((each) => each.name === found.game)?.title];
  fill(
    main,
    h(
      "div",
      { class: "row between" },
      h("h1", {}, `Review of ${title} `, h("small", {}, found.rules)),
      progress,
    ),
    viewer.element,
  );
  viewer.element.focus({ preventScroll: true });
  let count = 0;
  /** @param {import("../../table/types.js").Grades} grades */
  const onSoFar = (grades) => {
    if (grades.graded.length > count) viewer.grade(grades);
    count = grades.graded.length;
  };
  const grades = await follow(progress, "Grading your moves", found.grading, signal, onSoFar);
  if (grades) viewer.grade(grades);
}
