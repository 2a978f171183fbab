import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { choose, compare, describeRun, grade, pairRuns, toText, watch } from "../../../../src/index.js";
import { fileWith, folderWith, jsonl, recut } from "../../../helpers.js";
import { CHEAP, EXPECTED, LIMIT, ROWS, readLines, TRUSTED } from "./runs.js";

const replay = (options = {}, cheap = CHEAP, trusted = TRUSTED) =>
  grade(cheap, { ...LIMIT, references: [trusted], ...options });
const keyOf = (id) => ROWS.find((row) => row.id === id).key;

describe("a replay", () => {
  test("follows the procedure, whatever the order of the rows", async () => {
    const expected = { ...EXPECTED, budget: 20, stopAfter: 3, keptDiffering: 11, coverage: 239 / 400 };
    expect(await replay()).toMatchObject(expected);
    expect(await replay({}, CHEAP.toReversed())).toMatchObject(expected);
    expect(await replay({ seed: "a" })).toMatchObject({ kept: 231, keptDiffering: 12, stop: { id: "q35" } });
  });

  test("derives the seed that a stored log was drawn with", async () => {
    // In Python: SHA-256 of the ids' sorted FNV-1a hashes, times 2^20, as doubles; its first six bytes, modulo 10^12.
    const rows = Array.from({ length: 500 }, (_, n) => ({ id: `q${n}`, verdict: n % 2 > 0, probability: 0.9 }));
    expect((await grade(rows, { maxFlipped: 0.05 })).seed).toBe(788_125_128_574);
  });

  test("draws by the ids and answers, unless it is given a seed", async () => {
    const seedOf = async (cheap) => (await grade(cheap, { maxFlipped: 0.05 })).seed;
    const regraded = CHEAP.map((row) => ({ ...row, verdict: "fail", probability: 0.6 })).reverse();
    expect(await seedOf(regraded)).toBe(await seedOf(CHEAP));
    expect(await seedOf(CHEAP.with(0, { ...CHEAP[0], answer: "other" }))).not.toBe(await seedOf(CHEAP));
  });

  test("prices both judges", async () => {
    // The cheap judge is paid on the 399 rows that it answered, and the trusted one on 83 + 78.
    const { cost } = await replay({ prices: { first: 0.001, reference: 0.01 } });
    expect(cost).toMatchObject({ allReference: 4, twoStage: expect.closeTo(0.399 + 1.61, 9) });
  });

  test("counts a call that failed for good as a disagreement, and a blank as missing", async () => {
    // q24 is drawn, at the highest probability.
    const withRow = (fields) => TRUSTED.with(24, { ...TRUSTED[24], verdict: null, ...fields });
    const failed = await replay({}, CHEAP, withRow({ error: "too long" }));
    expect(failed).toMatchObject({ outcome: "proved", stop: { id: "q69" }, overall: { ungraded: 1 } });
    expect(await replay({}, CHEAP, withRow({}))).toMatchObject({ outcome: "waiting", missing: 1, kept: null });
    const other = await replay({}, CHEAP, withRow({ verdict: "pass", answer: "other" }));
    expect(other).toMatchObject({ missing: 1, warnings: [expect.stringContaining("another answer")] });
  });

  test("says so where it knows that the promise broke", async () => {
    // Every kept verdict is wrong, and the drawn rows are as before.
    const out = join(folderWith(), "run.jsonl");
    await replay({ out });
    const kept = new Set(
      readLines(out).flatMap((row) => (row.decided_by === "first" && !row.audit_rate ? row.id : [])),
    );
    const result = await replay(
      {},
      CHEAP,
      TRUSTED.map((row) => (kept.has(row.id) ? { ...row, verdict: "fail" } : row)),
    );
    expect(toText(result)).toMatch(/^This replay is one of the 5% of draws that break the promise: 239 kept/);
  });

  test("of a judge that is no good saves nothing, in ten lines at most", async () => {
    const text = toText(
      await replay(
        {},
        CHEAP,
        TRUSTED.map((row) => ({ ...row, verdict: "fail" })),
      ),
    );
    expect(text).toContain("This run saved nothing");
    expect(text.trim().split("\n").length).toBeLessThanOrEqual(10);
  });

  test("works on a scale with a tolerance, and with labels", async () => {
    const cheap = CHEAP.map((row) => ({ ...row, verdict: row.verdict && 5 }));
    const trusted = TRUSTED.map((row) => ({ ...row, verdict: row.verdict === "pass" ? 4 : 3 }));
    const scale = [1, 2, 3, 4, 5];
    expect(await replay({ scale, tolerance: 1 }, cheap, trusted)).toMatchObject({ ...EXPECTED, score: null });
    expect((await replay({ scale }, cheap, trusted)).stop.probability).toBe(1);
    expect(await replay({ labels: ["pass", "fail", "unsure"] })).toMatchObject(EXPECTED);
  });
});

