import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { register, review, toText } from "../../../src/index.js";
import { fileWith, folderWith, recut, runsOf } from "../../helpers.js";

const pass = (probability, category = "a") => ({ verdict: "pass", probability, category });
const judge = (bar, runs, options = {}) =>
  review({ ...runs, bar: fileWith("bar.yaml", bar), history: false, ...options });
const hundred = runsOf([57, "pass", pass(0.99)], [43, "fail", pass(0.92)]);

describe("criteria", () => {
  test.each([
    ["minAgreement: 0.57", "pass"],
    ["minAgreement: 0.5701", "fail"],
    ["minAgreement: floor", "inconclusive"],
    // SciPy: the one-sided 95% bounds of 57 in 100 are 0.483 and 0.654.
    ["minAgreement: 0.48, confidence: 0.95", "pass"],
    ["minAgreement: 0.49, confidence: 0.95", "inconclusive"],
    ["minAgreement: 0.66, confidence: 0.95", "fail"],
    ["maxLenient: 43", "pass"],
    ["maxLenient: 42, minCoverage: 1", "fail"],
    ["minCompared: 101", "fail"],
    ["each: category, notLenientAt: 0.05", "fail"],
  ])("{ %s } on 57 of 100 is a %s", async (criterion, outcome) => {
    expect((await judge(`criteria: [{ ${criterion} }]`, hundred)).outcome).toBe(outcome);
  });

  test("a slice with nothing compared does not pass for want of errors", async () => {
    const runs = runsOf([50, "pass", pass(0.99)], [50, "pass", pass(0.6, "b")]);
    const result = await judge(
      "cutoffs: 0.9\ncriteria: [{ in: b, maxLenient: 0 }, { each: category, maxLenient: 0 }]",
      runs,
    );
    expect(result.criteria.map(({ outcome }) => outcome)).toEqual(["inconclusive", "pass"]);
  });

  test("a broken run is inconclusive, unless the bar allows for it", async () => {
    const runs = runsOf([94, "pass", pass(1)], [6, "pass", { error: "429" }]);
    expect((await judge("criteria: [{ minAgreement: 1 }]", runs)).outcome).toBe("inconclusive");
    expect((await judge("maxUngraded: 0.06\ncriteria: [{ minAgreement: 1 }]", runs)).outcome).toBe("pass");
  });

  test("the floor is the repeat's agreement on the same rows", async () => {
    const runs = runsOf([98, "pass", pass(1)], [2, "fail", pass(1)]);
    const repeatWith = (flips) =>
      runs.reference.map((row, index) => (index < flips ? { ...row, verdict: "fail" } : row));
    const outcomeWith = async (flips) =>
      (await judge("criteria: [{ minAgreement: floor }]", runs, { repeat: repeatWith(flips) })).outcome;
    expect([await outcomeWith(2), await outcomeWith(1)]).toEqual(["pass", "fail"]);
  });

  test("a hundred clean clusters do not show 99%", async () => {
    const runs = runsOf([400, "pass", pass(1)]);
    const candidate = runs.candidate.map((row, index) => ({ ...row, cluster: index % 100 }));
    const bar = "criteria: [{ minAgreement: 0.99, confidence: 0.95 }]";
    expect((await judge(bar, runs)).outcome).toBe("pass");
    expect((await judge(bar, { ...runs, candidate })).outcome).toBe("inconclusive");
  });

  test("a huge wrong cluster counts for all of its rows", async () => {
    const runs = runsOf([600, "pass", pass(1)], [400, "fail", { ...pass(1), cluster: "one" }]);
    expect((await judge("criteria: [{ minAgreement: 0.99, confidence: 0.95 }]", runs)).outcome).toBe("fail");
  });

  test.each([
    // Twelve of twelve one way: p = 2 / 4096.
    ["fail", "pass", "fail"],
    ["pass", "fail", "pass"],
  ])("notLenientAt, where the reference says %s and the first pass %s, is a %s", async (trusted, verdict, outcome) => {
    const runs = runsOf([88, "pass", pass(1)], [12, trusted, { verdict, probability: 1, category: "a" }]);
    const result = await judge("criteria: [{ notLenientAt: 0.05 }]", runs);
    expect(result.outcome).toBe(outcome);
    expect(result.criteria[0].checks[0].value).toBeCloseTo(2 / 4096, 12);
  });

  test.each([1, 3])("a lenient slice does not pass for being %d clusters", async (clusters) => {
    const kinds = [60, 20, 6].flatMap((lenient, at) => {
      const own = { ...pass(1), cluster: at % clusters };
      return [
        [100 - lenient, "pass", own],
        [lenient, "fail", own],
      ];
    });
    expect((await judge("criteria: [{ notLenientAt: 0.05 }]", runsOf(...kinds))).outcome).toBe("inconclusive");
  });

  test("a category in which nothing passes is warned of", async () => {
    const runs = runsOf([50, "pass", pass(1)], [50, "fail", { verdict: "fail", category: "b" }]);
    const { warnings } = await judge("criteria: [{ in: b, minAgreement: 0.9 }]", runs);
    expect(warnings.join()).toContain('No row passes in either run in "b"');
  });

  test("agreement where nothing passes is inconclusive, and where all pass is warned of", async () => {
    const bar = "criteria: [{ minAgreement: 0.95 }]";
    const [none, all] = [runsOf([50, "fail", { verdict: "fail" }]), runsOf([50, "pass", { verdict: "pass" }])];
    expect(toText(await judge(bar, none))).toMatch(/^Not proven yet[\s\S]*both\sjudges\sfail\sall\s50/);
    expect(await judge(bar, all)).toMatchObject({
      outcome: "pass",
      warnings: [expect.stringContaining("pass all 50")],
    });
  });

  test("the opening says how many changed answers are left out", async () => {
    const runs = runsOf([8, "pass", pass(1)], [2, "fail", { ...pass(1), answer: "b" }]);
    const [opening] = toText(await judge("criteria: [{ minAgreement: 1 }]", runs)).split("Next:");
    expect(opening.replaceAll("\n", " ")).toContain("leaves out 2 of 10 answers");
  });

  test("a cut-off repeat is no floor", async () => {
    const repeat = hundred.reference.slice(0, 2).map((row) => ({ ...row, verdict: "fail" }));
    expect((await judge("criteria: [{ minAgreement: floor }]", hundred, { repeat })).outcome).toBe("inconclusive");
  });

  test("a value that misses does not print as the bar", async () => {
    const text = toText(
      await judge("criteria: [{ minAgreement: 0.99 }]", runsOf([989 * 3 + 2, "pass", pass(1)], [31, "fail", pass(1)])),
    );
    expect(text).toContain("98.97%");
  });
});

