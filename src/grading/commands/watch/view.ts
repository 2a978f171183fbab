import { type Message, say } from "../../../base/message.js";
import { count, list, type Maybe, plural, sentences } from "../../../base/words.js";
import { type Answer, listSentences } from "../../../report/answer.js";
import {
  type Chart,
  type Column,
  chartNote,
  charts,
  note,
  type Section,
  section,
  shownOf,
  table,
  type View,
} from "../../../report/blocks.js";
import { chart, DOT, LINE, labelledRule, layer, numbered, quantity } from "../../../report/chart-parts.js";
import { frame } from "../../../report/frame.js";
import type { TestCase, TestSuite } from "../../../report/junit.js";
import { type Definition, nameAmong } from "../../../report/method.js";
import { chosenPercent, decimal, percent } from "../../../report/numbers.js";
import { COLOUR } from "../../../report/palette.js";
import { binomialCdf } from "../../../stats/binomial.js";
import { sum } from "../../../stats/counts.js";
import { describeLean, JUDGE_SENTENCES } from "../../blocks/lean.js";
import type { LimitRecord, WatchedRun, WatchResult } from "./alarm.js";

const MOST_RUNS_LISTED = 30;
const CHARTED_PAST_ALARM = 1000;

/** Audits that are over a limit with no more than this chance are not put down to luck. */
const UNLIKELY = 0.01;

const TERMS: readonly Definition[] = [
  ["Audit", "A row that the cheap judge handled and that, drawn at random, the trusted judge graded as well."],
  [
    "Evidence",
    "It grows when audits disagree more often than the limit allows, and shrinks when they disagree less: a weighted Shiryaev-Roberts e-detector. For a cheap judge that keeps its limits, the chance that it ever reaches 1 / delta is at most delta, however many runs are watched. That needs every run since the watch began, in order, each with a fresh draw of audits.",
  ],
];

function describeLimit({ slice, test, bound, direction }: LimitRecord): string {
  const share = chosenPercent(bound);
  const promise = {
    minAgreement: `at least ${share} of the answers that it grades match the trusted judge`,
    maxFlipped: `at most ${share} of all verdicts flip`,
    maxShift: `at most ${share} of all verdicts flip to a ${direction === "lenient" ? "pass" : "fail"}`,
    maxMissed: `at most ${share} of the trusted judge's failures pass`,
  }[test];
  return slice === null ? promise : `${promise} in ${slice}`;
}

function describeErrors({ runs, scale }: WatchResult): Maybe<string> {
  const addUp = (direction: "lenient" | "strict"): number => sum(runs.map((run) => run[direction] ?? 0));
  const [lenient, strict] = [addUp("lenient"), addUp("strict")];
  const missed = runs.at(-1)?.missed ?? null;
  const lastRun = runs.length > 1 ? "in the last run " : "";
  return describeLean(scale, { lenient, strict, failures: null, missed }, { among: "In all audits it", when: lastRun });
}

function describeQuiet({ runs }: WatchResult, { audits, disagreements, allowed }: LimitRecord): string {
  const after = `after ${plural(runs.length, "run")}`;
  if (disagreements <= allowed) return `No alarm ${after}: the audits do not show that the cheap judge has drifted.`;
  const chance = 1 - binomialCdf(disagreements - 1, audits, allowed / audits);
  return chance < UNLIKELY
    ? `No alarm yet ${after}, but the audits are over the limit by more than chance is likely to give.`
    : `No alarm yet ${after}: the audits are over the limit, but so far chance could explain it.`;
}

/** It never rounds across the level of the alarm. */
function evidenceText(evidence: number, level: number): string {
  if (evidence < 0.001 || evidence >= 1e6) return evidence < 0.001 ? "under 0.001" : "over 1,000,000";
  const rounded = Number(evidence.toPrecision(3));
  return rounded >= level === evidence >= level ? count(rounded) : String(evidence);
}

