import { listOf, recordOf } from "../base/objects.js";
import type { Harness, Native } from "../io/records/harness.js";

interface Sample {
  readonly place: number;
  /** The first call, which is to the model under test. A model-graded eval's later calls are to its grader. */
  sampling?: Native;
  lastSampling?: Native;
  calls: number;
  readonly matches: Native[];
  metrics?: Native;
  error?: unknown;
}

function onlyOf(value: unknown): unknown {
  return Array.isArray(value) && value.length === 1 ? value[0] : value;
}

function rowsOf(id: unknown, { sampling, lastSampling, calls, matches, metrics, error }: Sample): Native[] {
  const prompt = sampling?.prompt;
  const common = {
    id,
    sample: id,
    question_hash: recordOf(listOf(prompt).at(-1)).content ?? prompt,
    question: prompt,
    metrics,
    error: error ?? null,
  };
  if (matches.length > 0)
    return matches.map((match) => ({
      ...common,
      match,
      expected: match.expected,
      verdict: match.correct,
      answer: onlyOf(match.sampled ?? sampling?.sampled),
    }));
  const isInvalid = Object.values(metrics ?? {}).includes("__invalid__");
  return [
    {
      ...common,
      // A lone call before the metrics is the grader's own, as in a meta-eval.
      ...(calls > 1 || !metrics?.choice
        ? { answer: onlyOf(sampling?.sampled) }
        : { question: undefined, question_hash: undefined }),
      ...(metrics?.choice !== undefined && { explanation: onlyOf(lastSampling?.sampled) }),
      verdict: metrics?.score ?? metrics?.choice ?? metrics?.accuracy ?? null,
      error: isInvalid ? "the grader's choice was invalid" : common.error,
    },
  ];
}

/** Events of different samples interleave, so rows are made at the end. */
export const openaiEvals: Harness = {
  name: "openai-evals",
  runKeys: [],
  ownKeys: ["spec", "final_report", "sample_id"],
  questionKeys: ["question", "expected"],
  recognises: (first) =>
    "eval_name" in recordOf(first.spec) || "final_report" in first || ("event_id" in first && "sample_id" in first),
  reader(context) {
    context.markRepeats("sample");
    const samples = new Map<string, Sample & { id: unknown }>();
    return {
      take({ run_id, sample_id: id, type, data }, place) {
        if (id === undefined || id === null) return;
        const key = `${run_id} ${id}`;
        const sample = samples.get(key) ?? { id, place, calls: 0, matches: [] };
        samples.set(key, sample);
        if (type === "sampling") {
          sample.calls += 1;
          sample.sampling ??= recordOf(data);
          sample.lastSampling = recordOf(data);
        }
        if (type === "match") sample.matches.push(recordOf(data));
        if (type === "metrics") sample.metrics = { ...sample.metrics, ...recordOf(data) };
        if (type === "error") sample.error = data;
      },
      finish() {
        for (const sample of samples.values())
          for (const row of rowsOf(sample.id, sample)) context.emit(row, sample.place);
      },
    };
  },
};
