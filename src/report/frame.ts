import type { Message } from "../base/message.js";
import type { ResultOf } from "../base/result.js";
import { type Maybe, present } from "../base/words.js";
import { type Answer, openingSections } from "./answer.js";
import { type Section, section, type View } from "./blocks.js";
import { type Definition, methodSection, subtitleOf, warningsOf } from "./method.js";

/** What a command has to tell. By default the subtitle names the result's inputs, and the warnings are its own. */
interface Contents extends Omit<View, "subtitle" | "sections"> {
  readonly subtitle?: string;
  readonly answer: Answer;
  readonly warnings?: readonly Message[];
  readonly detail?: readonly Maybe<Section>[];
  /** Without these, the report has no section on its method and inputs. */
  readonly terms?: readonly Maybe<Definition>[];
}

/** Every report has the same frame: the answer, the warnings, the detail, and last the method. */
export function frame(result: ResultOf<string>, contents: Contents): View {
  const { answer, warnings = warningsOf(result), detail = [], terms, ...heading } = contents;
  const [opening, warned] = openingSections(answer, warnings);
  const more = answer.more && section("finding", null, answer.more);
  const sections = present([opening, more, warned, ...detail, terms && methodSection(result.inputs, terms)]);
  return { subtitle: subtitleOf(result.inputs), ...heading, sections };
}
