import { describe, expect, test } from "vitest";
import { toText, traces } from "../../../../src/index.js";
import { expectNear, folderWith } from "../../../helpers.js";
import { ClaudeLog, logCalls, readOpening } from "../../logs/client-logs.js";
import { toolOf, words } from "../../logs/fixtures.js";

const serverOf = (...names) => ({ tools: names.map((name) => toolOf(name, 100)) });
const shop = [{ shop: serverOf("refund", "archive") }];
const REFUND = "mcp__shop__refund";
const repeat = (times, tools) => Array.from({ length: times }, () => logCalls(tools)).flat();
const callsByServer = ({ servers }) => Object.fromEntries(servers.map(({ server, calls }) => [server, calls]));

describe("a call is credited to the server that it names", () => {
  test("and not to another with such a tool, which may be the same server, so there is no advice", async () => {
    const tools = [{ ...shop[0], mail: serverOf("send", "read") }];
    const result = await traces([repeat(7, ["mcp__bank__refund", "mcp__mail__send", "mcp__mail__read"])], { tools });
    expect(callsByServer(result)).toEqual({ bank: 7, shop: 0, mail: 14 });
    expect(result.recommendation.because).toBe("namesDiffer");
  });

  test("where two of the catalogue's servers share a name", async () => {
    const tools = [{ shop: serverOf("refund"), bank: serverOf("refund") }];
    expect(await traces([logCalls(["mcp__bank__refund"])], { tools })).toMatchObject({
      unusedTools: [REFUND],
      unusedServers: ["shop"],
    });
  });

  test("where the catalogue names no server", async () => {
    const result = await traces([logCalls([REFUND, "mcp__bank__refund"])], { tools: [serverOf("refund")] });
    expect(callsByServer(result)).toEqual({ bank: 1, shop: 1 });
  });

  test("though a package or a client adds words to the server's name", async () => {
    const tools = [{ "shop-mcp-server": serverOf("refund") }];
    expect(await traces([logCalls(["mcp__claude_ai_Shop__refund"])], { tools })).toMatchObject({ keep: ["refund"] });
  });

  test("and a call that names none leaves both servers in use", async () => {
    const messages = [{ role: "assistant", tool_calls: [{ id: "1", function: { name: "refund", arguments: "{}" } }] }];
    const tools = [{ shop: serverOf("refund"), bank: serverOf("refund") }];
    expect(await traces([[{ messages }]], { tools })).toMatchObject({ unusedTools: [], unusedServers: [] });
  });
});

test("a search in the log means that the catalogue waited for it", async () =>
  expect(await traces([[...repeat(7, ["Read"]), ...logCalls(["ToolSearch", REFUND])]], { tools: shop })).toMatchObject({
    tokens: { definitions: 0 },
    recommendation: { option: "nothing", because: "alreadySearches" },
    warnings: [expect.stringMatching(/shows a search/)],
  }));

test("one use of a tool that pruning would not remove leaves the advice as it is", async () => {
  const lines = [...repeat(6, ["Read", REFUND]), ...logCalls(["WebFetch", "mcp__mail__send"])];
  expect(await traces([lines], { tools: shop })).toMatchObject({
    recommendation: { option: "prune" },
    heldOut: { sessions: 7, missed: 0 },
    alwaysLoaded: ["refund"],
  });
});

describe("subagents count with their conversation", () => {
  const subagent = (sessionId, agentId, tool = REFUND) => logCalls([tool], { sessionId, agentId, isSidechain: true });

  test("so six of them do not make seven sessions", async () => {
    const lines = [logCalls([REFUND], { sessionId: "s" }), ...[..."abcdef"].map((id) => subagent("s", id))].flat();
    const result = await traces([lines], { tools: shop });
    expect(result).toMatchObject({ sessions: 7, conversations: 1, recommendation: { because: "fewSessions" } });
    expect(await readOpening(result)).toContain("1 conversation is too few");
  });

  test("so a tool that only they share is rare, under any id of a resumed conversation", async () => {
    const first = logCalls([REFUND], { sessionId: "s" });
    const folder = folderWith({
      "a.jsonl": [subagent("s", "a", "mcp__shop__archive"), subagent("t", "b", "mcp__shop__archive")].flat(),
      "b.jsonl": first.map((line) => ({ ...line, sessionId: "t" })),
      "c.jsonl": first,
      "d.jsonl": logCalls([REFUND]),
    });
    expect(await traces(folder, { tools: shop })).toMatchObject({
      heldOut: { sessions: 2, missed: 1 },
      rareTools: ["archive"],
    });
  });
});

