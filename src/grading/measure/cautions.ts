import { InputError } from "../../base/input-error.js";
import { type Message, option, say } from "../../base/message.js";
import { entriesOf } from "../../base/options.js";
import { count, list, plural, present, quote } from "../../base/words.js";
import { warnOfClusters } from "../pair/clusters.js";
import type { Funnel } from "../pair/funnel.js";
import type { WholeTally } from "../pair/tally.js";
import { categoriesWhere, countRows, type Tally, verdictBeforeAudit } from "../pair/tally.js";
import { categoryOf, UNCATEGORISED } from "../read/row.js";
import { warnOfMissingAudits } from "./audits.js";
import { warnOfEmptyAgreement } from "./empty-agreement.js";
import { FairSample } from "./fair-sample.js";
import type { Ledger } from "./ledger.js";
import { isHandledAsRun } from "./route.js";
import { describeShortfall, MEND_SHORTFALL } from "./shortfall.js";
import type { Prices } from "./slices.js";

/** Past this share of lost rows, a run may be broken and not merely ragged. */
export const MOST_LOST = 0.05;

const EXAMPLE_PRICES = { first: 0.0001, reference: 0.014 };

/** Rows that are compared under half as often as the rest. */
const BLATANT_SHARE = 0.5;

/** Figures of the compared rows speak for all rows only where those are a fair sample. */
function onSample(tally: WholeTally): string[] {
  const sample = new FairSample(tally.filter(({ step, probability }) => step !== "unpaired" && probability !== null));
  const { factor, shortfall } = sample.discount("all", () => true);
  const thin = [...sample.thin.values()].find(({ category }) => category !== UNCATEGORISED);
  const gap = factor < BLATANT_SHARE ? shortfall : thin;
  if (!gap) return [];
  return [
    `The compared rows are no fair sample: ${describeShortfall(gap)}. Agreement, flips and missed failures are those of the compared rows, and may be worse on all rows. To learn those, ${MEND_SHORTFALL}.`,
  ];
}

function onFunnel(tally: Tally, ledger: Ledger, funnel: Funnel): string[] {
  const { reference, candidate, joined, onlyReference, onlyCandidate, ungraded } = funnel;
  const absent = new Set(ledger.categories.filter(({ rows }) => rows === 0).map(({ name }) => name));
  const absentRows = countRows(tally, (cell) => absent.has(categoryOf(cell)));
  const lost = countRows(tally, ({ step, final }) => step === "ungraded" && final === null);
  const onOutage = `The cheap judge has no verdict on ${count(lost)}, which count as going to the trusted judge, so coverage and saving are lower than in a sound run.`;
  return present([
    absent.size > 0 &&
      `The cheap judge's run has no rows in ${list([...absent].map(quote), 5)}, where the trusted judge's has ${count(absentRows)}.`,
    reference > 0 &&
      (onlyReference - absentRows > MOST_LOST * reference || onlyCandidate > MOST_LOST * candidate) &&
      `Many rows have no partner: ${count(onlyReference)} of the trusted judge's ${count(reference)} and ` +
        `${count(onlyCandidate)} of the cheap judge's ${count(candidate)}. Agreement describes the joined rows only.`,
    ungraded > MOST_LOST * joined &&
      `Many rows are ungraded in one run or both: ${count(ungraded)} of ${count(joined)}. A run may be broken.${lost > 0 ? ` ${onOutage}` : ""}`,
    funnel.answerChanged > joined / 2 &&
      `The answer changed on ${count(funnel.answerChanged)} of ${plural(joined, "joined row")}, and those are not compared. ` +
        "Check that both runs are of one model, or have the cheap judge grade the answers of the trusted judge's run.",
  ]);
}

