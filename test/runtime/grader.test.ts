import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { twoStageGrader } from "../../src/runtime/index.js";
import { drain, failing, itemsOf, setUp, stage } from "./stages.js";

describe("one item", () => {
  test("at the cutoff the first verdict stands, and just under it the reference decides", async () => {
    const { grader, reference } = setUp();
    const kept = await grader.grade({ id: "a", p: 0.95 });
    expect(kept).toMatchObject({ verdict: "pass", decided_by: "first", probability: 0.95, first_cost: 0.001 });
    expect(reference.grade).not.toHaveBeenCalled();
    expect(await grader.grade({ id: "b", p: 0.9499 })).toMatchObject({
      verdict: "fail",
      decided_by: "reference",
      first_verdict: "pass",
      reference_cost: 0.1,
      instrument: "cheap+dear@0.95",
    });
  });

  test("a pass probability of 0.07 is a fail at 0.93, though 1 - 0.07 is less in floating point", async () => {
    const { grader } = setUp({ first: () => ({ passProbability: 0.07 }), cutoff: 0.93 });
    expect(await grader.grade({ id: "a" })).toMatchObject({ verdict: "fail", probability: 0.93, decided_by: "first" });
  });

  test("a category without a cutoff never meets the first pass", async () => {
    const { grader, first } = setUp({ cutoff: { recall: 0.9 } });
    expect(await grader.grade({ id: "a", category: "trick", p: 1 })).toMatchObject({ decided_by: "reference" });
    expect(first.grade).not.toHaveBeenCalled();
    expect(await grader.grade({ id: "b", category: "recall", p: 0.9 })).toMatchObject({ decided_by: "first" });
  });

  test("the reference sees the item as it was, whatever the first pass does to it", async () => {
    const { grader, reference } = setUp({ first: (item) => void item.notes.push("mine") });
    const row = await grader.grade({ id: "a", notes: [] });
    expect(reference.grade.mock.calls[0][0]).toEqual({ id: "a", notes: [] });
    expect(row).not.toHaveProperty("notes");
  });

  test("the hash is of the stage's request, or else says that it is of the item", async () => {
    const sha256 = (text) => createHash("sha256").update(text).digest("hex");
    const reference = stage("dear", () => ({ verdict: "pass" }));
    const own = await twoStageGrader({ reference: { ...reference, request: () => "body" } }).grade({ id: "a" });
    expect([own.request_hash, own.request_hash_of]).toEqual([sha256("body"), undefined]);
    const other = await twoStageGrader({ reference }).grade({ id: "a", answer: "x" });
    expect([other.request_hash, other.request_hash_of]).toEqual([sha256('{"answer":"x","id":"a"}'), "item"]);
  });
});

describe("the identity", () => {
  test("equal policies share one, and the reference alone has its own", () => {
    const of = (cutoff) => setUp({ cutoff }).grader.instrument;
    expect(of({ recall: 0.95, "*": 0.95 })).toBe("cheap+dear@0.95");
    expect(of({ trick: 0.8, recall: 0.9, "*": 0.95 })).toBe("cheap+dear@*=0.95,recall=0.9,trick=0.8");
    expect(twoStageGrader({ reference: stage("dear"), cutoff: 0.95 }).instrument).toBe("dear");
  });

  test.each([
    [{ expectedInstrument: "cheap+dear@0.9" }, /"cheap\+dear@0.95", but "cheap\+dear@0.9" was expected/],
    [{ cutoff: undefined }, /needs a cutoff/],
    [{ cutoff: 95 }, /95/],
    [{ audit: 5 }, /audit/],
    [{ audits: 0.05 }, /audit/],
  ])("%j is refused before any call", (options, message) => {
    expect(() => setUp(options)).toThrow(message);
  });
});

