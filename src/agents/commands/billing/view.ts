import { count, list, type Maybe, plural, present } from "../../../base/words.js";
import type { Answer } from "../../../report/answer.js";
import { type Column, MOST_LISTED, note, section, shownOf, table, type View } from "../../../report/blocks.js";
import { frame } from "../../../report/frame.js";
import { dollars, rateText, UNDEFINED } from "../../../report/numbers.js";
import { sum } from "../../../stats/counts.js";
import type { TokenKind } from "../../pricing/usage.js";
import { type BillingResult, type Misfit, MOST_MEDIAN_ERROR, type ModelRates, TOLERANCE } from "./fit-rates.js";

function nameModels(models: readonly ModelRates[]): string {
  return list(models, 4, ({ model }) => model);
}

/** One sentence for the models whose bills disagree with one another. */
function describePoorFits(models: readonly ModelRates[]): Maybe<string> {
  const poor = models.filter(({ medianRelativeError }) => (medianRelativeError ?? 0) > TOLERANCE);
  const unexplained = poor.filter(({ medianRelativeError }) => (medianRelativeError ?? 0) > MOST_MEDIAN_ERROR);
  const rough = poor.filter((own) => !unexplained.includes(own));
  const faults = present([
    unexplained.length > 0 && `no one set of rates explains the bills of ${nameModels(unexplained)}`,
    rough.length > 0 && `the rates of ${nameModels(rough)} miss most bills by over 1%`,
  ]);
  return poor.length > 0 && `Bills may be rounded, or mix two prices or providers: ${faults.join(", and ")}.`;
}

function describeMisfits(misfits: readonly Misfit[]): Maybe<string> {
  const odd = misfits.filter(({ expected }) => expected !== null);
  const [billed, explained] = [sum(odd.map(({ cost }) => cost ?? 0)), sum(odd.map(({ expected }) => expected ?? 0))];
  const unusable = misfits.length - odd.length;
  const parts = present([
    odd.length > 0 &&
      `${plural(odd.length, "call was", "calls were")} billed ${dollars(billed)} for tokens that should cost ${dollars(explained)}`,
    unusable > 0 && `${plural(unusable, "call")} could not be used`,
  ]);
  return parts.length > 0 && `${parts.join(", and ")}.`;
}

/** At most five sentences: whose rates are known, the evidence, the bills that stand out, and what to do. */
function answerBilling({ models, misfits }: BillingResult): Answer {
  const checked = models.filter(
    ({ medianRelativeError, rates }) =>
      medianRelativeError !== null &&
      medianRelativeError <= TOLERANCE &&
      Object.values(rates).some((rate) => rate !== null),
  );
  const countCalls = (some: readonly ModelRates[], key: "calls" | "fitted"): number => sum(some.map((own) => own[key]));
  const steps = present([
    misfits.length > 0 && "check the calls listed below",
    checked.length > 0 && "use the confirmed rates as your prices",
    checked.length < models.length && "add more calls, of varied sizes, for the models that are not confirmed",
  ]);
  return {
    headline: `The bills of ${plural(countCalls(models, "calls"), "call")} confirm token rates for ${count(checked.length)} of ${plural(models.length, "model")}.`,
    support: [
      checked.length > 0 &&
        `The rates of ${nameModels(checked)} explain ${count(countCalls(checked, "fitted"))} of their ${plural(countCalls(checked, "calls"), "bill")}, most to within 1%.`,
      describePoorFits(models),
      describeMisfits(misfits),
    ],
    next: `${steps.join("; ")}.`,
  };
}

export function viewBilling(result: BillingResult): View {
  const { models, misfits } = result;
  const rate = (label: string, kind: TokenKind): Column<ModelRates> => [
    label,
    ({ rates, unchecked }) => `${rateText(rates[kind])}${unchecked.includes(kind) ? "?" : ""}`,
  ];
  return frame(result, {
    title: "Rates from bills",
    answer: answerBilling(result),
    detail: [
      section("finding", null, [
        table<ModelRates>("Dollars a million tokens", models, [
          ["Model", ({ model }) => model],
          ["Calls fitted", ({ calls, fitted }) => `${count(fitted)} of ${count(calls)}`],
          rate("Input", "input"),
          rate("Cache write", "cacheWrite"),
          rate("Cache read", "cacheRead"),
          rate("Output", "output"),
          [
            "Median error",
            ({ medianRelativeError: error }) => (error === null ? "unchecked" : `${(100 * error).toFixed(2)}%`),
          ],
        ]),
        note(
          `Dollars a million tokens. ${UNDEFINED} means that the calls do not determine the rate. A rate marked ? comes from too few calls to confirm: an extra fee on one of them would have been taken for part of the rate.`,
        ),
      ]),
      section("misfits", "Calls that do not fit", [
        table("Calls that do not fit", misfits.slice(0, MOST_LISTED), [
          ["Call", ({ place }) => place.replace(/^.*[\\/]/, "")],
          ["Model", ({ model }) => model, "name"],
          ["Billed", ({ cost }) => dollars(cost)],
          ["Expected", ({ expected }) => dollars(expected)],
          ["Why", ({ reason }) => reason, "prose"],
        ]),
        note(shownOf(misfits.length)),
      ]),
    ],
    terms: [
      [
        "Fit",
        "For each model, the bill as a sum of four token counts times four rates, by relative error. Least absolute deviations single out calls that are off by over 1% and six times the median, or by over 10%; least squares on the rest gives the rates. A rate is left out where it could trade against another, or where its standard error is over a quarter of it.",
      ],
    ],
  });
}
