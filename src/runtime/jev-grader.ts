import { InputError } from "../base/input-error.js";
import { option, say } from "../base/message.js";
import { requireKnownOptions } from "../base/options.js";
import { foldLabel, isPassFail, type Label, type Scale, type ScaleOptions } from "../base/scale.js";
import { quote, suggest } from "../base/words.js";
import { chooseScale } from "../responses/vocabulary.js";
import { askJev, type JevClient, type JevQuestion, type JevRequest, requireClient } from "./jev-client.js";
import type { Item } from "./log-row.js";
import { createRequestWriter } from "./name-images.js";
import { readResponse } from "./read-response.js";
import { type FirstAnswer, type Grader, type OnScale, SCALE_KEYS } from "./stage.js";

export interface JevGraderOptions<Input> {
  /** A pinned version. An alias such as `jev-latest` would change the grader and leave its identity as it was. */
  readonly model: string;
  /** What Jev reads: text, or JSON. */
  readonly state: (item: Input) => unknown;
  /** A `noul`, where yes is a pass, a `choice`, or on a scale a `score`; or a function that gives each item its own. */
  readonly question: JevQuestion | ((item: Input) => JevQuestion);
  /** The question's name in the request: `verdict` by default. */
  readonly questionName?: string | undefined;
  /** The choices that pass. Alone, they make all others fail. */
  readonly pass?: readonly string[] | undefined;
  /** The choices that fail. A choice in neither list sends the row to the trusted judge. */
  readonly fail?: readonly string[] | undefined;
  /** Dollars a million input tokens, for the row's cost where the response has no bill. */
  readonly inputPrice?: number | undefined;
}

const OPTIONS = ["model", "state", "question", "questionName", "pass", "fail", "inputPrice", ...SCALE_KEYS];

function requireQuestionOnScale(question: JevQuestion, { labels, ordered }: Scale): void {
  if (question?.type === "score") return;
  if (question?.type !== "choice")
    throw new InputError(`The question's type is ${quote(question?.type)}; expected choice(…) or score(…).`);
  const stray = Object.keys(question.criteria ?? {}).find(
    (choice) => !labels.map(foldLabel).includes(foldLabel(choice)),
  );
  if (stray !== undefined)
    throw new InputError(
      say`The choice ${quote(stray)} is not in ${option(ordered ? "scale" : "labels")}. ${suggest(stray, labels)}`,
    );
}

function requireQuestion(question: JevQuestion, scale: Scale, pass: readonly string[], fail: readonly string[]): void {
  if (!isPassFail(scale)) {
    requireQuestionOnScale(question, scale);
    return;
  }
  if (question?.type === "score")
    throw new InputError(say`A score question needs a ${option("scale")}, with one verdict for each of its levels.`);
  if (question?.type !== "noul" && question?.type !== "choice")
    throw new InputError(`The question's type is ${quote(question?.type)}; expected noul(…) or choice(…).`);
  if (question.type === "noul") {
    if (pass.length + fail.length === 0) return;
    throw new InputError("A noul question takes no pass or fail: word it so that yes is a pass.");
  }
  const labels = Object.keys(question.criteria ?? {});
  if (pass.length === 0) throw new InputError(`Say which choices pass, such as pass: [${quote(labels[0])}].`);
  const unknown = [...pass, ...fail].find((label) => !labels.includes(label));
  if (unknown !== undefined) throw new InputError(`There is no choice ${quote(unknown)}. ${suggest(unknown, labels)}`);
  const both = pass.find((label) => fail.includes(label));
  if (both !== undefined) throw new InputError(`The choice ${quote(both)} is in both pass and fail.`);
}

/**
 * A cheap judge that asks Jev one question an item. It goes by the mass of the options that mean its verdict, never by `confidence`.
 * @example
 * import { noul, TypeSafeClient } from "@typesafe-ai/sdk";
 * const options = { model: "jev-1.13.0", question: noul("Is the answer correct?") };
 * jevGrader(new TypeSafeClient(), { ...options, state: ({ answer }) => ({ answer }) }).name; // "jev-1.13.0"
 */
export function jevGrader<Input extends Item = Item>(
  client: JevClient,
  options: JevGraderOptions<Input> & ScaleOptions & OnScale,
): Required<Grader<Input, FirstAnswer<Label>>>;
export function jevGrader<Input extends Item = Item>(
  client: JevClient,
  options: JevGraderOptions<Input>,
): Required<Grader<Input, FirstAnswer>>;
export function jevGrader<Input extends Item>(
  client: JevClient,
  options: JevGraderOptions<Input> & ScaleOptions,
): Required<Grader<Input, FirstAnswer<Label>>> {
  requireKnownOptions(options, OPTIONS, "jevGrader");
  const { model, state, question, questionName = "verdict", inputPrice } = options;
  const [pass, fail] = [[options.pass ?? []].flat(), [options.fail ?? []].flat()];
  const scale = chooseScale(options);
  requireClient(client, model);
  if (typeof state !== "function") throw new InputError("state must be a function from an item to what Jev reads.");
  if (typeof question !== "function") requireQuestion(question, scale, pass, fail);
  if (inputPrice !== undefined && !(Number.isFinite(inputPrice) && inputPrice >= 0))
    throw new InputError(`inputPrice is ${quote(inputPrice)}; expected dollars a million tokens, such as 0.042.`);

  function buildRequest(item: Input): JevRequest {
    const asked = typeof question === "function" ? question(item) : question;
    requireQuestion(asked, scale, pass, fail);
    const read = state(item);
    if (read === undefined) throw new InputError(`state gave nothing for the item ${quote(item.id)}.`);
    return { state: read, questions: { [questionName]: asked }, model };
  }

  return {
    name: model,
    request: createRequestWriter(buildRequest),
    async grade(item, { signal }) {
      const request = buildRequest(item);
      const { type, criteria } = request.questions[questionName] as JevQuestion;
      const { answers, inputTokens, billed } = await askJev(client, request, signal);
      const cost = billed ?? (inputTokens * (inputPrice ?? Number.NaN)) / 1e6;
      const bill = Number.isFinite(cost) ? { cost } : {};
      if (!isPassFail(scale))
        return { ...bill, ...readResponse(answers[questionName], { scale: options.scale, labels: options.labels }) };
      const { noul, choice, probabilities } = Object(answers[questionName]);
      if (type === "noul") return { ...bill, passProbability: noul };
      const fails = fail.length > 0 ? fail.includes(choice) : Object.keys(criteria ?? {}).includes(choice);
      const verdict = pass.includes(choice) ? "pass" : fails ? "fail" : null;
      const { probability } = readResponse({ type, choice, probabilities }, { pass, fail });
      return { ...bill, verdict, probability: probability ?? Object(probabilities)[choice] };
    },
  };
}
