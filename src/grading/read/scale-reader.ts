import { option, say } from "../../base/message.js";
import { isPassFail, type Label, MOST_LABELS, type Scale } from "../../base/scale.js";
import { list, quote } from "../../base/words.js";
import { isMissing } from "../../io/records/values.js";
import type { VerdictOptions } from "../../responses/vocabulary.js";
import { buildSpeller, type Fault, LabelReader, type VerdictReader } from "./labels.js";

/** Turns one column's values into a scale's labels. A value outside them is an error. */
class ScaleReader implements VerdictReader {
  readonly hasLabels = false;
  readonly hasScores = false;
  readonly mismatch = undefined;
  readonly cautions = [];
  private readonly spell: (value: unknown) => string;
  private readonly bySpelling: ReadonlyMap<string, Label>;
  /** Each with the first place where it stood. */
  private readonly unknown = new Map<string, number>();

  constructor(
    private readonly field: string,
    private readonly scale: Scale,
  ) {
    this.spell = buildSpeller(scale.labels.map((label) => [label]));
    this.bySpelling = new Map(
      scale.labels.flatMap((label) => [label, this.spell(label)].map((spelling) => [spelling, label])),
    );
  }

  read(value: unknown, place: number): Label | null {
    if (value === undefined || value === null) return null;
    // A scale may have a label such as "none", which would otherwise stand for a missing value.
    const label = this.bySpelling.get(value as string) ?? this.bySpelling.get(this.spell(value));
    if (label !== undefined || isMissing(value)) return label ?? null;
    if (this.unknown.size < MOST_LABELS && !this.unknown.has(this.spell(value)))
      this.unknown.set(this.spell(value), place);
    return null;
  }

  get fault(): Fault | undefined {
    const [first] = this.unknown;
    if (!first) return undefined;
    const strays = [...this.unknown.keys()];
    const name = this.scale.ordered ? "scale" : "labels";
    const isContinuous =
      strays.length === MOST_LABELS || strays.filter((label) => /^-?\d*\.\d+$/.test(label)).length > 1;
    const remedy = isContinuous
      ? say`For a continuous score, give the lowest that passes with ${option("passAt")}, in place of ${option(name)}.`
      : say`Add it to ${option(name)} if it is a verdict, or else mend the row.`;
    const others = strays.length > 1 ? ` Nor is ${list(strays.slice(1), 6, quote)}.` : "";
    return {
      place: first[1],
      message: say`${this.field} is ${quote(first[0])}, which is not among ${list(this.scale.labels, 12, quote)}.${others} ${remedy}`,
    };
  }
}

export function openVerdictReader(field: string, scale: Scale, rules: VerdictOptions): VerdictReader {
  return isPassFail(scale) ? new LabelReader(field, rules) : new ScaleReader(field, scale);
}
