import { count, plural, present } from "../../base/words.js";
import { binomialCdf } from "../../stats/binomial.js";
import { countRows, listAuditRates, type Tally } from "../pair/tally.js";
import { isHandledAsRun } from "./route.js";

/** What became of a log's audits. */
export interface Audits {
  readonly handled: number;
  readonly drawn: number;
  /** Drawn, but left without a verdict. */
  readonly failed: number;
  /** Where far fewer were drawn than the rate implies: about how many handled rows were never open to a draw. */
  readonly closed: number;
}

export const RARE_SHORTFALL = 1e-4;

/** Only drawn rows carry a rate, so a stretch of log with audits off may show in nothing but the count of draws. */
export function countAudits(cells: Tally): Audits {
  const handledCells = cells.filter((cell) => cell.step === "unpaired" && isHandledAsRun(cell));
  const handled = countRows(handledCells);
  const answered = countRows(handledCells, ({ audit }) => audit !== null);
  const marked = countRows(handledCells, ({ audit, auditRate }) => audit !== null || Boolean(auditRate));
  const [rate, ...otherRates] = listAuditRates(handledCells);
  // A log that gives a rate under 1 on every row states the setting, and does not mark the draws.
  const drawn = marked === handled && handledCells.every(({ auditRate }) => auditRate !== 1) ? answered : marked;
  const isShort = rate && otherRates.length === 0 && binomialCdf(drawn, handled, rate) < RARE_SHORTFALL;
  return { handled, drawn, failed: drawn - answered, closed: isShort ? Math.round(handled - drawn / rate) : 0 };
}

export function warnOfMissingAudits(cells: Tally): string[] {
  const { handled, drawn, failed, closed } = countAudits(cells);
  return present([
    closed > 0 &&
      `Only ${count(drawn)} of ${plural(handled, "handled row")} were drawn for an audit, far fewer than the rate implies. ` +
        `Audits seem to have been off for about ${count(closed)}, and the agreement says nothing of those.`,
    failed > 0 &&
      `The trusted judge gave no verdict on ${count(failed)} of ${plural(drawn, "audit")}. The agreement leaves those out, and they may be the hard ones.`,
  ]);
}
