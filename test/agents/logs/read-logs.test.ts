import { expect, test } from "vitest";
import { toText, traces } from "../../../src/index.js";
import { fileWith, folderWith, jsonl } from "../../helpers.js";
import { toolOf } from "./fixtures.js";

const chat = {
  messages: [
    { role: "user", content: "a private matter, été" },
    { role: "assistant", content: "Yes" },
  ],
};
const line = Buffer.from(jsonl([chat]));

test.each([
  ["in a text", line.subarray(0, line.indexOf("matter"))],
  ["within a character", line.subarray(0, line.indexOf("é") + 1)],
])("a last line that is cut off %s is passed over, with a warning", async (_name, half) => {
  const folder = folderWith({ "1.jsonl": Buffer.concat([line, half]), "2.jsonl": half, "3.jsonl": line });
  const audit = await traces(folder);
  expect(audit).toMatchObject({
    sessions: 2,
    unread: [{ reason: "unfinishedLine", count: 2, mayHideCalls: false }],
    warnings: [expect.stringMatching(/2 last lines cut off.* 1\.jsonl, line 2/)],
  });
  expect(JSON.stringify(audit)).not.toContain("private");
});

test.each([
  ["a.jsonl", `${line}"a private matter"\n`, /line 2: the row is a bare value/],
  ["a.json", line.subarray(0, 50), /cut off near character 50/],
  ["a.csv", "messages,model\n[],m\na private matter,and,more\n", /the row has 3 cells/],
])("a broken %s is refused without its text", async (name, content, message) => {
  const error = await traces(fileWith(name, content)).catch((thrown) => thrown);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain("private");
});

const called = { role: "assistant", tool_calls: [{ id: "c", function: { name: "used", arguments: "{}" } }] };
const tools = [toolOf("used", 100), { ...toolOf("idle", 100), server: "billing" }];
const steady = jsonl(Array(8).fill({ tools, messages: [chat.messages[0], called] }));
const step = { traceId: "t", id: "o", name: "idle" };

test("a log that is read whole gets its advice", async () =>
  expect(await traces(fileWith("a.jsonl", steady))).toMatchObject({
    recommendation: { option: "prune" },
    unusedServers: ["billing"],
    unread: [],
  }));

test.each([
  ["brokenLine", `${line.subarray(0, 60)}\n`, /a\.jsonl, line 1/],
  ["unknownRecord", jsonl([{ type: "new_kind", payload: {} }]), /type: new_kind/],
  ["unknownRecord", jsonl([{ type: "new_kind", uuid: "u", parentUuid: null, isSidechain: false }]), /type: new_kind/],
  ["unknownBlock", jsonl([{ messages: [...chat.messages, { type: "invoke" }] }]), /type: invoke/],
  ["unknownResponse", jsonl([{ request: chat, response: { events: [] } }]), /events/],
  ["unknownResponse", jsonl([{ ...step, type: "GENERATION", output: { events: [] } }]), /events/],
  [
    "unknownRecord",
    jsonl([
      {
        observations: [
          { ...step, type: "SPAN" },
          { type: "NEW", traceId: "t" },
        ],
      },
    ]),
    /type: NEW/,
  ],
  ["noContent", jsonl([{ ...step, type: "GENERATION" }]), /no messages and no reply/],
  ["toolWithoutCall", jsonl([{ ...step, type: "TOOL" }]), /"idle"/],
])("with one %s it is counted and named, and no tool is called unused", async (reason, text, warning) => {
  const audit = await traces(fileWith("a.jsonl", text + steady));
  expect(audit).toMatchObject({
    recommendation: { option: "unknown", because: "partlyUnread" },
    unread: [{ reason, count: 1, mayHideCalls: true }],
    unusedTools: [],
    unusedServers: [],
    unusedTokens: null,
    keep: ["used", "idle"],
    replays: [{ option: "asRecorded" }, { option: "codeExecution" }],
  });
  expect(audit.warnings.join()).toMatch(warning);
  expect(await toText(audit)).not.toMatch(/private|Disconnect|never used/i);
});

const exchange = (id, created, content) => ({
  request: { messages: [{ role: "user", content }] },
  response: { id, created, content: "Yes" },
});

test("a call in two files counts once, though a relay's one id joins no others", async () => {
  const [first, second] = [exchange("relay", 1, "a"), exchange("relay", 2, "a")];
  const folder = folderWith({ "1.jsonl": [first, second], "2.jsonl": [second, exchange("relay", 2, "a b c")] });
  expect(await traces(folder)).toMatchObject({ turns: 3, unread: [{ reason: "copy", count: 1 }] });
});

test("definitions in an additional_tools item hold for the calls that follow", async () => {
  const input = [{ type: "additional_tools", role: "developer", tools: [tools[1]] }, chat.messages[0]];
  const calls = [
    { request: { input, tools: [tools[0]] }, response: { id: "a", content: "Yes" } },
    { request: { input: chat.messages.slice(0, 1), previous_response_id: "a" }, response: { content: "Yes" } },
  ];
  expect(await traces([calls])).toMatchObject({ toolsOffered: 2, tokens: { definitions: 200 + 100 } });
});
