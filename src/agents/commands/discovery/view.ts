import { option, say } from "../../../base/message.js";
import { count, list, plural, shorten } from "../../../base/words.js";
import { MOST_LISTED, note, section, shownOf, table, type View } from "../../../report/blocks.js";
import { frame } from "../../../report/frame.js";
import { percent, percentRange } from "../../../report/numbers.js";
import type { DiscoveryResult } from "./discovery.js";

export function viewDiscovery(result: DiscoveryResult): View {
  const { recall, recallInterval, top, neverFound } = result;
  const lost = result.requests.filter((request) => request.recall === 0);
  return frame(result, {
    title: "Tool search",
    answer: {
      headline: `Searching ${plural(result.tools, "tool")}, the top ${top} hold ${percent(recall, 0)} of what a request needs${recallInterval ? ` (95% interval ${percentRange(recallInterval)})` : ""}.`,
      support: [
        `${count(lost.length)} of ${plural(result.queries, "request")} find none of their tools.`,
        result.bestPossibleRecall < 1 &&
          `Some requests need more than ${top} tools, so a perfect search would reach ${percent(result.bestPossibleRecall, 0)}.`,
        result.neverReturned.length > 0 &&
          `${plural(result.neverReturned.length, "tool is", "tools are")} in the results of no request.`,
      ],
      next:
        recall < 1
          ? "add the requesters' own words to the description of each tool that is missed, or keep it loaded, since a miss fails in silence."
          : "turn the search on, and check it again when the tools change.",
    },
    detail: [
      section("requests", "Requests that find nothing they need", [
        table("Requests that find nothing they need", lost.slice(0, MOST_LISTED), [
          ["Request", ({ request, query }) => (query === null ? `number ${request}` : shorten(query, 160)), "prose"],
          ["Needs", ({ missed }) => list(missed, 3), "prose"],
          ["Gets", ({ found }) => list(found, 2) || "nothing", "prose"],
        ]),
        note(
          shownOf(lost.length),
          lost.some(({ query }) => query === null) && say`${option("answers")} shows their text.`,
        ),
      ]),
      section("tools", "Tools that are needed and never found", [
        table("Tools that are never found", neverFound.slice(0, MOST_LISTED), [
          ["Tool", ({ tool }) => tool],
          ["Requests that need it", ({ neededBy }) => count(neededBy)],
        ]),
        note(shownOf(neverFound.length)),
      ]),
    ],
    terms: [
      [
        "Recall",
        "For each request, the share of its labelled tools in the top results of one search with its whole text; then the mean. Its Clopper-Pearson interval counts each request as one trial. An agent that searches several times, in its own words, may do better.",
      ],
    ],
  });
}
