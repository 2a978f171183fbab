import { seededRandom } from "../src/stats/random.js";
import { generated, type Measure, node, recut, report } from "./measure.js";

function againstATenth(title: string, rows: number, run: (rows: number) => Measure): void {
  console.log(title);
  report("recut, against a tenth of the rows", run(rows), run(rows / 10));
}

export function benchAgents(): void {
  const random = seededRandom(1);
  againstATenth("gate, on a million distinct scores", 1e6, (rows) => {
    const scores = generated(`scores-${rows}.jsonl`, rows, (index) => ({
      task: `task-${Math.floor(index / 100)}`,
      item: `item-${index % 100}`,
      score: index % 20 === 0 ? 1 - random() / 2 : random() ** 3,
      needed: index % 20 === 0,
    }));
    return recut("gate", scores, "--json");
  });
  againstATenth("campaign, on 100,000 runs", 1e5, (rows) => {
    const runs = generated(`runs-${rows}.jsonl`, rows, (index) => ({
      task: `task-${Math.floor(index / 20)}`,
      arm: ["plain", "skills", "trim", "both"][index % 4],
      usage: {
        input: 10,
        cacheWrite: Math.round(5000 * random()),
        cacheRead: 20_000 - 2000 * (index % 4),
        output: 400,
      },
      passed: random() < 0.9,
    }));
    return recut("campaign", runs, "--baseline", "plain", "--model", "claude-opus-5", "--json");
  });
}

/** Conversations of 40 tool calls. Every message is distinct, so none is skipped as seen. */
function conversations(sessions: number): string {
  const random = seededRandom(sessions);
  const words = "order customer invoice delivery refund warehouse delayed confirmed address payment the of a was".split(
    " ",
  );
  const prose = (length: number): string =>
    Array.from({ length }, () => words[Math.floor(random() * words.length)]).join(" ");
  const records = (): string =>
    JSON.stringify(Array.from({ length: 12 }, () => ({ id: Math.floor(random() * 1e9), note: prose(20) })));
  return generated(`traces-${sessions}.jsonl`, sessions, () => ({
    messages: [
      { role: "user", content: prose(40) },
      ...Array.from({ length: 40 }, (_, turn) => [
        {
          role: "assistant",
          content: prose(30),
          tool_calls: [{ id: `${turn}`, function: { name: `tool_${turn % 7}`, arguments: `{"query":"${prose(8)}"}` } }],
        },
        { role: "tool", tool_call_id: `${turn}`, content: records() },
      ]).flat(),
    ],
  }));
}

export function benchTraces(): void {
  console.log("traces, on 1,000 conversations of 40 turns");
  const file = conversations(1000);
  const onePass = node("bench/tokenize.mjs", file);
  report("one tokenizer pass", onePass);
  report("recut", recut("traces", file, "--model", "claude-opus-5", "--json"), onePass);
}
