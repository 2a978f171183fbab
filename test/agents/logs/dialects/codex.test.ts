import { expect, test } from "vitest";
import { traces } from "../../../../src/index.js";
import { folderWith } from "../../../helpers.js";
import { toolOf, words } from "../fixtures.js";

const line = (type, payload) => ({ timestamp: "2026-01-01T00:00:00Z", type, payload });
const item = (payload) => line("response_item", payload);
const message = (role, tokens) => ({ type: "message", role, content: [{ type: "input_text", text: words(tokens) }] });
const asked = (tokens) => [
  item(message("user", tokens)),
  line("event_msg", { type: "user_message", message: words(tokens) }),
];
const call = (call_id) => item({ type: "function_call", call_id, name: "shell", arguments: "{}" });
const output = (call_id) => item({ type: "function_call_output", call_id, output: words(100, " of") });
const usageOf = ([input_tokens, cached_input_tokens, output_tokens]) => ({
  input_tokens,
  cached_input_tokens,
  output_tokens,
  reasoning_output_tokens: 2,
  total_tokens: input_tokens + output_tokens,
});
const counted = (total, last) =>
  line("event_msg", {
    type: "token_count",
    info: { total_token_usage: usageOf(total), last_token_usage: last && usageOf(last) },
  });
const meta = (id, more) => line("session_meta", { id, base_instructions: { text: words(50, " a") }, ...more });

const start = [meta("one"), line("turn_context", { model: "gpt-5" }), ...asked(10)];
const answer = item(message("assistant", 5));
const counts = [counted([560, 0, 20], [560, 0, 20]), counted([1330, 500, 25], [770, 500, 5])];
const newer = [...start, call("a"), call("b"), counts[0], output("a"), output("b"), counts[0], answer, counts[1]];
const third = [answer, counted([2130, 1200, 30], [800, 700, 5])];

test.each([
  ["after the items, and repeated", newer],
  ["after the results", [...start, call("a"), call("b"), output("a"), output("b"), counts[0], answer, counts[1]]],
  ["before the items", [...start, counts[0], call("a"), output("a"), call("b"), output("b"), counts[1], answer]],
  [
    "repeated among its bookkeeping",
    [
      ...newer,
      line("token_usage_record", { usage: usageOf([770, 500, 5]) }),
      line("security_risk_score", {}),
      line("realtime_item", {}),
    ],
  ],
  [
    "as totals only",
    [...start, call("a"), call("b"), counted([560, 0, 20]), output("a"), output("b"), answer, counted([1330, 500, 25])],
  ],
])("a rollout with its counts %s", async (_name, lines) =>
  expect(await traces([lines])).toMatchObject({
    sessions: 1,
    turns: 2,
    tools: [{ tool: "shell", calls: 2, results: 200 }],
    usage: { input: 830, cacheWrite: 0, cacheRead: 500, output: 25 },
    tokens: { system: 100, user: 20, unrecorded: 1000 },
    warnings: [],
  }),
);

test("a fork's replay of its parent counts once, while a like conversation counts again", async () => {
  const fork = [meta("two", { forked_from_id: "one" }), ...newer, ...asked(20), ...third];
  const folder = folderWith({ "1.jsonl": newer, "2.jsonl": fork, "3.jsonl": [meta("three"), ...newer.slice(1)] });
  expect(await traces(folder)).toMatchObject({ sessions: 2, turns: 5, usage: { output: 25 + 5 + 25 } });
});

test("a compaction replaces the history", async () => {
  const compacted = line("compacted", { replacement_history: [message("user", 30)] });
  expect((await traces([[...newer, compacted, ...third]])).tokens).toMatchObject({
    system: 150,
    user: 50,
    results: 200,
  });
});

test("a rollback drops the user's last turn", async () => {
  const rolledBack = line("event_msg", { type: "thread_rolled_back", num_turns: 1 });
  const again = [...asked(40), answer, counted([2930, 1900, 35], [800, 700, 5])];
  const { tokens } = await traces([[...newer, ...asked(20), ...third, rolledBack, ...again]]);
  expect(tokens.user).toBe(10 + 10 + 30 + 50);
});

test("a count that is no number is warned of", async () => {
  const { warnings } = await traces([[...start, answer, counted(["n/a", 0, 5])]]);
  expect(warnings).toEqual([expect.stringMatching(/usage of 1 call is left out/)]);
});

test("a folder may hold other dialects too", async () => {
  const other = [{ messages: [message("user", 1), message("assistant", 1)] }];
  expect(await traces(folderWith({ "1.jsonl": newer, "2.jsonl": other }))).toMatchObject({ sessions: 2, warnings: [] });
});

const spawned = (id, more?) =>
  meta(id, { source: { subagent: { thread_spawn: { parent_thread_id: "one" } } }, ...more });

test("like subagents are sessions of their own, but no further conversations", async () => {
  const [two, three] = ["two", "three"].map((id) => [spawned(id), ...asked(20), ...third]);
  expect(await traces([newer, two, three])).toMatchObject({ sessions: 3, conversations: 1, turns: 4 });
});

