import { expect, test } from "vitest";
import { inspect } from "../../../../src/agents/logs/dialects/inspect.js";
import { traces } from "../../../../src/index.js";
import { words } from "../fixtures.js";

const user = (tokens) => ({ role: "user", content: words(tokens) });
const assistant = (tokens) => ({ role: "assistant", content: words(tokens, " of") });
const pool = [user(1), assistant(2), user(10), assistant(20), user(100), assistant(200)];
const call = (bounds, message) => ({
  event: "model",
  input_refs: bounds.split(" ").map((range) => range.split("-").map(Number)),
  output: { choices: [{ message }] },
});
const sampleWith = (events) => ({ epoch: 1, target: "", messages: [], events, events_data: { messages: pool } });
const [first, second, third] = [call("0-1", pool[1]), call("0-3", pool[3]), call("0-5", pool[5])];

test("a call that continues the one before is given only the new messages", () => {
  const sent = [];
  inspect.open(({ messages }) => sent.push(messages)).take(sampleWith([first, second, third]));
  expect(sent).toEqual([[pool[0]], [pool[2]], [pool[4]]]);
});

test.each([
  ["grow", [first, second, third], 1 + 11 + 111, 2 + 22],
  ["skip a message", [first, call("0-2 4-5", pool[5])], 1 + 101, 2],
  ["go back", [first, second, call("0-2 4-5", pool[5])], 1 + 11 + 101, 2 + 2],
  ["repeat", [second, second], 11 + 11, 2 + 2],
  ["hold another reply than the one given", [call("0-1", assistant(7)), second], 1 + 11, 2],
  ["pass a call that the cache answered", [first, { ...second, cache: "read" }, third], 1 + 111, 22],
])("ranges that %s", async (_name, events, user, assistant) =>
  expect(await traces([[sampleWith(events)]])).toMatchObject({ sessions: 1, tokens: { user, assistant } }),
);