/** Rows with no probability go to the trusted judge at any cutoff. In a whole category, that is by design. */
function onProbabilities(tally: Tally): string[] {
  const scored = categoriesWhere(tally, ({ probability }) => probability !== null);
  const unscored = tally.filter((cell) => cell.probability === null && scored.has(categoryOf(cell)));
  const missing = countRows(unscored, isHandledAsRun);
  const rows = countRows(tally, (cell) => cell.decidedBy !== null && scored.has(categoryOf(cell)));
  const passedOn = countRows(unscored, ({ decidedBy }) => decidedBy === "reference");
  return present([
    missing > 0 &&
      `The cheap judge's run has no probability on ${plural(missing, "graded row")}, which no cutoff can handle.`,
    passedOn > MOST_LOST * rows &&
      `The cheap judge gave no probability on ${count(passedOn)} of ${plural(rows, "row")}, which went to the trusted judge. ` +
        "If that was an outage (see first_error), coverage and saving are lower here than they would usually be.",
  ]);
}

function onAudits(tally: Tally, ledger: Ledger): string[] {
  const isOff = [...ledger.overall.auditRates].every((rate) => rate === 0);
  if (isOff) return [];
  const audited = categoriesWhere(tally, ({ audit }) => audit !== null);
  const unaudited = ledger.categories
    .filter(({ name, handled }) => handled > 0 && !audited.has(name ?? ""))
    .map(({ name }) => quote(name));
  const overruled = countRows(tally, (cell) => verdictBeforeAudit(cell) !== cell.final);
  return present([
    overruled > 0 &&
      `Audits overruled the cheap judge on ${plural(overruled, "row")}. Its agreement and flips count those as errors, though the log has the trusted verdicts.`,
    ...warnOfMissingAudits(tally),
    ledger.overall.auditRates.size > 1 &&
      "Audits were drawn at several rates, or were off for some rows. Pooling them would be biased, so a slice that mixes rates has no agreement.",
    ledger.overall.unauditable > 0 &&
      "The cutoff is looser than the log's own. No audit covers the extra rows, so slices with any have no agreement.",
    unaudited.length > 0 && `No audit fell in ${list(unaudited, 5)}, so the agreement says nothing of those rows.`,
  ]);
}

function onCosts(tally: Tally, ledger: Ledger, prices: Prices = {}): Message[] {
  const hasPrices = entriesOf(prices.first).length + entriesOf(prices.reference).length > 0;
  const hasBills = tally.some(
    (cell) => (cell.firstBill ?? cell.referenceBill ?? cell.combinedBill ?? cell.baselineBill) !== null,
  );
  const missing = (["first", "reference"] as const).flatMap((stage) => {
    const key = stage === "first" ? "unpricedFirst" : "unpricedReference";
    if (ledger.overall.cost[key] === 0) return [];
    const names = ledger.categories.filter(({ cost }) => cost[key] > 0).map(({ name }) => quote(name));
    const where = names.length < ledger.categories.length ? ` (for ${list(names, 5)})` : "";
    return [say`${option("prices", { [stage]: EXAMPLE_PRICES[stage] })}${where}`];
  });
  if (missing.length === 0) {
    const guessed = countRows(tally, (cell) => ledger.pricing.isPricedAsEscalated(cell));
    const onGuess = say`The trusted judge's price for ${plural(guessed, "handled row")} is taken from the rows that it graded. Those are the hard ones,
        and if they cost more, the saving is overstated. Run more audits, or add your own price in dollars a verdict, such as ${option("prices", { reference: EXAMPLE_PRICES.reference })}.`;
    return present([
      hasPrices && hasBills && "Recorded costs come first: the prices given apply only to calls without one.",
      guessed > 0 && onGuess,
    ]);
  }
  const message = say`The cost needs a price for every call that has no recorded cost. Add your own in dollars a verdict, such as ${list(missing)}.`;
  if (hasPrices) throw new InputError(message);
  return hasBills ? [message] : [];
}

/** What a reader should know before acting on a comparison's figures. Gaps are looked for in `sample`, since `tally` may have lost its probabilities. */
export function cautionsOn(
  tally: Tally,
  sample: WholeTally,
  funnel: Funnel,
  ledger: Ledger,
  prices: Prices | undefined,
): Message[] {
  return [
    ...onFunnel(tally, ledger, funnel),
    ...onSample(sample),
    ...warnOfClusters(tally),
    ...warnOfEmptyAgreement(tally, ledger.overall.compared),
    ...onProbabilities(tally),
    ...onAudits(tally, ledger),
    ...onCosts(tally, ledger, prices),
  ];
}
