import { isDeepStrictEqual } from "node:util";
import type { InputError } from "../../base/input-error.js";
import { fieldOption, type Message, say } from "../../base/message.js";
import { pick } from "../../base/objects.js";
import { quote } from "../../base/words.js";
import type { Step } from "../../io/expressions/step.js";
import { looseName } from "../../io/records/paths.js";
import { RESHAPE_OPTIONS } from "../../io/records/reshape-options.js";
import { haveOneName, type Setting } from "../../io/records/sides.js";
import type { Pairing } from "../pair/pairing.js";
import { type ReadOptions, readingFlags, readingIn, VERDICT_RULES, withoutReferenceSide } from "../read/options.js";
import { listSettings } from "../read/plan.js";
import type { BarFile } from "./bar-file.js";
import type { Bar } from "./bar-schema.js";

/** The options given with some runs. With a candidate and no reference, they are for a log alone. */
export type GivenReading = ReadOptions & { readonly reference?: unknown; readonly candidate?: unknown };

/** The reading options that a bar has for these runs. A log alone has no reference, and may have its own columns. */
export function findFixedReading(bar: Bar, { reference, candidate }: GivenReading): ReadOptions {
  if (reference !== undefined || candidate === undefined) return readingIn(bar);
  return bar.readsLogs === false ? readingIn(pick(bar, "scale", "labels", "tolerance")) : withoutReferenceSide(bar);
}

/** What a bar fixes, and what the user gave that it leaves open. */
export function readingOver(fixed: ReadOptions, given: ReadOptions): ReadOptions {
  const closed = [VERDICT_RULES, RESHAPE_OPTIONS].filter((together) => together.some((key) => key in fixed)).flat();
  return {
    ...readingIn(given),
    ...Object.fromEntries(closed.map((key) => [key, undefined])),
    ...fixed,
    fields: { ...given.fields, ...fixed.fields },
    select: { ...given.select, ...fixed.select },
  };
}

/** Whether two settings can apply to one file. */
function mayMeet(one: Pick<Setting, "side">, other: Pick<Setting, "side">): boolean {
  return !one.side || !other.side || one.side === other.side;
}

/** The reading options in force, and those among them that the bar does not fix. What it fixes cannot be overridden. */
export function readingUnder(bar: BarFile, given: GivenReading): { reading: ReadOptions; notFixed: string[] } {
  const fixed = findFixedReading(bar.data, given);
  const fixedFlags = new Set(readingFlags(fixed));
  const notFixed = readingFlags(given).filter((flag) => !fixedFlags.has(flag));
  const refuse = (key: string): InputError =>
    bar.errorAt(
      [key],
      `the bar fixes ${quote(key)}, so it cannot be given another way here. Leave it out, or amend the bar.`,
    );
  const [own, asked] = [listSettings(fixed), listSettings(given)];
  for (const key of ["fields", "select"] as const) {
    const isOverridden = (setting: Setting): boolean =>
      asked[key].some(
        (other) => haveOneName(setting, other) && setting.value !== other.value && mayMeet(setting, other),
      );
    if (own[key].some(isOverridden)) throw refuse(key);
  }
  // A bar that fixes one rule for verdicts, or one way of reshaping, fixes all.
  for (const together of [VERDICT_RULES, RESHAPE_OPTIONS, ["duplicates"], ["encoding"], ["format"]] as const) {
    const flagsOf = (options: ReadOptions): string[] => readingFlags(pick(options, ...together)).sort();
    const key = together.find((name) => name in fixed);
    if (key && flagsOf(given).length > 0 && !isDeepStrictEqual(flagsOf(given), flagsOf(fixed))) throw refuse(key);
  }
  const isBypassed = (step: Step): boolean =>
    asked.fields.some(
      (field) =>
        looseName(field.name) === looseName(step.column) &&
        looseName(field.value) !== looseName(field.name) &&
        fixed.fields?.[field.key] !== field.value &&
        mayMeet(field, step),
    );
  if (own.steps.some(isBypassed)) throw refuse("derive");
  // It makes every agreement easier, so it cannot be chosen once the results are in.
  if (given.tolerance && fixed.tolerance === undefined)
    throw bar.errorAt(
      [],
      `the bar sets no tolerance, so the runs cannot be judged with one of ${given.tolerance}. Leave it out, or add the scale and its tolerance to the bar.`,
    );
  return { reading: readingOver(fixed, given), notFixed };
}

/** A bar's rules for verdicts are for the runs that it was measured on, so a log alone may have no use for them. */
export function findRulesThatMustGovern(given: GivenReading, inForce: ReadOptions): ReadOptions {
  return given.reference === undefined ? given : inForce;
}

/** A log that is read by its own columns would otherwise count clustered rows as independent, in silence. */
export function warnOfLostClusters({ readsLogs, fields }: Bar, { inputs }: Pick<Pairing, "inputs">): Message[] {
  const column = listSettings({ fields }).fields.find(({ name, value }) => name === "cluster" && value !== "")?.value;
  if (readsLogs !== false || column === undefined || inputs.some((input) => "cluster" in input.fields)) return [];
  return [
    say`The bar's runs had clusters, and none are read here, so every row counts as independent and the evidence is overstated. Add ${fieldOption("cluster", column)}.`,
  ];
}
