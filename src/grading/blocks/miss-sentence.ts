import type { Scale } from "../../base/scale.js";
import { count, type Maybe, plural } from "../../base/words.js";
import { chosenPercent, percent } from "../../report/numbers.js";
import type { Check } from "../bar/criteria.js";
import type { Judgement, Safeguard } from "../bar/judgement.js";
import { startSentence } from "./comparison-answer.js";
import { findOpenEnd } from "./criteria.js";
import { describeErrors } from "./lean.js";
import { withinSteps } from "./scale-words.js";

// Why a run did not pass its bar, or may have passed by chance, as one sentence of an opening.

const NOTHING_CHECKED = "none of its verdicts could be checked against the trusted judge";

function describeDoubt(check: Check, decimals: number): string {
  const end = check.outcome !== "fail" && findOpenEnd(check);
  return end ? `, but the true rate could be ${percent(end.at, decimals, check.bound ?? undefined)}` : "";
}

function describeLeniency(check: Check, scale: Scale): string {
  const errors = `it ${describeErrors(scale, "lenient", check.lenient ?? 0)}, against ${count(check.strict ?? 0)} the other way`;
  return check.outcome === "fail"
    ? `${errors}, which is more than chance explains`
    : `${errors}, and they come from too few independent questions to test that`;
}

function describeCheck(check: Check, scale: Scale): string {
  const { value, bound, compared } = check;
  if (compared === 0 && check.outcome === "inconclusive") return NOTHING_CHECKED;
  if (bound === null)
    return "the bar is the trusted judge's agreement with itself, which takes a second run of that judge to measure";
  const limit = bound === Number(bound.toFixed(6)) ? chosenPercent(bound) : percent(bound, 1, value ?? undefined);
  switch (check.test) {
    case "minAgreement":
      return `it matched the trusted judge${withinSteps(scale)} on ${percent(value, 1, bound)} of ${plural(compared, "answer")}${describeDoubt(check, 1)}, and the bar is ${limit}`;
    case "maxFlipped":
      return `it changed ${percent(value, 2, bound)} of all verdicts${describeDoubt(check, 2)}, and the bar allows ${limit}`;
    case "maxShift":
      return `it moved the pass rate by ${percent(value, 2, bound)} of all answers${describeDoubt(check, 2)}, and the bar allows ${limit}`;
    case "maxMissed":
      return value === null
        ? "the trusted judge failed no answer, so nothing shows how many failures would pass"
        : `it let through ${percent(value, 1, bound)} of the trusted judge's failures${describeDoubt(check, 1)}, and the bar allows ${limit}`;
    case "notLenientAt":
      return describeLeniency(check, scale);
    case "maxLenient":
      return `it ${describeErrors(scale, "lenient", value ?? 0)}, and the bar allows ${count(bound)}`;
    case "minCoverage":
      return `it grades ${percent(value, 1, bound)} of answers, and the bar asks for ${limit}`;
    case "minCompared":
      return `${plural(compared, "answer")} could be checked, and the bar asks for ${count(bound)}`;
  }
}

function describeSafeguard({ name, lost, rows }: Safeguard): string {
  const share = `${count(lost)} of ${count(rows)}`;
  const fault = {
    nonePass: "both judges fail every answer",
    ungraded: `${share} answers have no verdict`,
    onlyReference: `${share} answers are missing from the cheap judge's run`,
    onlyCandidate: `${share} answers are missing from the trusted judge's run`,
    auditsUngraded: `${share} audits have no verdict`,
    closedToAudit: `audits were off for about ${share} answers`,
  }[name];
  return `the run may be broken: ${fault}`;
}

function measureGap({ value, bound }: Check): number {
  return Math.abs((value ?? 0) - (bound ?? 0));
}

function describeInSlice(check: Check, scale: Scale): string {
  return `${check.slice === null ? "" : `in ${check.slice} `}${describeCheck(check, scale)}`;
}

/** A criterion with no confidence is met by its value alone. This names the one whose true rate may be furthest off. */
export function describeUnshownPass({ criteria }: Judgement): Maybe<string> {
  const doubts = criteria.flatMap(({ checks, scale }) =>
    checks.flatMap((check) => {
      const end = check.outcome === "pass" && findOpenEnd(check);
      return end ? { check, scale, gap: Math.abs(end.at - (check.bound ?? 0)) } : [];
    }),
  );
  const [widest] = doubts.toSorted((a, b) => b.gap - a.gap);
  return widest && startSentence(undefined, `${describeInSlice(widest.check, widest.scale)}.`);
}

/** Names the widest miss of the first criterion with any. `when`, such as "At the bar's own cutoffs", starts the sentence. */
export function describeMiss({ outcome, criteria, safeguards }: Judgement, when: string | undefined): string {
  const checks = criteria.flatMap(({ checks: own, scale }) =>
    own
      .filter((check) => check.outcome === outcome)
      .sort((a, b) => measureGap(b) - measureGap(a))
      .map((check) => describeInSlice(check, scale)),
  );
  const broken = safeguards.filter((safeguard) => safeguard.outcome === outcome).map(describeSafeguard);
  const [first = NOTHING_CHECKED, ...others] = [...broken, ...checks];
  const more = outcome === "fail" ? "failed too" : `${others.length === 1 ? "is" : "are"} open too`;
  return startSentence(when, `${first}${others.length > 0 ? `; ${plural(others.length, "more check")} ${more}` : ""}.`);
}