test.each([
  ["replayed with its counts", [spawned("two"), ...newer.slice(1)]],
  ["without counts", [spawned("two"), ...newer.filter((own) => !counts.includes(own))]],
  ["up to a stated line", [spawned("two", { subagent_history_start_ordinal: newer.length }), ...newer.slice(1)]],
])("a subagent's history %s is sent, and is no new call, in whichever order", async (_name, history) => {
  const child = [...history, ...asked(20), ...third];
  const expected = { turns: 3, toolCalls: 2, usage: { output: 30 }, tokens: { results: 400 }, warnings: [] };
  expect(await traces([newer, child])).toMatchObject(expected);
  expect(await traces([child, newer])).toMatchObject(expected);
});

test("a fork is sent its history_base, or is said to lack it", async () => {
  const parent = [meta("one", { history_mode: "paginated" }), ...newer.slice(1), ...asked(500), answer];
  const history_base = { thread_id: "one", end_ordinal_exclusive: newer.length };
  const fork = [meta("two", { forked_from_id: "one", history_base }), ...asked(20), ...third];
  expect(await traces([fork, parent])).toMatchObject({ sessions: 1, tokens: { user: 10 + 10 + 510 + 30 } });
  expect((await traces([fork])).warnings).toEqual([expect.stringMatching(/history is missing for 1 call/)]);
});

test("base instructions that a message repeats count once", async () => {
  const repeated = item({
    type: "message",
    role: "developer",
    content: [{ type: "input_text", text: words(50, " a") }],
  });
  expect((await traces([[newer[0], repeated, ...newer.slice(1)]])).tokens.system).toBe(100);
});

const script = (input) => item({ type: "custom_tool_call", call_id: "s", name: "exec", input });
const run = { server: "my-billing", tool: "get-invoice" };
const completed = (id) => line("event_msg", { type: "item_completed", item: { type: "McpToolCall", id, ...run } });
const ended = line("event_msg", { type: "mcp_tool_call_end", call_id: "exec-1", invocation: run });
const direct = item({ type: "function_call", call_id: "d", namespace: "mcp__my_billing", name: "get_invoice" });
const catalogue = [{ "my-billing": { tools: [toolOf("get-invoice", 50)] } }];

test.each([
  ["named in a script", [script("await tools.mcp__my_billing__get_invoice({})")], 0],
  ["run by a script", [script("await tools[name]({})"), completed("exec-1"), completed("exec-2")], 2],
  ["run by a script of an older version", [script("await tools[name]({})"), ended], 1],
  ["called directly, with its event", [direct, completed("d")], 1],
])("a tool that is %s is in use", async (_name, lines, calls) => {
  const audit = await traces([[...start, ...lines, counts[0]]], { tools: catalogue });
  expect(audit).toMatchObject({
    unusedServers: [],
    unread: [],
    warnings: [expect.stringMatching(/catalogue is assumed/)],
  });
  expect(audit.tools.find(({ tool }) => tool === "get-invoice")).toMatchObject({ sessions: 1, calls });
});

test("a script that chooses its tool, with no run logged, stops the advice", async () =>
  expect(await traces([[...start, script("await tools[name]({})"), counts[0]]], { tools: catalogue })).toMatchObject({
    unusedServers: [],
    unread: [{ reason: "unknownScript", count: 1 }],
    recommendation: { because: "partlyUnread" },
  }));

test("a tier holds until the thread's settings change", async () => {
  const settings = (more) => line("event_msg", { type: "thread_settings_applied", thread_settings: more });
  const lines = [
    newer[0],
    settings({ service_tier: "priority" }),
    ...newer.slice(1),
    settings({}),
    ...asked(5),
    ...third,
  ];
  expect((await traces([lines])).warnings).toEqual([expect.stringMatching(/^2 calls used the priority tier/)]);
});

test.each([
  ['tools["mcp__" + server + "__get"]()', 1],
  ["tools?.[name]()", 1],
  ["const all = tools; all[name]()", 1],
  ["tools.read_mcp_resource({ server, uri })", 1],
  ['tools["shell"]({ cmd: "ls src/tools" }); tools?.shell({})', 0],
])("the script %s counts as %i unknown", async (code, unknown) =>
  expect((await traces([[...start, script(code), counts[0]]], { tools: catalogue })).unread).toHaveLength(unknown),
);

test("an event of an unknown type stops the advice", async () =>
  expect(
    await traces([[...newer, line("event_msg", { type: "connector_call_end" })]], { tools: catalogue }),
  ).toMatchObject({
    unusedServers: [],
    unread: [{ reason: "unknownRecord", count: 1 }],
  }));

test.each([
  ["read_mcp_resource", "my-billing", []],
  ["ReadMcpResourceTool", "my_billing", []],
  ["read_mcp_resource", "docs", ["my-billing"]],
])("%s of %s leaves unused the servers %j", async (name, server, unusedServers) => {
  const read = item({ type: "function_call", call_id: "r", name, arguments: JSON.stringify({ server }) });
  expect(await traces([[...start, read, counts[0]]], { tools: catalogue })).toMatchObject({ unusedServers });
});
