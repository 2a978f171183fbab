import { InputError } from "../../base/input-error.js";
import { option, say } from "../../base/message.js";
import { pick } from "../../base/objects.js";
import { present, quote } from "../../base/words.js";
import type { Step } from "../../io/expressions/step.js";
import type { FieldSpec } from "../../io/records/field-finder.js";
import { type FilePlan, listFieldSettings } from "../../io/records/file-plan.js";
import { looseName } from "../../io/records/paths.js";
import type { Source } from "../../io/records/records.js";
import { listSteps, pickSteps } from "../../io/records/reshape-options.js";
import {
  haveOneName,
  keepForSide,
  pickForSide,
  requireSides,
  type Setting,
  splitSide,
} from "../../io/records/sides.js";
import type { VerdictOptions } from "../../responses/vocabulary.js";
import {
  FIELDS,
  type ReadOptions,
  type Role,
  SHEET_FIELDS,
  SHOWN_FIELDS,
  SIDE_TABLE_FIELDS,
  VERDICT_RULES,
} from "./options.js";

// The one place where reading options meet sides. All that reads a run takes its plan, and no options.

export interface RunFile {
  readonly source: Source;
  readonly role: Role;
  /** The name that its settings go under: by default its role's. A repeat is read like the reference. */
  readonly side?: string;
  /** Tells it from other files of its side, in `encoding`, `passAt` and `verdictKey`. */
  readonly alias?: string;
  /** Its text may have been through a CSV file that recut wrote, and so have an apostrophe against formulas. */
  readonly mayBeGuarded?: boolean;
}

/** How one run is read. It is plain data, so that a thread can take it and a cache can go by it. */
export interface ReadingPlan extends FilePlan, Pick<RunFile, "mayBeGuarded"> {
  readonly role: Role;
  readonly side: string;
  /** Its alias, if any, and its side. */
  readonly names: readonly string[];
  readonly steps: readonly Step[];
  /** One for each of `FIELDS`, in its order. */
  readonly fields: readonly FieldSpec[];
  readonly shownFields: readonly FieldSpec[];
  /** The fields that were named for this side alone, which the file must therefore have. */
  readonly ownFields: readonly Setting[];
  readonly select: readonly Setting[];
  readonly rules: VerdictOptions;
}

export interface PlannedFile {
  readonly source: Source;
  readonly plan: ReadingPlan;
}

/** The entries of the options whose keys may start with a side. */
export interface Settings {
  readonly fields: readonly Setting[];
  readonly select: readonly Setting[];
  readonly steps: readonly Step[];
}

/** A command's files, and what it was asked for, against which the runs are checked. */
export interface PlannedReading extends Settings {
  readonly files: readonly [PlannedFile, ...PlannedFile[]];
  readonly options: ReadOptions;
}

const USUAL_SIDES = ["reference", "candidate", "questions"];

export function listSettings(options: ReadOptions, sides: readonly string[] = USUAL_SIDES): Settings {
  return {
    fields: listFieldSettings(options.fields, [...FIELDS, ...SHOWN_FIELDS], sides),
    select: Object.entries(options.select ?? {}).map(([key, value]) => ({
      ...splitSide(key, sides),
      value: String(value),
    })),
    steps: listSteps(options, sides),
  };
}

/** These only name or group a row, so their column may serve another field as well. */
const LABELLING_FIELDS: readonly string[] = ["id", "category", "cluster", "system", ...SHOWN_FIELDS];

/** Opik's `scoring_failed` stands beside the 0 that it voids, however deep that is. */
function besideVerdict(name: string, settings: readonly Setting[]): string | undefined {
  const path = settings.find((given) => given.name === "verdict" || given.name === "pass_probability")?.value;
  return path?.includes(".") && !path.includes("+") ? path.replace(/[^.]*$/, name) : undefined;
}

/** One spec for each of `FIELDS`, in its order. */
function listFieldSpecs(role: Role, settings: readonly Setting[]): FieldSpec[] {
  return FIELDS.map((name) => {
    if (role === "questions" ? !SIDE_TABLE_FIELDS.includes(name) : SHEET_FIELDS.includes(name))
      return { name, byName: false };
    const setting = settings.find((given) => given.name === name);
    // A column that was given another meaning loses its own: `verdict=answer` must not compare verdicts as answers.
    const isTaken =
      !LABELLING_FIELDS.includes(name) &&
      settings.some(
        (given) =>
          given.name !== name && !LABELLING_FIELDS.includes(given.name) && looseName(given.value) === looseName(name),
      );
    return {
      name,
      path: setting?.value ?? (name === "scoring_failed" ? besideVerdict(name, settings) : undefined),
      byName: name !== "system" && !isTaken && !setting?.side && setting?.value !== "",
    };
  });
}

function sideOf({ role, side }: RunFile): string {
  return side ?? (role === "repeat" ? "reference" : role);
}

function planRun(file: RunFile, settings: Settings, options: ReadOptions, isAlone: boolean): ReadingPlan {
  const { role, alias = role === "repeat" && role } = file;
  const side = sideOf(file);
  const names = present([alias, side]);
  const fields = keepForSide(settings.fields, side, haveOneName);
  const encoding = pickForSide(options.encoding, names);
  return {
    role,
    side,
    names,
    mayBeGuarded: file.mayBeGuarded,
    format: options.format,
    encoding,
    encodingSide: isAlone && encoding === undefined ? undefined : names[0],
    steps: pickSteps(settings.steps, side),
    fields: listFieldSpecs(role, fields),
    shownFields: SHOWN_FIELDS.map((name) => {
      const path = fields.find((given) => given.name === name)?.value;
      return { name, path, byName: path !== "" };
    }),
    ownFields: fields.filter((setting) => setting.side && setting.value !== ""),
    select: keepForSide(settings.select, side, haveOneName),
    rules: {
      ...pick(options, ...VERDICT_RULES),
      passAt: pickForSide(options.passAt, names),
      verdictKey: pickForSide(options.verdictKey, names),
    },
  };
}

/** Resolves the options into one plan for each file. A setting for a side that no file has is refused. */
export function planReading(runs: readonly RunFile[], options: ReadOptions): PlannedReading {
  const { duplicates } = options;
  if (duplicates !== undefined && duplicates !== "first" && duplicates !== "last")
    throw new InputError(say`${option("duplicates")} is ${quote(duplicates)}; expected first or last.`);
  const sides = runs.map(sideOf);
  const settings = listSettings(options, [...sides, ...USUAL_SIDES]);
  const files = runs.map((run) => ({ source: run.source, plan: planRun(run, settings, options, runs.length === 1) }));
  const names = files.flatMap(({ plan }) => plan.names);
  requireSides(options.encoding, names, "encoding");
  const { fields, select, steps } = settings;
  const stray = [...fields, ...select, ...steps].find(({ side }) => side && !sides.includes(side));
  if (stray) throw new InputError(`${quote(stray.key)} is a setting for the ${stray.side} file, and there is none.`);
  return { ...settings, files: files as [PlannedFile], options };
}
