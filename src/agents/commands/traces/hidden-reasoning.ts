import { type Session, type Turn, tokensIn } from "../../logs/conversation.js";
import { inputTokensOf } from "../../pricing/usage.js";

/** The reported output beyond the reply's text, where the reply has reasoning that is encrypted or left empty. */
export function measureHiddenOutput({ usage, output }: Turn): number {
  const hidesSome = output.some(({ kind, tokens }) => kind === "skipped" || (kind === "assistant" && tokens === 0));
  return usage && hidesSome ? Math.max(0, usage.output - tokensIn(output)) : 0;
}

/** Input that is earlier replies' hidden reasoning. A provider may drop some, so each call's own count bounds it. */
export function measureResentReasoning(session: Session): number {
  let [shown, carried, resent] = [0, 0, 0];
  for (const turn of session) {
    if (turn.restarts) [shown, carried] = [0, 0];
    shown += tokensIn(turn.added);
    if (turn.usage && carried > 0) {
      const unexplained = inputTokensOf(turn.usage) - shown - tokensIn(turn.tools) - turn.unrecorded;
      resent += Math.max(0, Math.min(carried, unexplained));
    }
    carried += measureHiddenOutput(turn);
  }
  return resent;
}
