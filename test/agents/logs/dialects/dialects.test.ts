import { describe, expect, test } from "vitest";
import { traces } from "../../../../src/index.js";
import { fileWith } from "../../../helpers.js";
import { callTokens, toolOf, words } from "../fixtures.js";

const [system, question, result, answer] = [words(50, " a"), words(10), words(200, " of"), words(5, " in")];
const tool = toolOf("lookup", 40);
const { name, description, parameters } = tool;
const tools = [{ type: "function", function: tool }];
const chatCall = { id: "1", type: "function", function: { name, arguments: "{}" } };
const chat = [
  { role: "system", content: system },
  { role: "user", content: question },
  { role: "assistant", content: null, tool_calls: [chatCall] },
  { role: "tool", tool_call_id: "1", content: result },
  { role: "assistant", content: answer },
];
/** Two calls, from five messages. Each reports 200 tokens in, 60 of them read from the cache, and 9 out, 4 of them reasoning. */
const twoCalls = (messages, toRecord) => [2, 4].map((sent) => toRecord(messages.slice(0, sent), messages[sent], sent));
const chatUsage = { prompt_tokens: 200, completion_tokens: 9, prompt_tokens_details: { cached_tokens: 60 } };
const chatResponse = (message) => ({ choices: [{ message }], usage: chatUsage });

const gemini = (call, response) => [
  null,
  { parts: [{ text: question }] },
  { role: "model", parts: [{ text: null, [call]: { name, args: {} } }] },
  { role: "user", parts: [{ [response]: { name, response: result } }] },
  { role: "model", parts: [{ text: answer }] },
];
const geminiUsage = {
  promptTokenCount: 200,
  cachedContentTokenCount: 60,
  candidatesTokenCount: 5,
  thoughtsTokenCount: 4,
};
const declarations = [{ functionDeclarations: [{ name, description, parametersJsonSchema: parameters }] }];
const geminiCalls = (toRequest) =>
  twoCalls(gemini("functionCall", "functionResponse"), (sent, content) => ({
    request: toRequest(sent.slice(1)),
    response: { candidates: [{ content }], usageMetadata: geminiUsage },
  }));

const bedrock = twoCalls(
  [
    null,
    { role: "user", content: [{ text: question }, { cachePoint: { type: "default" } }] },
    { role: "assistant", content: [{ toolUse: { toolUseId: "1", name, input: {} } }] },
    { role: "user", content: [{ toolResult: { toolUseId: "1", content: [{ text: result }] } }] },
    { role: "assistant", content: [{ text: answer }] },
  ],
  (sent, message) => ({
    request: {
      system: [{ text: system }],
      messages: sent.slice(1),
      toolConfig: {
        tools: [
          { toolSpec: { name, description, inputSchema: { json: parameters } } },
          { cachePoint: { type: "default" } },
        ],
      },
    },
    response: {
      output: { message },
      usage: { inputTokens: 140, cacheReadInputTokens: 60, outputTokens: 9, totalTokens: 209 },
    },
  }),
);

const langChainUsage = {
  input_tokens: 200,
  output_tokens: 9,
  total_tokens: 209,
  input_token_details: { cache_read: 60 },
};
const langChain = [
  ["system", "SystemMessage", { content: system }],
  ["human", "HumanMessage", { content: question }],
  [
    "ai",
    "AIMessage",
    { content: "", tool_calls: [{ id: "1", name, args: {} }], additional_kwargs: { tool_calls: [chatCall] } },
  ],
  ["tool", "ToolMessage", { content: result, tool_call_id: "1" }],
  ["ai", "AIMessage", { content: answer }],
];
const constructors = langChain.map(([, own, fields]) => ({
  lc: 1,
  type: "constructor",
  id: ["langchain", own],
  kwargs: { ...fields, usage_metadata: langChainUsage },
}));

