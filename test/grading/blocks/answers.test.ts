import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import {
  choose,
  pairRuns,
  register,
  review,
  study,
  sweep,
  toHtml,
  toMarkdown,
  toText,
  watch,
} from "../../../src/index.js";
import { fileWith, folderWith, runsOf } from "../../helpers.js";

const sure = (verdict, more) => ({ verdict, probability: 0.99, ...more });
/** Of 400 answers the cheap judge grades 300, and wrongly passes 7 of those. */
const RUNS = runsOf(
  [200, "pass", sure("pass")],
  [93, "fail", sure("fail")],
  [7, "fail", sure("pass")],
  [100, "pass", { verdict: "pass", probability: 0.6 }],
);

const readOpening = (result) =>
  toText(result)
    .replace(/\s+/g, " ")
    .split(/ Warning:| ==/)[0];

async function judge(criterion, runs = RUNS) {
  const bar = fileWith("bar.yaml", `cutoffs: 0.9\ncriteria: [${criterion}]`);
  return review({ ...runs, bar, prices: { first: 0.001, reference: 0.01 } });
}

// SciPy: beta.ppf(0.05, 293, 8) is 0.9566. The cost is 400 × 0.001 + 100 × 0.01, against 400 × 0.01.
test("an open review gives the doubt, the saving and the rows to add, and no second interval", async () => {
  const result = await judge("{ minAgreement: 0.97, confidence: 0.95 }");
  expect(readOpening(result)).toMatch(
    /^Not proven yet.* on 97\.7% of 300 answers, but the true rate could be 95\.7%, and the bar is 97%\..* grade 75% of answers and save 65% \(about \$1\.40 an eval in place of \$4\.00\)\. It let through .* Next: grade about [\d,]+ more/,
  );
  expect(toText(result)).not.toMatch(/95\.7% to /);
});

test.each([
  ["{ minAgreement: 0.98, confidence: 0.95 }", "97.7% of 300 answers, but the true rate could be 98.9%"],
  ["{ maxFlipped: 0.01 }", "It changed 1.75% of all verdicts, and the bar allows 1%."],
  ["{ notLenientAt: 0.05 }", "It passed 7 answers that the trusted judge failed, against 0 the other way"],
  [
    "{ minCoverage: 0.8 }, { maxLenient: 2 }",
    "It grades 75.0% of answers, and the bar asks for 80%; 1 more check failed",
  ],
  ["{ minCoverage: 0.8 }", "Next: look with `recut sweep` for a lower cutoff"],
  ["{ minCompared: 500 }", "Next: grade more answers"],
  ["{ minAgreement: 0.97 }", "97.7% of 300 answers, but the true rate could be 95.7%, and the bar is 97%."],
  ["{ minAgreement: floor }", "takes a second run of that judge"],
  ["{ minAgreement: 0.9 }", "Next: register the bar and confirm this on a new run"],
])("under %s, a review says: %s", async (criterion, words) => {
  expect(readOpening(await judge(criterion))).toContain(words);
});

test("a study whose last review passes opens with the one that fails", async () => {
  const runs = "reference: r.jsonl, candidate: c.jsonl";
  const folder = folderWith({
    "r.jsonl": RUNS.reference,
    "c.jsonl": RUNS.candidate,
    "hard.yaml": "criteria: [{ minAgreement: 0.99 }]",
    "easy.yaml": "criteria: [{ minAgreement: 0.9 }]",
    "study.yaml": `comparisons: [{ name: a, ${runs}, bar: hard.yaml }, { name: b, ${runs}, bar: easy.yaml }]`,
  });
  expect(readOpening(await study(`${folder}/study.yaml`))).toMatch(
    /^Failed: in a, .* Of the study's 2 reviews, 1 passed/,
  );
});

async function registerBar(criterion) {
  const bar = fileWith("bar.yaml", `cutoffs: 0.9\ncriteria: [${criterion}]`);
  await register(bar);
  return bar;
}

test.each([
  ["is shown", 0.9, 0.001, "Next: put the cheap judge into production as tested"],
  ["may be chance", 0.97, 0.001, "only if you can accept that doubt"],
  ["costs more", 0.9, 0.02, "Next: keep the trusted judge, since at these prices"],
])("the next step fits a pass that %s", async (_kind, least, first, words) => {
  const bar = await registerBar(`{ minAgreement: ${least} }`);
  expect(readOpening(await review({ ...RUNS, bar, prices: { first, reference: 0.01 } }))).toContain(words);
});

