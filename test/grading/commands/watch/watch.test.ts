import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { toText, watch } from "../../../../src/index.js";
import { expectNear, fileWith, folderWith, recut } from "../../../helpers.js";
import { findAlarms, shareFailedByReviews } from "./simulate-watch.js";

let drawn = 0;
const times = (count, row) => Array.from({ length: count }, () => ({ id: `q${drawn++}`, verdict: "pass", ...row }));
const audited = { decided_by: "first", probability: 0.95, audit_rate: 0.5, audit_verdict: "pass" };

/** 400 rows, of which 200 are handled and 100 audited. */
function logWith({ lenient = 0, strict = 0, ...fields } = {}) {
  return [
    ...times(100 - lenient - strict, audited),
    ...times(lenient, { ...audited, audit_verdict: "fail" }),
    ...times(strict, { ...audited, verdict: "fail" }),
    ...times(100, { decided_by: "first", probability: 0.95 }),
    ...times(200, { decided_by: "reference", probability: 0.6 }),
  ].map((row) => ({ ...row, ...fields }));
}
const barWith = (criteria, rest = "") => fileWith("bar.yaml", `criteria: [${criteria}]\n${rest}`);
const drifting = [logWith({ lenient: 1 }), logWith({ lenient: 8 })];

describe("the evidence", () => {
  // The recursion, worked in Python for 1 and then 8 of 100 at a target of 0.99.
  const expected = [0.18079583469855234, 84.21384888246821];

  test.each([
    ["a target", () => ({ target: 0.99 })],
    ["a bar's agreement", () => ({ bar: barWith("{ minAgreement: 0.99 }") })],
    ["0.5% of all verdicts, at a coverage of half", () => ({ bar: barWith("{ maxFlipped: 0.005 }") })],
  ])("follows the recursion for %s", async (_name, options) => {
    const { runs, outcome, alarmAt } = await watch(drifting, options());
    expect([outcome, alarmAt, runs[1].audits, runs[1].disagreements]).toEqual(["alarm", 2, 100, 8]);
    for (const [at, { evidence }] of runs.entries()) expectNear(evidence, expected[at]);
  });

  test("a shift is watched in each direction, and the limits share the risk", async () => {
    const result = await watch([logWith({ strict: 1 }), logWith({ strict: 8 })], {
      bar: barWith("{ maxShift: 0.005 }"),
    });
    expectNear(result.limits[1].evidence, expected[1]);
    // Two runs with no error give 0.0842728.
    expectNear(result.runs[1].evidence, (expected[1] + 0.08427279921876016) / 2);
    expect(toText(result)).toMatch(/0.5% of all verdicts\sflip\sto\sa\sfail/);
  });

  test("a limit in one slice looks at that slice alone", async () => {
    const logs = drifting.map((log) => [
      ...log.map((row) => ({ ...row, category: "a" })),
      ...logWith({ category: "b" }),
    ]);
    const outcomeIn = async (slice) =>
      (await watch(logs, { bar: barWith(`{ in: ${slice}, minAgreement: 0.99 }`, "groups: { g: [a] }") })).outcome;
    expect([await outcomeIn("a"), await outcomeIn("g"), await outcomeIn("b")]).toEqual(["alarm", "alarm", "quiet"]);
  });

  test("an alarm is for good, and evidence past any number stays in the JSON", async () => {
    const recovered = await watch([...drifting, logWith(), logWith(), logWith()], { target: 0.99 });
    expect(recovered.runs.at(-1).evidence).toBeLessThan(20);
    expect(recovered).toMatchObject({ outcome: "alarm", alarmAt: 2 });
    const broken = await watch([times(2000, { ...audited, audit_rate: 1, audit_verdict: "fail" })], { target: 0.99 });
    expect(broken.runs[0].evidence).toBe(Number.MAX_VALUE);
  });

  test("every audit counts, in one large cluster too", async () => {
    const result = await watch([logWith({ lenient: 30, cluster: "one" })], { target: 0.99 });
    expect(result).toMatchObject({ outcome: "alarm", runs: [{ audits: 100, disagreements: 30 }] });
  });

  test("a limit for each category splits a run's stake among that run's categories", async () => {
    const logs = [
      logWith({ lenient: 1, category: "a" }),
      [...logWith({ category: "a" }), ...logWith({ lenient: 8, category: "b" })],
    ];
    const { limits, runs } = await watch(logs, { bar: barWith("{ each: category, minAgreement: 0.99 }") });
    expect(limits.map(({ slice }) => slice)).toEqual(["a", "b"]);
    expectNear(limits[0].evidence, 0.11129097654038077);
    expectNear(runs[1].evidence, 0.11129097654038077 + 13.871821852550202);
  });

  test("a limit on missed failures allows for the fails that the log recorded", async () => {
    // 60 recorded fails allow 60 × 0.05 / 0.95 more to be among the 200 handled rows.
    const log = logWith({ lenient: 8 }).map((row, at) => (at >= 340 ? { ...row, verdict: "fail" } : row));
    const { runs } = await watch([log], { bar: barWith("{ maxMissed: 0.05 }") });
    expectNear(runs[0].evidence, 61.09972850554101);
    expectNear(runs[0].missed, 16 / 76);
  });

  test("826 errors in 60,000 audits raise the alarm at a limit of 1%", async () => {
    const log = [...times(59_174, audited), ...times(826, { ...audited, audit_verdict: "fail" })];
    expectNear((await watch([log], { target: 0.99 })).runs[0].evidence, 2.0486e14, 1e-4);
  });
});

