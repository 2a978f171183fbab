import { option, say } from "../base/message.js";
import { isRecord, listOf, recordOf } from "../base/objects.js";
import { plural, present } from "../base/words.js";
import { isZip } from "../io/formats/formats.js";
import { categoryIn, type Harness, type Native, ScoreChoice } from "../io/records/harness.js";
import { unfinishedLogWarning } from "./inspect-header.js";

const ATTACHMENT = "attachment://";
const GRADER_FAULTS = ["grader_failed", "scoring_failed"];

/** Text, a message, or a list of either. Reasoning and images are no part of it. */
function textOf(content: unknown, attachments: Native): string {
  if (Array.isArray(content)) return present(content.map((part) => textOf(part, attachments))).join("\n");
  if (isRecord(content)) {
    const isText = content.type === undefined || content.type === "text";
    return isText ? textOf(content.content ?? content.text, attachments) : "";
  }
  const text = typeof content === "string" ? content : "";
  return text.startsWith(ATTACHMENT) ? String(attachments[text.slice(ATTACHMENT.length)] ?? text) : text;
}

/** A scorer that gives several values counts as one scorer for each, named `scorer.key`. */
function scoresIn(sample: Native): [string, Native][] {
  return Object.entries(recordOf(sample.scores)).flatMap(([name, given]): [string, Native][] => {
    const score = recordOf(given);
    return isRecord(score.value)
      ? Object.entries(score.value).map(([key, value]) => [`${name}.${key}`, { ...score, value }])
      : [[name, score]];
  });
}

/** Before 0.3.245, a grade that could not be read was stored as incorrect, and only its explanation tells. */
function graderFaultOf({ explanation, reason, metadata }: Native, attachments: Native): unknown {
  if (textOf(explanation, attachments).startsWith("Grade not found in model output")) return "grade not found";
  return [reason, recordOf(metadata).unscored_reason].find((given) => GRADER_FAULTS.includes(given as string));
}

/** An edited score's history begins with the scorer's own result, unless a person added the score. */
function wasGradedByPerson({ history }: Native): boolean {
  const entries = listOf(history).map(recordOf);
  const edits = entries.length === 1 || entries[0]?.provenance ? entries : entries.slice(1);
  return edits.some(({ value = "UNCHANGED" }) => value !== "UNCHANGED");
}

function findError(sample: Native, score: Native): unknown {
  const attachments = recordOf(sample.attachments);
  // An edit that left the value alone may still have replaced the explanation that told of the fault.
  const original = recordOf(listOf(score.history)[0]);
  const graderFault = graderFaultOf(score, attachments) ?? graderFaultOf(original, attachments);
  return sample.error || recordOf(sample.output).error || graderFault || null;
}

export const inspect: Harness = {
  name: "inspect",
  runKeys: ["scorer"],
  ownKeys: ["scores", "epoch"],
  questionKeys: ["input", "target", "choices", "metadata"],
  format: {
    name: "eval",
    recognises: (file) =>
      isZip(file) && (/\.eval$/i.test(file.name) || /^.{20,30}(_journal\/|samples\/|header\.json)/s.test(file.head)),
    load: async () => (await import("./inspect-archive.js")).evalArchive,
  },
  layouts: [
    { recognises: (log) => "eval" in log && "status" in log, rowsPaths: [["samples"]], check: unfinishedLogWarning },
  ],
  recognises: (first) =>
    "epoch" in first && "id" in first && "target" in first && (isRecord(first.scores) || isRecord(first.output)),
  tell: ({ input, score, attachments }) => ({
    question: textOf(input, recordOf(attachments)),
    explanation: textOf(recordOf(score).explanation, recordOf(attachments)),
  }),
  reader(context) {
    const choice = new ScoreChoice(context, "scorer");
    // With one epoch chosen on each side, a sample pairs with itself across them.
    const isOneEpoch = context.selected("epoch") !== undefined;
    context.markRepeats("sample");
    let [edited, invalidated] = [0, 0];
    return {
      take(sample, place) {
        const attachments = recordOf(sample.attachments);
        const output = recordOf(sample.output);
        const isRepeat = !isOneEpoch && Number(sample.epoch) > 1;
        if (sample.invalidation) invalidated += 1;
        const common = {
          ...sample,
          ...categoryIn(recordOf(sample.metadata)),
          id: isRepeat ? `${sample.id} (epoch ${sample.epoch})` : sample.id,
          sample: sample.id,
          invalidated: Boolean(sample.invalidation),
          question_hash: textOf(sample.input, attachments),
          answer: textOf(output.completion || recordOf(listOf(output.choices)[0]).message, attachments),
        };
        for (const [scorer, score = {}] of choice.among(scoresIn(sample))) {
          const isEdited = wasGradedByPerson(score);
          if (isEdited) edited += 1;
          const error = isEdited ? null : findError(sample, score);
          context.emit({ ...common, scorer, score, verdict: score.value ?? null, error }, place);
        }
      },
      finish() {
        choice.finish();
        if (edited > 0)
          context.warn(
            `${context.name} has ${plural(edited, "edited score")}, read as edited and not as the scorer gave.`,
          );
        if (invalidated > 0 && context.selected("invalidated") === undefined) {
          context.warn(
            say`${context.name} has ${plural(invalidated, "invalidated sample")}, counted like any other. To keep only the rest, add ${option("select", { invalidated: false })}.`,
          );
        }
      },
    };
  },
};
