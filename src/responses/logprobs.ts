import { listOf, recordOf } from "../base/objects.js";
import type { Label } from "../base/scale.js";
import { CLOSING, type FoundLabel, LONGEST_LABEL, OPENING } from "./match-label.js";
import { fromBytes, locateToken, readToken, type Token, toBytes } from "./tokens.js";
import { judgeScore, type Vocabulary } from "./vocabulary.js";

/** A token can bring punctuation with it, as `":true` and `Yes,` do. */
const LEAD = new RegExp(`^(?:${OPENING.source}|[:：>])+`);
const TRAIL = new RegExp(`(?:${CLOSING.source}|[,;<}])+$`);

/** The verdict that some bytes spell, in any case or spacing, and all the verdicts that they may be the start of. */
interface Match {
  readonly spelled: Label | undefined;
  readonly begun: readonly Label[];
}

/** A reply's tokens, with a way to match the labels that compete at its verdict. */
interface LabelledTokens {
  readonly tokens: readonly unknown[];
  match(bytes: string): Match;
}

/** A stray "T" or "1" is seldom a verdict, so the usual one-letter spellings count only beside another. */
function listRivals(isOneLetter: boolean, { spellings, named }: Vocabulary): Map<string, Label> {
  const rivals = [...spellings].filter(([rival]) => rival.length > 1 || isOneLetter || named.has(rival));
  return new Map(rivals.map(([rival, verdict]) => [toBytes(rival), verdict]));
}

function matchBytes(bytes: string, labels: ReadonlyMap<string, Label>, vocabulary: Vocabulary): Match {
  if (bytes.length > LONGEST_LABEL) return { spelled: undefined, begun: [] };
  const [text, { fold, passAt }] = [fromBytes(bytes), vocabulary];
  const isPartOfLetter = text.includes("\ufffd");
  const forms = isPartOfLetter
    ? [bytes.replace(/^[ \n"*:]+/, "")]
    : [text, text.replace(LEAD, "")].map((form) => toBytes(fold(form)));
  const word = fold(text.replace(LEAD, "").replace(TRAIL, ""));
  const spelled = judgeScore(word, passAt) ?? labels.get(forms[0] as string) ?? labels.get(toBytes(word));
  const begun = [...labels].filter(([label]) => forms.some((form) => form !== "" && label.startsWith(form)));
  return { spelled, begun: [...new Set(begun.map(([, verdict]) => verdict))] };
}

/** A run's replies have much the same few tokens at their verdicts. */
const remembered = new WeakMap<Vocabulary["spellings"], Map<string, Match>>();
const MOST_REMEMBERED = 10_000;

function buildMatcher(isOneLetter: boolean, vocabulary: Vocabulary): LabelledTokens["match"] {
  const matches = remembered.get(vocabulary.spellings) ?? new Map<string, Match>();
  remembered.set(vocabulary.spellings, matches);
  let rivals: ReadonlyMap<string, Label> | undefined;
  return (bytes) => {
    const key = `${isOneLetter}${bytes}`;
    const known = matches.get(key);
    if (known) return known;
    rivals ??= listRivals(isOneLetter, vocabulary);
    const match = matchBytes(bytes, rivals, vocabulary);
    if (matches.size < MOST_REMEMBERED) matches.set(key, match);
    return match;
  };
}

/** The token that was written, once, and the other `top_logprobs`. A 0 with none, or only blank ones, is a placeholder, and measures nothing. */
function listAlternatives(recorded: unknown): Token[] {
  const written = readToken(recorded);
  const top = listOf(recordOf(recorded).top_logprobs).map(readToken);
  const itself =
    top.find(
      ({ bytes, probability }) => bytes.trim() === written.bytes.trim() && probability === written.probability,
    ) ?? top.find(({ bytes }) => bytes === written.bytes);
  const others = top.filter((token) => token !== itself);
  return others.every(({ bytes }) => bytes === "") && written.probability === 1
    ? [{ ...written, probability: Number.NaN }]
    : [written, ...others];
}

/**
 * Each verdict's mass at one token, after the bytes `before`. Where the token written begins several labels, as "1"
 * does 1 and 10, the next token's alternatives divide its mass among them.
 */
function sumMasses(labelled: LabelledTokens, index: number, before: string): Map<Label, number> {
  const masses = new Map<Label, number>();
  const add = (verdict: Label, mass: number): unknown => masses.set(verdict, (masses.get(verdict) ?? 0) + mass);
  const written = readToken(labelled.tokens[index]).bytes;
  for (const { bytes, probability } of listAlternatives(labelled.tokens[index])) {
    // The pronoun would otherwise pass for the start of "incorrect".
    if (before === "" && bytes !== written && bytes.trim() === "I" && !labelled.match("I").spelled) continue;
    const { spelled, begun } = labelled.match(before + bytes);
    if (bytes === written && begun.length > 1 && index + 1 < labelled.tokens.length) {
      for (const [verdict, share] of sumMasses(labelled, index + 1, before + bytes)) add(verdict, probability * share);
      continue;
    }
    const endsWord = before !== "" && !/^[\p{L}\p{N}]/u.test(fromBytes(bytes));
    const verdict =
      spelled ?? (begun.length === 1 ? begun[0] : undefined) ?? (endsWord ? labelled.match(before).spelled : undefined);
    if (verdict !== undefined) add(verdict, probability);
  }
  return masses;
}

/** Rounded logprobs may add up to a little over 1. Beyond this they are no distribution. */
const MOST_MASS = 1.01;

/** The sum of exponentials is off in its last digits, which must not move a row across a cutoff. */
export function dropNoise(probability: number): number | undefined {
  return Number.isNaN(probability) ? undefined : Math.min(1, Math.round(probability * 1e12) / 1e12);
}

/** The verdict's mass at the token where its label starts: all other mass is doubt. Undefined where the tokens cannot say. */
export function weighLabel(
  found: FoundLabel,
  text: string,
  tokens: readonly unknown[],
  vocabulary: Vocabulary,
): number | undefined {
  const written = tokens.map(readToken);
  const index = locateToken(written, text, found.start, found.end);
  const token = written[index];
  if (!token) return undefined;
  // The start of "0.9" says nothing of the side of a pass mark on which it ends.
  const isScore = judgeScore(found.spelling, vocabulary.passAt) !== undefined;
  if (isScore && !token.bytes.includes(text.slice(found.start, found.end))) return undefined;
  const labelled = { tokens, match: buildMatcher(found.spelling.length === 1, vocabulary) };
  const masses = sumMasses(labelled, index, "");
  let own = masses.get(found.verdict);
  if (own === undefined || [...masses.values()].reduce((sum, mass) => sum + mass, 0) > MOST_MASS) return undefined;
  // Where "**" was written before the label, another verdict may have competed with that.
  for (let at = index - 1; /^[\s*_`"'[:]+$/.test(written[at]?.bytes ?? ""); at -= 1) {
    const rivals = [...sumMasses(labelled, at, "")].filter(([verdict]) => verdict !== found.verdict);
    own *= rivals.reduce((left, [, mass]) => Math.max(0, left - mass), 1);
  }
  return dropNoise(own);
}