describe("warnings", () => {
  const withIds = (log, shift) => log.map((row, at) => ({ ...row, id: at < 200 ? (at + shift) % 200 : at }));

  test("the same audited questions draw one, and a fresh draw of the same eval does not", async () => {
    const warningsFor = async (shift) =>
      (await watch([withIds(logWith(), 0), withIds(logWith(), shift)], { target: 0.99 })).warnings;
    expect((await warningsFor(0)).join()).toContain("a new grader for each run, with no seed");
    expect(await warningsFor(50)).toEqual([]);
  });

  test("what a bar asks and no watch can see is named, as is a looser cutoff", async () => {
    const bar = barWith(
      "{ maxFlipped: 0.01, minCoverage: 0.5 }, { each: category, minAgreement: 0.9 }",
      "cutoffs: 0.97",
    );
    const [unwatched, looser] = (await watch([logWith()], { bar })).warnings;
    expect(unwatched).toContain("the bar's minCoverage.");
    expect(looser).toContain("looser cutoff than the bar's");
  });

  test("a bar's settings for the reference's file are passed over, and its others apply", async () => {
    const bar = barWith("{ maxFlipped: 0.01 }", "fields: { reference.verdict: big, audit_verdict: check }");
    const log = logWith({ lenient: 2 }).map(({ audit_verdict, ...row }) => ({ ...row, check: audit_verdict }));
    expect((await watch([log], { bar })).runs[0]).toMatchObject({ audits: 100, disagreements: 2 });
  });
});

test.each([
  ["has no audits", () => [[times(5, { decided_by: "first" })], { target: 0.99 }]],
  [
    "mixes audit rates (0.5 and 0.1)",
    () => [[[...logWith(), ...times(1, { ...audited, audit_rate: 0.1, probability: 0.9 })]], { target: 0.99 }],
  ],
  ["start a new watch", () => [[logWith({ instrument: "a" }), logWith({ instrument: "b" })], { target: 0.99 }]],
  ["mixes graders", () => [[[...logWith({ instrument: "a" }), ...logWith({ instrument: "b" })]], { target: 0.99 }]],
  ["would count twice", () => [Array(2).fill(fileWith("log.jsonl", logWith())), { target: 0.99 }]],
  ["Say what to watch", () => [[logWith()], {}]],
  ["For 99%, write 0.99", () => [[logWith()], { target: 99 }]],
  ["no criterion can be watched", () => [[logWith()], { bar: barWith("{ minCoverage: 0.5 }") }]],
])("bad input: %s", async (message, call) => {
  await expect(watch(...call())).rejects.toThrow(message);
});

