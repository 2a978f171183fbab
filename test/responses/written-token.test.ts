import { expect, test } from "vitest";
import { readResponse } from "../../src/runtime/index.js";
import { chatWith } from "./fixtures.js";

const entryOf = ([token, probability]) => ({ token, logprob: Math.log(probability) });
const tokenOf = (written, ...top) => ({ ...entryOf(written), top_logprobs: top.map(entryOf) });

// Where there are alternatives, all the mass is on labels and adds up to 1, so each value is a plain sum.
test.each([
  ["outside top_logprobs, it has its own mass", [tokenOf(["No", 0.1], ["Yes", 0.7], [" Yes", 0.2])], "fail", 0.1],
  ["outside them, it adds to its other spellings", [tokenOf(["no", 0.05], ["Yes", 0.6], ["No", 0.35])], "fail", 0.4],
  ["outside them, beside a single alternative", [tokenOf(["yes", 0.25], ["Yes", 0.75])], "pass", 1],
  [
    "outside them, it differs from one only by a space",
    [tokenOf([" No", 0.1], ["Yes", 0.6], ["No", 0.3])],
    "fail",
    0.4,
  ],
  ["among them, it counts once", [tokenOf(["Yes", 0.6], ["Yes", 0.6], ["No", 0.4])], "pass", 0.6],
  ["last among them, it counts once", [tokenOf(["No", 0.3], ["Yes", 0.7], ["No", 0.3])], "fail", 0.3],
  ["with no alternatives, it has its own mass", [tokenOf(["Yes", 0.8])], "pass", 0.8],
])("the token that was written: %s", (_name, tokens, verdict, probability) => {
  expect(readResponse(chatWith(tokens[0].token, tokens))).toEqual({
    verdict,
    probability: expect.closeTo(probability, 10),
  });
});

test("the second token of a label counts where it is outside top_logprobs", () => {
  const tokens = [tokenOf(["1", 0.8], ["1", 0.8], ["9", 0.2]), tokenOf(["0", 0.25], ["\n", 0.75])];
  const { verdict, probability } = readResponse(chatWith("10", tokens), { scale: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10] });
  expect([verdict, probability]).toEqual(["10", expect.closeTo(0.8 * 0.25, 10)]);
});
