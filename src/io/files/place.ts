import { InputError, LayoutError } from "../../base/input-error.js";
import { asText, type Message, say } from "../../base/message.js";

export type Unit = "line" | "item" | "row";

/** How to turn a row's place into words. */
export interface Whereabouts {
  readonly name: string;
  /** What a place counts. */
  readonly unit: Unit;
  /** A folder's files; none for one file. */
  readonly shards: readonly string[];
  /** For records whose places in the file are not known. */
  readonly nameRecord?: ((place: number) => string) | undefined;
}

/** A place in a folder is its shard's index times this, plus the place in that shard. */
export const SHARD_PLACES = 2 ** 32;

/** "run.jsonl, line 7". */
export function placeIn({ name, unit, shards, nameRecord }: Whereabouts, place: number): string {
  if (nameRecord) return nameRecord(place);
  return `${shards[Math.floor(place / SHARD_PLACES)] ?? name}, ${unit} ${place % SHARD_PLACES}`;
}

/** A fault in one record. Whoever knows the record's place turns it into an `InputError`. */
export class RecordError extends Error {
  constructor(readonly detail: Message) {
    super(asText(detail));
  }

  at(place: string): InputError {
    return new InputError(say`${place}: ${this.detail}`);
  }
}

/** One that becomes a `LayoutError`. */
export class RecordLayoutError extends RecordError {
  constructor(
    private readonly finding: Message,
    private readonly advice: Message,
  ) {
    super(say`${finding} ${advice}`);
  }

  override at(place: string): InputError {
    return new LayoutError(say`${place}: ${this.finding}`, this.advice);
  }
}

export function errorAt(name: string, unit: Unit, place: number, message: Message): InputError {
  return new InputError(say`${name}, ${unit} ${place}: ${message}`);
}