test("on the command line an alarm exits 1, and fails every run from it on", () => {
  const folder = folderWith({ "1.jsonl": drifting[0], "2.jsonl": drifting[1], "3.jsonl": logWith() });
  expect(recut("watch 1.jsonl --target 0.99", folder).status).toBe(0);
  expect(recut("watch 1.jsonl 2.jsonl 3.jsonl --target 0.99 --junit w.xml", folder).status).toBe(1);
  expect(readFileSync(join(folder, "w.xml"), "utf8")).toContain('tests="3" failures="2"');
});

test("a grader exactly at its limit rarely raises an alarm, where repeated reviews often fail it", () => {
  const alarms = findAlarms(() => 0.01);
  expect(alarms.filter(Boolean).length / alarms.length).toBeLessThanOrEqual(0.05);
  expect(shareFailedByReviews()).toBeGreaterThan(0.15);
});

test("a drift to five times the limit is caught within ten runs", () => {
  const alarms = findAlarms((run) => (run > 20 ? 0.05 : 0.005));
  expect(alarms.filter((run) => run > 20 && run <= 30).length / alarms.length).toBeGreaterThan(0.99);
});

describe("a watch that would miss a drift", () => {
  test("refuses a bar whose slices have no audit", async () => {
    const bar = barWith("{ in: mian, maxFlipped: 0.01 }");
    await expect(watch([logWith({ category: "main" })], { bar })).rejects.toThrow(/Nothing can be watched.*"mian"/);
  });

  test("refuses logs in a shell's alphabetical order, and a target that is a share of flips", async () => {
    const names = ["run-1.jsonl", "run-10.jsonl", "run-2.jsonl"];
    await expect(watch(names, { target: 0.99 })).rejects.toThrow("run-10.jsonl before run-2.jsonl");
    await expect(watch(drifting, { target: 0.01 })).rejects.toThrow("target: 0.99");
  });

  test("says where audits are plainly over the limit, by too little for the alarm", async () => {
    // SciPy: binom.sf(1079, 100000, 0.01) is 0.0062.
    const log = [...times(98_920, audited), ...times(1080, { ...audited, audit_verdict: "fail" })];
    const result = await watch([log], { target: 0.99 });
    expect(result.outcome).toBe("quiet");
    expect(toText(result).replace(/\s+/g, " ")).toContain("over the limit by more than chance is likely to give");
  });

  test("shows a criterion that it cannot watch as skipped in JUnit", () => {
    const folder = folderWith({
      "1.jsonl": logWith(),
      "bar.yaml": "criteria: [{ maxFlipped: 0.01, minCoverage: 0.5 }]",
    });
    recut("watch 1.jsonl --bar bar.yaml --junit w.xml", folder);
    expect(readFileSync(join(folder, "w.xml"), "utf8")).toMatch(/name="[^"]*minCoverage[^"]*"><skipped/);
  });
});

test("a run in which the first pass was down adds no evidence, and an alarm gives the counts that raised it", async () => {
  const down = times(50, { decided_by: "reference" });
  const result = await watch([logWith(), down, logWith(), logWith({ lenient: 12 })], { target: 0.99 });
  expect(result.runs.map(({ audits }) => audits)).toEqual([100, 0, 100, 100]);
  expect(toText(result)).toContain("In run 4, 12 of 100 audits");
});

test("a run in which the cheap judge graded nothing is named", async () => {
  const outage = times(400, { decided_by: "reference" });
  const text = toText(await watch([logWith(), outage], { target: 0.99 })).replaceAll("\n", " ");
  expect(text).toMatch(/Nothing was checked in .*run 2.* \(the cheap judge graded nothing\)/);
});