describe("a failed call never becomes a verdict", () => {
  const PASSING = [
    ["a 429", () => failing(429)],
    ["a 529", () => failing(529)],
    ["a lost connection", () => failing(undefined, "socket hang up")],
    ["an over-long row", () => failing(400, "the state is too long")],
    ["a hang", () => new Promise(() => {})],
    ["no answer", () => undefined],
    ["another verdict", () => ({ verdict: "yes", probability: 1 })],
  ];

  test.each([...PASSING, ["a probability of 99", () => ({ verdict: "pass", probability: 99 })]])(
    "after %s from the first pass, the reference grades",
    async (_name, first) => {
      const row = await setUp({ first, timeoutMs: 20 }).grader.grade({ id: "a" });
      expect(row).toMatchObject({ verdict: "fail", decided_by: "reference", first_verdict: null, probability: null });
      expect(row.first_error).toMatch(/^cheap judge: ./);
    },
  );

  test.each(PASSING)("after %s from the reference, the row is ungraded", async (_name, reference) => {
    const row = await setUp({ reference, timeoutMs: 20 }).grader.grade({ id: "a" });
    expect(row).toMatchObject({
      verdict: null,
      first_verdict: "pass",
      error: expect.stringMatching(/^trusted judge: ./),
    });
  });

  test.each([
    [401, "no"],
    [404, "no"],
    [400, "Unknown model jev-0"],
    [400, "Your spend limit was exceeded"],
  ])("a %i (%s) from the first pass rejects, and the reference is not paid", async (status, message) => {
    const { grader, reference } = setUp({
      first: ({ id }) => (id === "ok" ? { passProbability: 1 } : failing(status, message)),
    });
    await grader.grade({ id: "ok" });
    await expect(grader.grade({ id: "a" })).rejects.toMatchObject({ status });
    expect(reference.grade).not.toHaveBeenCalled();
  });

  test("a bare 400 is the setup's fault only until the stage has worked", async () => {
    const { grader } = setUp({ first: ({ id }) => (id === "ok" ? { passProbability: 1 } : failing(400)) });
    await expect(grader.grade({ id: "a" })).rejects.toMatchObject({ status: 400 });
    await grader.grade({ id: "ok" });
    expect(await grader.grade({ id: "a" })).toMatchObject({ verdict: "fail", decided_by: "reference" });
  });
});

describe("a batch", () => {
  test("yields rows as they finish, within its concurrency", async () => {
    let [running, most, release] = [0, 0, () => {}];
    const slow = new Promise((resolve) => (release = resolve));
    async function reference({ id }) {
      most = Math.max(most, ++running);
      await (id === "q0" ? slow : sleep(1));
      running -= 1;
      return { verdict: "pass" };
    }
    const ids = [];
    for await (const { id } of setUp({ reference }).grader.gradeAll(itemsOf(12), { concurrency: 3 }))
      if (ids.push(id) === 11) release();
    expect([new Set(ids).size, ids.at(-1), most]).toEqual([12, "q0", 3]);
  });

  test("a first pass that never works costs no reference call", async () => {
    const { grader, first, reference } = setUp({ first: () => failing(529, "overloaded") });
    const { rows, error } = await drain(grader.gradeAll(itemsOf(50)));
    expect(error.message).toMatch(/never worked, in 10 calls.*overloaded/);
    expect([rows.length, first.grade.mock.calls.length, reference.grade.mock.calls.length]).toEqual([0, 10, 0]);
  });

  test("the reference waits for one good first pass, and then gets the rows that failed before it", async () => {
    const calls = [];
    const { grader } = setUp({
      first: ({ id }) => (calls.push(id) < 3 ? failing(503) : { passProbability: 1 }),
      reference: ({ id }) => calls.push(`reference ${id}`) && { verdict: "fail" },
    });
    expect((await drain(grader.gradeAll(itemsOf(3)))).rows).toHaveLength(3);
    expect(calls).toEqual(["q0", "q1", "q2", "reference q0", "reference q1"]);
  });

  test("over-long rows at the start are not an outage", async () => {
    const { rows, error } = await drain(setUp({ first: () => failing(413) }).grader.gradeAll(itemsOf(15)));
    expect([rows.filter(({ verdict }) => verdict === "fail").length, error]).toEqual([15, undefined]);
  });

  test.each([1, 8, 64])("a reference that never works costs ten calls, at a concurrency of %i", async (concurrency) => {
    const { grader, first, reference } = setUp({ reference: () => sleep(1, { verdict: true, cost: 0.1 }) });
    const { rows, error } = await drain(grader.gradeAll(itemsOf(2000), { concurrency }));
    expect(error.message).toMatch(/trusted judge never worked, in 10 calls.*the verdict is true/);
    expect([reference.grade.mock.calls.length, rows.filter((row) => row.reference_cost).length]).toEqual([10, 10]);
    expect(rows).toHaveLength(first.grade.mock.calls.length);
    expect(rows.length).toBeLessThan(10 + concurrency);
  });

  test("quick failures of the reference do not outrun its slow success", async () => {
    const { grader } = setUp({ reference: ({ id }) => (id === "q0" ? sleep(20, { verdict: "pass" }) : failing(500)) });
    const { rows, error } = await drain(grader.gradeAll(itemsOf(40), { concurrency: 32 }));
    expect([rows.length, error]).toEqual([40, undefined]);
  });

  test.each([
    [9, () => ({ verdict: null })],
    [30, () => failing(413)],
  ])("a resumed batch of %i rows that each fail for their own reason runs to its end", async (count, reference) => {
    const { rows, error } = await drain(setUp({ reference }).grader.gradeAll(itemsOf(count)));
    expect([rows.length, error]).toEqual([count, undefined]);
  });

  test("a configuration error starts no more calls, and every paid row comes before it", async () => {
    const { grader, first } = setUp({
      reference: ({ id }) => (id === "q2" ? failing(401) : sleep(20, { verdict: "pass" })),
    });
    const { rows, error } = await drain(grader.gradeAll(itemsOf(100), { concurrency: 4 }));
    expect(error.status).toBe(401);
    expect(first.grade.mock.calls.length).toBeLessThanOrEqual(4);
    expect(rows.map(({ id }) => id).sort()).toEqual(first.grade.mock.calls.map(([{ id }]) => id));
    expect(rows.find(({ id }) => id === "q0").verdict).toBe("pass");
    expect(rows.find(({ id }) => id === "q2").verdict).toBeNull();
  });

  test("an abort reaches the calls in flight, and their rows come ungraded", async () => {
    const controller = new AbortController();
    const { grader, reference } = setUp({
      reference: ({ id }, { signal }) => {
        if (id === "q1") setImmediate(() => controller.abort(new Error("enough")));
        return sleep(60_000, null, { signal });
      },
    });
    const { rows, error } = await drain(grader.gradeAll(itemsOf(9), { concurrency: 2, signal: controller.signal }));
    expect([rows.map(({ verdict }) => verdict), error.message]).toEqual([[null, null], "enough"]);
    expect(reference.grade).toHaveBeenCalledTimes(2);
  });

  test("an id that comes twice is an error, after the rows before it", async () => {
    const { rows, error } = await drain(setUp().grader.gradeAll([...itemsOf(3), { id: "q1" }]));
    expect(rows.map(({ verdict }) => verdict)).toEqual(["fail", "fail", "fail"]);
    expect(error.message).toMatch(/"q1" comes twice/);
  });
});

