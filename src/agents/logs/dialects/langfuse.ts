import { isRecord, listOf, recordOf } from "../../../base/objects.js";
import { unwrapped } from "../../../io/records/values.js";
import { describeShape } from "../messages/message.js";
import { readTracedCall } from "./api-call.js";
import { type Dialect, type Exchange, toTime } from "./dialect.js";
import { readSteps, type Step } from "./nested-calls.js";
import type { ReadingNotes } from "./reading-notes.js";
import { findToolName } from "./span-attributes.js";

/** Langfuse's LangChain handler lists each definition after the messages, with the role `tool`. */
function isDefinition(message: unknown): boolean {
  const { role, content, tool_call_id } = recordOf(message);
  const tool = recordOf(content);
  return (
    role === "tool" && !tool_call_id && (isRecord(tool.function) || "input_schema" in tool || "parameters" in tool)
  );
}

function readGeneration(observation: Record<string, unknown>, session: unknown): Exchange {
  const call = readTracedCall(observation.input, observation.output);
  const definitions = call.messages.filter(isDefinition).map((message) => recordOf(message).content);
  const details = recordOf(unwrapped(observation.usageDetails ?? observation.usage_details));
  const settings = recordOf(unwrapped(observation.modelParameters ?? observation.model_parameters));
  return {
    ...call,
    messages: call.messages.filter((message) => !isDefinition(message)),
    tools: definitions.length > 0 ? definitions : (call.tools ?? unwrapped(settings.tools)),
    usage: Object.keys(details).length > 0 ? details : (observation.usage ?? call.usage),
    model: observation.model ?? observation.providedModelName ?? observation.provided_model_name ?? call.model,
    provider: recordOf(unwrapped(observation.metadata)).ls_provider,
    tier: call.tier ?? settings.service_tier,
    session,
    notRun: observation.level === "ERROR" ? "failed" : call.notRun,
  };
}

/** An observation that came from a span may be named for its operation, and keep the tool among its attributes. */
function nameTool({ name, metadata }: Record<string, unknown>): string {
  return findToolName(recordOf(unwrapped(recordOf(unwrapped(metadata)).attributes)), name);
}

/** The API and the web page write camelCase, and the Python SDK and the export to storage snake_case. */
function findSteps(record: Record<string, unknown>, notes: ReadingNotes): Step[] {
  const observations = Array.isArray(record.observations) ? record.observations.filter(isRecord) : [record];
  return observations.map((observation) => {
    if (!OBSERVATION_TYPE.test(String(observation.type))) notes.add("unknownRecord", describeShape(observation));
    const trace = observation.traceId ?? observation.trace_id;
    const session = [observation, record].map((own) => own.sessionId ?? own.session_id).find(Boolean) ?? trace;
    // Older SDKs log an embedding as a generation.
    const isCall = observation.type === "GENERATION" && !/embed/i.test(String(observation.model));
    return {
      id: `${trace} ${observation.id}`,
      parent: `${trace} ${observation.parentObservationId ?? observation.parent_observation_id}`,
      start: toTime(observation.startTime ?? observation.start_time) ?? 0,
      call: isCall ? readGeneration(observation, session) : undefined,
      trace,
      tool: observation.type === "TOOL" ? nameTool(observation) : undefined,
    };
  });
}

const OBSERVATION_TYPE = /^(GENERATION|SPAN|EVENT|AGENT|TOOL|CHAIN|RETRIEVER|EVALUATOR|EMBEDDING|GUARDRAIL)$/;

function isObservation(given: unknown): boolean {
  const { type, traceId, trace_id } = recordOf(given);
  return (traceId ?? trace_id) !== undefined && OBSERVATION_TYPE.test(String(type));
}

/** Observations, alone or under their trace. Only generations are calls. */
export const langfuse: Dialect = {
  name: "Langfuse",
  sharedKeys: ["input"],
  claims: (record) => isObservation(record) || listOf(record.observations).some(isObservation),
  open: readSteps(findSteps),
};
