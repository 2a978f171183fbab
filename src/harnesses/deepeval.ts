import { InputError } from "../base/input-error.js";
import { fieldOption, type Message, option, say } from "../base/message.js";
import { followKeys, isRecord, listOf, recordOf } from "../base/objects.js";
import { byText, quote } from "../base/words.js";
import type { DocumentLayout } from "../io/formats/format.js";
import {
  categoryIn,
  type Harness,
  type HarnessContext,
  type HarnessReader,
  type Native,
  ScoreChoice,
  warnIfOverturned,
} from "../io/records/harness.js";
import {
  findAnswer,
  findEvidence,
  findMetricFault,
  findMetricList,
  identifyCase,
  identifyRepeats,
  listMetrics,
  type NamedMetric,
} from "./deepeval-cases.js";

const ON_SAME_INPUT = say`The run holds several test cases with one input. Tell them apart with ${fieldOption("id", "id+name")} or,
    where both runs come from one list of cases, ${fieldOption("id", "id+order")}.`;

function wordOtherMetrics(example: string): Message {
  return say`The run holds several test cases with one input, and their metrics differ. Pick one, as in ${option("select", { scorer: example })}.`;
}

/** A table that someone made from a run, and gave ids or verdicts, is read as a table. */
function isTestCase(record: unknown): boolean {
  if (!isRecord(record) || "id" in record || "verdict" in record) return false;
  return Array.isArray(findMetricList(record));
}

/** `wrapper` holds the keys that lead to the test run. */
function buildLayout(wrapper: readonly string[]): DocumentLayout {
  const rowsPaths = ["testCases", "conversationalTestCases"].map((key) => [...wrapper, key]);
  return { recognises: (run) => rowsPaths.some((path) => isTestCase(listOf(followKeys(run, path))[0])), rowsPaths };
}

/** A case starts out as a success, so it has a verdict only if some metric could have failed it. A flaky one cannot. */
function gradeCase({ success }: Native, metrics: readonly NamedMetric[]): Native {
  const deciding = metrics
    .map(([, metric]) => metric)
    .filter((metric) => !metric.flaky && typeof metric.success === "boolean");
  return {
    verdict: deciding.length > 0 ? (success ?? null) : null,
    error: deciding.map(findMetricFault).find(Boolean) ?? null,
  };
}

/** Hallucination, bias and toxicity have passed at or under their threshold. */
function passesWhenLow({ score, threshold, success }: Native): boolean {
  if (typeof score !== "number" || typeof threshold !== "number") return false;
  return success === true ? score < threshold : success === false && score > threshold;
}

class DeepevalReader implements HarnessReader {
  private readonly choice: ScoreChoice;
  /** The metrics of the first case of each input that became a row. */
  private readonly metricsOfInput = new Map<string, string>();
  /** For each input, a case that lacks the selected metric. A later case of that input may yet have it. */
  private readonly waiting = new Map<string, [row: Native, place: number]>();

  constructor(private readonly context: HarnessContext) {
    this.choice = new ScoreChoice(context, "scorer");
    context.ruleOutRetries(ON_SAME_INPUT);
    context.markRepeats("repeatOf");
  }

  take(testCase: Native, place: number): void {
    const metrics = listMetrics(testCase);
    const [scorer, metric] = this.choice.among(metrics)[0] ?? [];
    this.requireOneOfName(metrics);
    const id = identifyCase(testCase);
    const row = {
      ...testCase,
      ...categoryIn(recordOf(testCase.metadata ?? testCase.additionalMetadata)),
      id,
      repeatOf: identifyRepeats(id, testCase),
      answer: findAnswer(testCase),
      context: findEvidence(testCase),
      ...(this.choice.wanted === undefined ? gradeCase(testCase, metrics) : { scorer, ...this.gradeMetric(metric) }),
    };
    if (this.choice.wanted === undefined || metric) {
      this.noteMetrics(row.id, metrics);
      this.waiting.delete(row.id);
      this.context.emit(row, place);
    } else if (!this.metricsOfInput.has(row.id)) this.waiting.set(row.id, [row, place]);
  }

  /** With one test case for each metric, their names and order may be alike, and only the metric tells them apart. */
  private noteMetrics(id: string, metrics: readonly NamedMetric[]): void {
    const names = metrics.map(([name]) => name).sort(byText);
    const earlier = this.metricsOfInput.get(id);
    if (earlier === undefined) this.metricsOfInput.set(id, names.join());
    else if (earlier && names[0] && earlier !== names.join() && this.choice.wanted === undefined)
      this.context.ruleOutRetries(wordOtherMetrics(names[0]));
  }

  /** Otherwise the cases that have the metric twice would drop out as if they lacked it. */
  private requireOneOfName(metrics: readonly NamedMetric[]): void {
    const { wanted } = this.choice;
    const has = (name: string | undefined): boolean => metrics.some(([own]) => own === name);
    if (wanted === undefined || has(wanted) || !has(`${wanted}-1`)) return;
    throw new InputError(
      say`${this.context.name} has ${quote(wanted)} several times in one test case. Pick one, as in ${option("select", { scorer: `${wanted}-1` })}.`,
    );
  }

  private gradeMetric(metric: Native | undefined): Native {
    if (!metric) return { verdict: null };
    const { context } = this;
    const columns = { metric, instrument: metric.evaluationModel, error: findMetricFault(metric) ?? null };
    if (context.passMark === undefined || columns.error) return { ...columns, verdict: metric.success ?? null };
    if (passesWhenLow(metric)) {
      throw new InputError(
        say`In ${context.name} a low score of ${quote(this.choice.wanted)} passes, so ${option("passAt")} would turn its verdicts over. Leave that out, or give it the other file's side.`,
      );
    }
    warnIfOverturned(context, "DeepEval", metric.score, metric.success);
    return { ...columns, verdict: metric.score };
  }

  finish(): void {
    const { choice, context } = this;
    choice.finish();
    for (const [row, place] of this.waiting.values()) context.emit(row, place);
    if (choice.wanted === undefined && choice.seen.size > 1) choice.offerScores("its whole test case does");
  }
}

/** A test run stands alone in a results folder, and under `testRunData` in `.deepeval/.latest_test_run.json`. */
export const deepeval: Harness = {
  name: "deepeval",
  runKeys: [],
  ownKeys: ["metricsData", "metricsMetadata", "actualOutput", "turns"],
  questionKeys: ["input", "expectedOutput", "retrievalContext"],
  layouts: [
    buildLayout([]),
    buildLayout(["testRunData"]),
    {
      recognises: (document) => Object.keys(document).join() === "testRunLink",
      refusal:
        "holds only the link to a DeepEval run that was uploaded. To keep a run's results, set DEEPEVAL_RESULTS_FOLDER.",
    },
  ],
  recognises: isTestCase,
  tell(row) {
    const reasons = listMetrics(row).flatMap(([name, { reason }]) => (reason ? `${name}: ${reason}` : []));
    return { question: row.input, explanation: row.metric ? recordOf(row.metric).reason : reasons.join("\n") };
  },
  reader: (context) => new DeepevalReader(context),
};
