import type { Cutoff } from "../../base/cutoff.js";
import { wordAsFlags } from "../../base/flags.js";
import { asText, type Message, MessageSet } from "../../base/message.js";
import { entriesOf } from "../../base/options.js";
import { present, quote } from "../../base/words.js";
import { type Answer, openingSections } from "../../report/answer.js";
import { type Section, section, warnings } from "../../report/blocks.js";
import { judgeRun } from "../bar/judgement.js";
import { overlaid, toSetting } from "../bar/recut.js";
import { findFailures, findMisses } from "../blocks/breaches.js";
import { detailSections } from "../blocks/comparison.js";
import { curveBlocks } from "../blocks/curve-charts.js";
import { figuresSection } from "../blocks/key-figures.js";
import { inComparison } from "../commands/study/parts.js";
import { ownSections } from "../commands/study/view.js";
import { cutoffsSection } from "../commands/sweep/view.js";
import { compareAtCutoffs } from "../measure/comparison.js";
import { measurePoint, usableCutoffs, walkCutoffs } from "../measure/curve.js";
import { findCutoffsAsRun } from "../measure/route.js";
import { findSlices, resolveCutoffs, type Slices } from "../measure/slices.js";
import { unpackTally } from "../pair/packed-tally.js";
import type { Pairing } from "../pair/pairing.js";
import { categoryOf } from "../read/row.js";
import { answerUnderBar, answerWithoutBar } from "./moved-answer.js";
import type { Changes, Cut, PageData, Panel } from "./panel.js";
import { recutSection } from "./recut-section.js";
import { type Filter, NO_FILTER, rowListSection } from "./row-list.js";

function areSame(left: Cut["cutoffs"], right: Cut["cutoffs"]): boolean {
  return [...left].every(([part, cutoff]) => right.get(part) === cutoff);
}

/** The parts of a report that follow the sliders. The command line and the page both draw them with this. */
export class LiveView {
  readonly slices: Slices;
  /** The bar's cutoffs or, with no bar, the opening ones: these stay marked. */
  readonly marked: Cut["cutoffs"];
  /** The categories that the candidate has rows in. */
  readonly filled: ReadonlySet<string>;
  /** What a slice that was not moved stays at. */
  private readonly base: Cut["setting"];
  private readonly pairing: Pairing;
  private readonly initialCut: Cut;
  private readonly shownAtFirst: readonly string[];
  /** Names this panel, where a page may have several. */
  private readonly subject: string | undefined;

  constructor(
    private readonly page: PageData,
    readonly panel: Panel,
  ) {
    const { options, bar, controls, name } = panel;
    this.shownAtFirst = controls.filter(({ isShown }) => isShown).map((control) => control.name);
    this.subject = { sweep: undefined, study: `In ${name}`, choose: `With ${name}` }[page.layout];
    const tally = unpackTally(panel.tally);
    this.pairing = { ...panel, tally, disagreements: [], inputs: [], warnings: [], commandLine: null };
    this.slices = findSlices(tally, options.groups);
    this.marked = resolveCutoffs(this.slices, bar ? bar.content.cutoffs : options.cutoff);
    this.filled = new Set(tally.filter(({ step }) => step !== "onlyReference").map(categoryOf));
    const hasCutoffs = entriesOf(options.cutoff).length > 0;
    this.base = hasCutoffs ? options.cutoff : toSetting(this.slices, findCutoffsAsRun(tally));
    this.initialCut = this.measure(options.cutoff);
  }

  cutAt(changes: Changes): Cut {
    if (Object.keys(changes).length === 0) return this.initialCut;
    const cut = this.measure(overlaid(this.slices, this.base, changes));
    return { ...cut, isMoved: !areSame(cut.cutoffs, this.initialCut.cutoffs) };
  }

  private measure(setting: Cut["setting"]): Cut {
    const [{ options, bar }, { goal }] = [this.panel, this.page];
    // No slider changes the warning of an unfair sample, so the report's own stands.
    const compared = compareAtCutoffs(this.pairing, { ...options, cutoff: setting }, this.pairing.tally, []);
    const judgement = bar && judgeRun(this.pairing.tally, bar.content, setting);
    const breaches = judgement ? findFailures(judgement) : goal && findMisses(compared.comparison, goal);
    return { ...compared, setting, judgement, breaches, isMoved: false };
  }

  /** The one cutoff that all of some categories have; undefined where they differ. */
  sharedCutoff(cutoffs: Cut["cutoffs"], members: readonly string[]): Cutoff | null | undefined {
    const [first, ...others] = new Set(
      members.filter((member) => this.filled.has(member)).map((member) => cutoffs.get(member)),
    );
    return others.length === 0 ? first : undefined;
  }

