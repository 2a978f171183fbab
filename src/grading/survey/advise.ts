import { type Message, option, say } from "../../base/message.js";
import { USUAL_LABELS } from "../../base/verdict.js";
import { list, quote, sentences } from "../../base/words.js";
import { toNumber } from "../../io/records/values.js";
import type { ReadOptions } from "../read/options.js";
import type { PlannedReading } from "../read/plan.js";
import type { Column } from "./columns.js";
import { NAMES_AN_ID } from "./id-columns.js";
import { draftProposal, PLACEHOLDER, type Proposal, tryProposal } from "./proposal.js";
import { type Survey, surveyFile } from "./survey-file.js";

const NAMES_AN_ANSWER = /\b(answer|response|outputs?|completion|pred|prediction|generation)$/;
const NAMES_A_GRADE = /\b(verdict|grade|label|judge?ment|decision|rating|score|status|outcome|winner)$/;
const MOST_COLUMNS = 8;

/** Free text may be an answer, which no message holds, so only numbers, usual labels, and what is named as an id or a grade are shown. */
function showColumn({ path, words, values }: Column, { answerPath }: Survey, areLabels: boolean): string {
  const few = [...new Set(values)].filter((value) => (value ?? "") !== "").slice(0, 3);
  const isShort = (value: unknown): boolean => typeof value !== "object" && /^\S{1,30}$/.test(String(value));
  const mayShow = (value: unknown): boolean =>
    (areLabels && NAMES_A_GRADE.test(words)) || NAMES_AN_ID.test(words)
      ? isShort(value)
      : toNumber(value) >= 0 || USUAL_LABELS.has(String(value).toLowerCase());
  const isShown = path !== answerPath && !NAMES_AN_ANSWER.test(words) && few.every(mayShow);
  return isShown ? `${quote(path)} (${few.map(quote).join(", ")})` : quote(path);
}

function listCandidates(file: Survey): string {
  const { ownIds, ids, verdicts, grades } = file;
  const offer = (field: string, columns: readonly Column[]): string =>
    columns.length > 0
      ? `For the ${field}, it has ${list(columns, MOST_COLUMNS, (column) => showColumn(column, file, field === "verdict"))}.`
      : `No column looks like the ${field}.`;
  return sentences(!ownIds && offer("id", ids), (!grades || verdicts.length > 0) && offer("verdict", verdicts));
}

function describeFiles(files: readonly Survey[]): string[] {
  const findings = files.map(listCandidates);
  if (new Set(findings).size === 1) return findings.slice(0, 1);
  return files.map(({ name }, at) => (findings[at] ? `In ${name}: ${findings[at]}` : ""));
}

/** A path that the user gave under the same key is to be replaced. */
function writeOptions(proposal: Proposal, given: ReadOptions): Message {
  const replaced = Object.keys(proposal.fields ?? {}).flatMap((key) => given.fields?.[key] ?? []);
  const options = Object.entries(proposal).map(([name, value]) => option(name, value));
  return say`add${replaced.length > 0 ? ` in place of ${list(replaced.map(quote))}` : ""}: ${sentences(...options)}`;
}

function askForColumns(files: readonly Survey[], options: ReadOptions, proposal: Proposal): Message {
  const needsRule = ({ grades, verdicts }: Survey): boolean =>
    (!grades || "steps" in grades) && verdicts.some(({ holds }) => holds !== "verdicts");
  const onRule = say`Scores or labels also need ${option("passAt")}, ${option("scale")} or ${option("pass")}; the probability of a pass goes in the field pass_probability.`;
  return sentences(
    files.some(needsRule) && onRule,
    say`Choose each ${PLACEHOLDER}, and ${writeOptions(proposal, options)}`,
  );
}

async function offerIfItReads(files: readonly Survey[], options: ReadOptions, proposal: Proposal): Promise<Message> {
  const refusal = await tryProposal(files, options, proposal);
  return refusal === undefined
    ? say`These options read the first rows. If they are right, ${writeOptions(proposal, options)}`
    : say`Name yours with ${option("fields")}. A trial of the likeliest failed: ${refusal}`;
}

/** The options that the files' first rows settle, once tried, or else the columns to choose from. Undefined with neither. */
export async function advise({ files: sources, options }: PlannedReading): Promise<Message | undefined> {
  // A repeat is read with the reference's settings.
  const files = await Promise.all(sources.filter(({ plan }) => plan.role !== "repeat").map(surveyFile));
  const unplaced = files.find(({ places }) => places.length > 1);
  if (unplaced) {
    const side = files.length > 1 ? unplaced.plan.side : undefined;
    const choices = list(unplaced.places, MOST_COLUMNS, (place) => option("rows", side ? { [side]: place } : place));
    return say`The rows of ${unplaced.name} may be in several places. Add one of ${choices}`;
  }
  if (files.every(({ ids, verdicts, places }) => ids.length + verdicts.length + places.length === 0)) return undefined;
  const proposal = draftProposal(files);
  const isOpen = Object.values(proposal.fields ?? {}).includes(PLACEHOLDER);
  const outcome = isOpen ? askForColumns(files, options, proposal) : await offerIfItReads(files, options, proposal);
  return sentences(...describeFiles(files), outcome);
}