describe("audits", () => {
  const sure = itemsOf(2000).map((item) => ({ ...item, p: 1 }));
  const auditedIn = async (items, options) =>
    (await drain(setUp(options).grader.gradeAll(items))).rows.filter((row) => row.audit_verdict);

  test("draw their share by seed and id, and leave the first verdict standing", async () => {
    const audited = await auditedIn(sure, { audit: 0.1, seed: 1 });
    // Three standard deviations of Binomial(2000, 0.1) are 40.
    expect(Math.abs(audited.length - 200)).toBeLessThan(40);
    expect(audited[0]).toMatchObject({ verdict: "pass", decided_by: "first", audit_verdict: "fail", audit_rate: 0.1 });
    const idsOf = (rows) => rows.map(({ id }) => id).sort();
    expect(idsOf(await auditedIn(sure.toReversed(), { audit: 0.1, seed: 1 }))).toEqual(idsOf(audited));
    expect(idsOf(await auditedIn(sure, { audit: 0.1, seed: 2 }))).not.toEqual(idsOf(audited));
  });

  test.each([
    // Python: [i for i in range(40) if int(sha256(f"{seed}:q{i}".encode()).hexdigest()[:12], 16) / 16**12 < 0.1]
    [1, [38, 39]],
    ["nightly-7", [13, 24, 29]],
  ])("the seed %j draws the rows that its hash names", async (seed, drawn) => {
    const audited = await auditedIn(sure.slice(0, 40), { audit: 0.1, seed });
    expect(audited.map(({ id }) => Number(id.slice(1))).sort((a, b) => a - b)).toEqual(drawn);
  });

  test("each grader draws afresh, and the seed on its rows repeats the draw", async () => {
    const logOf = async (seed) => (await drain(setUp({ audit: 0.5, seed }).grader.gradeAll(sure.slice(0, 100)))).rows;
    const drawOf = (rows) => rows.flatMap((row) => (row.audit_verdict ? row.id : [])).sort();
    const [one, other] = [await logOf(), await logOf()];
    expect(drawOf(one)).not.toEqual(drawOf(other));
    expect(one[0].instrument).toBe(other[0].instrument);
    expect(new Set(one.map((row) => row.audit_seed)).size).toBe(1);
    expect(drawOf(await logOf(JSON.parse(JSON.stringify(one[0])).audit_seed))).toEqual(drawOf(one));
  });

  test("the seed is on escalated rows too, and on none while audits are off", async () => {
    expect(await setUp({ audit: 0.1, seed: 0 }).grader.grade({ id: "a" })).toHaveProperty("audit_seed", 0);
    expect(await setUp().grader.grade(sure[0])).not.toHaveProperty("audit_seed");
  });

  test.each([Number.NaN, Number.POSITIVE_INFINITY, null, "", " ", "undefined", "NaN", true, {}])(
    "the seed %o is refused",
    (seed) => expect(() => setUp({ audit: 0.1, seed })).toThrow(/^seed is .*Leave it out/),
  );

  test("one that fails leaves the row graded", async () => {
    const row = await setUp({ audit: 1, reference: () => failing(503, "down") }).grader.grade(sure[0]);
    expect(row).toMatchObject({ verdict: "pass", audit_error: "trusted judge: down" });
    expect(Object.keys(row).filter((key) => key === "error" || key === "audit_verdict")).toEqual([]);
  });
});
