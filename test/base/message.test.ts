import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { toFlags, wordAsFlags } from "../../src/base/flags.js";
import { option, say } from "../../src/base/message.js";
import { compare, describeRun, discovery, pairRuns, toMarkdown, toText, traces } from "../../src/index.js";
import { fileWith, folderWith, jsonl, recut, runsOf } from "../helpers.js";

const rows = [{ verdict: "pass" }];

test("one error names an option in the library, a flag in a command, and a key in a study", async () => {
  const error = await describeRun(rows).catch((thrown) => thrown);
  expect(error.message).toContain('`fields: { "id": "COLUMN" }`');
  expect(error.message).not.toContain("--");
  expect(error.remedies).toEqual([{ fields: { id: "COLUMN" } }]);

  const folder = folderWith({ "a.jsonl": rows, "study.yaml": "comparisons: [{ name: x, candidate: a.jsonl }]" });
  expect(recut("describe a.jsonl", folder).stderr).toContain("--field id=COLUMN");
  expect(recut("study study.yaml", folder).stderr).toContain('`fields: { "id": "COLUMN" }`');
});

test("a warning is worded as a flag in every output of a command", () => {
  const folder = folderWith({ "a.jsonl": [{ id: 1, verdict: "pass" }] });
  for (const output of ["", " --json", " --markdown out", " --html out"]) {
    const printed = recut(`compare a.jsonl a.jsonl${output}`, folder).stdout;
    const stdout = output.endsWith("out") ? readFileSync(join(folder, "out"), "utf8") : printed;
    expect(stdout).toMatch(/-field\sanswer=COLUMN/);
    expect(stdout).not.toContain("fields: {");
  }
});

test.each([
  [{ passAt: { "*": 4, candidate: 0.5 } }, "--pass-at 4 --pass-at candidate=0.5"],
  [{ prices: { reference: { "*": 1, recall: 2 } } }, "--price reference=1 --price reference.recall=2"],
  [{ groups: { g: ["a,b", "c"] }, evals: undefined }, "--group 'g=a\\,b,c'"],
  [{ pass: ["so so", 1], fields: { id: "" } }, "--pass 'so so' --pass 1 --field id="],
])("%j is %s", (options, flags) => {
  expect(toFlags(options).join(" ")).toBe(flags);
});

test("a value may hold backticks and quotes, and a user's own backticks stay", () => {
  expect(wordAsFlags(say`Add ${option("select", { a: '`"$(x)' })}, not ${"`fields: oops`"}.`)).toBe(
    "Add --select 'a=`\"$(x)', not `fields: oops`.",
  );
});

test("a user's text that looks like an option is quoted as it is, and is no remedy", async () => {
  const verdict = "few `rows` and `passAt: 4`";
  const folder = folderWith({ "a.jsonl": [{ id: 1, verdict: "pass", probability: verdict }] });
  expect(recut("describe a.jsonl", folder).stderr).toContain(`"${verdict}"`);
  const error = await describeRun(join(folder, "a.jsonl")).catch((thrown) => thrown);
  expect(error.remedies).not.toContainEqual({ passAt: 4 });
});

test("a result that went through JSON still words its options as code", async () => {
  const result = compare(await pairRuns({ reference: [{ id: 1, verdict: 1 }], candidate: [{ id: 1, verdict: 1 }] }));
  expect(toMarkdown(JSON.parse(JSON.stringify(result)))).toContain('`fields: { "answer": "COLUMN" }`');
});

const thrownBy = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );
const latin1 = (text) => Buffer.from(text, "latin1");
const chat = (content) => ({
  messages: [
    { role: "user", content },
    { role: "assistant", content: "ok" },
  ],
});

