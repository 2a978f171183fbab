import { quote, shorten } from "../base/words.js";
import { REASONS } from "../responses/shape.js";
import { readError } from "./thrown-error.js";

/**
 * `passing`: an outage, a rate limit, a time-out or a malformed answer. `overLong` and `moderated`: the fault of one
 * row. `configuration`: it would fail every call. `refused`: a request was rejected, and the error does not say why.
 */
export type Failure = "passing" | "overLong" | "moderated" | "configuration" | "refused";

/** Stops a batch in which a judge keeps failing. */
export class Outage extends Error {}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), "i");
}

const OVER_LONG = anyOf(
  /too.(long|large|big|many.tokens)|context.(length|window)/,
  /(tokens?|length|size)(.limit)?.exceeded|exceed.{0,40}(token|length|context)/,
);

const MODERATED = anyOf(
  /moderat(ion|ed)|(input|prompt|content|message).{0,20}flagged|prompt.injection/, // OpenRouter, OpenAI
  /content.(filter|policy|management)|ResponsibleAIPolicy/, // Azure, Anthropic
  /prohibited.content|safety.(system|filter|reasons)/,
);

/** Money, or a day's allowance, has run out: waiting a minute will not help. */
const EXHAUSTED = anyOf(
  /insufficient.(quota|credit|balance|funds)|credit.balance|credits.are.depleted|billing.(error|not.active)/,
  /(spend(ing)?|usage|billing.hard|billing|key).(limit|cap\b)|budget.{0,20}exceeded/,
  /per.?day|daily.(limit|quota)|limit: 0\b/, // Gemini gives a model that the plan lacks a limit of 0
);

const BAD_SETUP = anyOf(
  /(unknown|invalid|unsupported|no.such|not.a.valid).model|model.identifier/,
  /model.{0,80}(not.found|not.exist|not.supported)/,
  /api.?key|security.token|quota/,
  /max_tokens.is.too.large|tokens.you.requested/, // The limit on the reply, which no row changes
);

const NO_PERMISSION = /permission|access.denied|not.authori[sz]ed|have.access|unsupported.country/i;

export function messageOf(error: unknown): string {
  const { message } = Object(error);
  return typeof message === "string" && message !== "" ? shorten(message, 300) : quote(error);
}

export function toOutage(finding: string, lastFailure: unknown): Outage {
  return new Outage(`${finding} The last failure: ${messageOf(lastFailure)}`, { cause: lastFailure });
}

/** A 429 is a rate limit unless it says otherwise. Many rate limits speak of "quota" or "too many tokens". */
function classifyTooManyRequests(words: string): Failure {
  // OpenAI, where one request is larger than a whole minute's allowance.
  if (/request.too.large/i.test(words)) return "overLong";
  // OpenAI's sentence for an empty account is also Gemini's for a busy minute.
  const isOutOfQuota =
    /exceeded.your.current.quota/i.test(words) && !/per.?minute|resource.exhausted|gemini/i.test(words);
  return isOutOfQuota || EXHAUSTED.test(words) ? "configuration" : "passing";
}

function classifyRejection(status: number, words: string): Failure {
  if (MODERATED.test(words)) return "moderated";
  if (EXHAUSTED.test(words) || BAD_SETUP.test(words)) return "configuration";
  if (status === 403 && NO_PERMISSION.test(words)) return "configuration";
  return OVER_LONG.test(words) ? "overLong" : "refused";
}

/** An error in a stream, or a reply that `readResponse` found to be a refusal. Its message may quote the reply. */
function classifyWithoutStatus(words: string, codes: string): Failure {
  if (words === REASONS.refused || MODERATED.test(codes)) return "moderated";
  if (EXHAUSTED.test(codes)) return "configuration";
  return OVER_LONG.test(codes) ? "overLong" : "passing";
}

export function classifyFailure(error: unknown): Failure {
  // By name, since a module of judges and the command line each load a copy of the class.
  if (Object(error).name === "InputError") return "configuration";
  const { status, words, codes } = readError(error);
  if (status === undefined) return classifyWithoutStatus(words, codes);
  if (status >= 500 || status === 408 || status === 409) return "passing";
  if (status === 401 || status === 402 || status === 404) return "configuration";
  if (status === 413) return "overLong";
  return status === 429 ? classifyTooManyRequests(words) : classifyRejection(status, words);
}

export function isSetupsFault(error: unknown): boolean {
  return classifyFailure(error) === "configuration";
}

/** The judge is sound, and will never take this row. */
export function isRowsFault(error: unknown): boolean {
  const failure = classifyFailure(error);
  return failure === "overLong" || failure === "moderated";
}