describe("two rounds", () => {
  test.each(["jsonl", "csv"])("through one %s file, with text that a spreadsheet would run", async (kind) => {
    const marked = (rows) =>
      rows.map((row) => ({ ...row, answer: `=${row.answer}\n- "é"`, question: `Q ${row.id}`, truth: "pass" }));
    const folder = folderWith();
    const [ask, references, cheap] = [join(folder, `ask.${kind}`), [], marked(CHEAP)];
    for (const { rows } of EXPECTED.rounds) {
      expect(await grade(cheap, { ...LIMIT, references, ask })).toMatchObject({ outcome: "waiting", missing: rows });
      const asked =
        kind === "csv" ? Papa.parse(readFileSync(ask, "utf8").trim(), { header: true }).data : readLines(ask);
      expect([asked.length, Object.keys(asked[0])]).toEqual([rows, ["recut_ask", "id", "answer", "question"]]);
      expect(asked[0].answer[0]).toBe(kind === "csv" ? "'" : "=");
      references.push(asked.map((row) => ({ ...row, verdict: keyOf(row.id) })));
    }
    expect(await grade(cheap, { ...LIMIT, references, ask })).toMatchObject({
      ...EXPECTED,
      keptDiffering: null,
      ask: null,
    });
  });

  test("are no replay where a sheet comes back with only the asked rows filled in", async () => {
    const out = join(folderWith(), "run.jsonl");
    await replay({ out });
    const sheet = readLines(out).map(({ id, answer, verdict, decided_by, audit_rate }) => ({
      id,
      answer,
      verdict: decided_by === "first" && !audit_rate ? null : verdict,
    }));
    expect(await replay({}, CHEAP, sheet)).toMatchObject({ ...EXPECTED, keptDiffering: null });
  });

  test("never give an answer key as the answer", async () => {
    const ask = join(folderWith(), "ask.jsonl");
    const cheap = CHEAP.map(({ answer, ...row }) => ({ ...row, task: "t", output: answer, answer: "KEY" }));
    const options = { ...LIMIT, ask, fields: { id: "task+id", answer: "output" } };
    await grade(cheap, options);
    const asked = readLines(ask);
    expect(asked[0]).toMatchObject({ answer: asked[0].output, own_answer: "KEY" });
    const { rounds } = await grade(cheap, {
      ...options,
      references: [asked.map((row) => ({ ...row, verdict: "pass" }))],
    });
    expect(rounds).toHaveLength(2);
  });

  test("never write over verdicts that were filled in", async () => {
    const ask = join(folderWith(), "ask.jsonl");
    await grade(CHEAP, { ...LIMIT, ask });
    const filled = jsonl(readLines(ask).map((row) => ({ ...row, grade: "pass" })));
    writeFileSync(ask, filled);
    await expect(grade(CHEAP, { ...LIMIT, ask })).rejects.toThrow("would overwrite");
    expect(readFileSync(ask, "utf8")).toBe(filled);
  });

  test("withhold every column that the cheap verdict is made of, and take the trusted side's options from the start", async () => {
    const cheap = ROWS.map(({ id, answer }) => ({ task: id, output: answer, points: 9, judge: { p: 0.9 } }));
    const ask = join(folderWith(), "ask.jsonl");
    const fields = { id: "task", answer: "output", probability: "judge.p", "reference.verdict": "human" };
    const { warnings } = await grade(cheap, { ...LIMIT, ask, fields, derive: { "candidate.verdict": "points > `5`" } });
    expect(Object.keys(readLines(ask)[0])).toEqual(["recut_ask", "id", "answer", "task", "output"]);
    expect(warnings).toEqual([expect.stringContaining('not given "judge"')]);
  });
});

