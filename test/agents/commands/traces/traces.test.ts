import { countTokens } from "gpt-tokenizer";
import { describe, expect, test } from "vitest";
import { discovery, toHtml, toText, traces } from "../../../../src/index.js";
import { expectNear, fileWith } from "../../../helpers.js";
import { toolOf, words } from "../../logs/fixtures.js";

const catalogueOf = (count, tokens) => Array.from({ length: count }, (_, at) => toolOf(`tool_${at}`, tokens));
const callOf = (name) => ({
  role: "assistant",
  tool_calls: [{ id: "1", type: "function", function: { name, arguments: "{}" } }],
});

/** A question, one call with its result, and an answer. */
const sessionOf = (name, resultTokens = 10) => ({
  messages: [
    { role: "user", content: words(10) },
    callOf(name),
    { role: "tool", tool_call_id: "1", content: words(resultTokens) },
    { role: "assistant", content: words(5) },
  ],
});
const replayOf = ({ replays }, name) => replays.find(({ option }) => option === name);

test("60 tools of 400 tokens over 30 turns are 720,000 tokens", async () => {
  const messages = Array.from({ length: 60 }, (_, at) => ({ role: at % 2 ? "assistant" : "user", content: words(10) }));
  const result = await traces([[{ messages }]], { tools: catalogueOf(60, 400) });
  // The nth question is sent 31 − n times, and the nth answer once less.
  expect(result.tokens).toMatchObject({ definitions: 720_000, user: 10 * 465, assistant: 10 * 435 });
});

describe("one conversation, in every format", () => {
  const [system, question, result, answer] = [words(50, " a"), words(10), words(200, " of"), words(5, " in")];
  const tool = toolOf("lookup", 40);
  const chat = [
    { role: "system", content: system },
    { role: "user", content: question },
    callOf("lookup"),
    { role: "tool", tool_call_id: "1", content: result },
    { role: "assistant", content: answer },
  ];
  const chatTools = [{ type: "function", function: tool }];
  const items = [
    { role: "user", content: [{ type: "input_text", text: question }] },
    { type: "function_call", call_id: "1", name: "lookup", arguments: "{}" },
    { type: "function_call_output", call_id: "1", output: result },
    { type: "message", role: "assistant", content: [{ type: "output_text", text: answer }] },
  ];
  const responses = { instructions: system, tools: [{ type: "function", ...tool }] };
  const calls = [2, 4].map((sent) => ({
    request: { messages: chat.slice(0, sent), tools: chatTools },
    response: { choices: [{ message: chat[sent] }] },
  }));

  const said = [
    { role: "user", parts: [{ type: "text", content: question }] },
    { role: "assistant", parts: [{ type: "tool_call", id: "1", name: "lookup", arguments: {} }] },
    { role: "tool", parts: [{ type: "tool_call_response", id: "1", response: result }] },
    { role: "assistant", parts: [{ type: "text", content: answer }] },
  ];
  const attributes = [1, 3].map((sent) =>
    Object.entries({
      "gen_ai.system_instructions": [{ type: "text", content: system }],
      "gen_ai.tool.definitions": [tool],
      "gen_ai.input.messages": said.slice(0, sent),
      "gen_ai.output.messages": [said[sent]],
    }).map(([key, value]) => ({ key, value: JSON.stringify(value) })),
  );
  const otlp = attributes.map((own, at) => ({
    traceId: "t",
    spanId: `s${at}`,
    startTimeUnixNano: `${at + 1}`,
    attributes: [
      ...own.map(({ key, value }) => ({ key, value: { stringValue: value } })),
      { key: "gen_ai.usage.input_tokens", value: { intValue: "100" } },
    ],
  }));
  const wrapper = {
    traceId: "t",
    spanId: "agent",
    attributes: [{ key: "gen_ai.usage.input_tokens", value: { intValue: "200" } }],
  };
  const nested = {
    resourceSpans: [
      { scopeSpans: [{ spans: [wrapper, ...otlp.map((span) => ({ ...span, parentSpanId: "agent" }))] }] },
    ],
  };

  const FORMS = {
    "OpenAI chat": [{ messages: chat, tools: chatTools }],
    "OpenAI responses": [{ ...responses, input: items }],
    Anthropic: [
      {
        system,
        tools: [{ name: tool.name, description: tool.description, input_schema: tool.parameters }],
        messages: [
          chat[1],
          { role: "assistant", content: [{ type: "tool_use", id: "1", name: "lookup", input: {} }] },
          { role: "user", content: [{ type: "tool_result", tool_use_id: "1", content: result }] },
          chat[4],
        ],
      },
    ],
    "a log of calls": calls,
    "a log of calls, newest first": calls.toReversed(),
    "a log with a failed call": [calls[0], { request: calls[1].request, response: { error: { code: 529 } } }, calls[1]],
    "a chain of responses": [
      {
        request: { ...responses, input: [items[2]], previous_response_id: "r1" },
        response: { id: "r2", output: [items[3]] },
      },
      { request: { ...responses, input: [items[0]] }, response: { id: "r1", output: [items[1]] } },
    ],
    OTLP: [nested],
    Tempo: [{ batches: [{ scopeSpans: [{ spans: otlp.toReversed() }] }] }],
    Jaeger: [
      {
        data: [{ spans: attributes.map((tags, at) => ({ traceID: "t", spanID: `s${at}`, startTime: at + 1, tags })) }],
      },
    ],
  };

  test.each(Object.keys(FORMS))("%s", async (name) => {
    expect(await traces(fileWith("trace.jsonl", FORMS[name]))).toMatchObject({
      sessions: 1,
      turns: 2,
      toolCalls: 1,
      tokens: {
        definitions: 80,
        system: 100,
        user: 20,
        assistant: 0,
        arguments: countTokens("lookup {}"),
        results: 200,
      },
    });
  });

  test("usage that nested spans repeat counts once", async () => {
    expect((await traces([[nested]])).reported).toMatchObject({ turns: 2, inputTokens: 200 });
  });
});

