import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { choose, describeRun, grade, register, toText, watch } from "../../../../src/index.js";
import { twoStageGrader } from "../../../../src/runtime/index.js";
import { CLI, folderWith, recut } from "../../../helpers.js";
import { EXPECTED, judgesOf, LIMIT, ROWS, readLines } from "./runs.js";

const newLog = () => join(folderWith(), "run.jsonl");
const run = (out, judges = judgesOf(), options = {}, rows = ROWS) => grade(rows, { ...LIMIT, judges, out, ...options });
const failWith = (status) => Promise.reject(Object.assign(new Error(`status ${status}`), { status }));
const verdictsIn = (out) => readLines(out).map(({ id, verdict, decided_by }) => [id, verdict, decided_by]);

test("a run pays each judge once a row, says what each round takes, and a second pays nothing", async () => {
  const [out, judges, said] = [newLog(), judgesOf(), []];
  const onProgress = ({ announcement }) => announcement && said.push([announcement, judges.asked.reference.length]);
  const result = await run(out, judges, { onProgress });
  expect(result).toMatchObject({
    ...EXPECTED,
    calls: { first: 400, reference: 161 },
    instrument: "small+large@flips<=0.05",
  });
  expect(result.cost).toMatchObject({ allReference: 4, twoStage: expect.closeTo(0.399 + 1.61, 9) });
  expect(said[1]).toEqual([expect.stringContaining("Round 1 takes 83 trusted calls"), 0]);
  const log = readFileSync(out, "utf8");
  expect(await run(out)).toEqual({ ...result, calls: { first: 0, reference: 0 } });
  expect([readFileSync(out, "utf8"), readdirSync(join(out, ".."))]).toEqual([log, ["run.jsonl"]]);
});

test("a judge is shown a row's own columns, and no verdict, probability or truth", async () => {
  const [out, seen] = [newLog(), []];
  const rows = [
    { n: 1, response: "4", answer: "the key", verdict: "7/10", probability: 0.9, human: "pass", level: 1, key: "pass" },
  ];
  const fields = { id: "n", answer: "response", truth: "human" };
  await run(out, judgesOf({ first: (item) => void seen.push(item) }), { fields }, rows);
  expect(seen).toEqual([{ id: "1", answer: "4", n: 1, response: "4", own_answer: "the key", level: 1, key: "pass" }]);
  expect(readLines(out)).toMatchObject([{ id: "1", answer: "4", truth: "pass", verdict: "pass" }]);
});

describe("spending", () => {
  test.each([[{ maxCalls: 150 }], [{ maxCost: 0.305 }]])(
    "%o stops it, and it goes on to the same log",
    async (limit) => {
      const [out, whole, judges] = [newLog(), newLog(), judgesOf()];
      let result = await run(out, judges, limit);
      expect(result).toMatchObject({ outcome: "waiting", pause: { reason: Object.keys(limit)[0] }, score: null });
      await expect(describeRun(out)).rejects.toThrow("this log is unfinished");
      while (result.outcome === "waiting") {
        result = await run(out, judges, limit);
        const { first, reference } = result.calls;
        expect(first + reference).toBeLessThanOrEqual(limit.maxCalls ?? 400);
        expect(0.001 * (first - 1) + 0.01 * reference).toBeLessThanOrEqual(limit.maxCost ?? 2);
      }
      expect([judges.asked.first.length, judges.asked.reference.length]).toEqual([400, 161]);
      await run(whole);
      expect(readFileSync(out, "utf8")).toBe(readFileSync(whole, "utf8"));
    },
  );

  test("a limit in dollars needs costs or prices, and stops after one call without", async () => {
    const [out, judges] = [newLog(), judgesOf({ reference: ({ key }) => ({ verdict: key }) })];
    await expect(run(out, judges, { maxCost: 5 })).rejects.toThrow("the trusted judge gave no cost");
    expect(judges.asked.reference).toHaveLength(1);
    const priced = await run(out, judges, { maxCost: 0.5, prices: { reference: 0.1 } });
    expect(priced.calls).toEqual({ first: 0, reference: 5 });
  });

  test("a limit in dollars allows for a dearer category, a time-out, and the costs in the log", async () => {
    const rows = ROWS.map((row, at) => ({ ...row, category: at < 20 ? "short" : "long" }));
    const alone = (judges, options) => grade(rows, { only: "reference", judges, out: newLog(), ...options });
    const unbilled = judgesOf({ reference: ({ key }) => ({ verdict: key }) });
    expect(
      (await alone(unbilled, { maxCost: 0.5, prices: { reference: { short: 0.01, long: 1 } } })).calls.reference,
    ).toBe(20);
    const hanging = judgesOf({ reference: (_item, call) => (call > 1 ? new Promise(() => {}) : undefined) });
    expect((await alone(hanging, { maxCost: 0.05, timeoutMs: 5 })).calls.reference).toBe(5);
    const out = newLog();
    await alone(judgesOf(), { out, maxCalls: 1 });
    expect((await alone(judgesOf(), { out, maxCost: 0.005 })).calls.reference).toBe(0);
  });

  test("no more calls are in flight than the concurrency", async () => {
    let [inFlight, most] = [0, 0];
    async function reference() {
      most = Math.max(most, ++inFlight);
      await new Promise(setImmediate);
      inFlight -= 1;
    }
    await run(newLog(), judgesOf({ reference }), { concurrency: 3 });
    expect(most).toBe(3);
  });
});