describe("its log", () => {
  async function writeLog(cheap = CHEAP) {
    const out = join(folderWith(), "run.jsonl");
    await replay({ out }, cheap);
    return out;
  }

  test("holds a check as an audit with the trusted verdict, and may be written again", async () => {
    const out = await writeLog();
    const byId = Object.fromEntries(readLines(out).map((row) => [row.id, row]));
    const instrument = "cheap+trusted@flips<=0.05";
    expect(byId.q276).toMatchObject({ verdict: "fail", first_verdict: "pass", audit_verdict: "fail", instrument });
    expect(byId.q7).toMatchObject({ verdict: "pass", decided_by: "reference", first_verdict: null });
    expect(
      Object.values(byId).filter(({ decided_by, audit_rate }) => decided_by === "first" && !audit_rate),
    ).toHaveLength(239);
    await replay({ out });
    await expect(replay({ out, seed: 2 })).rejects.toThrow("would overwrite");
  });

  test("is read by the other commands, and corrected from the cheap verdicts", async () => {
    const out = await writeLog();
    const rows = readLines(out);
    const audits = rows.filter(({ audit_verdict }) => audit_verdict).length;
    const escalatedPasses = rows.filter((row) => row.decided_by === "reference" && row.verdict === "pass").length;
    const { overall, corrected } = compare(await pairRuns({ candidate: out }));
    expect(overall).toMatchObject({ compared: audits, lenient: 3, strict: 0 });
    expect(corrected[0].estimate).toBeCloseTo((escalatedPasses + (239 + audits) * (1 - 3 / audits)) / 400, 12);
    expect(await describeRun(out)).toMatchObject({ rows: 400, ungraded: 0 });
    expect(await watch([out], { target: 0.9 })).toMatchObject({
      outcome: "quiet",
      runs: [{ audits, disagreements: 3 }],
    });
  });

  test("is counted alike through a stored tally", async () => {
    const out = await writeLog();
    const tally = out.replace("run", "tally");
    expect(recut(["tally", out, "--out", tally]).status).toBe(0);
    expect(compare(await pairRuns({ tally })).corrected).toEqual(compare(await pairRuns({ candidate: out })).corrected);
  });

  test("never stands for the trusted judge", async () => {
    const out = await writeLog();
    await expect(choose({ reference: out, candidates: [CHEAP], maxFlipped: 0.05 })).rejects.toThrow("cannot stand for");
    const live = readLines(out).map(({ instrument: _, ...row }) => row);
    await expect(choose({ reference: live, candidates: [CHEAP], maxFlipped: 0.05 })).rejects.toThrow(
      "cannot stand for",
    );
    // Another draw needs trusted verdicts on rows where this log has only cheap ones.
    expect((await grade(CHEAP, { ...LIMIT, seed: 2, references: [out] })).outcome).toBe("waiting");
  });

  test("is no evidence on a bar's cutoffs, and its checks are no cost of a choice", async () => {
    const [out, bar] = [await writeLog(), fileWith("bar.yaml", "cutoffs: 0.9\ncriteria:\n  - maxFlipped: 0.01\n")];
    await expect(watch([out], { bar })).rejects.toThrow("graded under a limit of its own");
    const prices = { first: 0.001, reference: 0.01 };
    const saving = async (run) =>
      (await choose({ reference: TRUSTED, candidates: [run], maxFlipped: 0.2, prices })).choice.saving;
    expect(await saving(out)).toBeCloseTo(await saving(CHEAP), 12);
  });

  test("is not written while rows are missing", async () => {
    const out = join(folderWith(), "run.jsonl");
    await grade(CHEAP, { ...LIMIT, out });
    expect(existsSync(out)).toBe(false);
  });
});

test.each([
  ["a limit of 1", { maxFlipped: 1 }, CHEAP, "For 1%, write `maxFlipped: 0.01`"],
  ["no limit", { maxFlipped: undefined }, CHEAP, "Say how many verdicts"],
  ["no probabilities", {}, TRUSTED, "has no probabilities"],
  ["repeated ids", {}, [...CHEAP, CHEAP[0]], 'the id "q0" is already'],
  ["one run as both judges", { references: [CHEAP] }, CHEAP, "always agrees with itself"],
  ["a copy of the cheap run", { references: [[...CHEAP]] }, CHEAP, "they are one run"],
  [
    "two verdicts for a row",
    { references: [TRUSTED, [{ ...TRUSTED[1], verdict: "fail" }]] },
    CHEAP,
    "an earlier file gives it pass",
  ],
  ["an option for judges", { maxCost: 1 }, CHEAP, "`maxCost` needs `judges`"],
  ["a log that is no JSONL", { out: "run.csv" }, CHEAP, "must end in .jsonl"],
])("%s is refused", async (_name, options, cheap, message) => {
  await expect(grade(cheap, { ...LIMIT, ...options })).rejects.toThrow(message);
});