describe("the opening", () => {
  const price = { input: 1000, cacheWrite: 2000, cacheRead: 100, output: 0 };

  test("names a server to disconnect, and the days and the total that the key figures have", async () => {
    const lines = [1, 2, 3, 4, 5, 6, 7].flatMap(
      (day) => new ClaudeLog().say(10).reply(1000, { tool: "Read", timestamp: `2026-03-0${day}T12:00:00Z` }).lines,
    );
    const result = await traces([lines], { tools: shop, price });
    // Each call cost $1, of which 200 tokens are a fifth. The replay writes them to the cache, for $2.
    expectNear(result.replays[0].costWithCaching, 14);
    const opening = await readOpening(result);
    expect(opening).toMatch(/^Disconnect the server shop, whose 2 tools no session used\./);
    expect(opening).toContain("about $1.40 of the $7.00 that the calls from 2026-03-01 to 2026-03-07 cost.");
    expect(opening).not.toContain("below");
  });

  test("gives the cost of the calls that have a price", async () => {
    const logs = ["claude-haiku-4-5", "private"].map((model) => new ClaudeLog().say(10).reply(100_010, { model }));
    const result = await traces([logs.flatMap(({ lines }) => lines)]);
    // Haiku 4.5: $1 a million in, and $5 out.
    expectNear(result.totalCost.dollars, 0.10001 + 0.000025);
    expect(result).toMatchObject({ reportedCost: null, replays: [{ costWithCaching: null }, {}] });
    expect(await readOpening(result)).toContain("cost $0.100 of the $0.100 that 1 of the 2 calls cost");
  });
});

test("a large result names the session that holds it", async () =>
  expect((await traces([logCalls(["Read"], { sessionId: "abc" })])).largestResults).toMatchObject([
    { sessionId: "abc" },
  ]));

describe("Codex", () => {
  const item = (payload) => ({ type: "response_item", payload });
  const said = (role, tokens) => item({ type: "message", role, content: words(tokens) });
  const counted = (input_tokens, output_tokens) => {
    const usage = { input_tokens, output_tokens };
    return {
      type: "event_msg",
      payload: { type: "token_count", info: { total_token_usage: usage, last_token_usage: usage } },
    };
  };
  const thinks = (input) => [
    said("user", 10),
    item({ type: "reasoning", summary: [], encrypted_content: "x" }),
    said("assistant", 5),
    counted(input, 3005),
  ];

  test("reasoning that is sent again is named as the gap, and is not prefix", async () => {
    const result = await traces([[1010, 4025, 7040].flatMap(thinks)]);
    expect(result).toMatchObject({ resentReasoning: 3000 + 6000, tokens: { unrecorded: 3 * 1000 } });
    // 9,000 of 12,075.
    expect(await readOpening(result)).toMatch(/about 75% is the model's hidden reasoning.*Next: try a lower reasoning/);
  });

  test("reasoning that the provider dropped is not", async () =>
    expect((await traces([[1010, 1025].flatMap(thinks)])).resentReasoning).toBe(0));

  test("a system prompt that cannot be measured is unknown, not 0%", async () => {
    const result = await traces([[said("user", 10), said("assistant", 5), counted(1, 5)]]);
    expect(result.systemShareOfOpening).toBeNull();
    expect(await readOpening(result)).toContain("10 input tokens, while the provider reported 1 for 1 of 1 turn.");
    expect(await toText(result)).toMatch(/Input tokens, reported +1 on .*System prompt +unknown/s);
  });
});
