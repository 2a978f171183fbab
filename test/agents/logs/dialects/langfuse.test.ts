import { expect, test } from "vitest";
import { traces } from "../../../../src/index.js";

const input = [{ role: "user", content: "When is high water?" }];
const generation = (output) => ({ id: "g", traceId: "t", type: "GENERATION", input, output });
const run = (name) => ({ id: "r", traceId: "t", type: "TOOL", name });
const sdkCalls = JSON.stringify([{ toolCallId: "c", toolName: "tide", input: "{}" }]);
const reasoning = {
  type: "Microsoft.Extensions.AI.TextReasoningContent",
  content: { text: "", protectedData: "c2ln" },
};

test.each([
  ["a TOOL observation alone", [generation("I will look."), run("tide")]],
  ["the AI SDK's list", [generation(sdkCalls)]],
  ["that list beside a text", [generation({ role: "assistant", content: "I will look.", tool_calls: sdkCalls })]],
  ["a reply and its observation", [generation(sdkCalls), run("ai.toolCall tide")]],
  [".NET's parts", [generation([{ role: "assistant", parts: [reasoning, { type: "tool_call", name: "tide" }] }])]],
])("%s is one call of the tool", async (_name, observations) =>
  expect(await traces([observations])).toMatchObject({ tools: [{ tool: "tide", calls: 1 }], unread: [], warnings: [] }),
);

test.each([
  ["Langfuse", (output, id) => ({ ...generation(output), id })],
  ["LangSmith", (outputs, id) => ({ id, run_type: "llm", inputs: { messages: input }, outputs })],
])("in %s, a call whose response is an error is no turn, though the log does not mark it", async (_name, toRecord) => {
  const responses = [{ role: "assistant", content: "At noon." }, { error: { message: "Overloaded" } }];
  expect(await traces([responses.map(toRecord)])).toMatchObject({ turns: 1, unread: [{ reason: "failed", count: 1 }] });
});
