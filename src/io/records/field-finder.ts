import { fieldOption, say } from "../../base/message.js";
import { count, list, quote } from "../../base/words.js";
import { LIMITS } from "../files/limits.js";
import { RecordError } from "../files/place.js";
import { hasLostDigits, parseExactly } from "../formats/json-text.js";
import { buildGetter, type Getter, listHeads, looseName } from "./paths.js";

/** Where to look for one field. */
export interface FieldSpec {
  readonly name: string;
  /** The user's path, if one was given. */
  readonly path?: string | undefined;
  /** Whether a column of the field's own name serves in a file that lacks the path. */
  readonly byName: boolean;
}

interface Slot {
  readonly spec: FieldSpec;
  readonly index: number;
  atPath?: Getter | undefined;
  atName?: Getter | undefined;
  foundAt?: "path" | "name";
}

/** Finds fields in records whose columns are learnt as they come: in JSON, any row may bring a new one. */
export class FieldFinder {
  readonly columns = new Set<string>();
  private readonly looseColumns = new Map<string, string[]>();
  private readonly heads: ReadonlySet<string>;
  private readonly slots: readonly Slot[];
  private readonly values: unknown[];
  private active: readonly Slot[] = [];

  constructor(specs: readonly FieldSpec[]) {
    this.slots = specs.map((spec, index) => ({ spec, index }));
    this.values = specs.map(() => undefined);
    this.heads = new Set(
      specs.flatMap(({ name, path, byName }) => [...(path ? listHeads(path) : []), ...(byName ? listHeads(name) : [])]),
    );
  }

  wants(column: string): boolean {
    return this.heads.has(looseName(column));
  }

  /** Each spec's value, undefined where the record has none. The array is reused by the next call. */
  find(record: Record<string, unknown>): readonly unknown[] {
    for (const key in record) if (!this.columns.has(key)) this.learn(key);
    for (const slot of this.active) {
      let value = slot.atPath?.(record);
      if (value !== undefined) {
        if (slot.foundAt === "name") throw mixedColumns(slot.spec);
        slot.foundAt = "path";
      } else if (slot.atName && slot.foundAt !== "path") {
        value = slot.atName(record);
        if (value !== undefined) slot.foundAt = "name";
      }
      this.values[slot.index] = value;
    }
    return this.values;
  }

  /** The same, with every digit of a long integer. `json` is the record's source text, where it has one. */
  findExactly(record: Record<string, unknown>, json: string | undefined): readonly unknown[] {
    const values = this.find(record);
    if (json === undefined || !this.active.some(({ index }) => hasLostDigits(values[index]))) return values;
    return this.find(parseExactly(json) as Record<string, unknown>);
  }

  isFound(index: number): boolean {
    return this.slots[index]?.foundAt !== undefined;
  }

  /** Which column each field was found in. */
  get found(): Record<string, string> {
    return Object.fromEntries(
      this.slots.flatMap(({ spec: { name, path }, foundAt }) => {
        const column = foundAt === "path" ? path : foundAt && this.looseColumns.get(looseName(name))?.[0];
        return column === undefined ? [] : [[name, column]];
      }),
    );
  }

  private learn(key: string): void {
    if (this.columns.size === LIMITS.columns) {
      throw new RecordError(`the rows have more than the limit of ${count(LIMITS.columns)} different columns.`);
    }
    this.columns.add(key);
    if (!this.wants(key)) return;
    this.looseColumns.set(looseName(key), [...(this.looseColumns.get(looseName(key)) ?? []), key]);
    for (const slot of this.slots) {
      slot.atPath = slot.spec.path ? buildGetter(slot.spec.path, this.looseColumns) : undefined;
      slot.atName = slot.spec.byName ? buildGetter(slot.spec.name, this.looseColumns) : undefined;
    }
    this.active = this.slots.filter((slot) => slot.atPath ?? slot.atName);
  }
}

function mixedColumns({ name, path }: FieldSpec): RecordError {
  return new RecordError(
    say`this row has ${quote(path)}, but earlier rows lacked it and were read from ${quote(name)}.
      Say which file it is for, such as ${fieldOption(`candidate.${name}`, path)}.`,
  );
}

export function listColumns(columns: Iterable<string>): string {
  return `Its columns are ${list([...columns].map(quote), 40) || "none"}.`;
}