describe("the replays", () => {
  const call = countTokens("tool_0 {}");
  const resultOf = (options) =>
    traces([[sessionOf("tool_0", 100)]], {
      tools: catalogueOf(10, 100),
      price: { input: 1, cacheWrite: 2, cacheRead: 0.1, output: 0 },
      ...options,
    });

  test("as recorded, with and without caching", async () => {
    const { inputTokens, costWithCaching, costWithoutCaching } = replayOf(await resultOf(), "asRecorded");
    expect(inputTokens).toBe(1010 + 1110 + call);
    expectNear(costWithoutCaching, (2120 + call) / 1e6);
    expectNear(costWithCaching, (2 * 1010 + 0.1 * 1010 + 2 * (100 + call)) / 1e6);
  });

  test("pruning drops the unused definitions, and code the results too", async () => {
    const result = await resultOf();
    expect(result.unusedTokens).toBe(2 * 900);
    expect(replayOf(result, "prune")).toMatchObject({ inputTokens: 110 + 210 + call, extraTurns: 0 });
    expect(replayOf(result, "codeExecution").inputTokens).toBe(110 + 110 + call);
  });

  test("discovery takes a turn to search, and each further tool found is sent on both later turns", async () => {
    const [two, three] = await Promise.all(
      [2, 3].map(async (top) => replayOf(await resultOf({ alwaysTop: 0, top }), "discovery")),
    );
    expect([two.extraTurns, three.inputTokens - two.inputTokens]).toEqual([1, 2 * 100]);
    expect(replayOf(await resultOf({ alwaysTop: 1 }), "discovery").extraTurns).toBe(0);
  });
});

