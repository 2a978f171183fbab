import type { Scale } from "../../base/scale.js";
import { count, list, type Maybe, plural, sentences } from "../../base/words.js";
import { type Block, note, type Section, section, table } from "../../report/blocks.js";
import type { Definition } from "../../report/method.js";
import { chosenPercent, cutoffText, percent, roughly, UNDEFINED } from "../../report/numbers.js";
import { describeShortfall } from "../measure/shortfall.js";
import type { Certificate, CutoffChoice } from "../proof/certificate.js";
import { withinSteps } from "./scale-words.js";
import { ALL_ROWS, MOST_CATEGORIES } from "./slices.js";

export const CERTIFICATE_TERM: Definition = [
  "Certified cutoff",
  "The loosest cutoff that a fallback sequence of exact binomial tests shows to meet the target. The chance of certifying one that truly misses it is at most delta, if rows are independent and later traffic has the same mix of probabilities. Where rows share clusters, it tests a draw that gives every row the same chance, and takes at most one from a cluster. Where some rows can be compared less often than the rest, it allows fewer errors. It certifies agreement with the reference, pooled over the slice, not truth.",
];

export function whatItWouldTake(certificate: Certificate): string {
  const { rows, unit, drawnFrom, withheld, shortfall, moreRows, moreRowsAtBest } = certificate;
  if (withheld === "oneVerdict")
    return "the trusted judge gives them all one verdict, and matching that takes no skill";
  if (withheld === "unfairSample" && shortfall) return describeShortfall(shortfall);
  if (withheld === "mixedDraws") return "the tally's parts were drawn at different chances";
  if (withheld === "allRowsMiss") return "all rows together do not show the target";
  if (rows === 0 && !drawnFrom?.rows) return "no row can be tested";
  if (rows === 0) return "the draw took no row, so it takes more clusters";
  // Each row that the test needs is one of this many.
  const perDrawn = drawnFrom?.largestCluster;
  const more = (needed: number): string => `about ${roughly(needed * (perDrawn ?? 1))} more`;
  const units = perDrawn ? "rows in new clusters" : `${unit}s like these`;
  if (moreRows !== null) return `${more(moreRows)} ${units} would give an even chance of a proof`;
  const atBest = moreRowsAtBest === null ? "" : `; ${more(moreRowsAtBest)} would if none of them disagreed`;
  return `at these error rates no number of ${perDrawn ? "row" : unit}s would do${atBest}`;
}

/** Says how many rows the test drew from the clusters, and why no more. */
export function describeDraw({ rows, drawnFrom }: Certificate): Maybe<string> {
  if (!drawnFrom) return null;
  const drew = `The test drew ${count(rows)} of ${plural(drawnFrom.rows, "row")}`;
  if ((drawnFrom.largestCluster ?? 1) === 1) return `${drew}, one for each question or cluster.`;
  return (
    `${drew}: it takes at most one from a cluster and gives every row the same chance, so the largest cluster, of ` +
    `${plural(drawnFrom.largestCluster as number, "row")}, sets that chance for all.`
  );
}

export function exceptionsTo({ underTarget, untested }: Certificate): string {
  return sentences(
    untested.length > 0 &&
      `It is not certified for ${list(untested, 5)}, where too few rows at that cutoff could be tested.`,
    underTarget.length > 0 && `Still under the target at that cutoff: ${list(underTarget, 5)}.`,
  );
}

export function certificateFinding([all, ...slices]: readonly Certificate[], scale: Scale): Maybe<Block> {
  if (!all) return null;
  const claim = `${chosenPercent(all.target)} agreement${withinSteps(scale)}, at ${chosenPercent(1 - all.delta)} confidence`;
  if (all.cutoff === null) {
    const certified = slices.flatMap(({ category, cutoff }) =>
      cutoff === null ? [] : `${cutoffText(cutoff)} for ${category}`,
    );
    const text = sentences(
      `No cutoff for all rows can be certified for ${claim}, from ${plural(all.rows, all.drawnFrom ? "drawn row" : "row")}: ${whatItWouldTake(all)}.`,
      describeDraw(all),
      certified.length > 0 && `Certified by slice: ${list(certified, 4)}.`,
    );
    return { kind: "status", tone: "unsure", text };
  }
  const text = sentences(
    `A cutoff of ${cutoffText(all.cutoff)} is certified for ${claim}, over ${all.untested.length > 0 ? "the tested categories" : "all rows"} together.`,
    exceptionsTo(all),
    describeDraw(all),
  );
  return { kind: "status", tone: exceptionsTo(all) ? "unsure" : "good", text };
}

export function certificateSection(certified: readonly Certificate[]): Section {
  const rows = certified.slice(0, MOST_CATEGORIES + 1);
  const nameOf = ({ category }: Certificate): string => category ?? ALL_ROWS;
  const hasSaving = rows.some(({ saving, naive }) => (saving ?? naive.saving) !== null);
  const cutoffOf = ({ cutoff }: CutoffChoice): string => (cutoff === null ? "none" : cutoffText(cutoff));
  const remarkOn = (row: Certificate): string => (row.cutoff === null ? `${whatItWouldTake(row)}.` : exceptionsTo(row));
  const remarks = rows.filter((row) => row.category !== null && remarkOn(row));
  return section("certified", "Certified cutoffs", [
    table<Certificate>(
      "Certified and naive cutoffs",
      rows,
      [
        ["Slice", nameOf],
        [rows.some(({ unit }) => unit === "cluster") ? "Rows drawn" : "Rows tested", (row) => count(row.rows)],
        [
          "Certified",
          (row) => (row.cutoff === null ? { text: "cannot", tone: "unsure" } : { text: cutoffOf(row), tone: "good" }),
        ],
        ["Agreement", ({ agreement, target }) => percent(agreement, 1, target)],
        ["Coverage", ({ coverage }) => percent(coverage)],
        hasSaving && ["Saving", ({ saving }) => percent(saving)],
        [
          "Naive cutoff",
          ({ naive, rows: tested, drawnFrom }) => ((drawnFrom?.rows ?? tested) === 0 ? UNDEFINED : cutoffOf(naive)),
        ],
        ["Its coverage", ({ naive }) => percent(naive.coverage)],
        hasSaving && ["Its saving", ({ naive }) => percent(naive.saving)],
      ],
      ({ category }) => category === null,
    ),
    ...remarks.slice(0, 12).map((row) => note(`${nameOf(row)}: ${remarkOn(row)}`)),
    note(
      rows.length > 0 &&
        "The naive cutoff is the loosest that meets the target on these very rows, and often misses it on the next run. Each certificate has its own risk of being wrong: relying on three means up to three times that risk, and testing again after adding rows adds it once more.",
      certified.length > rows.length &&
        `Shown are ${rows.length} of ${count(certified.length)} slices; the JSON has all.`,
    ),
  ]);
}
