// Jev in front of one of Anthropic's models. Copy this file, and reword the question.
// It needs `npm install @typesafe-ai/sdk@0.6 @anthropic-ai/sdk`, TYPESAFE_API_KEY and ANTHROPIC_API_KEY.
import Anthropic from "@anthropic-ai/sdk";
import { noul, TypeSafeClient } from "@typesafe-ai/sdk";
import { jevGrader, readResponse } from "recut/runtime";

const QUESTION = "Is the answer a correct reply to the question?";
const MODEL = "claude-opus-5";
/** Dollars a million tokens. Check them against your own price list. */
const PRICE = { jev: 0.042, input: 5, output: 25 };

/** All that either judge is shown. An item also has the other columns of its row. */
const show = ({ question, context, answer }) => ({ question, context, answer });

export const first = jevGrader(new TypeSafeClient(), {
  model: "jev-1.13.0",
  state: show,
  question: noul(QUESTION),
  inputPrice: PRICE.jev,
});

// The SDK waits and tries again after a rate limit or an outage.
const anthropic = new Anthropic({ maxRetries: 4 });

const buildRequest = (item) => ({
  model: MODEL,
  max_tokens: 4096,
  system: `${QUESTION} Give your reason, and end with a line "Verdict: pass" or "Verdict: fail".`,
  messages: [{ role: "user", content: JSON.stringify(show(item)) }],
});

export const reference = {
  name: MODEL,
  request: (item) => JSON.stringify(buildRequest(item)),
  async grade(item, { signal }) {
    const response = await anthropic.messages.create(buildRequest(item), { signal });
    const { input_tokens: input, output_tokens: output } = response.usage;
    return { ...readResponse(response), cost: (input * PRICE.input + output * PRICE.output) / 1e6 };
  },
};
