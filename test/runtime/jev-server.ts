import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { TypeSafeClient } from "@typesafe-ai/sdk";
import { onTestFinished } from "vitest";

/** A `SystemOneResult`, as the SDK's types give it, with one answer for each question. */
export const answering = (answerFor) => (request) => ({
  body: {
    model: request.model,
    answers: Object.fromEntries(
      Object.entries(request.questions).map(([name, question]) => [name, answerFor(request.state, question)]),
    ),
    usage: { input_tokens: 1000, output_tokens: 1 },
  },
});

export const refusing = (status, detail) => () => ({ status, body: { detail } });

/** A loopback server for one test, and the real SDK's client for it. `reply` may give nothing, to hang. */
export async function jevServer(reply) {
  const bodies = [];
  const server = createServer(async (request, response) => {
    const sent = await text(request);
    bodies.push(sent);
    const answer = request.url === "/v1/systemone" ? reply(JSON.parse(sent)) : { status: 404, body: {} };
    if (!answer) return;
    response.writeHead(answer.status ?? 200, { "content-type": "application/json" });
    response.end(typeof answer.body === "string" ? answer.body : JSON.stringify(answer.body));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());
  const baseURL = `http://127.0.0.1:${server.address().port}`;
  const client = new TypeSafeClient({ apiKey: "test", baseURL, retry: { maxRetries: 0 }, logLevel: "off" });
  return { client, bodies, baseURL };
}
