import { type Session, toolsUsedIn } from "../../logs/conversation.js";

export interface HeldOut {
  /** A session and its subagents count as one. */
  readonly sessions: number;
  readonly missed: number;
}

/** Joins each session with its subagents, which work on the same task and so are no further evidence. */
export function groupConversations(sessions: readonly Session[]): Session[][] {
  const named = sessions.map((session) => ({ session, ids: new Set(session.flatMap(({ families }) => families)) }));
  const conversations: Session[][] = [];
  const byId = new Map<unknown, Session[]>();
  // A resumed session has several ids, and its subagents may have any one, so it must be placed before them.
  for (const { session, ids } of named.toSorted((a, b) => b.ids.size - a.ids.size)) {
    const conversation = [...ids].map((id) => byId.get(id)).find(Boolean) ?? [];
    if (conversation.length === 0) conversations.push(conversation);
    conversation.push(session);
    for (const id of ids) byId.set(id, conversation);
  }
  return conversations;
}

/** The conversations that use a tool which no other does: pruned by the others, each would have missed it. */
export function findHeldOutMisses(
  conversations: readonly (readonly Session[])[],
  prunable: readonly string[],
): { heldOut: HeldOut | null; rareTools: string[] } {
  if (conversations.length < 2) return { heldOut: null, rareTools: [] };
  const uses = conversations.map((sessions) => [...toolsUsedIn(sessions.flat())]);
  const users = new Map<string, number>();
  for (const tool of uses.flat()) users.set(tool, (users.get(tool) ?? 0) + 1);
  const rare = new Set(prunable.filter((tool) => users.get(tool) === 1));
  const missed = uses.filter((tools) => tools.some((tool) => rare.has(tool))).length;
  return { heldOut: { sessions: conversations.length, missed }, rareTools: [...rare] };
}
