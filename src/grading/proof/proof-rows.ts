import { type Cutoff, clears } from "../../base/cutoff.js";
import { InputError } from "../../base/input-error.js";
import { type BySlice, REST } from "../../base/options.js";
import { quote } from "../../base/words.js";
import { FairSample } from "../measure/fair-sample.js";
import { type Cell, countRows, isCheckable, listCategories, type Tally } from "../pair/tally.js";
import { categoryOf, UNCATEGORISED } from "../read/row.js";

function hasProbability({ probability }: Cell): boolean {
  return probability !== null;
}

/** The rows of a slice that a proof may rest on, and the categories that they leave untested. */
export class ProofRows {
  readonly sample: FairSample;
  /** The checked rows that the cheap judge could handle, highest probability first. */
  readonly asked: Tally;
  /** The same, less those of the categories that are too thin to test. */
  readonly tested: Tally;
  /** Comparable rows that stay with the trusted judge at any cutoff, since their category is untested. */
  readonly direct: Tally;
  /** The share of those that counts. They cannot flip, so more of them than of other rows would dilute the flips. */
  private readonly directShare: number;
  private readonly categories: readonly string[];
  /** The highest probability at which each category has a row to test. */
  private readonly testedFrom = new Map<string, number | null>();

  /** `isAsked` tells the rows that the cheap judge could handle. In a tested category any other is from an outage. */
  constructor(cells: Tally, isAsked: (cell: Cell) => boolean = hasProbability) {
    const [sampled, asked, others]: [Cell[], Cell[], Cell[]] = [[], [], []];
    const oneOfEach = new Map<string | null, Cell>();
    for (const cell of cells) {
      if (cell.step !== "onlyReference" || cell.category !== null) oneOfEach.set(cell.category, cell);
      if (!isAsked(cell)) {
        others.push(cell);
        continue;
      }
      // A log's audits were drawn at a recorded rate, so they are a fair sample already.
      if (cell.step !== "unpaired") sampled.push(cell);
      if (!isCheckable(cell)) continue;
      asked.push(cell);
      if (!this.testedFrom.has(categoryOf(cell))) this.testedFrom.set(categoryOf(cell), cell.probability);
    }
    this.categories = listCategories([...oneOfEach.values()]);
    this.sample = new FairSample(sampled);
    const { thin } = this.sample;
    for (const category of thin.keys()) this.testedFrom.delete(category);
    this.asked = asked;
    this.tested = thin.size === 0 ? asked : asked.filter((cell) => !thin.has(categoryOf(cell)));

    const unasked = others.filter((cell) => cell.step !== "onlyReference" && !this.testedFrom.has(categoryOf(cell)));
    this.direct = unasked.filter(({ step }) => step === "comparable");
    const directRows = countRows(this.direct);
    this.directShare = directRows && Math.min(1, (this.sample.rate * countRows(unasked)) / directRows);
  }

  /** How many of some rows count as evidence. */
  count(counts: (cell: Cell) => boolean): number {
    return countRows(this.asked, counts) + Math.floor(this.directShare * countRows(this.direct, counts) + 1e-9);
  }

  /** A cutoff of 0 asks whether a category is tested at any. */
  listUntested(cutoff: number): string[] {
    return this.categories.filter((category) => !clears(this.testedFrom.get(category) ?? null, cutoff));
  }

  /** The strictest cutoff at which each category is tested. */
  get openings(): Map<string, Cutoff> {
    return new Map(this.categories.map((category) => [category, this.testedFrom.get(category) ?? "never"]));
  }

  /** A cutoff for all rows, but for the untested categories. */
  settingAt(cutoff: number): BySlice<Cutoff> {
    const untested = new Set(this.listUntested(cutoff));
    if (untested.size === 0) return cutoff;
    if (this.categories.includes(REST))
      throw new InputError(
        `A category is named ${quote(REST)}, which in a list of cutoffs stands for the rest. Rename it.`,
      );
    // A grader in production knows rows with no category only as the rest, so the tested ones are named in their place.
    if (untested.has(UNCATEGORISED)) {
      const tested = this.categories.filter((category) => !untested.has(category));
      return Object.fromEntries([[REST, "never"], ...tested.map((category) => [category, cutoff])]);
    }
    return Object.fromEntries([[REST, cutoff], ...[...untested].map((category) => [category, "never"])]);
  }
}
