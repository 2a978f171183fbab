import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Kernel } from "../../dist/notebook/kernel.js";
import * as library from "../../src/index.js";
import * as runtime from "../../src/runtime/index.js";
import { folderWith, recut } from "../helpers.js";

const notebookOf = (...sources) =>
  JSON.stringify({
    nbformat: 4,
    nbformat_minor: 4,
    metadata: {},
    cells: sources.map((source) => ({ cell_type: "code", metadata: {}, source })),
  });

test("--set gives data, never code, and --write keeps the outputs", () => {
  const folder = folderWith({
    "n.ipynb": notebookOf(
      'const name = "a", limit = 1; // note\nconst by = {};',
      "console.log(JSON.stringify([name, limit, by]));",
    ),
  });
  const name = '"; process.exit(); "<b>';
  expect(
    recut(
      [
        "notebook",
        "n.ipynb",
        "--set",
        `name=${name}`,
        "--set",
        "limit=0.5",
        "--set",
        "by={a: [1]}",
        "--write",
        "--html",
        "n.html",
      ],
      folder,
    ).status,
  ).toBe(0);
  const { cells } = JSON.parse(readFileSync(join(folder, "n.ipynb"), "utf8"));
  expect(JSON.parse(cells[1].outputs[0].text[0])).toEqual([name, 0.5, { a: [1] }]);
  expect(readFileSync(join(folder, "n.html"), "utf8")).not.toContain("<b>");
  expect(recut("notebook n.ipynb --set limt=2", folder).stderr).toContain('Did you mean "limit"');
});

test("an export shows a path without the folders outside the working one, and null replaces a text", () => {
  const elsewhere = folderWith({ "run.jsonl": "" });
  const folder = folderWith({
    "n.ipynb": notebookOf('const file = null, column: string | null = "system";', "console.log(column === null);"),
  });
  recut(
    ["notebook", "n.ipynb", "--set", `file=${elsewhere}/run.jsonl`, "--set", "column=null", "--html", "n.html"],
    folder,
  );
  const page = readFileSync(join(folder, "n.html"), "utf8");
  expect(page).toMatch(/run\.jsonl[\s\S]*<pre>true/);
  expect(page).not.toContain(elsewhere);
});

test("an export hides the folders of every path that the code names, and of the notebook's own", () => {
  const elsewhere = folderWith({ "ada & co/run.jsonl": "", "ada & co/more.jsonl": "" });
  const home = JSON.stringify(`${elsewhere}/ada & co/`);
  const folder = folderWith({
    "work/n.ipynb": notebookOf(
      `const file = "${elsewhere}/ada & co/run.jsonl", others = [], share = "1/2";`,
      `import { show } from "recut"; await show([{ file, other: ${home} + "x.csv" }]);`,
      'console.log(process.cwd() + "/out.csv", others[0], share);',
    ),
  });
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
  const others = `others=["${elsewhere}/ada & co/more.jsonl"]`;
  const { stderr } = recut(
    ["notebook", "work/n.ipynb", "--set", others, "--html", "n.html", "--markdown", "n.md"],
    folder,
  );
  expect(stderr).toBe("");
  for (const name of ["n.html", "n.md"]) {
    const page = readFileSync(join(folder, name), "utf8");
    expect(page).not.toContain("recut-test-");
    expect(page).toContain(">ada &amp; co/x.csv<");
    expect(page).toContain("./out.csv more.jsonl 1/2");
  }
});

test.each([
  ['throw new Error("no luck");', /cell 2 [\s\S]*no luck/],
  ["while (true) {}", /cell 2 [\s\S]*still running after 8 s/],
])("the cell %s gives exit 1, and leaves no kernel and no file", (source, message) => {
  const original = notebookOf('import { writeFileSync } from "fs"; writeFileSync("pid", String(process.pid));', source);
  const folder = folderWith({ "n.ipynb": original });
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
  const { status, stderr } = recut("notebook n.ipynb --timeout 8 --write --html n.html", folder);
  expect(stderr).toMatch(message);
  expect([status, existsSync(join(folder, "n.html")), readFileSync(join(folder, "n.ipynb"), "utf8")]).toEqual([
    1,
    false,
    original,
  ]);
  expect(() => process.kill(Number(readFileSync(join(folder, "pid"), "utf8")), 0)).toThrow();
});