const aiSdk = [
  chat[0],
  chat[1],
  { role: "assistant", content: [{ type: "tool-call", toolCallId: "1", toolName: name, input: {} }] },
  {
    role: "tool",
    content: [{ type: "tool-result", toolCallId: "1", toolName: name, output: { type: "text", value: result } }],
  },
  chat[4],
];
const span = (spanId, attributes, more) => ({
  traceId: "t",
  spanId: String(spanId),
  startTimeUnixNano: String(spanId),
  attributes: Object.entries(attributes).flatMap(([key, value]) =>
    value ? { key, value: { stringValue: typeof value === "object" ? JSON.stringify(value) : String(value) } } : [],
  ),
  ...more,
});
const flatten = (prefix, messages) =>
  Object.fromEntries(
    messages.flatMap(({ role, content, tool_call_id, tool_calls }, at) =>
      Object.entries({
        role,
        content,
        tool_call_id,
        "tool_calls.0.tool_call.id": tool_calls?.[0].id,
        "tool_calls.0.tool_call.function.name": tool_calls && name,
        "tool_calls.0.tool_call.function.arguments": tool_calls && "{}",
      }).map(([key, value]) => [`${prefix}.${at}.message.${key}`, value]),
    ),
  );

const inspectMessages = chat
  .with(2, { role: "assistant", content: "", tool_calls: [{ id: "1", function: name, arguments: {} }] })
  .with(3, { ...chat[3], content: "attachment://r" });
const inspectUsage = { input_tokens: 140, input_tokens_cache_read: 60, output_tokens: 9, total_tokens: 209 };
const inspectSample = (toInput, more) => {
  const events = twoCalls(inspectMessages, (sent, message) => ({
    event: "model",
    ...toInput(sent),
    tools: [tool],
    output: { choices: [{ message }], usage: inspectUsage },
  }));
  const scoring = [
    { event: "span_begin", id: "s", type: "scorers" },
    { ...events[0], span_id: "s" },
  ];
  return [
    {
      id: 1,
      epoch: 1,
      target: "",
      messages: chat,
      events: [...events, ...scoring],
      attachments: { r: result },
      ...more,
    },
  ];
};