function answerWatch(result: WatchResult): Answer {
  const { runs, limits, alarmAt, delta } = result;
  const audited = limits.filter(({ audits }) => audits > 0);
  const worst = audited.reduce((most, limit) => (limit.evidence > most.evidence ? limit : most));
  const { audits, disagreements, allowed } = worst.drift ?? worst;
  const [from, to] = [worst.drift?.from ?? 1, alarmAt ?? runs.length];
  const stretch = from === to ? `In run ${to}` : `In runs ${from} to ${to}`;
  const tally = `${stretch}, ${count(disagreements)} of ${plural(audits, "audit")} went against it, where a judge just at that limit would have about ${allowed < 1 ? allowed.toPrecision(1) : decimal(allowed, allowed < 10 ? 1 : 0)}.`;
  const alarm = alarmAt === null ? undefined : runs[alarmAt - 1];
  if (alarm) {
    return {
      headline: `Alarm at run ${alarmAt}, ${nameAmong(runs)(alarm)}: in at least one run so far, the cheap judge broke the promise that ${describeLimit(worst)}.`,
      tone: "bad",
      mostSentences: JUDGE_SENTENCES,
      support: [
        tally,
        describeErrors(result),
        worst.test === "maxShift" &&
          "A limit on the shift is held in each direction by itself, since flips that cancel today may not tomorrow.",
        `A judge that keeps its promise in every run has at most a ${chosenPercent(delta)} chance of ever raising this alarm, which stays until you start a new watch.`,
      ],
      next: say`send every answer to the trusted judge, look at the audits that disagree (\`recut compare LOG\`), and choose a cutoff again on new runs.`,
    };
  }
  const isOverLimit = worst.disagreements > worst.allowed;
  const unwatched = runs.filter(({ audits }) => audits === 0);
  const explainUnwatched = (run: WatchedRun): string =>
    `${nameAmong(runs)(run)} (${run.coverage ? "no audit" : "the cheap judge graded nothing"})`;
  return {
    headline: describeQuiet(result, worst),
    mostSentences: JUDGE_SENTENCES,
    tone: isOverLimit || unwatched.length > 0 ? "unsure" : "good",
    caveats: [unwatched.length > 0 && `Nothing was checked in ${list(unwatched, 3, explainUnwatched)}.`],
    support: [
      `The promise${limits.length > 1 ? " that is closest to breaking" : ""} is that ${describeLimit(worst)}.`,
      tally,
      describeErrors(result),
      "No alarm is not proof that the promise holds: the closer the errors are to the limit, the more audits an alarm takes.",
    ],
    next: `${isOverLimit ? "audit a larger share of the answers, and " : ""}add each new run's log to the end of the list.`,
  };
}

function evidenceChart(result: WatchResult): Chart {
  const level = 1 / result.delta;
  // Evidence spans hundreds of powers of ten, of which only those around the alarm matter.
  const [lowest, highest] = [1e-4, CHARTED_PAST_ALARM * level];
  const values = result.runs.map(({ evidence }, index) => ({
    run: index + 1,
    evidence: Math.min(highest, Math.max(lowest, evidence)),
  }));
  const top = Math.max(5 * level, ...values.map(({ evidence }) => evidence));
  const x = numbered("run", values.length, { title: "Run", grid: false });
  const ticks = [1e-4, 0.01, 1, 100, 1e4].filter((tick) => tick <= top);
  const axis = { title: "Evidence of a drift", format: ",.4~f", values: ticks };
  const y = quantity("evidence", { type: "log", domain: [lowest, top], nice: false }, axis);
  const alarmed = values.filter(({ run }) => run === result.alarmAt);
  return chart("The evidence by run", "The evidence after each run, against the level of the alarm.", {
    height: 200,
    data: { values },
    layer: [
      ...labelledRule("y", level, "alarm", COLOUR.bad),
      layer(LINE, { x, y }),
      layer({ ...DOT, size: values.length > 50 ? 12 : 45 }, { x, y }),
      layer({ ...DOT, size: 120, color: COLOUR.bad }, { x, y }, alarmed),
    ],
  });
}

