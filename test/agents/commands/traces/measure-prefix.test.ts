import { describe, expect, test } from "vitest";
import { toText, traces } from "../../../../src/index.js";
import { folderWith } from "../../../helpers.js";
import { ClaudeLog, readOpening } from "../../logs/client-logs.js";
import { callTokens, toolOf, words } from "../../logs/fixtures.js";

const listPrefixes = async (log, options = {}) =>
  (await traces([log.lines], options)).byTurn.map(({ unrecorded }) => unrecorded);

test.each([
  ["a file", { type: "file", content: { type: "text", file: { content: words(2000) } } }, {}],
  ["text as it was sent", { type: "new_kind" }, { rendered: [{ content: words(2000) }] }],
])("an attachment of %s is a message, which a compaction drops", async (_name, attachment, more) => {
  const log = new ClaudeLog().say(10).attach(attachment, more).reply(3010).compact().say(50).reply(1050);
  expect((await traces([log.lines])).tokens).toMatchObject({ user: 2010 + 50, unrecorded: 2 * 1000 });
});

test("the prefix is no more than a later call has room for", async () =>
  expect(await listPrefixes(new ClaudeLog().say(10).reply(3010).compact().say(50).reply(1050))).toEqual([1000, 1000]));

test("each total has its own table, with the prefix as a share of that total", async () => {
  const log = new ClaudeLog().say(10).reply(1010).say(10).reply(1525, { read: 1010 });
  // Estimated: 1,010 and 1,025 tokens. Reported: 1,010 and 1,525. The prefix is 1,000 of each call.
  const [estimated, reported] = toText(await traces([log.lines])).split("From the provider");
  expect(estimated).toMatch(/From the log.*estimated +2,035.*98% of the estimated input/s);
  expect(reported).toMatch(/reported +2,535.*79% of the reported input.*Share of the estimate/s);
});

test("results that the client cleared do not shrink it", async () => {
  const log = new ClaudeLog().say(10).reply(1010, { tool: "Read", result: words(5000) });
  expect(await listPrefixes(log.reply(1100))).toEqual([1000, 1000]);
});

describe("a rise of 4,000 tokens at the second call", () => {
  const start = () => new ClaudeLog().say(10).reply(1010).say(10);

  test("is a server that connected, and the catalogue counts from then", async () => {
    const log = start().reply(5025).say(10).reply(5040, { read: 5025 });
    expect(await listPrefixes(log)).toEqual([1000, 5000, 5000]);
    expect(await traces([log.lines], { tools: [toolOf("refund", 3000)] })).toMatchObject({
      tokens: { definitions: 2 * 3000, unrecorded: 1000 + 2 * 2000 },
      replays: [{ inputTokens: 1010 + 5025 + 5040 }, { inputTokens: 1010 + 2025 + 2040 }, {}, {}],
      warnings: expect.arrayContaining([expect.stringMatching(/not counted in 1 of 3 turns/)]),
    });
  });

  test("is not, where the call read the one before from the cache", async () =>
    expect(await listPrefixes(start().reply(5025, { read: 1010 }))).toEqual([1000, 1000]));

  test("is not, where it read all but the last tokens of a first call that shows no text", async () =>
    expect(await listPrefixes(new ClaudeLog().reply(1000).say(10).reply(5015, { read: 997 }))).toEqual([1000, 1000]));

  test("is not, where an image or a tokenizer may explain it", async () => {
    const image = { message: { role: "user", content: [{ type: "image", source: {} }] } };
    expect(await listPrefixes(start().add("user", image).reply(5025))).toEqual([1000, 1000]);
    expect(await listPrefixes(start().say(12_000).reply(17_025))).toEqual([1000, 1000]);
  });
});

describe("a forked subagent", () => {
  const parent = new ClaudeLog({ sessionId: "s" }).say(5000).reply(6000);
  const own = new ClaudeLog({ sessionId: "s", isSidechain: true, agentId: "f" }).say(10).reply(6015);
  const fork = [{ type: "fork-context-ref", parentSessionId: "s", parentLastUuid: parent.last }, ...own.lines];

  test("inherits its parent's history, which is not prefix", async () =>
    expect(await traces(folderWith({ "s.jsonl": parent.lines, "s/subagents/agent-f.jsonl": fork }))).toMatchObject({
      tokens: { user: 5000 + 5010, assistant: 5, unrecorded: 2 * 1000 },
      warnings: [],
    }));

  test("that repeats its parent's last reply leaves that reply's input whole, in either order", async () => {
    const [question, reply] = parent.lines;
    const copy = { ...reply, uuid: "copy", parentUuid: null, isSidechain: true, agentId: "f" };
    const [first, ...rest] = own.lines;
    const lines = [{ ...fork[0], parentLastUuid: question.uuid }, copy, { ...first, parentUuid: "copy" }, ...rest];
    for (const name of ["a.jsonl", "z.jsonl"]) {
      const { tokens } = await traces(folderWith({ "s.jsonl": parent.lines, [name]: lines }));
      expect(tokens).toMatchObject({ user: 5000 + 5010, unrecorded: 2 * 1000 });
    }
  });

  test("has no measure without its parent", async () =>
    expect(await traces([fork])).toMatchObject({
      unrecordedPrefix: null,
      warnings: [expect.stringMatching(/history/)],
    }));
});

describe("a snapshot of the prompt", () => {
  const snapshot = { type: "prompt_snapshot", systemPrompt: [words(200), words(100)] };
  const tools = [toolOf("Read", 100), toolOf("Write", 200), toolOf("mcp__shop__refund", 400)].map(
    ({ name, description, parameters }) => ({ name, description, schema: { name, input_schema: parameters } }),
  );
  const start = () => new ClaudeLog().say(10).attach(snapshot).reply(1010, { tool: "Read" });

  test("gives the tools of the call before it too, and built-in ones are not for removal", async () => {
    const log = start().attach({ ...snapshot, tools });
    const blob = { type: "api-request-blob", message: { role: "user", content: words(10) } };
    expect(await traces([[...log.reply(1020 + callTokens("Read")).lines, blob]])).toMatchObject({
      tokens: { system: 2 * 300, definitions: 2 * 700, user: 2 * 10, unrecorded: null },
      unusedTools: ["mcp__shop__refund"],
      unusedServers: ["shop"],
      warnings: [],
    });
  });

  test("with no tools leaves only the rest unrecorded", async () => {
    const result = await traces([start().lines]);
    expect(result.tokens).toMatchObject({ system: 300, unrecorded: 700 });
    expect(await readOpening(result)).toMatch(/^The tools and further instructions, which the log does not record/);
  });
});
