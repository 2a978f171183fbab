import { type Part, type Session, type Turn, tokensIn } from "../../logs/conversation.js";
import { inputTokensOf } from "../../pricing/usage.js";

/** A smaller rise may be no more than a reminder that the client added. */
const SMALLEST_GROWTH = 2000;
/** Nor does a rise count under this many times the new text, which a tokenizer and the client's framing enlarge. */
const MOST_FRAMING = 2;
/** A cache leaves out the last few tokens of a call, or rounds down to a block. */
const UNCACHED_TAIL = 256;

/** Turns that share one prefix. */
interface Stretch {
  tokens: number;
  readonly turns: Turn[];
}

/** The reported output beyond the reply's text, where the reply has reasoning that is encrypted or left empty. */
export function measureHiddenOutput({ usage, output }: Turn): number {
  const hidesSome = output.some(({ kind, tokens }) => kind === "skipped" || (kind === "assistant" && tokens === 0));
  return usage && hidesSome ? Math.max(0, usage.output - tokensIn(output)) : 0;
}

function countSkipped(parts: readonly Part[]): number {
  return parts.filter(({ kind }) => kind === "skipped").length;
}

/** How much the prefix grew between two calls, as it does when a server connects late. */
function measureGrowth(before: Turn, turn: Turn, prefix: number): number {
  if (!before.usage || !turn.usage || turn.restarts) return 0;
  const [earlier, { cacheRead }] = [inputTokensOf(before.usage), turn.usage];
  // Definitions open the input, so a call with new ones cannot read the call before from the cache.
  const keptItsStart = cacheRead >= prefix - UNCACHED_TAIL && cacheRead <= earlier + before.usage.output;
  const addsImage = countSkipped(turn.added) > countSkipped(before.output);
  const added = tokensIn(turn.added);
  const growth = inputTokensOf(turn.usage) - earlier - added - measureHiddenOutput(before);
  return keptItsStart || addsImage || growth < Math.max(SMALLEST_GROWTH, MOST_FRAMING * added) ? 0 : growth;
}

/** The first reported input, less the text that the log shows of it. */
function measureFirstGap(session: Session): number | null {
  let shown = 0;
  for (const { added, restarts, usage, omitsPrefix, lacksHistory } of session) {
    if (!omitsPrefix || lacksHistory) return null;
    shown = (restarts ? 0 : shown) + tokensIn(added);
    if (usage) return inputTokensOf(usage) - shown;
  }
  return null;
}

/** Each stretch's prefix is no more than any of its calls has room for. */
function cutIntoStretches(session: Session, firstGap: number): Stretch[] {
  let stretch: Stretch = { tokens: firstGap, turns: [] };
  const stretches = [stretch];
  let said = 0;
  for (const turn of session) {
    const before = stretch.turns.at(-1);
    const growth = before && turn.omitsPrefix ? measureGrowth(before, turn, stretch.tokens) : 0;
    if (growth > 0) {
      stretch = { tokens: stretch.tokens + growth, turns: [] };
      stretches.push(stretch);
    }
    stretch.turns.push(turn);
    // A client clears or shortens results and reasoning, so only the instructions and the user's text are surely sent.
    said = (turn.restarts ? 0 : said) + tokensIn(turn.added.filter(({ kind }) => kind === "system" || kind === "user"));
    if (turn.usage && turn.omitsPrefix) stretch.tokens = Math.min(stretch.tokens, inputTokensOf(turn.usage) - said);
  }
  return stretches;
}

/** A catalogue accounts for some of the prefix, unless it is the larger, and so cannot have been loaded. */
function withPrefix(turn: Turn, prefix: number): Turn {
  if (!turn.omitsPrefix) return turn;
  const definitions = tokensIn(turn.tools);
  if (definitions > prefix) return { ...turn, tools: null, unrecorded: prefix };
  return { ...turn, unrecorded: prefix - definitions };
}

/** Gives each turn the size of the system prompt and tools that its log leaves out. */
export function addUnrecordedPrefix(session: Session): Session {
  const firstGap = measureFirstGap(session);
  if (firstGap === null) return session;
  return cutIntoStretches(session, firstGap).flatMap(({ tokens, turns }) =>
    turns.map((turn) => withPrefix(turn, Math.max(0, tokens))),
  );
}
