import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { folderWith, recut, runsOf } from "../helpers.js";

const { reference, candidate } = runsOf(
  [7, "pass", { ok: "pass", probability: 0.99 }],
  [1, "fail", { ok: "pass", probability: 0.96 }],
  [2, "fail", { ok: "pass", probability: 0.6 }],
);
const FIELD = ["--field", "candidate.verdict=ok"];
const CHEAP = 'it\'s "$cheap" `a`; throw 1.jsonl';

function projectWith(rows = candidate) {
  const folder = folderWith({ "a.jsonl": reference, [CHEAP]: rows });
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
  return folder;
}

test.each([
  ["with", candidate, /8 of 10 rows.*87\.5%/s],
  ["without", candidate.map(({ probability, ...row }) => row), /70\.0%/],
])(
  "the notebook for a judge %s probabilities runs on the user's files, and says nothing of ours",
  (_kind, rows, answer) => {
    const folder = projectWith(rows);
    const write = () => recut(["lab", "a.jsonl", CHEAP, ...FIELD, "--out", "new/mine.ipynb", "--no-open"], folder);
    expect(write().stdout).toBe("Wrote new/mine.ipynb. Open it with: recut lab new/mine.ipynb\n");
    const read = () => readFileSync(join(folder, "new/mine.ipynb"), "utf8");
    expect(read()).not.toMatch(/synthetic|sample's|\.\.\/data|output_type/i);
    expect(recut("notebook new/mine.ipynb --write", folder).stderr).toBe("");
    const worked = read();
    expect(worked).toMatch(answer);
    expect([write().status, read()]).toEqual([2, worked]);
  },
);

test.each([
  [["a.jsonl", CHEAP, "--no-open"], "--field candidate.verdict="],
  [["a.jsonl", "b.jsonl", "--no-open"], "no such file"],
  [["a.jsonl", "-", "--no-open"], "Save it as a file"],
  [["a.jsonl", CHEAP, "--no-open", "--out", "mine.txt"], "must end in .ipynb"],
  [["a.jsonl"], "and then the cheap judge's"],
  [["a.jsonl", CHEAP, ...FIELD], "pip install jupyterlab"],
])("lab %j writes nothing, and gives the remedy", (words, remedy) => {
  const folder = projectWith();
  const { status, stderr } = recut(["lab", ...words], folder, { env: { PATH: folder } });
  expect([status, stderr, existsSync(join(folder, "recut.ipynb"))]).toEqual([
    2,
    expect.stringContaining(remedy),
    false,
  ]);
});

test("a folder from which a cell could not import recut is refused", () => {
  const folder = folderWith({ "a.jsonl": reference });
  expect(recut("lab a.jsonl a.jsonl --no-open", folder, { env: {} }).stderr).toContain("could not import recut");
});

test("the guide's cells run in an empty notebook", () => {
  const cells = [...readFileSync("docs/notebooks.md", "utf8").matchAll(/^```ts\n(.*?)^```/gms)].map(([, source]) => ({
    cell_type: "code",
    source,
  }));
  const folder = folderWith({
    "trusted.jsonl": reference,
    "cheap.jsonl": candidate.map(({ ok, ...row }) => ({ ...row, verdict: ok, category: "sums" })),
    "n.ipynb": JSON.stringify({ nbformat: 4, cells }),
  });
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
  expect(recut("notebook n.ipynb --write", folder).stderr).toBe("");
  const written = readFileSync(join(folder, "n.ipynb"), "utf8");
  // At 0.95 the cheap judge keeps eight rows, and is right on seven.
  expect(written).toMatch(/87\.5%.*sums +lenient +1.*<svg/s);
  // SciPy: binomtest(7, 8).proportion_ci() is 0.4735 to 0.9968.
  expect(written).toMatch(/0\.4734.*0\.9968/s);
  expect(written).not.toContain("stderr");
});