test("traces takes the encoding and the format that it suggests", async () => {
  const long = chat("word ".repeat(20_000));
  const cwd = folderWith({ "latin.jsonl": latin1(jsonl([chat("café")])), "lines.json": [long, long] });
  for (const [name, remedy] of [
    ["latin.jsonl", "--encoding windows-1252"],
    ["lines.json", "--format jsonl"],
  ]) {
    expect(recut(`traces ${name}`, cwd).stderr).toContain(remedy);
    expect(recut(`traces ${name} ${remedy}`, cwd).status).toBe(0);
  }
});

test("a catalogue takes only the encoding that names it, and is offered no format", async () => {
  const text = '[{"name":"café","description":"coffee"}]';
  const tools = fileWith("tools.json", latin1(text));
  const queries = fileWith("q.jsonl", Buffer.from(jsonl([{ query: "coffee", tools: ["café"] }]), "utf16le"));
  const [remedy] = (await thrownBy(traces([[chat("hi")]], { tools }))).remedies;
  expect(remedy).toEqual({ encoding: { catalogue: "windows-1252" } });
  expect((await traces([[chat("hi")]], { tools, ...remedy })).unusedTools).toEqual(["café"]);
  await discovery(tools, queries, { encoding: { ...remedy.encoding, "*": "utf-16" } });
  await discovery(fileWith("tools.json", text), queries, { encoding: "utf-16" });
  const broken = await thrownBy(discovery(fileWith("tools.json", '{"name": oops}'), queries));
  expect([broken.remedies, broken.message]).toEqual([[], expect.stringContaining("add the ending .jsonl to its name")]);
});

test.each([
  [{ passAt: 4 }, [{ fields: { verdict: "COLUMN" } }]],
  [{ fields: { verdikt: "x" } }, []],
  [{ fields: { category: "x" } }, []],
  [{ select: { verdict: "x" } }, []],
])("the remedies for %j hold only what to add", async (options, remedies) => {
  expect((await thrownBy(describeRun([{ id: 1, verdict: "pass" }], options))).remedies).toEqual(remedies);
});

test("a suggested price can be given as it is", async () => {
  const pairing = await pairRuns(runsOf([3, "pass", { verdict: "pass", probability: 0.99 }]));
  const error = await thrownBy((async () => compare(pairing, { prices: { first: 0.001 } }))());
  expect(error.message).toContain("dollars a verdict");
  const prices = { first: 0.001, ...error.remedies[0].prices };
  expect(compare(pairing, { prices }).cost.allReference).toBeCloseTo(3 * 0.014);
});

test("the advice on a sandbox names an option in the library, and a flag in a command", async () => {
  const call = { id: "1", type: "function", function: { name: "read", arguments: "{}" } };
  const result = { role: "tool", tool_call_id: "1", content: "word ".repeat(500) };
  const [ask, answer] = chat("hi").messages;
  const path = fileWith("t.jsonl", [{ messages: [ask, { role: "assistant", tool_calls: [call] }, result, answer] }]);
  expect(toText(await traces(path))).toMatch(/\(`sandbox:\strue`\)/);
  expect(recut(["traces", path]).stdout).toContain("(--sandbox)");
});

test.each([
  ["describe data/model2-reference.jsonl --pass-at 4", "--pass-at of 4 governs nothing"],
  ["campaign data/campaign.jsonl --baseline plain --price input=1 --helper-price -1", "--helper-price is -1"],
  ["traces data/traces.jsonl --always-top -1", "--always-top is -1"],
  ["traces data/traces.jsonl --price foo=1", '"foo" in --price is no kind of token'],
  ["discovery data/tools.json data/tool-queries.jsonl --top 0", "--top is 0"],
  ["compare --tally t.csv --pass-at 4", "so --pass-at cannot apply"],
  ["plan --target 0.99 --delta 2", "--delta is 2"],
  ["plan --target 0.99 --errors -1", "--errors is -1"],
  ["notebook n.ipynb --timeout 0", "--timeout is 0"],
])("%s is refused in the words of the command line", (line, message) => {
  const { stderr } = recut(line);
  expect(stderr).toContain(message);
  expect(stderr).not.toContain("`");
});
