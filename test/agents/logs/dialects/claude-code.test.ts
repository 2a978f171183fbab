import { expect, test } from "vitest";
import { toText, traces } from "../../../../src/index.js";
import { expectNear, folderWith } from "../../../helpers.js";
import { ClaudeLog } from "../client-logs.js";
import { callTokens, toolOf, words } from "../fixtures.js";

const line = (uuid, parentUuid, type, fields) => ({
  uuid,
  parentUuid,
  type,
  isSidechain: false,
  sessionId: "s",
  ...fields,
});
const said = (uuid, parent, tokens, word) =>
  line(uuid, parent, "user", { message: { role: "user", content: words(tokens, word) } });
const text = (tokens) => ({ type: "text", text: words(tokens, " in") });
const use = (id, name) => ({ type: "tool_use", id, name, input: {} });
const reply = (uuid, parent, id, block, [written, read, output]) =>
  line(uuid, parent, "assistant", {
    message: {
      id,
      role: "assistant",
      model: "claude-haiku-4-5",
      content: [block],
      usage: {
        input_tokens: 0,
        cache_creation_input_tokens: written,
        cache_read_input_tokens: read,
        output_tokens: output,
      },
    },
  });
const result = (uuid, parent, id, tokens) =>
  line(uuid, parent, "user", {
    message: { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: words(tokens, " of") }] },
    toolUseResult: words(tokens),
  });

const REFUND = "mcp__shop__refund";
const calls = callTokens("Read") + callTokens(REFUND);
/** A prefix of 1,000 tokens. The two results are on separate branches, and the next reply descends from one. */
const first = [
  { type: "file-history-snapshot", messageId: "u1", snapshot: {} },
  said("u1", null, 10),
  reply("a1", "u1", "m1", use("t1", "Read"), [1010, 0, 1]),
  reply("a2", "a1", "m1", use("t2", REFUND), [1010, 0, 30]),
  line("p1", "a1", "progress"),
  result("r1", "a1", "t1", 100),
  result("r2", "a2", "t2", 200),
  reply("a3", "r2", "m2", text(5), [320, 1010, 5]),
];
const followUp = [said("u2", "a3", 20), reply("a4", "u2", "m3", text(7), [25, 1330, 7])];
const moved = (lines, fields) => lines.map((own) => ({ ...own, ...fields }));

test("the lines of one message are one turn, and parallel results all count", async () => {
  const audit = await traces([first]);
  expect(audit).toMatchObject({
    sessions: 1,
    turns: 2,
    toolCalls: 2,
    usage: { input: 0, cacheWrite: 1330, cacheRead: 1010, output: 35 },
    tokens: { user: 20, arguments: calls, results: 300, definitions: null, unrecorded: 2000 },
    warnings: [],
  });
  expect(audit.servers.find(({ server }) => server === "shop")).toMatchObject({ calls: 1, results: 200 });
});

test("the prefix is written once and then read, and the report says so", async () => {
  const audit = await traces([first]);
  expect(audit.unrecordedPrefix).toMatchObject({ meanTokens: 1000, shareOfReported: 2000 / 2340 });
  // Haiku 4.5: $1.25 a million to write, and $0.10 to read.
  expectNear(audit.unrecordedPrefix.cost, (1000 * 1.25 + 1000 * 0.1) / 1e6);
  expect((await toText(audit)).replaceAll("\n", " ")).toMatch(
    /1 MCP server: shop.*System prompt and tools, not recorded/,
  );
});

const withoutUsage = (lines) =>
  lines.map((own) => (own.message?.usage ? { ...own, message: { ...own.message, usage: { input_tokens: 0 } } } : own));

test.each([
  ["copies the earlier lines", [...first, ...followUp]],
  ["copies them with no usage", [...withoutUsage(first), ...followUp]],
  ["only points to them", followUp],
])("a resumed conversation that %s counts each call once, in either order", async (_name, lines) => {
  for (const name of ["a.jsonl", "z.jsonl"]) {
    const folder = folderWith({ "-work/s.jsonl": first, [`-work/${name}`]: moved(lines, { sessionId: "resumed" }) });
    expect(await traces(folder)).toMatchObject({
      sessions: 1,
      turns: 3,
      usage: { cacheWrite: 1355, cacheRead: 2340, output: 42 },
      tokens: { user: 10 + 10 + 30, results: 600, assistant: 5, unrecorded: 3000 },
      warnings: [],
    });
  }
});

test("without the file that it resumes, the missing history is not taken for the prefix", async () =>
  expect(await traces([followUp])).toMatchObject({
    unrecordedPrefix: null,
    warnings: [expect.stringMatching(/history is missing for 1 call/)],
  }));

test("a subagent is a session with a prefix of its own, and the files beside the logs are left alone", async () => {
  const subagent = [said("v1", null, 10), reply("b1", "v1", "m9", text(5), [410, 0, 5])];
  const folder = folderWith({
    "-work/s.jsonl": first,
    "-work/stub.jsonl": [{ type: "summary", summary: "A title", leafUuid: "a3" }],
    "-work/sessions-index.json": '{"version":1,"entries":[]}',
    "-work/memory/MEMORY.md": "notes",
    "-work/s/subagents/agent-x.jsonl": moved(subagent, { isSidechain: true, agentId: "x" }),
    "-work/s/subagents/agent-x.meta.json": '{"agentType":"Explore"}',
    "-work/s/tool-results/t1.json": "[1, 2",
  });
  expect(await traces(folder)).toMatchObject({ sessions: 2, turns: 3, tokens: { unrecorded: 2400 }, warnings: [] });
});