  /** As a page opens: with no filter, and no slider added. */
  sectionsAt(cut: Cut): Section[] {
    return [...this.headlinesAt(cut, this.shownAtFirst), ...this.detailsAt(cut, NO_FILTER)];
  }

  /** What stands around the sliders. `shown` names the slices that have one. */
  headlinesAt(cut: Cut, shown: readonly string[]): Section[] {
    const [{ subject, panel }, { comparison, breaches }] = [this, cut];
    return [
      ...this.openingAt(cut),
      figuresSection(comparison, { subject, remark: this.describeStanding(cut), hasBar: panel.bar !== null, breaches }),
      recutSection(panel, this.slices, cut, shown),
    ];
  }

  detailsAt(cut: Cut, filter: Filter): Section[] {
    const [{ comparison }, { name, position }, { layout, points }] = [cut, this.panel, this.page];
    return present([
      ...(layout === "study" ? Object.values(ownSections(name, position, comparison)) : detailSections(comparison)),
      points && cutoffsSection(points, comparison),
      rowListSection(this.panel, cut, filter, this.subject),
    ]);
  }

  /** The cutoffs are not part of the curves, so these are drawn once. */
  curvesSection(): Section {
    const [{ tally }, { options, bar }] = [this.pairing, this.panel];
    const points = walkCutoffs(tally, options, usableCutoffs(tally, 150), (cutoff, ledger) =>
      ledger.accounts
        .filter(({ name }) => name === null || this.shownAtFirst.includes(name))
        .map((account) => measurePoint(cutoff, ledger, account)),
    );
    const marked = bar && compareAtCutoffs(this.pairing, { ...options, cutoff: bar.content.cutoffs }).comparison;
    const blocks = curveBlocks(points.reverse().flat(), this.initialCut.comparison, { marked, withOverall: false });
    return section("curves", null, blocks);
  }

  private describeStanding({ cutoffs, isMoved }: Cut): string {
    const { bar, remark } = this.panel;
    if (bar && areSame(cutoffs, this.marked))
      return `These are the ${bar.standing === "registered" ? "registered" : bar.standing === "amended" ? "amended bar's" : "bar's own"} cutoffs.`;
    return isMoved || bar ? "This is a re-cut, chosen after looking." : remark;
  }

  /** Nothing of the report's own answer may stand above another setting's figures. */
  private openingAt(cut: Cut): Section[] {
    const [{ answer, caveats, concludes, panels, lead }, warned] = [this.page, this.warningsAt(cut)];
    if (this.panel === panels[lead] && !cut.isMoved)
      return [...answer, section("warnings", null, [caveats, warnings(warned)]), section("own-answer", null)];
    const emptied = answer.slice(1).map(({ id }) => section(id, null));
    const concluded = concludes && [answer.map(({ blocks }) => blocks), caveats];
    const keptAtHand = section("own-answer", "The report's own answer, at its own cutoffs", concluded);
    return [...openingSections(this.answerElsewhere(cut), warned), ...emptied, keptAtHand];
  }

  private answerElsewhere(cut: Cut): Answer {
    const { answer, bar, isExactEverywhere } = this.panel;
    if (answer && !cut.isMoved) return answer;
    if (!bar || !cut.judgement) return answerWithoutBar(this.page, this.panel, cut, this.subject);
    const counts = { tally: this.pairing.tally, isExactEverywhere };
    return answerUnderBar(counts, bar, cut, cut.judgement, areSame(cut.cutoffs, this.marked), this.subject);
  }

  /** The report's warnings, less those that these cutoffs end, with those that they bring. */
  private warningsAt(cut: Cut): Message[] {
    const label = (warning: Message): Message =>
      this.page.layout === "study" ? inComparison(this.panel.name, warning) : warning;
    // The report's own may be worded for the library or for the command line.
    const inBothWordings = (some: readonly Message[]): MessageSet =>
      new MessageSet(some.flatMap((warning) => [warning, wordAsFlags(warning)]));
    const [atFirst, now] = [this.initialCut, cut].map((own) => own.warnings.map(label)) as [Message[], Message[]];
    const [wasThere, isThere] = [inBothWordings(atFirst), inBothWordings(now)];
    const kept = this.page.warnings.filter((warning) => isThere.has(warning) || !wasThere.has(warning));
    const known = this.panel === this.page.panels[this.page.lead] ? wasThere : new MessageSet(kept);
    // A study says a warning once, and names the other comparisons that it goes for.
    const shared = kept.map(asText).filter((text) => text.includes(quote(this.panel.name)));
    const isSaid = (warning: Message): boolean =>
      known.has(label(warning)) || shared.some((text) => text.includes(asText(warning)));
    const brought = cut.warnings.filter((warning) => !isSaid(warning) && !isSaid(wordAsFlags(warning))).map(label);
    return [...kept, ...brought.map((warning) => (this.panel.command ? wordAsFlags(warning) : warning))];
  }
}