function runsSection(result: WatchResult): Section {
  const { runs, alarmAt, delta } = result;
  const [level, nameOf] = [1 / delta, nameAmong(runs)];
  const shown = runs
    .map((run, index) => ({ ...run, number: index + 1 }))
    .filter(({ number }) => number === alarmAt || number > runs.length - MOST_RUNS_LISTED);
  const columns: Column<(typeof shown)[number]>[] = [
    ["Run", (run) => `${run.number}. ${nameOf(run)}`],
    [
      "Evidence",
      ({ evidence }) => ({ text: evidenceText(evidence, level), tone: evidence >= level ? "bad" : undefined }),
    ],
    ["Audits", ({ audits }) => count(audits)],
    ["Disagree", ({ disagreements }) => count(disagreements)],
    ["Rows", ({ rows }) => count(rows)],
    ["Coverage", ({ coverage }) => percent(coverage)],
  ];
  return section("runs", "Run by run", [
    charts(evidenceChart(result)),
    chartNote(
      runs.some(({ evidence }) => evidence > CHARTED_PAST_ALARM / delta) &&
        `The chart stops at ${count(CHARTED_PAST_ALARM / delta)}, and draws higher evidence there.`,
    ),
    table("Audits and evidence by run", shown, columns, ({ number }) => number === alarmAt),
    note(
      `The alarm sounds when the evidence of a drift reaches ${count(level)}.`,
      shownOf(runs.length, shown.length, "the last"),
    ),
  ]);
}

export function viewWatch(result: WatchResult): View {
  const { runs, limits } = result;
  const names = runs.map(nameAmong(runs));
  const closestFirst = limits.toSorted((a, b) => b.evidence - a.evidence);
  const promises = table("Audits by promise", closestFirst, [
    ["The promise", describeLimit, "prose"],
    ["Audits", ({ audits }) => count(audits)],
    ["Against it", ({ disagreements }) => count(disagreements)],
    ["Allowed, about", ({ allowed }) => decimal(allowed, 1)],
  ]);
  return frame(result, {
    title: "Watch",
    subtitle:
      names.length > 2 ? `${count(names.length)} runs, from ${names[0]} to ${names.at(-1)}` : names.join(" and "),
    answer: answerWatch(result),
    detail: [
      { ...runsSection(result), isOpen: true },
      section("limits", "Each promise", limits.length > 1 && promises),
    ],
    terms: TERMS,
  });
}

/** What the bar asks and this watch does not check must not look green. */
function listSkipped({ limits, unwatched }: WatchResult): TestCase[] {
  const skip = (name: string, message: Message): TestCase => ({ name, outcome: "skipped", message });
  return [
    ...limits.flatMap((limit) => (limit.audits > 0 ? [] : skip(describeLimit(limit), "No audit fell there."))),
    ...unwatched.map(({ test, slice, each }) =>
      skip(`${test} in ${each ? `each ${each}` : (slice ?? "all rows")}`, say`Only \`recut review\` judges this.`),
    ),
  ];
}

/** A case for each run. An alarm is for good, so every run from it on fails. */
export function toWatchSuite(result: WatchResult): TestSuite {
  const { runs, alarmAt, delta } = result;
  const [answer, nameOf] = [answerWatch(result), nameAmong(runs)];
  const cases = runs.map((run, index) => {
    const isAlarmed = alarmAt !== null && index + 1 >= alarmAt;
    const counts = `${count(run.disagreements)} of ${plural(run.audits, "audit")} disagree, and the evidence is ${evidenceText(run.evidence, 1 / delta)}.`;
    return {
      name: `${index + 1}. ${nameOf(run)}`,
      outcome: isAlarmed ? "fail" : "pass",
      message: sentences(isAlarmed && answer.headline, counts),
    } as const;
  });
  return { name: "Watch", cases: [...cases, ...listSkipped(result)], remarks: listSentences(answer) };
}
