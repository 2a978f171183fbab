import { listOf, recordOf } from "../base/objects.js";
import { canonicalJson } from "../base/words.js";
import { abbreviateId, type Native } from "../io/records/harness.js";

export type NamedMetric = readonly [name: string, metric: Native];

/** What a metric may be shown beside the input and the output. */
const EVIDENCE = ["expectedOutput", "expectedOutcome", "context", "retrievalContext", "toolsCalled", "expectedTools"];

/** Early releases call the list `metricsMetadata`, and a metric's name `metric`. */
export function findMetricList(holder: Native): unknown {
  return holder.metricsData ?? holder.metricsMetadata;
}

function nameMetrics(holder: Native, prefix: string): NamedMetric[] {
  return listOf(findMetricList(holder))
    .map(recordOf)
    .map((metric) => [`${prefix}${metric.name ?? metric.metric}`, metric]);
}

/** A case's own metrics, then those of its traced components as `span.metric`. A name that repeats is numbered. */
export function listMetrics(testCase: Native): NamedMetric[] {
  const spans = Object.entries(recordOf(testCase.trace))
    .filter(([key]) => key.endsWith("Spans"))
    .flatMap(([, ofOneKind]) => listOf(ofOneKind).map(recordOf));
  const metrics = [...nameMetrics(testCase, ""), ...spans.flatMap((span) => nameMetrics(span, `${span.name}.`))];
  return metrics.map(([name, metric]) => {
    const namesakes = metrics.filter(([other]) => other === name).map(([, namesake]) => namesake);
    return [namesakes.length > 1 ? `${name}-${namesakes.indexOf(metric) + 1}` : name, metric];
  });
}

/** A metric that broke is stored as a fail. Its `error` is empty after a timeout, so DeepEval too goes by the missing score. */
export function findMetricFault({ error, score }: Native): unknown {
  return error || (score === undefined || score === null ? "the metric has no score" : undefined);
}

/** Default names are positions, so a case is known by its input, and a conversation by what its user said. */
export function identifyCase({ input, multimodalInput, turns }: Native): string {
  const asked = listOf(turns)
    .map(recordOf)
    .flatMap((turn) => (turn.role === "user" ? turn.content : turn.input) ?? []);
  const identity = input || multimodalInput || (asked.length > 0 ? asked : "");
  return abbreviateId(typeof identity === "string" && identity.trim() !== "" ? identity : canonicalJson(identity));
}

/** `deepeval test run --repeat 3` has pytest-repeat end each name in its turn, as in `test_a[2-3]` or `test_a[case0-2-3]`. */
export function identifyRepeats(id: string, { name }: Native): string | null {
  const test = /^(.*[[-])\d+-\d+\]$/.exec(String(name))?.[1];
  return test === undefined ? null : canonicalJson([id, test]);
}

export function findAnswer({ actualOutput, multimodalActualOutput, turns }: Native): unknown {
  if (!Array.isArray(turns)) return actualOutput ?? multimodalActualOutput ?? null;
  return turns.map(recordOf).map((turn) => turn.content ?? turn.actualOutput);
}

/** A verdict on other retrieved passages is no second opinion on the same thing. */
export function findEvidence(testCase: Native): string | null {
  const pick = (holder: Native): unknown[] => EVIDENCE.flatMap((key) => (holder[key] ? [[key, holder[key]]] : []));
  const evidence = [testCase, ...listOf(testCase.turns).map(recordOf)].flatMap(pick);
  return evidence.length > 0 ? canonicalJson(evidence) : null;
}
