import { InputError } from "../../base/input-error.js";
import { option, say } from "../../base/message.js";
import { present, quote, suggest } from "../../base/words.js";
import type { Step } from "../expressions/step.js";
import type { FieldOptions } from "./file-options.js";
import { looseName } from "./paths.js";
import { listSteps, pickSteps } from "./reshape-options.js";
import { pickForSide, requireSides, type Setting, splitSide } from "./sides.js";

/** How one file's bytes become rows, once the options are resolved for its side. */
export interface FilePlan {
  readonly format?: string | undefined;
  readonly encoding?: string | undefined;
  /** The side to name in advice on its encoding. One that is given for all files would garble the others. */
  readonly encodingSide?: string | undefined;
  /** How its records are reshaped. */
  readonly steps?: readonly Step[];
}

/** `sides` are those of all of the command's files. A command with one file needs none. */
export function planFile(options: FieldOptions, side?: string, sides: readonly string[] = []): FilePlan {
  requireSides(options.encoding, sides, "encoding");
  const encoding = pickForSide(options.encoding, present([side]));
  return { format: options.format, encoding, encodingSide: side, steps: pickSteps(listSteps(options, sides), side) };
}

/** The entries of `fields`, each under the one of `names` that it spells. */
export function listFieldSettings(
  fields: FieldOptions["fields"] = {},
  names: readonly string[],
  sides: readonly string[],
): Setting[] {
  return Object.entries(fields).map(([key, path]) => {
    const { side, name: spelt } = splitSide(key.toLowerCase(), sides);
    const name = names.find((field) => looseName(field) === looseName(spelt));
    if (!name) throw new InputError(say`${quote(key)} in ${option("fields")} names no field. ${suggest(spelt, names)}`);
    return { key, side, name, value: String(path) };
  });
}
