import { type Message, say } from "../base/message.js";
import { type Maybe, present } from "../base/words.js";
import { type Block, type Blocks, type Section, section, type Tone, text, type View, warnings } from "./blocks.js";

/** What a report opens with, for someone who has not read the method. Each part is one sentence. */
export interface Answer {
  readonly headline: Message;
  readonly tone?: Tone | undefined;
  /** The evidence and the saving, most important first. What does not fit is left to the report's detail. */
  readonly support?: readonly Maybe<Message>[];
  /** What may change the reader's decision. It follows the support, and what does not fit becomes a warning. */
  readonly caveats?: readonly Maybe<Message>[];
  /** What to do, as it follows "Next:". */
  readonly next?: Maybe<Message>;
  /** Five by default. An opening on a judge has one more, for the way that its errors lean. */
  readonly mostSentences?: number;
  /** A few lines that stand between it and the warnings. */
  readonly more?: Blocks;
}

/** All that an answer says, for a place with no limit on room. */
export function listSentences({ headline, support = [], caveats = [], next }: Answer): Message[] {
  return present([headline, ...support, ...caveats, next && say`Next: ${next}`]);
}

/** The start of every report. */
export function openingSections(
  answer: Answer,
  messages: readonly Message[] = [],
): [answer: Section, warnings: Section] {
  const { headline, tone, support = [], caveats = [], next, mostSentences = 5 } = answer;
  const shown = present([...support, ...caveats]).slice(0, mostSentences - present([headline, next]).length);
  const overflow = present(caveats).filter((caveat) => !shown.includes(caveat));
  const rest = [...shown, next && say`Next: ${next}`].map((sentence) => text(sentence));
  const warned = overflow.map((caveat): Block => ({ kind: "warning", text: caveat, isCaveat: true }));
  return [
    section("answer", null, [{ kind: "finding", tone, text: headline }, rest]),
    section("warnings", null, [warned, warnings(messages)]),
  ];
}

export function keepOpening(view: View): View {
  return { ...view, title: "", sections: view.sections.filter(({ id }) => id === "answer" || id === "warnings") };
}
