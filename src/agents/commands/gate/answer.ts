import { count, list, plural, quote } from "../../../base/words.js";
import type { Answer } from "../../../report/answer.js";
import { cutoffText, percent, probabilityText } from "../../../report/numbers.js";
import type { GatePoint, GateVariant } from "./analyse.js";

const MOST_VARIANTS_ADVISED = 3;

function isSafe({ at, needed }: GateVariant): boolean {
  return needed > 0 && at?.neededKept === needed;
}

function shareKept({ sizeShare, kept }: GatePoint, rows: number): number {
  return sizeShare ?? kept / rows;
}

function describeSaving(point: GatePoint, rows: number): string {
  const what = point.sizeShare === null ? "all items" : "the total size";
  return `leaves out ${percent(1 - shareKept(point, rows), 0)} of ${what}`;
}

function describeUnscored({ neededUnscored }: GateVariant): string {
  return `${plural(neededUnscored, "needed item has", "needed items have")} no score`;
}

function giveVerdict(own: GateVariant, at: GatePoint): string {
  const { needed, neededUnscored, tasksWithNeeds, charted } = own;
  const threshold = cutoffText(at.threshold);
  const repeated = charted.some(({ repetitions }) => repetitions > 1) ? ", counting each repetition" : "";
  const tasks = plural(tasksWithNeeds, "task");
  if (isSafe(own))
    return `A threshold of ${threshold} is safe on ${tasksWithNeeds === 1 ? "this task" : `these ${tasks}`}: it keeps ${count(needed)} of ${plural(needed, "needed item")}${repeated}.`;
  const loss = `misses ${count(needed - at.neededKept)} of ${plural(needed, "needed item")}${repeated}, in ${count(tasksWithNeeds - at.tasksComplete)} of ${tasks}`;
  return neededUnscored > 0
    ? `No threshold is safe, because ${describeUnscored(own)}: ${threshold} ${loss}.`
    : `A threshold of ${threshold} is not safe: it ${loss}.`;
}

function adviseOnThreshold(own: GateVariant, at: GatePoint, suggested: GatePoint): string {
  if (suggested.kept === own.rows) return "With room for noise in the scores, no threshold leaves anything out.";
  const saving = describeSaving(suggested, own.rows);
  const threshold = cutoffText(suggested.threshold);
  if (at.threshold <= suggested.threshold && shareKept(at, own.rows) === shareKept(suggested, own.rows))
    return `Keep the threshold at ${cutoffText(at.threshold)}, which ${saving}.`;
  return at.threshold < suggested.threshold
    ? `You can raise the threshold to ${threshold}, which ${saving} and still allows for noise in the scores.`
    : `Set the threshold to ${threshold}, which allows for noise in the scores and ${saving}.`;
}

const CONFIRM = "confirm it on new tasks, whose needed items may score lower.";

function adviseNext({ neededUnscored, rows }: GateVariant, suggested: GatePoint): string {
  if (neededUnscored > 0) return "have the missing items scored, or always load them.";
  return suggested.kept === rows ? "reword the question, or give the scorer more context, and score again." : CONFIRM;
}

function answerOne(own: GateVariant): Answer {
  const { at, suggested, highestSafeThreshold } = own;
  if (!at || !suggested)
    return {
      headline: "No needed item has a score, so no threshold can be called safe.",
      tone: "unsure",
      next: "mark the items that each task needs, and have them scored.",
    };
  return {
    headline: giveVerdict(own, at),
    tone: isSafe(own) ? undefined : "bad",
    support: [
      `The lowest score of a needed item is ${probabilityText(highestSafeThreshold)}, so any higher threshold loses it.`,
      adviseOnThreshold(own, at, suggested),
    ],
    next: adviseNext(own, suggested),
  };
}

function adviseVariant(own: GateVariant): string {
  const opening = `With ${quote(own.variant ?? "no variant")}`;
  if (!own.suggested) return `${opening}, no needed item has a score.`;
  if (own.suggested.kept === own.rows)
    return `${opening}, only a threshold that keeps everything leaves room for noise.`;
  const caveat = own.neededUnscored > 0 ? `, but ${describeUnscored(own)}` : "";
  return `${opening}, set the threshold to ${cutoffText(own.suggested.threshold)}, which ${describeSaving(own.suggested, own.rows)}${caveat}.`;
}

function answerSeveral(variants: readonly GateVariant[]): Answer {
  const name = (some: readonly GateVariant[]): string => list(some, 4, ({ variant }) => quote(variant ?? "no variant"));
  const [safe, unsafe] = [variants.filter(isSafe), variants.filter((own) => !isSafe(own))];
  // Only a threshold that the user gave is the same for all, unless their lowest needed scores agree.
  const thresholds = new Set(variants.map(({ at }) => at?.threshold ?? null));
  const [shared = null] = thresholds.size === 1 ? thresholds : [];
  const verdict =
    shared === null
      ? `${count(safe.length)} of ${plural(variants.length, "variant")} can keep every needed item on these tasks, each at its own threshold.`
      : `On these tasks, a threshold of ${cutoffText(shared)} is ${[safe.length > 0 && `safe with ${name(safe)}`, unsafe.length > 0 && `not safe with ${name(unsafe)}`].filter(Boolean).join(", but ")}.`;
  // Those that can be made safe come first, and of those the one that keeps least.
  const rank = ({ suggested, neededUnscored, rows }: GateVariant): number =>
    suggested ? 2 * Number(neededUnscored > 0) + shareKept(suggested, rows) : 4;
  const advised = variants.toSorted((a, b) => rank(a) - rank(b)).slice(0, MOST_VARIANTS_ADVISED);
  return {
    headline: verdict,
    tone: unsafe.length > 0 ? "bad" : undefined,
    support: advised.map(adviseVariant),
    next: CONFIRM,
  };
}

/** Whether the threshold is safe, the evidence, what to set and what that saves. */
export function answerGate(variants: readonly GateVariant[]): Answer {
  return variants.length === 1 && variants[0] ? answerOne(variants[0]) : answerSeveral(variants);
}
