import type { Cutoff } from "../../base/cutoff.js";
import type { Message } from "../../base/message.js";
import type { BySlice } from "../../base/options.js";
import type { Answer } from "../../report/answer.js";
import type { Block, Section } from "../../report/blocks.js";
import type { Judgement } from "../bar/judgement.js";
import type { Recuttable } from "../bar/recuttable.js";
import type { Breaches, Goal } from "../blocks/breaches.js";
import type { ComparedAtCutoffs } from "../measure/comparison.js";
import type { SweepPoint } from "../measure/curve.js";

/** A slider, and the slice that it sets. */
export interface Control {
  /** A group, a category, or `*` for all rows. */
  readonly name: string;
  readonly members: readonly string[];
  /** The loosest cutoff that its rows allow. */
  readonly lowest: number;
  /** Whether the page opens with it. The reader may add any other. */
  readonly isShown: boolean;
}

/** Everything that a page needs to re-cut one comparison. */
export interface Panel extends Recuttable {
  /** What a review or a proof concluded at its cutoffs, where the report's own answer is about another panel. */
  readonly answer: Answer | null;
  /** The loosest cutoff that is proved to keep the goal. */
  readonly proved: number | null;
  readonly controls: readonly Control[];
}

export interface PageData {
  readonly layout: "sweep" | "study" | "choose";
  readonly panels: readonly Panel[];
  readonly lead: number;
  /** The report's answer, which stands while the lead is at its own cutoffs. */
  readonly answer: readonly Section[];
  /** What that answer had no room for. It stands among the warnings, and goes where the answer does. */
  readonly caveats: readonly Block[];
  readonly warnings: readonly Message[];
  /** Whether a review, a proof or a choice stands behind that answer, which is then kept at hand after a move. */
  readonly concludes: boolean;
  readonly goal: Goal | null;
  /** The lines of a sweep's table of cutoffs. */
  readonly points: readonly SweepPoint[] | null;
}

/** One comparison at the reader's cutoffs. */
export interface Cut extends ComparedAtCutoffs {
  readonly setting: BySlice<Cutoff> | undefined;
  readonly isMoved: boolean;
  /** Against the pass bar, where there is one. */
  readonly judgement: Judgement | null;
  readonly breaches: Breaches | null;
}

/** What a reader has changed, by control. */
export type Changes = Readonly<Record<string, Cutoff>>;
