import { createHash } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readBar } from "../../../src/grading/bar/bar-file.js";
import { describeRun } from "../../../src/index.js";
import { readName } from "../../../src/io/records/values.js";
import { folderWith } from "../../helpers.js";
import { readOne } from "./read-one.js";

const MIDNIGHT = "2026-01-05T00:00:00.000Z";
const sha256 = (text) => createHash("sha256").update(text).digest("hex");

test.each([
  ["2026-01-05", [new Date(MIDNIGHT), MIDNIGHT, "2026-01-05 00:00:00", "2026-01-05T02:00:00+02:00"]],
  ["2026-01-05T06:00:00.000Z", [new Date("2026-01-05T06:00Z"), "2026-01-05T06:00:00Z", "2026-01-05 06:00:00.000000"]],
  ["a+2026-01-05+7", [`a+${MIDNIGHT}+7`, "a+2026-01-05 00:00:00\\+00:00+7"]],
])("%s has one spelling", (name, spellings) => {
  for (const spelling of spellings) expect(readName(spelling, "id")).toBe(name);
});

test.each(["2026-01-05T00:00:00.000001Z", "2026-13-05T00:00:00Z", `run ${MIDNIGHT}`])("%s stays as it is", (name) =>
  expect(readName(name, "id")).toBe(name),
);

test("a run is selected by any spelling of its date", async () => {
  const rows = [MIDNIGHT, "2026-01-06"].map((day) => ({ id: 1, verdict: "pass", day }));
  await expect(describeRun(rows, { select: { day: "2026-01-05 00:00:00" } })).resolves.toBeDefined();
});

test("a seal holds over dates as its sheet spells them, and over no others", async () => {
  const seal = { fingerprint: sha256(JSON.stringify([MIDNIGHT, 0])), strata: [{ category: MIDNIGHT, size: 9 }] };
  const readWith = async (id) => {
    const key = `k${Buffer.from(JSON.stringify([id, MIDNIGHT])).toString("base64url")}`;
    const folder = folderWith({
      "s.csv": `id,truth,recut_key\n1/5/26,pass,${key}\n`,
      "s.seal.json": JSON.stringify(seal),
    });
    return (await readOne(join(folder, "s.csv"), "questions", {})).seal;
  };
  expect(await readWith(MIDNIGHT)).toEqual({ isIntact: true, pools: new Map([["2026-01-05", 9]]) });
  expect((await readWith("2026-01-06T00:00:00.000Z")).isIntact).toBe(false);
});

test("a locked bar names dates as the runs do", async () => {
  const bar = { criteria: [{ in: MIDNIGHT, maxLenient: 0 }], cutoffs: { [MIDNIGHT]: 0.9 }, groups: { g: [MIDNIGHT] } };
  const text = JSON.stringify(bar);
  const entry = { registeredAt: MIDNIGHT, sha256: sha256(text), commit: null, reason: null, seen: [], bar };
  const folder = folderWith({ "b.yaml": text, "b.yaml.lock": JSON.stringify({ formatVersion: 1, entries: [entry] }) });
  expect((await readBar(join(folder, "b.yaml"), true)).data).toMatchObject({
    criteria: [{ in: "2026-01-05" }],
    cutoffs: { "2026-01-05": 0.9 },
    groups: { g: ["2026-01-05"] },
  });
});
