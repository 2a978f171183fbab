import { expect, test } from "vitest";
import { traces } from "../../../src/index.js";
import { words } from "./fixtures.js";

const call = (id, previous_response_id, asked, instructed) => ({
  request: { model: "gpt-5", previous_response_id, instructions: words(instructed, " a"), input: words(asked) },
  response: { id, output: [{ role: "assistant", content: words(1, " of") }] },
});

test("each branch is sent its own history, under its own instructions", async () => {
  const calls = [
    call("a", null, 1, 5),
    call("b", "a", 10, 5),
    call("c", "b", 100, 5),
    call("d", "b", 1000, 7),
    call("e", "a", 2000, 9),
  ];
  expect(await traces([calls])).toMatchObject({
    sessions: 1,
    tokens: { system: 5 + 5 + 5 + 7 + 9, user: 1 + 11 + 111 + 1011 + 2001, assistant: 0 + 1 + 2 + 2 + 1 },
  });
});
