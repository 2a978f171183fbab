import { InputError } from "../base/input-error.js";
import { isRecord, listOf, recordOf } from "../base/objects.js";
import { quote } from "../base/words.js";
import {
  categoryIn,
  type Harness,
  type HarnessContext,
  type HarnessReader,
  type Native,
  ScoreChoice,
  warnIfOverturned,
} from "../io/records/harness.js";
import { type Grade, gradeAssertions, gradeTest, isWeightless, nameAssertions } from "./promptfoo-assertions.js";
import { SuspectReasons } from "./promptfoo-faults.js";
import { identifyRepeats, identifyTest, Namesakes } from "./promptfoo-tests.js";

/** `ResultFailureReason.ERROR`: the provider failed, not the answer. */
const PROVIDER_ERROR = 2;

const UNGRADED: Grade = { verdict: null, score: null, fault: undefined, failReasons: [] };

function findProviderError({ failureReason, gradingResult, error, response }: Native): unknown {
  const hasFailed = failureReason === PROVIDER_ERROR || (!gradingResult && error) || recordOf(response).error;
  return hasFailed ? error || "provider error" : undefined;
}

/** A test that passes says only that all of its assertions did, so theirs are the reasons. */
function explainGrade({ reason, componentResults }: Native): unknown {
  const reasons = listOf(componentResults).map((result) => recordOf(result).reason);
  return [...new Set(reasons.filter(Boolean))].join("\n") || reason;
}

class PromptfooReader implements HarnessReader {
  private readonly choice: ScoreChoice;
  private readonly namesakes = new Namesakes();
  private readonly suspects = new SuspectReasons();
  private hasWeightless = false;

  constructor(private readonly context: HarnessContext) {
    this.choice = new ScoreChoice(context, "scorer");
    context.markRepeats("repeatOf");
  }

  take(result: Native, place: number): void {
    // promptfoo's `cost` is the model's under test, not the grader's.
    const { cost, ...others } = result;
    const [givenProvider, givenPrompt] = [recordOf(result.provider), recordOf(result.prompt)];
    const id = identifyTest(result);
    const provider = givenProvider.label || givenProvider.id;
    const prompt = givenPrompt.label ?? givenPrompt.display ?? givenPrompt.raw;
    const repeatIndex = this.namesakes.countRepeat([id, provider, prompt], result);
    const { grade, columns } = this.gradeChoice(result);
    const error = findProviderError(result) ?? grade.fault ?? null;
    if (error === null) {
      if (grade.verdict === false) this.suspects.addRow(grade.failReasons);
      warnIfOverturned(this.context, "promptfoo", grade.score, grade.verdict);
    }
    const row = {
      ...others,
      ...categoryIn({ ...recordOf(result.metadata), ...recordOf(recordOf(result.testCase).metadata) }),
      ...columns,
      id,
      provider,
      prompt,
      repeatIndex: result.repeatIndex ?? repeatIndex,
      repeatOf: identifyRepeats([id, provider, prompt], result),
      provider_cost: cost,
      answer: recordOf(result.response).output ?? null,
      verdict: (this.context.passMark === undefined ? grade.verdict : grade.score) ?? null,
      error,
    };
    this.context.emit(row, place);
  }

  /** The grade of the whole test or of the selected assertions, and the columns that say which. */
  private gradeChoice(result: Native): { grade: Grade; columns?: Native } {
    const { choice, context } = this;
    const named = nameAssertions(recordOf(result.gradingResult));
    const [scorer, chosen = []] = choice.among(named)[0] ?? [];
    this.hasWeightless ||= named.some(([, results]) => results.some(isWeightless));
    if (choice.wanted === undefined) return { grade: gradeTest(result) };
    const grade = chosen.length > 0 ? gradeAssertions(chosen) : UNGRADED;
    if (chosen.length < 2) return { grade, columns: { scorer, assertion: chosen[0] } };
    context.warn(
      `In ${context.name} the metric ${quote(scorer)} has several assertions in one test, and passes where all of them do.`,
    );
    const assertion = { pass: grade.verdict, score: grade.score, componentResults: chosen };
    return { grade, columns: { scorer, assertion } };
  }

  finish(): void {
    const { choice, context } = this;
    choice.finish();
    const ignoring = this.hasWeightless ? ", whatever its assertions of weight 0 say" : "";
    if (choice.wanted === undefined && (choice.seen.size > 1 || ignoring))
      choice.offerScores(`its whole test does${ignoring}`);
    const onSuspects = this.suspects.warning(context.name);
    if (onSuspects) context.warn(onSuspects);
    if (this.namesakes.remedy) context.ruleOutRetries(this.namesakes.remedy);
  }
}

export const promptfoo: Harness = {
  name: "promptfoo",
  runKeys: ["provider", "prompt"],
  ownKeys: ["gradingResult", "testCase", "vars", "provider"],
  questionKeys: ["vars"],
  layouts: [
    {
      recognises: (output) => "evalId" in output || Array.isArray(recordOf(output.results).results),
      rowsPaths: [["results", "results"]],
    },
  ],
  refuseExport({ name, head }) {
    const hasProviderColumn = /^[^\n]*,"?\[[^[\]\n]+\] /.test(head);
    if (!hasProviderColumn || !/\b(PASS|FAIL)\b/.test(head)) return;
    throw new InputError(
      `${name} looks like promptfoo's CSV export, which hides grader errors and alters answers. Use its JSON: promptfoo eval -o results.json`,
    );
  },
  recognises: (first) => "success" in first && isRecord(first.provider) && isRecord(first.prompt),
  tell: ({ vars, testCase, assertion, gradingResult }) => ({
    question: vars ?? recordOf(testCase).vars,
    explanation: explainGrade(recordOf(assertion ?? gradingResult)),
  }),
  reader: (context) => new PromptfooReader(context),
};
