import { InputError } from "../../base/input-error.js";
import { type Message, option, say } from "../../base/message.js";
import { isPassFail, type Scale } from "../../base/scale.js";
import type { Base } from "../measure/fair-sample.js";
import { type Cell, findDisagreement } from "../pair/tally.js";

export const LIMIT_TESTS = ["minAgreement", "maxFlipped", "maxShift", "maxMissed"] as const;
export type LimitTest = (typeof LIMIT_TESTS)[number];

/** One promise: that errors of some kind are at most a share of some rows. */
export interface Limit {
  readonly test: LimitTest;
  /** As it was written, so for an agreement the share that must be right. */
  readonly bound: number;
  /** Null counts every disagreement. */
  readonly direction: "lenient" | "strict" | null;
}

export const BASE_OF: Readonly<Record<LimitTest, Base>> = {
  minAgreement: "handled",
  maxFlipped: "all",
  maxShift: "all",
  maxMissed: "failed",
};

/** A shift is limited in each direction by itself: the two may cancel on these rows, and not on the next. */
const DIRECTIONS_OF: Readonly<Record<LimitTest, readonly Limit["direction"][]>> = {
  minAgreement: [null],
  maxFlipped: [null],
  maxShift: ["lenient", "strict"],
  maxMissed: ["lenient"],
};

/** A bar's criterion, or a command's options. What is not a number sets no limit. */
export type WrittenLimits = { readonly [Test in LimitTest]?: number | string | null | undefined };

export function listLimits(written: WrittenLimits): Limit[] {
  return LIMIT_TESTS.flatMap((test) => {
    const bound = written[test];
    return typeof bound === "number" ? DIRECTIONS_OF[test].map((direction) => ({ test, bound, direction })) : [];
  });
}

/** For a row that the cheap judge handles. */
export function isError(cell: Cell, direction: Limit["direction"]): boolean {
  const found = findDisagreement(cell);
  return direction === null ? found !== null : found === direction;
}

/** `name` words a test as the user wrote it: as an option, or as a key of a bar. */
export function requireFittingScale(scale: Scale, limits: readonly Limit[], name: (test: LimitTest) => Message): void {
  const directed = limits.find(({ direction }) => direction !== null);
  if (!directed || isPassFail(scale)) return;
  const what = directed.test === "maxShift" ? "the change in a pass rate" : "the failures that pass";
  throw new InputError(
    say`${name(directed.test)} limits ${what}, and these verdicts are not pass or fail. Limit the flipped verdicts in its place, or set a pass mark with ${option("passAt")}.`,
  );
}
