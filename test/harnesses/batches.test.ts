import { expect, test } from "vitest";
import { describeRun } from "../../src/grading/commands/describe/describe.js";
import { fileWith } from "../helpers.js";
import { among, chat, claude } from "../responses/fixtures.js";

const anthropic = [
  { custom_id: "a", result: { type: "expired" } },
  { custom_id: "b", result: { type: "succeeded", message: claude("Yes") } },
];

test("an OpenAI batch reads by custom_id, whichever line comes first", async () => {
  const lines = [
    { custom_id: "a", response: null, error: { code: "batch_expired" } },
    { custom_id: "a", response: { status_code: 200, body: chat(among("No", 0.6, "Yes", 0.2)) }, error: null },
    { custom_id: "b", response: { status_code: 429, body: {} }, error: null },
  ].map((line, at) => ({ id: `batch_req_${at}`, ...line }));
  expect(await describeRun(fileWith("out.jsonl", lines))).toMatchObject({
    format: "openai-batch",
    ids: 2,
    failed: 1,
    probabilities: { rows: 1, lowest: 0.6 },
    ungradedReasons: [{ reason: "the request failed", rows: 2 }],
  });
});

test("an Anthropic batch has verdicts and no probability", async () => {
  const described = await describeRun(fileWith("out.jsonl", anthropic));
  expect(described).toMatchObject({ format: "anthropic-batch", passed: 1, ungraded: 1, probabilities: null });
});

test("a path into a batch's lines is followed, though the first line lacks it", async () => {
  const fields = { id: "custom_id", verdict: "result.message.content.-1.text" };
  expect(await describeRun(fileWith("out.jsonl", anthropic), { fields })).toMatchObject({ passed: 1, ungraded: 1 });
});
