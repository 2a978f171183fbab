import { fieldOption, say } from "../../base/message.js";
import { isRecord } from "../../base/objects.js";
import { list, quote } from "../../base/words.js";
import { type FieldSpec, listColumns } from "../../io/records/field-finder.js";
import { looseName } from "../../io/records/paths.js";
import type { FieldName } from "../read/options.js";
import { COMPARED_FIELDS, SUMMED_FIELDS } from "./count-columns.js";
import type { Column } from "./dialects.js";
import { EngineRefusal } from "./refusal.js";

/** A place in a record that may hold keys. With no steps, the record itself. */
export type Parent = readonly (string | number)[];

/** Where a run's fields are. */
export interface RunPlan {
  readonly id: readonly Column[];
  readonly fields: ReadonlyMap<FieldName, Column>;
  /** For each field, the id included: a column's name under which the usual rules find that field. */
  readonly labels: ReadonlyMap<FieldName, string>;
  /** Where a key that no row has shown yet could change this plan. */
  readonly watched: readonly Parent[];
}

export function valueAt(record: unknown, path: Parent): unknown {
  return path.reduce<unknown>((outer, step) => {
    if (typeof step === "number") return Array.isArray(outer) ? outer.at(step) : undefined;
    return isRecord(outer) && Object.hasOwn(outer, step) ? outer[step] : undefined;
  }, record);
}

/** Turns the loose names of fields into the exact ones that SQL needs, by the keys that rows are known to have. */
export class RunColumns {
  private readonly known = new Map<string, { parent: Parent; keys: Set<string> }>();

  constructor(
    private readonly name: string,
    private readonly specs: readonly FieldSpec[],
    private readonly sample: readonly unknown[],
  ) {}

  learn(parent: Parent, keys: readonly string[]): void {
    for (const key of keys) this.keysAt(parent).add(key);
  }

  get topLevel(): string[] {
    return [...this.keysAt([])];
  }

  plan(): RunPlan {
    const found = this.specs.flatMap((spec) => this.findField(spec) ?? []);
    const id = found.find(({ field }) => field === "id")?.columns;
    if (!id)
      throw new EngineRefusal(
        say`${this.name} has no id: name it with ${fieldOption("id")}. ${listColumns(this.topLevel)}`,
      );
    const others = found.filter(({ field }) => field !== "id");
    for (const { field, columns, label } of others) {
      if (columns.length > 1)
        throw new EngineRefusal(`In SQL only the id can be made of several columns, not ${field}.`);
      if (field === "answer_hash" || field === "recut_key")
        throw new EngineRefusal(`${this.name} is a sheet of labels.`);
      const isReduced = field === "error" || COMPARED_FIELDS.includes(field) || SUMMED_FIELDS.includes(field);
      const twin = found.find((other) => other.field !== field && other.label === label);
      if (isReduced && twin)
        throw new EngineRefusal(`In SQL, ${quote(label)} cannot be both ${field} and ${twin.field}.`);
    }
    return {
      id,
      fields: new Map(others.map(({ field, columns }) => [field, columns[0] as Column])),
      labels: new Map(found.map(({ field, label }) => [field, label])),
      watched: [...this.known.values()].map(({ parent }) => parent),
    };
  }

  private keysAt(parent: Parent): Set<string> {
    const place = JSON.stringify(parent);
    const keys =
      this.known.get(place)?.keys ??
      new Set(
        this.sample
          .map((record) => valueAt(record, parent))
          .filter(isRecord)
          .flatMap(Object.keys),
      );
    this.known.set(place, { parent: [...parent], keys });
    return keys;
  }

  private findField({
    name,
    path,
    byName,
  }: FieldSpec): { field: FieldName; columns: Column[]; label: string } | undefined {
    const spelling = [path, byName && name].find((own) => own && this.findColumns(own));
    const columns = spelling && this.findColumns(spelling);
    if (!spelling || !columns) return undefined;
    const [[column, ...steps]] = columns as [Column];
    const startsByName = spelling !== name && byName && valueAt(this.sample[0], [column, ...steps]) === undefined;
    if (startsByName && this.findColumns(name))
      throw new EngineRefusal(`${this.name} has its ${name} in one column at first, and in another later.`);
    return { field: name as FieldName, columns, label: columns.length + steps.length > 1 ? spelling : column };
  }

  /** As `buildGetter` reads a path: a column of that very name first, then `a+b`, then `a.b`. */
  private findColumns(path: string): Column[] | undefined {
    const whole = this.findKey([], path);
    if (whole !== undefined && path.includes(".") && this.findNested(path))
      throw new EngineRefusal(`${this.name} has ${quote(path)} both as a column's name and as a path.`);
    if (whole !== undefined) return [[whole]];
    const parts = path.includes("+")
      ? path.split("+").map((part) => this.findColumns(part.trim())?.[0])
      : [this.findNested(path)];
    return parts.every((part) => part !== undefined) ? parts : undefined;
  }

  private findNested(path: string): Column | undefined {
    const steps: (string | number)[] = [];
    const names = path.split(".");
    for (const [at, step] of names.entries()) {
      const dotted = names.slice(at + 1).map((_name, more) => names.slice(at, at + more + 2).join("."));
      if (dotted.some((key) => key !== path && this.findKey(steps, key) !== undefined))
        throw new EngineRefusal(`SQL does not read ${quote(path)}, which passes a key with a dot in it.`);
      const isIndex = steps.length > 0 && /^(0|-?[1-9]\d*)$/.test(step) && this.keysAt(steps).size === 0;
      const exact = isIndex ? Number(step) : this.findKey(steps, step);
      if (exact === undefined && step === "length") throw new EngineRefusal(`SQL does not read ${quote(path)}.`);
      if (exact === undefined) return undefined;
      steps.push(exact);
    }
    return steps as unknown as Column;
  }

  private findKey(parent: Parent, name: string): string | undefined {
    const keys = [...this.keysAt(parent)].filter((key) => looseName(key) === looseName(name));
    if (keys.length > 1)
      throw new EngineRefusal(`${this.name} spells one column in several ways: ${list(keys, 4, quote)}.`);
    return keys[0];
  }
}
