import type { Scale } from "../../base/scale.js";
import { count, list, type Maybe, plural, present } from "../../base/words.js";
import { note, type Section, section, shownOf, type TableCell, text } from "../../report/blocks.js";
import type { Definition } from "../../report/method.js";
import { chosenPercent, cutoffText, percent, roughly, UNDEFINED } from "../../report/numbers.js";
import { describeShortfall } from "../measure/shortfall.js";
import type { Certificate } from "../proof/certificate.js";
import { withinSteps } from "./scale-words.js";
import { ALL_ROWS, MOST_CATEGORIES, sliceTable } from "./slices.js";

export const CERTIFICATE_TERM: Definition = [
  "Certified cutoff",
  "The loosest cutoff that a fallback sequence of exact binomial tests shows to meet the target. The chance of certifying one that truly misses it is at most delta, if rows are independent and later traffic has the same mix of probabilities. Where rows share clusters, it tests a draw that gives every row the same chance, and takes at most one from a cluster. Where some rows can be compared less often than the rest, it allows fewer errors. It certifies agreement with the trusted judge, pooled over the slice, not truth.",
];

function whatItWouldTake(certificate: Certificate): string {
  const { rows, unit, drawnFrom, withheld, shortfall, moreRows, moreRowsAtBest, naive } = certificate;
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
  const where =
    naive.cutoff === null
      ? "at these error rates"
      : "it tries only cutoffs that keep a third of them or more, where at these error rates";
  return `${where} no number of ${perDrawn ? "row" : unit}s would do${atBest}`;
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

/** Where a proof for all answers together does not reach. `falls` says how the `weak` categories fall short. */
export function describeGaps(falls: string, weak: readonly string[], untested: readonly string[]): Maybe<string> {
  const clauses = present([
    weak.length > 0 && `it ${falls} in ${list(weak, 3)}`,
    untested.length > 0 && `it was not tested in ${list(untested, 3)}, which the trusted judge grades alone`,
  ]);
  return clauses.length > 0 && `That promise is for all answers together: ${clauses.join(", and ")}.`;
}

/** What a certificate leaves out or, where it has no cutoff, what it lacks. */
export function remarkOn(certificate: Certificate): Maybe<string> {
  const { cutoff, rows, drawnFrom, underTarget, untested } = certificate;
  if (cutoff !== null) return describeGaps("is under the target", underTarget, untested);
  return `The test had ${plural(rows, drawnFrom ? "independent answer" : "answer")}, and ${whatItWouldTake(certificate)}.`;
}

export function describeClaim({ target, delta }: Certificate, scale: Scale): string {
  return `${chosenPercent(target)} agreement${withinSteps(scale)}, at ${chosenPercent(1 - delta)} confidence`;
}

const MOST_REMARKS = 12;

function isBeyondMoreRows({ cutoff, moreRows }: Certificate): boolean {
  return cutoff === null && moreRows === null;
}

function toCertifiedCell({ shortCutoff }: Certificate): TableCell {
  return { text: cutoffText(shortCutoff ?? "cannot"), tone: shortCutoff === null ? "unsure" : "good" };
}

/** `isInOpening`: the report has already said what the first certificate, for all rows, leaves out or lacks. */
export function certificateSection(certified: readonly Certificate[], scale: Scale, isInOpening: boolean): Section {
  const [all] = certified;
  if (!all) return section("certified", "Certified cutoffs");
  const rows = certified
    .slice(0, MOST_CATEGORIES + 1)
    .map((row) => ({ ...row, name: row.category ?? ALL_ROWS, remark: remarkOn(row) }));
  const hasSaving = rows.some(({ saving, naive }) => (saving ?? naive.saving) !== null);
  const remarked = rows
    .slice(isInOpening ? 1 : 0)
    .filter(({ remark }) => remark)
    .sort((a, b) => Number(isBeyondMoreRows(b)) - Number(isBeyondMoreRows(a)));
  const unremarked = remarked.length - MOST_REMARKS;
  return section("certified", "Certified cutoffs", [
    text(`A cutoff is certified for ${describeClaim(all, scale)}.`, describeDraw(all)),
    sliceTable("Certified and naive cutoffs", rows, [
      [rows.some(({ unit }) => unit === "cluster") ? "Rows drawn" : "Rows tested", (row) => count(row.rows)],
      ["Certified", toCertifiedCell],
      ["Agreement", ({ agreement, target }) => percent(agreement, 1, target)],
      ["Coverage", ({ coverage }) => percent(coverage)],
      hasSaving && ["Saving", ({ saving }) => percent(saving)],
      [
        "Naive cutoff",
        (row) => ((row.drawnFrom ?? row).rows === 0 ? UNDEFINED : cutoffText(row.naive.shortCutoff ?? "none")),
      ],
      ["Its coverage", ({ naive }) => percent(naive.coverage)],
      hasSaving && ["Its saving", ({ naive }) => percent(naive.saving)],
    ]),
    remarked.slice(0, MOST_REMARKS).map(({ name, remark }) => note(`${name}: ${remark}`)),
    note(unremarked > 0 && `The JSON has what the other ${count(unremarked)} lack.`),
    note(
      "The naive cutoff is the loosest that meets the target on these very rows, and often misses it on the next run. Each certificate has its own risk of being wrong: relying on three means up to three times that risk, and testing again after adding rows adds it once more.",
      shownOf(certified.length, rows.length),
    ),
  ]);
}