describe("failures", () => {
  test("a short outage costs no verdict and no saving", async () => {
    const result = await run(
      newLog(),
      judgesOf({ reference: (_item, call) => (call > 5 && call < 30 ? failWith(503) : undefined) }),
    );
    expect(result).toMatchObject({ ...EXPECTED, overall: { ungraded: 0 } });
  });

  test.each([
    [400, 1],
    [500, 2],
  ])("a row that always gets a %d is asked %d times, and is a disagreement", async (status, tries) => {
    const [out, judges] = [
      newLog(),
      judgesOf({ reference: ({ id }) => (id === "q24" ? failWith(status) : undefined) }),
    ];
    for (const _again of [1, 2])
      expect(await run(out, judges)).toMatchObject({ stop: { id: "q69" }, overall: { ungraded: 1 } });
    expect(judges.asked.reference.filter((id) => id === "q24")).toHaveLength(tries);
    expect(readLines(out)[24]).toMatchObject({ verdict: null, error: `trusted judge: status ${status}` });
  });

  test.each([
    ["first", 0],
    ["first", 100],
    ["reference", 0],
    ["reference", 60],
    ["reference", 140],
  ])("an outage of %s after %d calls leaves the run waiting, and no trace in the end", async (judge, calls) => {
    const out = newLog();
    const down = await run(out, judgesOf({ [judge]: (_item, call) => (call > calls ? failWith(503) : undefined) }));
    expect(down).toMatchObject({ outcome: "waiting", pause: { reason: "outage" } });
    expect(toText(down)).toContain("status 503");
    expect(await run(out)).toMatchObject({ ...EXPECTED, overall: { ungraded: 0 } });
  });

  test("a rate limit never counts against a row", async () => {
    const out = newLog();
    const limited = await run(out, judgesOf({ reference: (_item, call) => (call > 80 ? failWith(429) : undefined) }));
    expect(limited).toMatchObject({ outcome: "waiting", missing: 3, rounds: [{ rows: 83 }] });
    expect(await run(out)).toMatchObject({ ...EXPECTED, overall: { ungraded: 0 } });
  });

  test.each([{}, { maxCalls: 3 }])(
    "a judge that never worked marks no row, however few it had, under %o",
    async (limit) => {
      const [out, rows, down] = [newLog(), ROWS.slice(0, 6), () => failWith(503)];
      expect((await run(out, judgesOf({ first: down }), limit, rows)).outcome).toBe("waiting");
      expect((await run(out, judgesOf({ reference: down }), {}, rows)).outcome).toBe("waiting");
      expect((await run(out, judgesOf(), {}, rows)).overall).toMatchObject({ ungraded: 0, withoutCheapVerdict: 0 });
    },
  );

  test("many rows in a stretch that a judge declines do not hold the run up for good", async () => {
    const decline = ({ id }) => (Number(id.slice(1)) >= 350 ? { verdict: null, reason: "no", cost: 0.001 } : undefined);
    const [out, judges] = [newLog(), judgesOf({ first: decline, reference: decline })];
    for (const _again of [1, 2]) await run(out, judges);
    expect(await run(out, judges)).toMatchObject({ outcome: "proved", overall: { ungraded: 50 } });
    expect(new Set(judges.asked.first).size).toBe(judges.asked.first.length);
  });

  test("the trusted judge's failures are named as its own, and can be asked again", async () => {
    const out = newLog();
    const text = toText(
      await run(out, judgesOf({ reference: ({ id }) => (/[048]$/.test(id) ? failWith(500) : undefined) })),
    );
    expect(text).toMatch(/the trusted judge's calls failed on the first checks.*of the graded rows.*`retry`/s);
    const before = readLines(out).filter(({ verdict }) => verdict === null).length;
    // The two failed checks that set the stop stay as they are.
    expect(await run(out, judgesOf(), { retry: true })).toMatchObject({
      overall: { ungraded: 2 },
      calls: { reference: before - 2 },
    });
  });

  test("a wrong key is bad input, and loses nothing", async () => {
    const out = newLog();
    await expect(run(out, judgesOf({ reference: () => failWith(401) }))).rejects.toThrow(
      "The trusted judge cannot be used: status 401",
    );
    expect(await run(out)).toMatchObject({ ...EXPECTED, calls: { first: 0, reference: 161 } });
  });

  test("an abort throws its reason, and the run goes on later", async () => {
    const [out, controller] = [newLog(), new AbortController()];
    const judges = judgesOf({
      reference: (_item, call) => void (call === 20 && controller.abort(new Error("enough"))),
    });
    await expect(run(out, judges, { signal: controller.signal })).rejects.toThrow("enough");
    expect((await run(out)).calls.reference).toBe(161 - judges.asked.reference.length);
  });
});

describe("the log", () => {
  test.each([{}, { maxCalls: 450 }])("with a torn last line is mended, after %o", async (limit) => {
    const [out, whole] = [newLog(), newLog()];
    await run(out, judgesOf(), limit);
    writeFileSync(out, readFileSync(out).subarray(0, -40));
    appendFileSync(out, Buffer.from("é").subarray(0, 1));
    expect(await run(out)).toMatchObject(EXPECTED);
    await run(whole);
    expect(readFileSync(out, "utf8")).toBe(readFileSync(whole, "utf8"));
  });

  const judges = judgesOf();
  test.each([
    ["answers", { rows: ROWS.with(399, { ...ROWS[399], answer: "new" }) }, "from other answers"],
    ["rows", { rows: [...ROWS, { id: "more", answer: "a" }] }, "from other answers"],
    ["judges", { judges: { ...judges, reference: { ...judges.reference, name: "larger" } } }, "other judges"],
    [
      "prompts",
      { judges: { ...judges, reference: { ...judges.reference, request: () => "Be strict." } } },
      "another prompt",
    ],
    ["limits", { options: { maxFlipped: 0.04 } }, "another limit"],
    ["risks", { options: { delta: 0.1 } }, "another limit"],
    ["seeds", { options: { seed: 2 } }, "with the seed 1"],
  ])("of other %s is refused and left whole", async (_name, other, message) => {
    const out = newLog();
    await run(out, judgesOf(), { maxCalls: 50 });
    appendFileSync(out, '{"recut_unf');
    const before = readFileSync(out, "utf8");
    await expect(run(out, other.judges ?? judges, other.options, other.rows)).rejects.toThrow(message);
    expect([readFileSync(out, "utf8"), judges.asked.first]).toEqual([before, []]);
  });

  test.each(["notes", '{"id":"q1","verdict":"pass"}\n'])("is never a file that holds %j", async (text) => {
    const out = newLog();
    writeFileSync(out, text);
    await expect(run(out)).rejects.toThrow("holds something other than a log");
    expect(readFileSync(out, "utf8")).toBe(text);
  });

  test("takes one run at a time", async () => {
    const out = newLog();
    const refusals = [];
    async function first(_item, call) {
      if (call === 1) refusals.push(await run(out).catch(String));
    }
    expect(await run(out, judgesOf({ first }))).toMatchObject(EXPECTED);
    expect(refusals).toEqual([expect.stringContaining("Another process is writing")]);
  });
});

describe("without a limit", () => {
  test("a bar gives what twoStageGrader gives, with fresh audits that last through a pause", async () => {
    const folder = folderWith({ "bar.yaml": "cutoffs: 0.95\ncriteria:\n  - maxFlipped: 0.2\n" });
    const [bar, out, other] = ["bar.yaml", "run.jsonl", "other.jsonl"].map((name) => join(folder, name));
    const options = { bar, audit: 0.3, judges: judgesOf(), out };
    await expect(grade(ROWS, options)).rejects.toThrow("is not registered");
    await register(bar);
    const { seed } = await grade(ROWS, { ...options, maxCalls: 450 });
    expect(await grade(ROWS, options)).toMatchObject({
      outcome: "graded",
      seed,
      budget: null,
      instrument: "small+large@0.95",
    });
    const { first, reference } = judgesOf();
    const grader = twoStageGrader({ first, reference, cutoff: 0.95, audit: 0.3, seed });
    expect(readLines(out)).toMatchObject(await Promise.all(ROWS.map((row) => grader.grade(row))));
    expect((await grade(ROWS, { ...options, out: other })).seed).not.toBe(seed);
    expect((await watch([out, other], { bar })).outcome).toBe("quiet");
  });

  test("each judge alone makes the runs that choose needs, and an old log can be graded again", async () => {
    const [cheap, trusted, { first, reference }] = [newLog(), newLog(), judgesOf()];
    await grade(ROWS, { only: "first", judges: { first }, out: cheap });
    const result = await grade(cheap, { only: "reference", judges: { reference }, out: trusted });
    expect(result).toMatchObject({ outcome: "graded", instrument: "large", calls: { first: 0, reference: 400 } });
    expect(verdictsIn(trusted)).toEqual(ROWS.map(({ id, key }) => [id, key, "reference"]));
    expect(await grade(cheap, { ...LIMIT, references: [trusted] })).toMatchObject({
      ...EXPECTED,
      instrument: "small+large@flips<=0.05",
    });
    expect((await choose({ reference: trusted, candidates: [cheap], maxFlipped: 0.2 })).choice.cutoff).toBe(0.7);
  });
});

describe("on the command line", () => {
  const MODULE = `
    import { appendFileSync } from "node:fs";
    let calls = 0;
    async function pay(judge, { id }) {
      appendFileSync("paid.txt", judge + id + "\\n");
      if (++calls === Number(process.env.KILL_AT)) process.kill(process.pid, "SIGKILL");
      await new Promise(setImmediate);
    }
    export const first = { name: "small", grade: (item) => pay("first", item).then(() => ({ verdict: "pass", probability: item.level })) };
    export const reference = { name: "large", grade: (item) => pay("reference", item).then(() => ({ verdict: item.key })) };`;
  const ARGS = "grade answers.jsonl --judges judges.mjs --max-flipped 0.05 --seed 1 --out run.jsonl";

  test("a run that is killed in each round finishes, and pays twice only for the calls in flight", async () => {
    const cwd = folderWith({ "answers.jsonl": ROWS, "judges.mjs": MODULE });
    const args = `${ARGS} --concurrency 4 --json`;
    expect(recut(`${args} --max-calls 0`, cwd).status).toBe(3);
    for (const [calls, round] of [
      [200, "The cheap judge"],
      [250, "Round 1"],
      [70, "Round 2"],
    ]) {
      const child = spawn(process.execPath, [CLI, ...args.split(" ")], { cwd, env: { KILL_AT: String(calls) } });
      let said = "";
      child.stderr.on("data", (chunk) => (said += chunk));
      expect((await once(child, "close"))[1]).toBe("SIGKILL");
      expect(said.trim().split("\n").at(-1)).toContain(round);
    }
    expect(JSON.parse(recut(args, cwd).stdout)).toMatchObject(EXPECTED);
    const paid = readFileSync(join(cwd, "paid.txt"), "utf8").trim().split("\n");
    expect(new Set(paid).size).toBe(400 + 161);
    expect(paid.length).toBeLessThanOrEqual(400 + 161 + 3 * 4);
    expect(readdirSync(cwd).sort()).toEqual(["answers.jsonl", "judges.mjs", "paid.txt", "run.jsonl"]);
  });

  test("SIGTERM ends a run whose judges never yield, and no engine reads what it leaves", () => {
    const busy = MODULE.replace("SIGKILL", "SIGTERM").replace(
      "await new Promise(setImmediate);",
      "for (const end = Date.now() + 5; Date.now() < end; );",
    );
    const cwd = folderWith({ "answers.jsonl": ROWS, "judges.mjs": busy });
    expect(recut(ARGS, cwd, { env: { KILL_AT: "10" } }).signal).toBe("SIGTERM");
    expect(readLines(join(cwd, "run.jsonl")).length).toBeLessThan(100);
    expect(recut("compare run.jsonl --engine duckdb", cwd).stderr).toContain("this log is unfinished");
  });

  test.each([
    ["a module that does not load", { "judges.mjs": "export const" }, ARGS, "Cannot load judges.mjs"],
    [
      "a module that lacks an export",
      { "judges.mjs": MODULE.replace("export const reference", "const r") },
      ARGS,
      "does not export reference",
    ],
    ["repeated ids", { "answers.jsonl": [...ROWS, ROWS[0]] }, ARGS, 'the id "q0" is already'],
    ["a limit of 1", {}, ARGS.replace("0.05", "1"), "--max-flipped 0.01"],
    ["a log that is the input", {}, ARGS.replace("run.jsonl", "answers.jsonl"), "would overwrite an input"],
    ["a report that is the log", {}, `${ARGS} --html run.jsonl`, "would overwrite"],
    ["a price for no category", {}, `${ARGS} --price reference.legal=1`, "no category"],
    ["no judges", {}, ARGS.replace(" --judges judges.mjs", ""), "add --judges judges.mjs"],
    ["no log", {}, ARGS.replace(" --out run.jsonl", ""), "--judges needs --out"],
  ])("%s exits 2 before any call", (_name, files, args, message) => {
    const cwd = folderWith({ "answers.jsonl": ROWS, "judges.mjs": MODULE, ...files });
    const { status, stderr } = recut(args, cwd);
    expect([status, stderr, existsSync(join(cwd, "paid.txt"))]).toEqual([2, expect.stringContaining(message), false]);
  });
});
