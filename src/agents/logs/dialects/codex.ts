import { randomUUID } from "node:crypto";
import { getOrInsert } from "../../../base/group-by.js";
import { isRecord, recordOf } from "../../../base/objects.js";
import { describeShape } from "../messages/message.js";
import { type Line, Rollout } from "./codex-rollout.js";
import { type Dialect, toTime } from "./dialect.js";

const READ_LINE = /^(session_meta|turn_context|response_item|event_msg|compacted)$/;
/** A `token_usage_record` repeats the counts that the events give. */
const BOOKKEEPING =
  /^(world_state|inter_agent_.+|token_usage_record|security_risk_score|realtime_item|retained_context)$/;
/** The families of Codex's `EventMsg` that rollouts keep, or once kept. Any other event may be a tool's run. */
const KNOWN_EVENT =
  /^(token_count|user_message|context_compacted|error|warning|(entered|exited)_review_mode|(item|thread|turn|task|agent|sub_agent|collab|exec|patch_apply|mcp_tool_call|dynamic_tool_call|web_search|image_generation|view_image|guardian|undo)_.+)$/;

type Meta = Record<string, unknown>;

function findSpawner(meta: Meta): unknown {
  return meta.parent_thread_id ?? recordOf(recordOf(recordOf(meta.source).subagent).thread_spawn).parent_thread_id;
}

function findParent(meta: Meta): unknown {
  return meta.forked_from_id ?? findSpawner(meta);
}

/** Rollouts may have been joined into one file. A copy of the parent's first line starts none. */
function startsRollout({ id }: Meta, metas: readonly Meta[]): boolean {
  return !metas.some((meta) => meta.id === id || findParent(meta) === id);
}

/** A fork or a subagent replays its parent's calls, counts and all. Each belongs to the first thread that has it. */
class Lineage {
  readonly parents = new Map<unknown, unknown>();
  readonly callKeys = new Map<unknown, Set<string>>();

  /** A parent that is not in the logs is taken to have had the call, so that its forks still share it. */
  identify(thread: unknown, key: string): string {
    const owners = new Set([thread]);
    for (const owner of owners) {
      const parent = this.parents.get(owner);
      if (parent && (this.callKeys.get(parent)?.has(key) ?? true)) owners.add(parent);
    }
    return `${[...owners].at(-1)} ${key}`;
  }
}

export const codex: Dialect = {
  name: "Codex",
  claims: (record) =>
    isRecord(record.payload) && [READ_LINE, BOOKKEEPING].some((type) => type.test(String(record.type))),
  open(add, notes) {
    let [lines, metas]: [Line[], Meta[]] = [[], []];
    const lineage = new Lineage();
    function endFile(): void {
      if (lines.length === 0) return;
      const [meta = {}] = metas;
      const [session, spawner] = [meta.id ?? randomUUID(), findSpawner(meta)];
      const kinship = spawner ? "subagent" : findParent(meta) ? "fork" : null;
      const { calls, scripts } = new Rollout(lines, meta, kinship);
      for (const own of metas) if (findParent(own)) lineage.parents.set(own.id, findParent(own));
      const keys = getOrInsert(lineage.callKeys, session, () => new Set());
      for (const { key, exchange } of calls) {
        keys.add(key);
        const identify = lineage.identify.bind(lineage, session, key);
        add(Object.assign(exchange, { session, family: spawner ?? session, identify }));
      }
      notes.add("unknownScript", "", scripts.unknownScripts);
      [lines, metas] = [[], []];
    }
    return {
      take({ type, payload: given, timestamp, ordinal }) {
        const payload = recordOf(given);
        if (type === "event_msg" && !KNOWN_EVENT.test(String(payload.type)))
          notes.add("unknownRecord", describeShape({ type: payload.type, payload }));
        if (type === "session_meta") {
          if (startsRollout(payload, metas)) endFile();
          metas.push(payload);
        }
        lines.push({ type, payload, time: toTime(timestamp), ordinal });
      },
      endFile,
    };
  },
};
