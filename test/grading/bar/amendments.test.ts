import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { register, review, study, toText } from "../../../src/index.js";
import { folderWith, jsonl, recut, runsOf } from "../../helpers.js";

// At 0.9 the first pass agrees on 90 of 100, and at 0.95 on all 90.
const runs = runsOf(
  [90, "pass", { verdict: "pass", probability: 0.99, category: "easy" }],
  [10, "fail", { verdict: "pass", probability: 0.92, category: "hard" }],
);
const CRITERIA = "criteria: [{ minAgreement: 0.99 }]";

async function amended(...versions) {
  const folder = folderWith({ "a.jsonl": runs.reference, "b.jsonl": runs.candidate });
  const bar = join(folder, "bar.yaml");
  let registered = null;
  for (const version of versions) {
    writeFileSync(bar, version);
    registered = await register(bar);
  }
  return { folder, bar, last: registered.bar.amendments.at(-1) };
}

test("a moved cutoff is a change, and the first bar's failure leads", async () => {
  const { folder, bar, last } = await amended(`cutoffs: 0.9\n${CRITERIA}`, `cutoffs: 0.95\n${CRITERIA}`);
  expect(last.direction).toBe("changed");
  const result = await review({ ...runs, bar });
  expect(result).toMatchObject({ outcome: "pass", outcomeBeforeAmendments: "fail", decidingOutcome: "inconclusive" });
  expect(toText(result)).toMatch(
    /^Not confirmed yet: the cheap judge missed the pass bar as first registered, but met/,
  );

  const command = "review a.jsonl b.jsonl --bar bar.yaml --junit out.xml";
  expect(recut(command, folder).status).toBe(3);
  expect(readFileSync(join(folder, "out.xml"), "utf8")).toContain('failures="0" errors="1"');
  expect(recut(`${command} --require-original`, folder).status).toBe(1);
  expect(readFileSync(join(folder, "out.xml"), "utf8")).toContain('failures="1"');

  writeFileSync(
    join(folder, "study.yaml"),
    "comparisons: [{ name: x, reference: a.jsonl, candidate: b.jsonl, bar: bar.yaml }]",
  );
  expect(await study(join(folder, "study.yaml"), { requireOriginal: true })).toMatchObject({
    outcome: "pass",
    outcomeBeforeAmendments: "fail",
    decidingOutcome: "fail",
  });
});

test("only a run that did not prompt an amendment confirms it, and only once those that did are named", async () => {
  const { folder, bar } = await amended(`cutoffs: 0.9\n${CRITERIA}`, `cutoffs: 0.95\n${CRITERIA}`);
  const [reference, seen, fresh] = ["a.jsonl", "b.jsonl", "c.jsonl"].map((name) => join(folder, name));
  writeFileSync(fresh, jsonl(runs.candidate.map((row) => ({ ...row, probability: row.probability - 0.01 }))));
  const judge = async (candidate) => {
    const { amendedPass, decidingOutcome } = await review({ reference, candidate, bar, history: false });
    return [amendedPass, decidingOutcome];
  };
  expect(await judge(fresh)).toEqual(["unnamed", "inconclusive"]);
  await register(bar, { seen: [seen] });
  expect(await judge(fresh)).toEqual(["confirmed", "pass"]);
  expect(await judge(seen)).toEqual(["seen", "inconclusive"]);
  expect(await judge(runs.candidate)).toEqual(["noFingerprint", "inconclusive"]);
  const tally = join(folder, "tally.csv");
  recut(["tally", reference, seen, "--out", tally]);
  expect((await review({ tally, bar, history: false })).decidingOutcome).toBe("inconclusive");
});

test("a run that meets the first bar too needs no confirming", async () => {
  const { bar } = await amended("criteria: [{ minAgreement: 0.9 }]", "criteria: [{ minAgreement: 0.8 }]");
  expect(await review({ ...runs, bar })).toMatchObject({ amendedPass: null, decidingOutcome: "pass" });
});

test("the first bar reads the runs in its own way, from a generator too", async () => {
  const { bar } = await amended(CRITERIA, `select: { category: easy }\nmaxUnjoined: 0.5\n${CRITERIA}`);
  const result = await review({ reference: runs.reference.values(), candidate: runs.candidate.values(), bar });
  expect([result.outcome, result.outcomeBeforeAmendments]).toEqual(["pass", "fail"]);
});

test("a first bar that cannot be applied is inconclusive", async () => {
  const { bar } = await amended(
    "criteria: [{ in: eazy, minAgreement: 1 }]",
    "criteria: [{ in: easy, minAgreement: 1 }]",
  );
  const result = await review({ ...runs, bar, requireOriginal: true });
  expect(result).toMatchObject({ outcome: "pass", decidingOutcome: "inconclusive" });
  expect(result.beforeAmendments.fault).toContain('"eazy"');
});

test("a bar that was never amended has no earlier outcome, and one never registered no original", async () => {
  const { folder, bar } = await amended(CRITERIA);
  expect((await review({ ...runs, bar })).outcomeBeforeAmendments).toBeNull();
  writeFileSync(join(folder, "loose.yaml"), CRITERIA);
  expect(recut("review a.jsonl b.jsonl --bar loose.yaml --require-original", folder).stderr).toContain(
    "not registered",
  );
});

const [LOW, HIGH, SURE] = ["minAgreement: 0.8", "minAgreement: 0.99", "confidence: 0.95"];

test.each([
  ["a confidence that moves", `{${LOW}}, {${HIGH}, ${SURE}}`, `{${LOW}, ${SURE}}, {${HIGH}}`, "loosened", 2],
  ["another order", `{${LOW}}, {${HIGH}, ${SURE}}`, `{${HIGH}, ${SURE}}, {${LOW}}`, "changed", 0],
  ["a criterion put first", `{${HIGH}}`, `{${LOW}}, {${HIGH}}`, "tightened", 1],
  ["a higher agreement at one confidence", `{${LOW}, ${SURE}}`, `{${HIGH}, ${SURE}}`, "tightened", 1],
  ["a category named like a scope", `{${HIGH}}`, `{in: all rows, ${HIGH}}`, "loosened", 2],
])("%s", async (_name, before, after, direction, changes) => {
  const { last } = await amended(`criteria: [${before}]`, `criteria: [${after}]`);
  expect([last.direction, last.changes.length]).toEqual([direction, changes]);
});