const CALLS = {
  "Gemini's REST": geminiCalls((contents) => ({
    contents,
    systemInstruction: { parts: [{ text: system }] },
    tools: declarations,
  })),
  "Gemini's JavaScript SDK": geminiCalls((contents) => ({
    model: "gemini-2.5-pro",
    contents: contents.length === 1 ? question : contents,
    config: { systemInstruction: system, tools: declarations },
  })),
  "Gemini's Python SDK": twoCalls(gemini("function_call", "function_response"), (sent, content) => ({
    request: {
      contents: sent.slice(1),
      config: {
        system_instruction: system,
        tools: [
          {
            google_search: null,
            function_declarations: [{ name, description, parameters: null, parameters_json_schema: parameters }],
          },
        ],
      },
    },
    response: {
      candidates: [{ content }],
      usage_metadata: {
        prompt_token_count: 200,
        cached_content_token_count: 60,
        candidates_token_count: 5,
        thoughts_token_count: 4,
      },
    },
  })),
  "Bedrock Converse": bedrock,
  "Bedrock's invocation log": bedrock.map(({ request, response }) => ({
    modelId: "amazon.nova-pro-v1:0",
    input: { inputBodyJson: request },
    output: { outputBodyJson: response },
  })),
  "responses that share a conversation": [
    [
      { role: "user", content: question },
      { type: "function_call", call_id: "1", name, arguments: "{}" },
    ],
    [{ type: "function_call_output", call_id: "1", output: result }, chat[4]],
  ].map(([sent, reply]) => ({
    request: { conversation: "c", instructions: system, input: [sent], tools: [{ type: "function", ...tool }] },
    response: { output: [reply], usage: chatUsage },
  })),
  "OpenAI's custom tools": twoCalls(
    chat.with(2, { role: "assistant", tool_calls: [{ id: "1", type: "custom", custom: { name, input: "{}" } }] }),
    (messages, reply) => ({
      request: { messages, tools: [{ type: "custom", custom: { name, description, format: parameters } }] },
      response: chatResponse(reply),
    }),
  ),
  LiteLLM: [
    { call_type: "aembedding", model_parameters: {}, messages: ["text"] },
    ...twoCalls(chat, (messages, reply) => ({
      call_type: "acompletion",
      messages,
      model_parameters: { tools },
      response: chatResponse(reply),
    })),
  ],
  Langfuse: [
    {
      id: "t",
      input: { messages: chat },
      observations: [
        { id: "top", traceId: "t", type: "SPAN", input: { messages: chat } },
        ...twoCalls(chat, (sent, output, at) => ({
          id: `g${at}`,
          traceId: "t",
          parentObservationId: "top",
          type: "GENERATION",
          startTime: `2026-01-0${at}T00:00:00Z`,
          input: JSON.stringify([...sent, { role: "tool", content: tools[0] }]),
          output,
          usageDetails: { input: 140, input_cache_read: 60, output: 5, output_reasoning: 4, total: 209 },
        })).reverse(),
      ],
    },
  ],
  LangSmith: [
    {
      id: "top",
      run_type: "chain",
      inputs: { messages: chat },
      child_runs: twoCalls(constructors, (sent, message, at) => ({
        id: at,
        trace_id: "t",
        run_type: "llm",
        inputs: { messages: [sent] },
        outputs: { generations: [[{ message }]] },
        extra: { invocation_params: { tools } },
      })),
    },
  ],
  "LangSmith, with only the runs' own counts": twoCalls(chat, (messages, message, at) => ({
    id: at,
    trace_id: "t",
    run_type: "llm",
    inputs: { messages, tools },
    outputs: { choices: [{ message }] },
    prompt_tokens: 200,
    prompt_token_details: { cache_read: 60 },
    completion_tokens: 9,
    total_tokens: 209,
  })),
  "LangChain's messages, whose replies have their usage": [{ messages: constructors, tools }],
  "Bedrock's invocation log, with only its own counts": bedrock.map(({ request, response }) => ({
    modelId: "amazon.nova-pro-v1:0",
    input: { inputBodyJson: request, inputTokenCount: 140, cacheReadInputTokenCount: 60 },
    output: { outputBodyJson: { output: response.output }, outputTokenCount: 9 },
  })),
  OpenInference: twoCalls(chat, (sent, reply, at) =>
    span(at, {
      "openinference.span.kind": "LLM",
      ...flatten("llm.input_messages", sent),
      ...flatten("llm.output_messages", [reply]),
      "llm.tools.0.tool.json_schema": tools[0],
      "llm.token_count.prompt": 200,
      "llm.token_count.prompt_details.cache_read": 60,
      "llm.token_count.completion": 9,
    }),
  ),
  "the AI SDK's older spans, where a tool makes the second call": [
    span(3, { "ai.operationId": "ai.toolCall" }, { parentSpanId: "2" }),
    ...twoCalls(aiSdk, (sent, { content }, at) =>
      span(
        at,
        {
          "ai.operationId": "ai.generateText.doGenerate",
          "ai.prompt.messages": sent,
          "ai.prompt.tools": [JSON.stringify({ type: "function", name, description, inputSchema: parameters })],
          [at === 2 ? "ai.response.toolCalls" : "ai.response.text"]: content,
          "ai.usage.inputTokens": 200,
          "ai.usage.cachedInputTokens": 60,
          "ai.usage.outputTokens": 9,
        },
        { parentSpanId: String(at - 1) },
      ),
    ),
  ],
  Inspect: inspectSample((input) => ({ input })),
  "Inspect, with a pool of messages": inspectSample((sent) => ({ input: [], input_refs: [[0, sent.length]] }), {
    events_data: { messages: inspectMessages },
  }),
};

const invocation = (toolCallId, step) => ({ state: "result", step, toolCallId, toolName: name, args: {}, result });
const invocationPart = (...given) => ({ type: "tool-invocation", toolInvocation: invocation(...given) });

const CONVERSATIONS = {
  "a result in Llama's role": [{ messages: chat.with(3, { role: "ipython", content: result }), tools }],
  "LangChain's copy of Gemini's call": [
    {
      tools,
      messages: chat.with(2, {
        type: "ai",
        content: [{ type: "functionCall", functionCall: { name, args: {} } }],
        tool_calls: [{ id: "1", name, args: {} }],
      }),
    },
  ],
  "LangChain's stored messages": [{ messages: langChain.map(([type, , data]) => ({ type, data })), tools }],
  "LangChain's own fields": [{ messages: langChain.map(([type, , fields]) => ({ type, ...fields })), tools }],
  "the AI SDK's messages": [{ messages: aiSdk, tools: { [name]: { description, inputSchema: parameters } } }],
  "the AI SDK's messages for a user interface": [
    {
      tools,
      messages: [
        ...chat.slice(0, 2),
        {
          role: "assistant",
          parts: [
            { type: "step-start" },
            { type: `tool-${name}`, toolCallId: "1", input: {}, output: result },
            { type: "step-start" },
            { type: "text", text: answer },
          ],
        },
      ],
    },
  ],
};