test.each([
  ["nothing", undefined, 0],
  ["the last reply", { headUuid: "a3", tailUuid: "a3" }, 5],
])("a compaction that keeps %s drops the rest of the history", async (_name, preservedSegment, assistant) => {
  const boundary = { subtype: "compact_boundary", logicalParentUuid: "a3", compactMetadata: { preservedSegment } };
  const after = [
    line("c", null, "system", boundary),
    said("u2", "c", 50),
    reply("a4", "u2", "m3", text(7), [50, 1000, 7]),
  ];
  expect(await traces([[...first, ...after]])).toMatchObject({
    sessions: 1,
    turns: 3,
    tokens: { user: 10 + 10 + 50, results: 300, assistant, unrecorded: 3000 },
  });
});

test("a rewind leaves out the abandoned branch, and a notice is no call", async () => {
  const notice = line("n", "a3", "assistant", { message: { model: "<synthetic>", content: [text(9)] } });
  const retry = [notice, said("u3", "n", 40, " a"), reply("a5", "u3", "m4", text(7), [45, 1330, 7])];
  expect(await traces([[...first, ...followUp, ...retry]])).toMatchObject({
    turns: 4,
    tokens: { user: 10 + 10 + 30 + 50, assistant: 10 },
  });
});

const shop = (tokens) => [{ shop: { tools: [toolOf("refund", 100), toolOf("archive", tokens)] } }];

test("a catalogue accounts for part of the prefix, and built-in tools are not missing from it", async () =>
  expect(await traces([first], { tools: shop(300) })).toMatchObject({
    tokens: { definitions: 800, unrecorded: 1200 },
    unusedTools: ["archive"],
    unofferedTools: [],
    warnings: [expect.stringMatching(/catalogue is assumed/)],
  }));

test("a catalogue larger than the prefix was not loaded", async () =>
  expect(await traces([first], { tools: shop(3000) })).toMatchObject({
    tokens: { definitions: null, unrecorded: 2000 },
    warnings: [expect.stringMatching(/too small/)],
  }));

test("a tool that the log names as deferred costs nothing", async () => {
  const attachment = { type: "deferred_tools_delta", addedNames: ["mcp__shop__archive"] };
  expect(
    await traces([[...first, line("d", "a3", "attachment", { attachment })]], { tools: shop(3000) }),
  ).toMatchObject({
    tokens: { definitions: 200 },
    recommendation: { because: "alreadySearches" },
  });
});

test("an output count from the start of a long reply is warned of", async () => {
  const { warnings } = await traces([[said("u1", null, 10), reply("a1", "u1", "m1", text(500), [1010, 0, 1])]]);
  expect(warnings).toEqual([expect.stringMatching(/output of 1 call/)]);
});

test("a relay's one id joins no calls, and a copy of them still counts once", async () => {
  const relayed = (log) => log.lines.map((own) => ({ ...own, message: { ...own.message, id: "relay" } }));
  const one = relayed(new ClaudeLog().say(10).reply(1000, { tool: "Read" }).reply(1020).say(10).reply(1040));
  const other = relayed(new ClaudeLog().say(10).reply(1000));
  expect(await traces([other, one, one])).toMatchObject({ sessions: 2, turns: 4, usage: { input: 4060 } });
});

test("a compaction's call is billed, and is no session", async () => {
  const side = new ClaudeLog({ sessionId: "s", isSidechain: true, agentId: "model-calls" })
    .attach({ type: "model_call", sent: { model: "claude-haiku-4-5" } })
    .attach({ type: "model_call", came: { requestId: "r", usage: { input_tokens: 2000, output_tokens: 100 } } });
  const audit = await traces([new ClaudeLog().say(10).reply(1000).lines, side.lines]);
  expect(audit).toMatchObject({ sessions: 1, usage: { input: 3000 }, unread: [{ reason: "sideCall", count: 1 }] });
  // $1 a million in, and $5 out.
  expectNear(audit.totalCost.dollars, 0.003 + 0.000525);
});

test("a relay's one id joins no calls that report no input", async () => {
  const logs = [1, 2, 3].map((n) => [said(`u${n}`, null, 5), reply(`a${n}`, `u${n}`, "relay", text(n), [0, 0, 5])]);
  expect(await traces([...logs, logs[0]])).toMatchObject({ turns: 3 });
});

test("progress stops the advice only where it shows a call that no log has", async () => {
  const progress = (data) => ({ type: "progress", uuid: data.type, parentUuid: "u", sessionId: "s", data });
  const own = [said("u", null, 5), reply("a", "u", "m", text(5), [100, 0, 5]), progress({ type: "hook_progress" })];
  const subagent = [said("v", null, 5), reply("b", "v", "n", use("t", REFUND), [100, 0, 5])];
  const parent = [...own, progress({ type: "agent_progress", message: subagent[1] })];
  expect((await traces([parent, subagent])).unread).toEqual([]);
  expect((await traces([parent])).unread).toMatchObject([{ reason: "missingSubagent", count: 1, mayHideCalls: true }]);
});