describe("re-cuts", () => {
  const runs = runsOf(
    [100, "pass", pass(0.99)],
    [20, "pass", pass(0.96)],
    [9, "fail", pass(0.93)],
    [50, "pass", pass(0.91, "b")],
  );
  const bar = "cutoffs: 0.9\ncriteria: [{ each: category, minAgreement: 0.99 }]";

  test("a failure names the loosest stricter cutoff for the failed slice", async () => {
    expect((await judge(bar, runs)).wouldPassAt).toEqual({ a: 0.96 });
  });

  test("a stricter cutoff is marked, and leaves other slices at the bar's", async () => {
    const result = await judge(bar, runs, { cutoff: { a: 0.95 } });
    expect(result).toMatchObject({ outcome: "pass", recut: true, outcomeBeforeRecut: "fail" });
    expect(result.comparison.overall.handled).toBe(170);
    expect(toText(result)).toMatch(/^Not confirmed yet: the cheap judge missed[^.]*but met/);
    expect((await judge(bar, runs, { cutoff: 0.9 })).recut).toBe(false);
  });

  test("a looser one is refused, also against a log's own", async () => {
    await expect(judge(bar, runs, { cutoff: { b: 0.8 } })).rejects.toThrow(/looser than the bar's own, 0.9/);
    const log = runsOf([5, "pass", { ...pass(0.8), first_verdict: "pass", decided_by: "reference" }]);
    await expect(judge("criteria: [{ minAgreement: 0.9 }]", log, { cutoff: 0.7 })).rejects.toThrow(
      /looser than the log's own/,
    );
  });
});

test.each([
  ["criteria:\n  - { minAgreement: 99 }", /line 2: "minAgreement" is 99.*For 99%, write 0.99/],
  ["criteria:\n  - { minAgreement: 99% }", /For 99%, write 0.99/],
  ["cutoffs: { a: 95 }\ncriteria: [{ maxLenient: 1 }]", /line 1: "a" is 95.*write 0.95/],
  [
    "criteria:\n  - in: a\n    minAgrement: 0.9",
    /line 3: "minAgrement" is not a known key. Did you mean "minAgreement"/,
  ],
  ["critera: []", /Did you mean "criteria"/],
  [
    "criteria:\n  - { maxLenient: 1 }\n  - { in: A, maxLenient: 1 }",
    /line 3: "A" is no category or group. Did you mean "a"/,
  ],
  ["groups:\n  g: [a, c]\ncriteria: [{ maxLenient: 1 }]", /line 2: "c" is no category/],
  ["criteria: [{ in: a }]", /tests nothing/],
  ["criteria: [{ each: group, maxLenient: 1 }]", /the bar has no groups/],
  ["criteria: []", /one or more/],
  ["criteria: [{ maxLenient: 1 }\n", /not valid YAML/],
  ["", /the file is empty/],
  ["formatVersion: 2\nnewKey: 1", /newer recut/],
])("the bar %j is refused", async (bar, message) => {
  await expect(judge(bar, hundred)).rejects.toThrow(message);
});

test("a bar's reading options cannot be overridden, and others are listed", async () => {
  const bar = "fields: { verdict: verdict }\ncriteria: [{ maxLenient: 50 }]";
  await expect(judge(bar, hundred, { fields: { "candidate.verdict": "answer" } })).rejects.toThrow(
    /line 1: the bar fixes "fields"/,
  );
  expect((await judge(bar, hundred, { duplicates: "last" })).readingNotFixed).toEqual(["--duplicates last"]);
});

describe("the lock", () => {
  const BAR = "criteria:\n  - { minAgreement: 0.9, maxLenient: 50 }\n";
  const setUp = () => folderWith({ "bar.yaml": BAR, "a.jsonl": hundred.reference, "b.jsonl": hundred.candidate });
  const reviewIn = (folder) =>
    review({ reference: join(folder, "a.jsonl"), candidate: join(folder, "b.jsonl"), bar: join(folder, "bar.yaml") });

  test("ignores layout, refuses an edit, and shows each amendment's direction", async () => {
    const folder = setUp();
    const bar = join(folder, "bar.yaml");
    await register(bar, { seen: [join(folder, "a.jsonl")] });
    writeFileSync(bar, "# agreed\ncriteria:\n- maxLenient: 50\n  minAgreement: 0.90\n");
    expect((await register(bar)).action).toBe("unchanged");
    writeFileSync(bar, BAR.replace("0.9", "0.5"));
    await expect(reviewIn(folder)).rejects.toThrow(/minAgreement in all rows went from 0.9 to 0.5/);
    await register(bar, { reason: "too hard" });
    writeFileSync(bar, BAR.replace("50", "45").replace("0.9", "0.5"));
    await register(bar);
    const result = await reviewIn(folder);
    expect(result.bar.amendments.map(({ direction }) => direction)).toEqual(["loosened", "tightened"]);
    expect(result.runs.map(({ seen }) => seen)).toEqual([true, false]);
    expect(toText(result)).toMatch(/loosened[\s\S]*too hard/);
  });

  test.each([
    [(lock) => lock.replace('"formatVersion": 1', '"formatVersion": 2'), /newer recut/],
    [(lock) => lock.replace(": 0.9", ": 0.5"), /edited by hand/],
    [(lock) => lock.slice(0, 80), /damaged/],
  ])("that cannot be trusted is refused, and left as it is", async (edit, message) => {
    const folder = setUp();
    const { lock } = await register(join(folder, "bar.yaml"));
    const edited = edit(readFileSync(lock, "utf8"));
    writeFileSync(lock, edited);
    await expect(reviewIn(folder)).rejects.toThrow(message);
    await expect(register(join(folder, "bar.yaml"))).rejects.toThrow(message);
    expect(readFileSync(lock, "utf8")).toBe(edited);
  });

  test("git history shows which came first", async () => {
    const folder = setUp();
    const git = (...args) =>
      execFileSync(
        "git",
        ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false", ...args],
        { cwd: folder, stdio: "pipe" },
      );
    git("init");
    await register(join(folder, "bar.yaml"));
    for (const files of [["a.jsonl"], ["bar.yaml", "bar.yaml.lock"], ["b.jsonl"]]) {
      git("add", ...files);
      git("commit", "-m", "add");
    }
    expect((await reviewIn(folder)).runs.map(({ committed }) => committed)).toEqual(["runFirst", "barFirst"]);
  });

  test("the command serves CI", () => {
    const folder = setUp();
    const command = "review a.jsonl b.jsonl --bar bar.yaml";
    expect(recut(`${command} --require-registered`, folder).stderr).toMatch(/not registered/);
    recut("register bar.yaml", folder);
    expect(recut(`${command} --require-registered --cutoff 0.95`, folder).status).toBe(2);
    expect(recut(`${command} --junit bar.yaml.lock`, folder).stderr).toContain("would overwrite");
    expect(recut(`${command} --require-registered --junit out.xml`, folder).status).toBe(1);
    expect(readFileSync(join(folder, "out.xml"), "utf8")).toContain('tests="5" failures="1" errors="0"');
  });
});