describe("one conversation, in every dialect", () => {
  const expected = {
    sessions: 1,
    turns: 2,
    toolsOffered: 1,
    tools: [{ tool: name, calls: 1, results: 200 }],
    tokens: { definitions: 80, system: 100, user: 20, assistant: 0, arguments: callTokens(name), results: 200 },
    skippedParts: 0,
    warnings: [],
  };

  test.each(Object.entries(CALLS))("%s", async (_name, records) =>
    expect(await traces(fileWith("log.jsonl", records))).toMatchObject({
      ...expected,
      usage: { input: 280, cacheWrite: 0, cacheRead: 120, output: 18 },
    }),
  );

  test.each(Object.entries(CONVERSATIONS))("%s", async (_name, records) =>
    expect(await traces([records])).toMatchObject(expected),
  );

  test.each(Object.entries({ ...CALLS, ...CONVERSATIONS }))(
    "%s gives none of its text away",
    async (_name, records) => {
      const text = /( a| the| of| in)\1\1/;
      expect(JSON.stringify(await traces([records]))).not.toMatch(text);
      expect(JSON.stringify(await traces([records], { answers: true }))).toMatch(text);
    },
  );
});

describe("a call that no model read", () => {
  const asked = { "gen_ai.input.messages": chat.slice(0, 2) };

  test.each([
    ["OTLP", span(1, asked, { status: { code: 2 } })],
    ["Jaeger", { traceID: "t", spanID: "1", tags: [{ key: "error", value: true }, ...span(1, asked).attributes] }],
    ["LiteLLM", { ...CALLS.LiteLLM[1], status: "failure", response: {} }],
    ["LiteLLM's cache", { ...CALLS.LiteLLM[1], cache_hit: true }],
    ["Langfuse", { id: "g", traceId: "t", type: "GENERATION", level: "ERROR", input: chat }],
    ["LangSmith", { id: "r", run_type: "llm", inputs: { messages: chat }, error: "Overloaded" }],
  ])("is no turn in %s", async (_name, record) =>
    expect(await traces([[record, { messages: chat }]])).toMatchObject({
      turns: 2,
      warnings: [expect.stringMatching(/^Left out: 1 call/)],
    }),
  );
});

test.each(["cache_write", "cache_creation"])("a span's input holds its %s tokens", async (key) => {
  const counts = { "gen_ai.usage.input_tokens": 100, [`gen_ai.usage.${key}.input_tokens`]: 70 };
  expect((await traces([[span(1, counts)]])).usage).toMatchObject({ input: 30, cacheWrite: 70 });
});

test("deferred tools in a namespace are not counted, and their search is kept", async () => {
  const namespace = { type: "namespace", name: "shop", tools: [tool, { ...toolOf("later", 90), defer_loading: true }] };
  expect(await traces([Array(10).fill({ messages: chat, tools: [namespace, { type: "tool_search" }] })])).toMatchObject(
    {
      recommendation: { because: "alreadySearches" },
      deferredTools: ["later"],
      unusedTools: [],
    },
  );
});