/** Runs cells, each a source or `[source, tag]`, and gives the notebook that is written, and its export. */
function runCells(...cells) {
  const notebook = JSON.parse(notebookOf(...cells.map((cell) => [cell].flat()[0])));
  for (const [index, cell] of cells.entries()) {
    const stale = [{ output_type: "stream", name: "stdout", text: ["stale"] }];
    if (Array.isArray(cell)) Object.assign(notebook.cells[index], { metadata: { tags: [cell[1]] }, outputs: stale });
  }
  const folder = folderWith({ "n.ipynb": JSON.stringify(notebook) });
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
  expect(recut("notebook n.ipynb --write --html n.html", folder).stderr).toBe("");
  const read = (name) => readFileSync(join(folder, name), "utf8");
  const printed = JSON.parse(read("n.ipynb")).cells.map(({ outputs }) =>
    outputs.map(({ text, data }) => (text ?? data["text/plain"]).join("")).join(""),
  );
  return { printed, stored: read("n.ipynb"), html: read("n.html") };
}

const IMPORTS = 'import { compare, pairRuns, show, sweep, toTable } from "recut";';
const TWICE =
  'const rows = [{ id: 1, verdict: "pass", probability: 0.9 }, { id: 1, verdict: "fail", probability: 0.8 }];';

test("tagged cells are skipped or may fail, and an error is its remedy alone", () => {
  const { printed, html } = runCells(
    IMPORTS + TWICE,
    ["process.exit(1);", "skip-execution"],
    ["await pairRuns({ reference: rows, candidate: rows });", "raises-exception"],
    ["JSON.parse(null).length;", "raises-exception"],
    'console.log("went on");',
  );
  expect(printed[2]).toMatch(/^[^\n]* add duplicates: "first" or duplicates: "last"\.\n$/);
  expect(printed[3]).toMatch(/^TypeError: [^\n]*\n$/);
  expect([printed[1], printed[4]]).toEqual(["stale", "went on\n"]);
  expect(html).not.toContain("stale");
});

test("options in variables and a table's rows need no cast, and the live page is not stored", () => {
  const { printed, stored } = runCells(
    `${IMPORTS}${TWICE} const reading = { duplicates: "last" }, prices = null;`,
    "const result = sweep(await pairRuns({ reference: rows, candidate: rows, ...reading }), { prices });",
    'console.log(toTable(result).select("cutoff").objects().map((row) => row.cutoff * 10));',
    'await show(result, "sliders");',
  );
  expect(printed.slice(2)).toEqual(["[ 8 ]\n", expect.stringContaining("Run this cell in JupyterLab")]);
  expect(stored).not.toContain("iframe");
});

const SAMPLE = (name) => JSON.stringify(resolve("data", name));
const RUNS = `{ reference: ${SAMPLE("model2-reference.jsonl")}, candidate: ${SAMPLE("model2-live.jsonl")} }`;
const JUDGE = '{ name: "judge", grade: async () => ({ verdict: "pass", probability: 0.99 }) }';
const JEV = "{ systemOne() {} } as any";