describe("the recommendation", () => {
  const sessionsOf = (count, distinct, resultTokens) =>
    Array.from({ length: count }, (_, at) => sessionOf(`tool_${at % distinct}`, resultTokens));

  test.each([
    ["a few tools", sessionsOf(10, 2), 10, { option: "prune", because: "fewOffered", codeExecution: "no" }],
    ["always the same few", sessionsOf(10, 2), 60, { option: "prune", because: "sameFew" }],
    ["a long tail", sessionsOf(30, 30), 60, { option: "discovery" }],
    ["large results", sessionsOf(10, 2, 60_000), 60, { because: "smallShare", codeExecution: "needsSandbox" }],
    ["a few tools, each for one session", sessionsOf(10, 10), 18, { option: "unknown", because: "unsteady" }],
    [
      "a long tail that search barely shrinks",
      sessionsOf(21, 21, 12_000),
      21,
      { option: "nothing", because: "searchSavesLittle" },
    ],
    ["too few sessions", sessionsOf(3, 1), 60, { option: "unknown", because: "fewSessions" }],
  ])("for %s", async (_name, sessions, offered, expected) => {
    expect((await traces([sessions], { tools: catalogueOf(offered, 50) })).recommendation).toMatchObject(expected);
  });

  test("counts the sessions that pruning by the others would have failed", async () => {
    const { heldOut, keep } = await traces([sessionsOf(3, 2)], { tools: catalogueOf(5, 50) });
    expect([heldOut, keep]).toEqual([{ sessions: 3, missed: 1 }, ["tool_0", "tool_1"]]);
  });

  test("an agent with deferred tools already searches", async () => {
    const tools = [toolOf("tool_search", 50), { ...toolOf("tool_0", 50), defer_loading: true }];
    expect(await traces([[{ ...sessionOf("tool_0"), tools }]])).toMatchObject({
      recommendation: { because: "alreadySearches" },
      warnings: [],
    });
  });

  test("deferred tools and their search are kept, while other unused tools are still pruned", async () => {
    const tools = [toolOf("tool_search", 50), ...catalogueOf(2, 50), { ...toolOf("later", 50), defer_loading: true }];
    const result = await traces([sessionsOf(10, 1).map((session) => ({ ...session, tools }))]);
    expect(result).toMatchObject({
      recommendation: { option: "prune" },
      unusedTools: ["tool_1"],
      keep: ["tool_0", "tool_search", "later"],
    });
  });

  test("without definitions, their share is unknown", async () => {
    expect(await traces([sessionsOf(10, 2)])).toMatchObject({
      share: { definitions: null },
      recommendation: { option: "unknown" },
    });
  });
});

describe("reported usage", () => {
  const callWith = (usage, model = "gpt-4o", tokens = 10) => ({
    request: { model, messages: [{ role: "user", content: words(tokens) }], tools: catalogueOf(2, 50) },
    response: { choices: [{ message: callOf("tool_0") }], usage },
  });

  test("each call is priced at the tier of its own size", async () => {
    // Gemini 2.5 Pro: $1.25 and $10 up to 200,000 tokens, and $2.50 and $15 above.
    const calls = [150_000, 150_000, 300_000].map((prompt_tokens) =>
      callWith({ prompt_tokens, completion_tokens: 1000 }, "gemini-2.5-pro"),
    );
    expectNear((await traces([calls])).reportedCost, 2 * (0.1875 + 0.01) + 0.75 + 0.015);
  });

  test("so is each replayed call", async () => {
    const messages = [
      { role: "user", content: words(210_000) },
      { role: "assistant", content: "" },
    ];
    const { replays } = await traces([[{ messages }]], { model: "gemini-2.5-pro" });
    expectNear(replays[0].costWithoutCaching, 0.21 * 2.5, 1e-3);
  });

  test("counts that miss their total are warned of once", async () => {
    const call = callWith({ prompt_tokens: 110, completion_tokens: 5, total_tokens: 175 });
    expect((await traces([[call, call]])).warnings).toEqual([expect.stringMatching(/2 calls.*115.*175/)]);
  });

  test("far from the estimate, it withholds the advice, and the opening says so", async () => {
    const result = await traces([Array(10).fill(callWith({ prompt_tokens: 5000, completion_tokens: 5 }))]);
    expect(result.recommendation).toEqual({ option: "unknown", because: "farFromReported", codeExecution: "unknown" });
    expect((await toText(result)).replaceAll("\n", " ")).toContain("only 1,100 of the 50,000 input tokens");
  });
});