describe("what no dialect claims", () => {
  const strange = { role: "assistant", content: [{ kind: "invoke", target: "a private matter" }] };

  test.each([
    [{ messages: [{ from: "human", value: "Hello" }] }, /no trace format.*{ messages }/],
    [{ input: [{ sku: 1 }], response: {} }, /no trace format/],
    [{ messages: [chat[1], strange] }, /1 of the 2 blocks.*{ kind: invoke, target }/],
    [{ messages: [{ role: "assistant", text: "Hello" }] }, /{ role: assistant, text }/],
    [{ result: { tools: [tool] } }, /is a list of tools/],
  ])("is refused: %j", (record, message) => expect(traces([[record]])).rejects.toThrow(message));

  test("is warned of by its keys where it is rare, and no advice rests on it", async () => {
    const audit = await traces([[{ messages: [...chat, strange], tools }]]);
    expect(audit).toMatchObject({
      skippedParts: 0,
      recommendation: { option: "unknown", because: "partlyUnread" },
      warnings: [expect.stringContaining("{ kind: invoke, target }")],
    });
    expect(JSON.stringify(audit)).not.toContain("private");
  });

  test("a response of an unknown shape is warned of", async () => {
    const { warnings } = await traces([[{ request: { messages: chat }, response: { outcome: {} } }]]);
    expect(warnings).toEqual([expect.stringContaining("{ outcome }")]);
  });

  test("a tool's own list of files is data, and not attachments", async () => {
    const listing = { ...chat[3], content: [{ type: "file", name: "a.txt" }] };
    const { skippedParts, tokens } = await traces([[{ messages: chat.with(3, listing) }]]);
    expect([skippedParts, tokens.results > 0]).toEqual([0, true]);
  });
});

describe.each([
  ["a span's", { spanId: "a", traceId: "t" }],
  ["Claude Code's", { type: "llm_call", sessionId: "s" }],
  ["Codex's", { type: "event_msg", payload: {} }],
  ["Inspect's", { epoch: 1, target: "x" }],
  ["Langfuse's", { type: "AGENT", trace_id: "t" }],
  ["LangSmith's", { run_type: "eval", inputs: {} }],
  ["LiteLLM's", { call_type: "agent", model_parameters: {} }],
])("a plain log whose labels are also %s", (_name, labels) => {
  const sent = chat.slice(0, 4);

  test.each([
    ["a conversation", { messages: chat, tools }, 2],
    ["a request and its response", { request: { messages: sent, tools }, response: chatResponse(chat[4]) }, 1],
    ["a request that holds its response", { input: sent, tools, response: { output: [chat[4]] } }, 1],
  ])("is read as %s", async (_form, record, turns) =>
    expect(await traces([[{ ...labels, ...record }]])).toMatchObject({
      turns,
      tokens: { definitions: 40 * turns, results: 200 },
      warnings: [],
    }),
  );
});

describe("the provider that a log names sets the price", () => {
  const model = "openai/gpt-oss-120b";
  const genAi = { "gen_ai.request.model": model, "gen_ai.usage.input_tokens": 1e6 };
  const aiSdkCall = { "ai.operationId": "ai.generateText.doGenerate", "ai.model.id": model };
  const llm = { "openinference.span.kind": "LLM", "llm.model_name": model };
  const metadata = { ls_provider: "groq", ls_model_name: model };
  const reply = {
    type: "ai",
    content: answer,
    usage_metadata: { input_tokens: 1e6 },
    response_metadata: { model_provider: "groq", model_name: model },
  };

  // genai-prices 0.1.13 has Groq's rate as $0.15 a million input tokens.
  test.each([
    ["gen_ai.provider.name", span(1, { ...genAi, "gen_ai.provider.name": "groq" })],
    ["gen_ai.system", span(1, { ...genAi, "gen_ai.system": "groq" })],
    [
      "the address behind OpenAI's SDK",
      span(1, { ...genAi, "gen_ai.system": "openai", "server.address": "api.groq.com" }),
    ],
    ["ai.model.provider", span(1, { ...aiSdkCall, "ai.model.provider": "groq", "ai.usage.inputTokens": 1e6 })],
    ["llm.provider", span(1, { ...llm, "llm.provider": "groq", "llm.token_count.prompt": 1e6 })],
    ["LangSmith", { run_type: "llm", inputs: { messages: chat }, prompt_tokens: 1e6, extra: { metadata } }],
    [
      "Langfuse",
      { id: "g", traceId: "t", type: "GENERATION", input: chat, model, usageDetails: { input: 1e6 }, metadata },
    ],
    ["a LangChain reply", { messages: [chat[1], reply] }],
  ])("%s", async (_name, record) => expect((await traces([[record]])).reportedCost).toBeCloseTo(0.15, 9));
});

