import { InputError } from "../../../base/input-error.js";
import { provesItself } from "../../../base/instrument.js";
import { type Message, option, say } from "../../../base/message.js";
import { byText, count, list, quote } from "../../../base/words.js";
import { cutoffFor } from "../../bar/amendments.js";
import type { Bar } from "../../bar/bar-schema.js";
import { strictness } from "../../bar/recut.js";
import { findCutoffsAsRun } from "../../measure/route.js";
import { listAuditRates } from "../../pair/tally.js";
import type { Log } from "./alarm.js";

/** Evidence is about one grader, and a run counts once. */
export function requireOneHistory(logs: readonly Log[]): void {
  const [first, ...others] = logs.filter(({ input }) => input.instruments.length > 0);
  const other = others.find(({ input }) => input.instruments[0] !== first?.input.instruments[0]);
  if (first && other) {
    throw new InputError(
      `${first.name} was graded by ${quote(first.input.instruments[0])} and ${other.name} by ${quote(other.input.instruments[0])}. ` +
        "Evidence against one grader says nothing of another, so start a new watch where the model or the cutoff changed.",
    );
  }
  const byContent = new Map<string | null, Log>();
  for (const log of logs) {
    const twin = log.input.sha256 && byContent.get(log.input.sha256);
    if (twin)
      throw new InputError(
        `${log.name} is the same as ${twin.name}, so its audits would count twice. Give each run once.`,
      );
    byContent.set(log.input.sha256, log);
  }
}

/** A run that proves itself moves its stop until a set number of checks disagree, so a worse judge shows in its coverage. */
export function checkSelfProving(logs: readonly Log[], bar: Bar | undefined): Message[] {
  const log = logs.find(({ input }) => provesItself(input.instruments[0]));
  if (!log) return [];
  const finding = `${log.name} was graded under a limit of its own, where a cheap judge that drifts grades fewer rows and raises no alarm.`;
  if (bar?.cutoffs === undefined) return [`${finding} Follow its coverage.`];
  throw new InputError(
    say`${finding} To watch the bar's cutoffs, grade each run with \`recut grade\` and ${option("bar")}.`,
  );
}

/** A shell lists run-10 before run-2, and late runs among early ones would hide a drift. */
export function requireNumbersInOrder(names: readonly string[]): void {
  const byNumber = new Intl.Collator("en", { numeric: true }).compare;
  const withoutNumbers = (name: string): string => name.replace(/\d+/g, "0");
  if (new Set(names.map(withoutNumbers)).size > 1) return;
  const steps = names.slice(1).map((name, index) => [names[index] as string, name] as const);
  const byLetter = new Intl.Collator("en", { ignorePunctuation: true }).compare;
  const isAlphabetical = [byText, byLetter].some((order) => steps.every(([a, b]) => order(a, b) < 0));
  const backwards = steps.find(([a, b]) => byNumber(a, b) > 0);
  if (!isAlphabetical || !backwards) return;
  throw new InputError(
    `The logs are in alphabetical order, with ${backwards[0]} before ${backwards[1]}. Give them oldest first: \`ls -v\` sorts names by their numbers.`,
  );
}

/** With fewer, fresh draws may well be all the same. */
const FEWEST_SHARED = 5;

/** Fresh draws share about the audit rate's worth of questions with any earlier run, and one seed shares them all. */
export function warnOfRepeatedAudits(logs: readonly Log[]): string[] {
  const lastAuditedIn = new Map<string, Log>();
  const repeats = logs.flatMap((log) => {
    const shared = new Map<Log | undefined, number>();
    for (const id of log.auditedIds) {
      shared.set(lastAuditedIn.get(id), (shared.get(lastAuditedIn.get(id)) ?? 0) + 1);
      lastAuditedIn.set(id, log);
    }
    const repeated = [...shared].find(([earlier, rows]) => {
      const [rate] = listAuditRates(earlier?.tally ?? []);
      const audits = Math.min(log.auditedIds.length, earlier?.auditedIds.length ?? 0);
      return earlier && rows >= FEWEST_SHARED && rows / audits >= (1 + (rate ?? 0)) / 2;
    });
    return repeated ? `${log.name} repeats ${count(repeated[1])} audits of ${repeated[0]?.name}` : [];
  });
  if (repeats.length === 0) return [];
  return [
    `Runs audit the same questions: ${list(repeats, 3)}. The same few hard ones can then raise a false alarm, and the others are never checked. ` +
      "Make a new grader for each run, with no seed, and give each run's rows in one log only.",
  ];
}

export function warnOfLooserCutoffs(logs: readonly Log[], bar: Bar): string[] {
  const isLooser = ([category, cutoff]: [string, number]): boolean =>
    cutoff < strictness(cutoffFor(bar, category) ?? 0);
  const looser = logs.flatMap(({ name, tally }) => {
    const found = [...findCutoffsAsRun(tally)].find(isLooser);
    return found ? { name, cutoff: found[1] } : [];
  });
  if (looser.length === 0) return [];
  return [
    `${list(looser, 3, ({ name }) => name)} ran at a looser cutoff than the bar's: a row was handled at ${looser[0]?.cutoff}. A log is watched as it ran.`,
  ];
}
