// Jev in front of a model behind OpenAI's API, or any that is compatible with it. Copy this file, and reword the question.
// It needs `npm install @typesafe-ai/sdk@0.6 openai`, TYPESAFE_API_KEY and OPENAI_API_KEY, and for another host OPENAI_BASE_URL.
import { noul, TypeSafeClient } from "@typesafe-ai/sdk";
import OpenAI from "openai";
import { jevGrader, readResponse } from "recut/runtime";

const QUESTION = "Is the answer a correct reply to the question?";
const MODEL = "gpt-5";
/** Dollars a million tokens. Check them against your own price list. */
const PRICE = { jev: 0.042, input: 1.25, output: 10 };

/** All that either judge is shown. An item also has the other columns of its row. */
const show = ({ question, context, answer }) => ({ question, context, answer });

export const first = jevGrader(new TypeSafeClient(), {
  model: "jev-1.13.0",
  state: show,
  question: noul(QUESTION),
  inputPrice: PRICE.jev,
});

// The SDK waits and tries again after a rate limit or an outage.
const openai = new OpenAI({ maxRetries: 4 });

const buildRequest = (item) => ({
  model: MODEL,
  messages: [
    {
      role: "system",
      content: `${QUESTION} Give your reason, and end with a line "Verdict: pass" or "Verdict: fail".`,
    },
    { role: "user", content: JSON.stringify(show(item)) },
  ],
});

export const reference = {
  name: MODEL,
  request: (item) => JSON.stringify(buildRequest(item)),
  async grade(item, { signal }) {
    const response = await openai.chat.completions.create(buildRequest(item), { signal });
    const { prompt_tokens: input, completion_tokens: output } = response.usage ?? {};
    return { ...readResponse(response), cost: (input * PRICE.input + output * PRICE.output) / 1e6 };
  },
};
