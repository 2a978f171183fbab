import { InputError } from "../../base/input-error.js";
import { option, say } from "../../base/message.js";
import { list, quote } from "../../base/words.js";
import { RecordError } from "../../io/files/place.js";
import { FieldFinder, listColumns } from "../../io/records/field-finder.js";
import { looseName } from "../../io/records/paths.js";
import type { Setting } from "../../io/records/sides.js";
import { readName } from "../../io/records/values.js";

/** Keeps the records of one run, in a file that holds several. A file without the column keeps all of its rows. */
export class Selection {
  readonly finder: FieldFinder;
  private readonly seen: Set<string>[];
  private readonly keptWithout: boolean[] = [];

  constructor(private readonly settings: readonly Setting[]) {
    this.finder = new FieldFinder(settings.map(({ key, name }) => ({ name: key, path: name, byName: false })));
    this.seen = settings.map(() => new Set());
  }

  wanted(key: string): string | undefined {
    return this.settings.find(({ name }) => looseName(name) === key)?.value.trim();
  }

  keeps(record: Record<string, unknown>): boolean {
    if (this.settings.length === 0) return true;
    const values = this.finder.find(record);
    const matches = this.settings.map(({ name, value: wanted }, index) => {
      if (!this.finder.isFound(index)) {
        this.keptWithout[index] = true;
        return true;
      }
      if (this.keptWithout[index])
        throw new RecordError(say`earlier rows lack ${quote(name)}, so ${option("select")} cannot tell their run.`);
      const value = readName(values[index], name) ?? "";
      const seen = this.seen[index] as Set<string>;
      if (seen.size < 100) seen.add(value);
      return value === (readName(wanted, name) ?? "");
    });
    return matches.every(Boolean);
  }

  /** The keys of the settings that this file could answer. */
  finish(name: string, kept: number): string[] {
    const absent = this.settings.find(({ side }, index) => side && !this.finder.isFound(index));
    if (absent)
      throw new InputError(`${name} has no ${quote(absent.name)} to select by. ${listColumns(this.finder.columns)}`);
    if (kept === 0) {
      const choices = this.settings.map(
        (setting, index) => `${setting.name} is ${list([...(this.seen[index] ?? [])].map(quote))}`,
      );
      const asked = list(this.settings.map(({ key, value }) => `${key} ${quote(value)}`));
      throw new InputError(
        say`No row of ${name} matches ${option("select")}, which asks for ${asked}. In that file, ${choices.join("; ")}.`,
      );
    }
    return Object.keys(this.finder.found);
  }
}
