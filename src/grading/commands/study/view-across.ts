import type { Scale } from "../../../base/scale.js";
import { count, list, type Maybe } from "../../../base/words.js";
import { type Blocks, type Column, note, type Section, section, table, text } from "../../../report/blocks.js";
import { cutoffText, percent, pStatement, pValue } from "../../../report/numbers.js";
import { describeClaim, describeDraw, remarkOn } from "../../blocks/certificate.js";
import { agreementColumns } from "../../blocks/comparison.js";
import { capitalise, chooseWords, directionColumns } from "../../blocks/scale-words.js";
import { ALL_ROWS } from "../../blocks/slices.js";
import type { Difference, Pooled } from "./across-comparisons.js";
import type { StudyResult } from "./analyse.js";
import type { ChoiceResult, Trial } from "./choices.js";

const P_COLUMN: Column<Pooled | Difference> = ["p", (row) => `${pValue(row)}${row.descriptive ? ", descriptive" : ""}`];

export function pooledSection(pooled: readonly Pooled[], scale: Scale): Section {
  const { lenient, strict } = chooseWords(scale);
  return section("pooled", `${capitalise(lenient)} against ${strict}, pooled`, [
    table<Pooled>("Pooled disagreements", pooled, [
      ["Slice", ({ slice }) => slice ?? ALL_ROWS],
      ["Cutoff", ({ cutoff }) => cutoffText(cutoff ?? "as recorded")],
      ["Pooled from", ({ comparisons }) => list(comparisons, 6), "name"],
      ["Cheap judge", ({ firstPass }) => firstPass ?? { text: "assumed to be one", tone: "unsure" }, "name"],
      ["Compared", ({ compared }) => count(compared)],
      ...directionColumns(scale),
      P_COLUMN,
    ]),
    note(
      pooled.some(({ descriptive }) => descriptive) &&
        "Descriptive: the same questions occur more than once, so the rows are not independent and the p-value is no test.",
    ),
  ]);
}

function nameSetting({ slice, cutoff }: Difference): string {
  return `in ${slice ?? "all rows"}${cutoff === null ? "" : ` at ${cutoffText(cutoff)}`}`;
}

function describeFlips(flips: readonly Difference[]): Maybe<string> {
  const clear = flips.filter((row) => row.pValue < 0.05 && !row.descriptive);
  const inWords = (row: Difference): string =>
    `${nameSetting(row)}, ${row.comparisons[0]} flips ${percent(row.rates[0])} of the trusted judge's verdicts and ${row.comparisons[1]} ${percent(row.rates[1])} (${pStatement(row)})`;
  if (clear.length > 0) return `Yes: ${list(clear.map(inWords), 3)}.`;
  const isTested = flips.some(({ descriptive }) => !descriptive);
  return isTested && "Chance could explain the differences in how many of the trusted judge's verdicts they flip.";
}

export function differencesSection({ differencesOnAllRows, differences: others }: StudyResult): Section {
  const differences = [...differencesOnAllRows, ...others];
  const measureOf = (row: Difference): string =>
    ({
      flipped: `Flipped verdicts ${nameSetting(row)}`,
      agreement: `Agreement where both handle the row, ${nameSetting(row)}`,
      passRate: "Pass rate, by the trusted judge",
    })[row.measure];
  return section("differences", "Do the comparisons differ?", [
    text(describeFlips(differencesOnAllRows)),
    table<Difference>("Differences between comparisons", differences, [
      ["Measure", measureOf],
      ["Between", ({ comparisons }) => list(comparisons), "name"],
      ["Rates", ({ rates }) => rates.map((rate) => percent(rate)).join(", ")],
      ["Questions", ({ test, rows }) => (test === "mcnemar" ? `${count(rows[0])} shared` : list(rows.map(count)))],
      ["Test", ({ discordant }) => (discordant ? `McNemar, ${discordant.map(count).join(" to ")}` : "Fisher"), "name"],
      P_COLUMN,
    ]),
    note(
      differencesOnAllRows.length > 0 &&
        "Flipped verdicts count every comparable row, handled or not. Rows that both cheap judges handle are the easy ones, so agreement there can hide a difference.",
      differences.length > 0 &&
        "McNemar's test is on the questions that both have, and Fisher's is used only where they share none. The p-values are not adjusted, and a large one does not show that the two are alike.",
      differences.some(({ descriptive }) => descriptive) && "Descriptive: clusters repeat, so the p-value is no test.",
    ),
  ]);
}

function choiceBlocks({ slice, chosenOn, cutoff, certificate, trials }: ChoiceResult, scale: Scale): Blocks {
  const where = `for ${slice ?? "all rows"}`;
  const claim = certificate && describeClaim(certificate, scale);
  if (cutoff === null) {
    const reason = certificate
      ? remarkOn(certificate)
      : "Their cheap judges differ: choose on each one's own comparisons.";
    return [text(`No cutoff ${where} is certified${claim ? ` for ${claim},` : ""} on ${list(chosenOn)}.`, reason)];
  }
  const heldOut = trials.filter(({ standing }) => standing === "held-out");
  return [
    text(
      `${cutoffText(cutoff)} ${where} was ${claim ? `certified for ${claim},` : "chosen"} on ${list(chosenOn)}.`,
      certificate && remarkOn(certificate),
      certificate && describeDraw(certificate),
      heldOut.length === 0 && "No comparison is held out, so it has not been tested on new rows.",
      trials.some(({ standing }) => standing === "other grader") &&
        "A cutoff holds for one cheap judge, so its figures on another do not test it.",
      heldOut.some(({ sharedQuestions }) => sharedQuestions > 0) &&
        "What is held out is the run, not the questions, which the choice saw too.",
    ),
    table<Trial>(`${cutoffText(cutoff)} ${where}`, trials, [
      ["Tested on", ({ comparison }) => comparison],
      ["Standing", ({ standing }) => ({ text: standing, tone: standing === "held-out" ? "good" : "unsure" }), "name"],
      ["Coverage", ({ coverage }) => percent(coverage)],
      ...agreementColumns(scale, certificate?.target),
    ]),
  ];
}

export function choicesSection(choices: readonly ChoiceResult[], scale: Scale): Section {
  const blocks = choices.map((choice) => choiceBlocks(choice, scale));
  return section("choices", "Chosen on one run, tested on another", blocks);
}