/** A call of each public function. One may use what an earlier one gave, as `kept_NAME`. */
const CALLS = {
  pairRuns: RUNS,
  pairedRows: RUNS,
  compare: "kept_pairRuns",
  sweep: "kept_pairRuns",
  choose: `{ reference: ${SAMPLE("model2-reference.jsonl")}, candidates: [${SAMPLE("model2-live.jsonl")}], maxFlipped: 0.01, out: "bar.yaml" }`,
  register: '"bar.yaml"',
  registeredCutoffs: '"bar.yaml"',
  review: `{ ...${RUNS}, bar: "bar.yaml" }`,
  sample: `{ ...${RUNS}, out: "labels.csv" }`,
  grade: `${SAMPLE("answers.jsonl")}, { judges: { first: ${JUDGE} }, only: "first", out: "run.jsonl" }`,
  describeRun: '"run.jsonl"',
  diff: `${SAMPLE("audited-1.jsonl")}, ${SAMPLE("audited-4.jsonl")}`,
  stability: `[${SAMPLE("audited-1.jsonl")}, ${SAMPLE("audited-4.jsonl")}]`,
  watch: `[${SAMPLE("audited-1.jsonl")}], { target: 0.99 }`,
  plan: "{ target: 0.99 }",
  study: SAMPLE("study.yaml"),
  requests: `${SAMPLE("requests-measured.jsonl")}, ${SAMPLE("requests-shipped.jsonl")}`,
  billing: SAMPLE("campaign.jsonl"),
  campaign: `${SAMPLE("campaign.jsonl")}, { baseline: "plain", models: ["gpt-5-mini"], helperPrice: 0 }`,
  discovery: `${SAMPLE("tools.json")}, ${SAMPLE("tool-queries.jsonl")}`,
  gate: SAMPLE("skill-scores.jsonl"),
  traces: SAMPLE("traces.jsonl"),
  trim: `${SAMPLE("payloads.jsonl")}, { threshold: 0.35 }`,
  toTable: "kept_compare",
  toText: "kept_plan",
  toMarkdown: "kept_plan",
  toHtml: "kept_plan",
  show: "[{ rows: 1 }]",
  clopperPearson: "{ successes: 1, trials: 2 }",
  wilson: "{ successes: 1, trials: 2 }",
  cohenKappa: "[[2, 1], [1, 2]]",
  weightedKappa: "[[2, 1], [1, 2]]",
  fisherExact: "[[2, 1], [1, 2]]",
  holm: "[0.1]",
  exactMcNemar: "{ lenient: 1, strict: 2 }",
  newcombePaired: "{ bothPass: 1, lenient: 1, strict: 2, bothFail: 1 }",
  InputError: '"Bad."',
  jevGrader: `${JEV}, { model: "jev-1.13.0", state: (item) => item, question: { type: "noul", instructions: "Right?" } }`,
  jevScorer: `${JEV}, { model: "jev-1.13.0" }`,
  leavesOf: "{ a: 1 }",
  preloadSkills: '[{ name: "a" }], { a: 0.9 }, { threshold: 0.5 }',
  readResponse: '"PASS"',
  toolSearch: '[{ name: "get_invoice" }]',
  trimPayload: "{ a: 1 }, { a: 0.9 }, { threshold: 0.5 }",
  twoStageGrader: `{ first: ${JUDGE}, reference: ${JUDGE}, cutoff: 0.9 }`,
};

test("a cell keeps what any public function gives, and one that writes a file can be run again", () => {
  expect(Object.keys(CALLS).sort()).toEqual(Object.keys({ ...library, ...runtime }).sort());
  const keep = (name) =>
    `const kept_${name} = await ${name === "InputError" ? "new " : ""}${name}(${CALLS[name]});
     const copy_${name} = Object.assign({}, kept_${name}), parts_${name} = Object.values(copy_${name});`;
  const { printed } = runCells(
    `import { ${Object.keys(library)} } from "recut"; import { ${Object.keys(runtime)} } from "recut/runtime";`,
    ...Object.keys(CALLS).map(keep),
    ...["choose", "register", "sample", "grade"].map(keep),
    'const counted = kept_toTable.groupby("cutoff").count(), [row] = kept_toTable.objects(), { overall } = kept_compare;',
    'console.log(row.rows, overall.rows, kept_toolSearch.search("invoice").length, kept_choose.bar);',
    "await show(kept_review);",
  );
  expect(printed.at(-2)).toBe("2352 2352 1 bar.yaml\n");
  expect(printed.at(-1)).toContain("The bar was set with these runs already seen");
});

test("section names complete, also after the kernel's folder has changed", async () => {
  const folder = folderWith({ "notebooks/n.ipynb": "" });
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
  const kernel = new Kernel();
  onTestFinished(() => kernel.stop());
  await kernel.start(join(folder, "notebooks"));
  const run = (code) => kernel.execute(code, 60, () => {});
  await run(`${IMPORTS} import * as fs from "fs";`);
  await run('fs.mkdirSync("node_modules/other", { recursive: true }); await fs.promises.readdir(".");');
  const code = 'await show([], "fi")';
  const reply = await kernel.request("complete_request", { code, cursor_pos: 18 }, 60, () => {});
  expect(reply).toMatchObject({ matches: ["fields", "figures", "finding"], cursor_start: 16, cursor_end: 18 });
  expect(await run("1 + 1")).toBe(true);
});

test("the kernel is registered where Jupyter looks", () => {
  const folder = folderWith();
  recut("kernel install", ".", { env: { ...process.env, JUPYTER_DATA_DIR: folder } });
  const { argv } = JSON.parse(readFileSync(join(folder, "kernels/recut/kernel.json"), "utf8"));
  expect([existsSync(argv[1]), argv.at(-1)]).toEqual([true, "{connection_file}"]);
});