/** Of every 120 answers, A passes 100 and B 99. The cheap judge passes two more of B's. */
const UPSET = runsOf(
  [100, "pass", sure("pass"), { system: "A" }],
  [20, "fail", sure("fail"), { system: "A" }],
  [99, "pass", sure("pass"), { system: "B" }],
  [2, "fail", sure("pass"), { system: "B" }],
  [19, "fail", sure("fail"), { system: "B" }],
  [25, "pass", sure("pass", { answer: "new" }), { system: "A", answer: "old" }],
  [5, "fail", sure("fail", { answer: "new" }), { system: "A", answer: "old" }],
);

test("a pass or a choice that changes the winner says so, and a caveat with no room becomes a warning", async () => {
  const reviewed = await review({ ...UPSET, rankBy: "system", bar: await registerBar("{ minAgreement: 0.9 }") });
  expect(readOpening(reviewed)).toMatch(/The best system changes.* Next: keep the trusted judge for ranking/);
  expect(toText(reviewed)).toContain("Warning: The check leaves out 30 of 270 answers");
  const chosen = await choose({
    reference: UPSET.reference,
    candidates: [UPSET.candidate],
    rankBy: "system",
    maxFlipped: 0.1,
  });
  expect(toText(chosen)).toMatch(/^Use .* but not to rank systems\.\n(.*\n){3}The best system changes/);
});

test("a choice shortens its cutoff downwards, since rounding up would lose the rows that tie at it", async () => {
  const { reference, candidate } = runsOf(
    ...["pass", "fail"].map((verdict) => [200, verdict, { verdict, probability: 2 / 3 }]),
  );
  const chosen = await choose({ reference, candidates: [candidate], maxFlipped: 0.05 });
  expect(toText(chosen)).toContain("at a cutoff of 0.66.");
});

test("a study does not count a pass under a loosened bar as a plain one", async () => {
  const runs = "reference: r.jsonl, candidate: c.jsonl";
  const [loosened, kept] = [await registerBar("{ minAgreement: 0.99 }"), await registerBar("{ minAgreement: 0.9 }")];
  writeFileSync(loosened, "cutoffs: 0.9\ncriteria: [{ minAgreement: 0.9 }]");
  await register(loosened, { reason: "too strict" });
  const folder = folderWith({
    "r.jsonl": RUNS.reference,
    "c.jsonl": RUNS.candidate,
    "study.yaml": `comparisons: [{ name: a, ${runs}, bar: ${loosened} }, { name: b, ${runs}, bar: ${kept} }]`,
  });
  expect(readOpening(await study(`${folder}/study.yaml`))).toMatch(
    /^Not confirmed yet: in a, .* 2 reviews, 1 passed\./,
  );
});

test("a watch with no alarm says when the audits are over the limit", async () => {
  const audit = { decided_by: "first", probability: 0.95, audit_rate: 1, audit_verdict: "pass" };
  const log = Array.from({ length: 100 }, (_, id) => ({ ...audit, id, verdict: id < 5 ? "fail" : "pass" }));
  expect(readOpening(await watch([log], { target: 0.97 }))).toMatch(/^No alarm yet.* over the limit.* 5 of 100 audits/);
});

test("a file that a report names keeps its folder in a terminal alone", async () => {
  const bar = fileWith("bar.yaml", "criteria: [{ minAgreement: 0.9 }]");
  const result = await register(bar);
  expect(toText(result)).toContain(`${bar}.lock`);
  for (const forwarded of [await toHtml(result), toMarkdown(result)])
    expect(forwarded).toContain("share bar.yaml.lock");
});

test("of the categories under a sweep's target, the opening names the worst", async () => {
  const wrongOf100 = { a: 4, b: 6, c: 5, d: 20 };
  const weak = Object.entries(wrongOf100).flatMap(([category, wrong]) => [
    [100 - wrong, "pass", sure("pass", { category })],
    [wrong, "fail", sure("pass", { category })],
  ]);
  const result = sweep(await pairRuns(runsOf([3000, "fail", sure("fail", { category: "e" })], ...weak)), {
    target: 0.97,
  });
  expect(readOpening(result)).toContain("it is under the target in d, b, c and 1 more.");
});