test("the report opens with at most five sentences, and names every tool to keep and to remove", async () => {
  const sessions = Array.from({ length: 10 }, (_, at) => sessionOf(at === 0 ? "tool_1" : "tool_0", 9000));
  const report = await toText(await traces([sessions], { tools: catalogueOf(40, 50), model: "gpt-4o" }));
  const [opening, rest] = report.replaceAll("\n", " ").split("== Tools to keep and to remove ==");
  expect(opening).toMatch(/^Remove the 38 tools.*One of 10 sessions used a tool that no other did \(tool_1\)/);
  expect(opening.match(/\.\s/g)).toHaveLength(5);
  expect(rest).toContain("Keep (2): tool_0, tool_1.");
  expect(/Remove \(38\): ([^.]+)/.exec(rest)[1].split(", ")).toHaveLength(38);
});

describe("a catalogue in pages", () => {
  const pageOf = (name, nextCursor) => ({ jsonrpc: "2.0", result: { tools: [{ name }], nextCursor } });
  const readWith = (tools) => traces([[sessionOf("a")]], { tools });

  test("is read where the last page is there", async () =>
    expect((await readWith([pageOf("a", "2"), pageOf("b")])).toolsOffered).toBe(2));

  test.each([[[pageOf("a", "2")]], [[{ whole: pageOf("a"), cut: pageOf("b", "2") }]]])(
    "is refused where not",
    (tools) => expect(readWith(tools)).rejects.toThrow(/nextCursor/),
  );
});

describe("rough traces", () => {
  const messages = [
    {
      role: "user",
      content: [
        { type: "text", text: "<|endoftext|>" },
        { type: "image_url", image_url: { url: "data:," } },
      ],
    },
    { role: "tool", tool_call_id: "lost", content: "a private matter" },
    callOf("cut_off"),
  ];

  test("an image, a control string, a stray result and a cut-off end do not stop the audit", async () => {
    const result = await traces([[{ messages }]]);
    expect(result).toMatchObject({
      skippedParts: 1,
      turns: 1,
      toolCalls: 1,
      largestResults: [{ tool: null, tokens: 3 }],
    });
  });

  test("a report holds no text of theirs unless asked", async () => {
    const holdsText = async (options) => {
      const result = await traces([[{ messages }]], options);
      return [JSON.stringify(result), await toHtml(result)].map((text) => text.includes("private matter"));
    };
    expect([await holdsText({}), await holdsText({ answers: true })]).toEqual([
      [false, false],
      [true, true],
    ]);
  });

  test("an unknown format names those that are read", () =>
    expect(traces(fileWith("other.jsonl", [{ event: "click" }]))).rejects.toThrow(
      /{ event }.*OpenTelemetry.*OpenAI.*Anthropic/,
    ));
});

describe("discovery", () => {
  const servers = {
    billing: { tools: [{ name: "send_invoice" }, { name: "refund" }] },
    mail: { tools: [{ name: "archive" }] },
  };
  const queries = [
    { query: "send an invoice", tools: ["send_invoice", "archive"] },
    { query: "rembourser", tools: ["refund"] },
    { query: "invoice", tools: ["send_invoice"] },
    { query: "fax it", tools: ["fax"] },
  ];

  test("gives recall by request, and the tools that are never found", async () => {
    const result = await discovery([servers], queries);
    expect(result).toMatchObject({
      tools: 3,
      queries: 3,
      recall: (0.5 + 0 + 1) / 3,
      warnings: [expect.stringMatching(/"fax"/)],
    });
    expect(result.neverFound.map(({ tool }) => tool)).toEqual(["archive", "refund"]);
  });

  test("measures a user's own ranker, cut at the top", async () => {
    const { recall } = await discovery([servers], queries, { top: 1, ranker: async () => ["refund", "send_invoice"] });
    expect(recall).toBe(1 / 3);
  });

  test("three requests that all succeed still allow a recall of 29%", async () => {
    const { recallInterval } = await discovery([servers], Array(3).fill(queries[2]));
    expectNear(recallInterval[0], 0.025 ** (1 / 3));
  });
});