describe("Gemini's automatic function calling", () => {
  const [, asked, call, response, last] = gemini("functionCall", "functionResponse");
  const logged = (contents, history) => ({
    request: { model: "gemini-2.5-pro", contents, config: { tools: declarations } },
    response: { candidates: [{ content: last }], usageMetadata: geminiUsage, ...history },
  });

  test.each(["automaticFunctionCallingHistory", "automatic_function_calling_history"])(
    "has a turn for each round in %s",
    async (key) =>
      expect(await traces([[logged(question, { [key]: [asked, call, response, call, response] })]])).toMatchObject({
        sessions: 1,
        turns: 3,
        unusedTools: [],
        tools: [{ tool: name, calls: 2, definitions: 3 * 40, results: 200 + 400 }],
        reported: { turns: 1, inputTokens: 200 },
        warnings: [expect.stringContaining("logs only the last usage")],
      }),
  );

  test("does not count again the rounds that a later request repeats", async () => {
    const first = [asked, call, response];
    const second = [...first, last, asked];
    const records = [
      logged(question, { automaticFunctionCallingHistory: first }),
      logged(second, { automaticFunctionCallingHistory: [...second, call, response] }),
    ];
    expect(await traces([records])).toMatchObject({ sessions: 1, turns: 4, toolCalls: 2 });
  });
});

describe("the AI SDK's messages for a user interface", () => {
  const read = (reply, more) => traces([[{ messages: [chat[1], { role: "assistant", ...reply }], ...more }]]);
  const text = { type: "text", text: answer };
  const step = { type: "step-start" };

  // Two parallel calls, one more, and the answer: the second turn is sent two results, and the third all three.
  test.each([
    ["parts", { parts: [invocationPart("1", 0), invocationPart("2", 0), invocationPart("3", 1), text] }],
    [
      "marked steps",
      { parts: [step, invocationPart("1"), invocationPart("2"), step, invocationPart("3"), step, text] },
    ],
    [
      "calls beside the text",
      { content: answer, toolInvocations: [invocation("1", 0), invocation("2", 0), invocation("3", 1)] },
    ],
  ])("have their steps in version 4, as %s", async (_name, reply) =>
    expect(await read(reply)).toMatchObject({ turns: 3, toolCalls: 3, tokens: { results: 400 + 600 }, warnings: [] }),
  );

  test("have one step while a call waits for its result", async () => {
    const waiting = { state: "call", toolCallId: "1", toolName: name, args: {} };
    expect(await read({ content: answer, toolInvocations: [waiting] })).toMatchObject({ turns: 1, toolCalls: 1 });
  });

  test.each(["end_call", "get_tool_result", "call", "result", "error", "invocation"])(
    "may use a tool named %s",
    async (own) => {
      const part = { type: `tool-${own}`, toolCallId: "1", state: "output-available", input: {}, output: result };
      expect(await read({ parts: [part, step, text] }, { tools: [toolOf(own, 40)] })).toMatchObject({
        tools: [{ tool: own, calls: 1, results: 200 }],
        unusedTools: [],
      });
    },
  );
});

describe("a provider's own blocks", () => {
  test.each([
    { type: "item_reference", id: "rs_1" },
    { type: "mcp_list_tools", server_label: "wiki", tools: [] },
    { type: "mcp_approval_request", server_label: "wiki", name: "ask", arguments: "{}" },
    { type: "mcp_approval_response", approve: true },
    { type: "container_upload", file_id: "f" },
  ])("are skipped, and known: $type", async (item) => {
    const record = { request: { input: [chat[1], item] }, response: { output: [item, chat[4]] } };
    expect(await traces([[record]])).toMatchObject({ skippedParts: 1, tokens: { user: 10 }, warnings: [] });
  });

  test.each([
    // Its source, its title and the line end after each are a token apiece.
    { type: "search_result", source: "s", title: "t", content: [{ type: "text", text: words(196) }] },
    { type: "reasoning_content", reasoning_content: { text: result, signature: "s" } },
    { type: "reasoning_content", reasoningText: { text: result } },
  ])("have their text counted: $type", async (block) => {
    const messages = [{ role: "user", content: [block] }, chat[4]];
    expect(await traces([[{ messages }]])).toMatchObject({ tokens: { user: 200 }, warnings: [] });
  });
});
