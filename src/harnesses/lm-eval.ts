import { basename } from "node:path";
import { listOf } from "../base/objects.js";
import { type Harness, type Native, ScoreChoice } from "../io/records/harness.js";
import { describeChoice } from "./lm-eval-choice.js";

/** Older logs do not list their metrics: those are all the other keys. */
const NOT_METRICS = /^(doc|doc_id|target|arguments|resps|filtered_resps|filter|\w+_hash)$/;

/** Metrics of a whole corpus, such as BLEU, hold a list in place of a score. */
function listMetrics(sample: Native): string[] {
  const names = Array.isArray(sample.metrics)
    ? sample.metrics.map(String)
    : Object.keys(sample).filter((key) => !NOT_METRICS.test(key));
  return names.filter((name) => !Array.isArray(sample[name]));
}

export const lmEval: Harness = {
  name: "lm-eval",
  runKeys: ["filter", "metric"],
  ownKeys: ["doc_id"],
  questionKeys: ["doc", "target"],
  layouts: [
    {
      recognises: (totals) => "n-shot" in totals && "results" in totals,
      refusal: "holds lm-evaluation-harness's totals. Name the samples_*.jsonl file that --log_samples writes.",
    },
  ],
  recognises: (first) => "doc_id" in first && "resps" in first,
  // Newer logs name each request's arguments, and older ones list them.
  tell: ({ arguments: given, doc }) => ({ question: Object.values(Object(Object.values(Object(given))[0]))[0] ?? doc }),
  reader(context) {
    const task = /^samples_(.+)_\d{4}-\d\d-\d\dT/.exec(basename(context.name))?.[1];
    if (!task) {
      context.warn(
        `The task is taken from a log's own name, samples_TASK_DATE.jsonl, and ${context.name} has another. Its ids are ` +
          "the bare doc_id, so they join only a log that is read the same way.",
      );
    }
    const choice = new ScoreChoice(context, "metric");
    return {
      take(sample, place) {
        const generated = listOf(listOf(sample.resps)[0])[0];
        const names = listMetrics(sample);
        const common = {
          ...sample,
          ...(task && { task, category: task }),
          id: task ? `${task}/${sample.doc_id}` : sample.doc_id,
          question_hash: sample.doc_hash,
          // A multiple-choice task has log-likelihoods in place of text.
          answer: typeof generated === "string" ? generated : describeChoice(sample, names),
        };
        for (const [metric, verdict = null] of choice.among(names.map((name) => [name, sample[name]])))
          context.emit({ ...common, metric, verdict }, place);
      },
      finish: () => choice.finish(),
    };
  },
};
