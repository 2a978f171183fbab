import { expect, test } from "vitest";
import { asText } from "../../../src/base/message.js";
import { LiveView } from "../../../src/grading/page/live-view.js";
import { buildPageData } from "../../../src/grading/page/page-data.js";
import { pairRuns, sweep } from "../../../src/index.js";
import { buildView } from "../../../src/results/view.js";
import { runsOf } from "../../helpers.js";

test("a caveat that has no room in the opening follows the sliders", async () => {
  // Ten clusters of four. The first has a row at 0.8, and the next five one at 0.6. The last holds every error.
  const kinds = Array.from({ length: 40 }, (_, row) => {
    const [verdict, isHard] = [row % 2 ? "pass" : "fail", row >= 36];
    const probability = row === 0 ? 0.8 : row < 24 && row % 4 === 0 ? 0.6 : 0.99;
    const shared = { category: isHard ? "hard" : "easy", cluster: Math.floor(row / 4), model: `m${row % 2}` };
    return [1, verdict, { verdict: isHard === (row % 2 === 0) ? "pass" : "fail", probability, ...shared }, shared];
  });
  const result = sweep(await pairRuns({ ...runsOf(...kinds), rankBy: "model" }), { cutoff: 0.9 });
  const page = buildPageData(result, buildView(result));
  const live = new LiveView(page, page.panels[0]);
  function listSpared(changes) {
    const { blocks } = live.headlinesAt(live.cutAt(changes), []).find(({ id }) => id === "warnings");
    return blocks.flatMap(({ text }) => asText(text).match(/\d+ of 10 clusters/) ?? []);
  }
  expect(listSpared({})).toEqual(["4 of 10 clusters"]);
  expect(listSpared({ "*": 0.7 })).toEqual(["5 of 10 clusters"]);
});
