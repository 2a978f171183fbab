import { type Message, say } from "../../../base/message.js";
import { count, list, type Maybe, plural, sentences } from "../../../base/words.js";
import { type Answer, listSentences, openingSections } from "../../../report/answer.js";
import {
  type Block,
  type Chart,
  chartNote,
  charts,
  note,
  section,
  shownOf,
  table,
  type View,
} from "../../../report/blocks.js";
import { chart, DOT, labelledRule, quantity } from "../../../report/chart-parts.js";
import type { TestCase, TestSuite } from "../../../report/junit.js";
import { type Definition, methodSection, shortNames, warningsOf } from "../../../report/method.js";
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

function levelText({ delta }: WatchResult): string {
  return count(1 / delta);
}

function nameRun({ runs }: WatchResult): (run: WatchedRun) => string {
  const names = shortNames(runs.map(({ name }) => name));
  return ({ name }) => names.get(name) ?? name;
}

function describeRuns(result: WatchResult): string {
  const names = result.runs.map(nameRun(result));
  return names.length > 2 ? `${count(names.length)} runs, from ${names[0]} to ${names.at(-1)}` : names.join(" and ");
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
      headline: `Alarm at run ${alarmAt}, ${nameRun(result)(alarm)}: in at least one run so far, the cheap judge broke the promise that ${describeLimit(worst)}.`,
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
    `${nameRun(result)(run)} (${run.coverage ? "no audit" : "the cheap judge graded nothing"})`;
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
  const step = Math.ceil(values.length / 10);
  const runs = values.map(({ run }) => run).filter((run) => run % step === 0);
  const x = quantity(
    "run",
    { domain: [0.5, values.length + 0.5], nice: false, zero: false },
    { title: "Run", format: "d", grid: false, values: runs },
  );
  const ticks = [1e-4, 0.01, 1, 100, 1e4].filter((tick) => tick <= top);
  const y = quantity(
    "evidence",
    { type: "log", domain: [lowest, top], nice: false },
    { title: "Evidence of a drift", format: ",.4~f", values: ticks },
  );
  return chart("The evidence by run", "The evidence after each run, against the level of the alarm.", {
    height: 200,
    data: { values },
    layer: [
      ...labelledRule("y", level, "alarm", COLOUR.bad),
      { mark: { type: "line", strokeWidth: 2, color: COLOUR.accent }, encoding: { x, y } },
      { mark: { ...DOT, size: values.length > 50 ? 12 : 45 }, encoding: { x, y } },
      {
        data: { values: values.filter(({ run }) => run === result.alarmAt) },
        mark: { ...DOT, size: 120, color: COLOUR.bad },
        encoding: { x, y },
      },
    ],
  });
}

function runsBlocks(result: WatchResult): Maybe<Block>[] {
  const { runs, alarmAt, delta } = result;
  const numbered = runs.map((run, index) => ({ ...run, number: index + 1 }));
  const shown = numbered.filter(({ number }) => number === alarmAt || number > runs.length - MOST_RUNS_LISTED);
  const nameOf = nameRun(result);
  return [
    charts(evidenceChart(result)),
    chartNote(
      runs.some(({ evidence }) => evidence > CHARTED_PAST_ALARM / delta) &&
        `The chart stops at ${count(CHARTED_PAST_ALARM / delta)}, and draws higher evidence there.`,
    ),
    table<(typeof shown)[number]>(
      "Audits and evidence by run",
      shown,
      [
        ["Run", (run) => `${run.number}. ${nameOf(run)}`],
        [
          "Evidence",
          ({ evidence }) => ({
            text: evidenceText(evidence, 1 / delta),
            ...(evidence >= 1 / delta && { tone: "bad" }),
          }),
        ],
        ["Audits", ({ audits }) => count(audits)],
        ["Disagree", ({ disagreements }) => count(disagreements)],
        ["Rows", ({ rows }) => count(rows)],
        ["Coverage", ({ coverage }) => percent(coverage)],
      ],
      ({ number }) => number === alarmAt,
    ),
    note(
      `The alarm sounds when the evidence of a drift reaches ${levelText(result)}.`,
      shownOf(runs.length, shown.length, "the last"),
    ),
  ];
}

export function viewWatch(result: WatchResult): View {
  return {
    title: "Watch",
    subtitle: describeRuns(result),
    sections: [
      ...openingSections(answerWatch(result), warningsOf(result)),
      { ...section("runs", "Run by run", runsBlocks(result)), isOpen: true },
      section("limits", "Each promise", [
        result.limits.length > 1 &&
          table<LimitRecord>(
            "Audits by promise",
            result.limits.toSorted((a, b) => b.evidence - a.evidence),
            [
              ["The promise", describeLimit, "prose"],
              ["Audits", ({ audits }) => count(audits)],
              ["Against it", ({ disagreements }) => count(disagreements)],
              ["Allowed, about", ({ allowed }) => decimal(allowed, 1)],
            ],
          ),
      ]),
      methodSection(result.inputs, TERMS),
    ],
  };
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
  const [answer, nameOf] = [answerWatch(result), nameRun(result)];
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
