import { isRecord, listOf, recordOf } from "../../../base/objects.js";
import { readAiSdkSpan } from "./ai-sdk-spans.js";
import type { Dialect, Exchange } from "./dialect.js";
import { readSteps, type Step } from "./nested-calls.js";
import { readOpenInferenceSpan } from "./openinference.js";
import { readGenAiSpan } from "./otel-genai.js";
import { type Attributes, findToolName, type SpanConvention } from "./span-attributes.js";

/** The first that knows a span reads it. The AI SDK's spans have a few of OpenTelemetry's names too. */
const CONVENTIONS: readonly SpanConvention[] = [readAiSdkSpan, readOpenInferenceSpan, readGenAiSpan];

/** Where each convention names the provider. Instruments mix them. */
const PROVIDER_KEYS = ["ai.model.provider", "llm.provider", "gen_ai.provider.name", "gen_ai.system"];

const TIER_KEYS = ["response", "request"].flatMap((side) => [
  `openai.${side}.service_tier`,
  `gen_ai.openai.${side}.service_tier`,
]);
const TOOL_OPERATION = /^(execute_tool|TOOL|ai\.toolCall)$/;

const SPAN_CONTAINERS = [
  "data",
  "trace",
  "batches",
  "resourceSpans",
  "scopeSpans",
  "instrumentationLibrarySpans",
  "spans",
];

/** OTLP wraps a value in an object that names its type. */
function unwrapValue(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  const { arrayValue, kvlistValue } = recordOf(value);
  if (kvlistValue) return readAttributes(recordOf(kvlistValue).values);
  return arrayValue ? listOf(recordOf(arrayValue).values).map(unwrapValue) : Object.values(value)[0];
}

function readAttributes(given: unknown): Attributes {
  if (isRecord(given)) return given;
  const pairs = listOf(given).map(recordOf);
  return Object.fromEntries(pairs.map(({ key, value }) => [key, unwrapValue(value)]));
}

/** The spans in OTLP JSON, or in a Jaeger or Tempo export, at whatever depth. */
function findSpans(given: unknown): Record<string, unknown>[] {
  if (Array.isArray(given)) return given.flatMap(findSpans);
  const span = recordOf(given);
  if ((span.spanId ?? span.spanID) !== undefined) return [span];
  return SPAN_CONTAINERS.flatMap((key) => (span[key] ? findSpans(span[key]) : []));
}

function hasFailed(span: Record<string, unknown>, attributes: Attributes): boolean {
  const status = recordOf(span.status).code ?? attributes["otel.status_code"];
  return /^2$|ERROR$/.test(String(status)) || String(attributes.error) === "true" || "error.type" in attributes;
}

function findProvider(attributes: Attributes): unknown {
  const name = PROVIDER_KEYS.map((key) => attributes[key]).find(Boolean);
  const address = attributes["server.address"];
  // Instruments say "openai" for any host that is reached through OpenAI's SDK, so there the address tells more.
  return address && /^openai$/i.test(String(name)) ? `https://${address}/` : name;
}

function readCall(span: Record<string, unknown>, attributes: Attributes, trace: string): Exchange | undefined {
  for (const read of CONVENTIONS) {
    const call = read(attributes);
    if (!call) continue;
    const session = attributes["gen_ai.conversation.id"] ?? attributes["session.id"] ?? trace;
    const notRun = hasFailed(span, attributes) ? "failed" : undefined;
    const tier = TIER_KEYS.map((key) => attributes[key]).find(Boolean);
    return { ...call, form: "call", provider: findProvider(attributes), tier, session, notRun };
  }
  return undefined;
}

function readSpan(span: Record<string, unknown>): Step {
  const trace = String(span.traceId ?? span.traceID);
  const attributes = readAttributes(span.attributes ?? span.tags);
  const operation = String(
    attributes["gen_ai.operation.name"] ?? attributes["openinference.span.kind"] ?? attributes["ai.operationId"],
  );
  return {
    id: `${trace} ${span.spanId ?? span.spanID}`,
    parent: `${trace} ${span.parentSpanId ?? recordOf(listOf(span.references)[0]).spanID}`,
    start: span.startTime ? Number(span.startTime) * 1000 : Number(span.startTimeUnixNano ?? 0),
    call: readCall(span, attributes, trace),
    trace,
    tool: TOOL_OPERATION.test(operation) ? findToolName(attributes, span.name ?? span.operationName) : undefined,
    isAgent: /agent/.test(operation),
  };
}

export const spans: Dialect = {
  name: "spans of OpenTelemetry GenAI, OpenInference and the AI SDK (OTLP JSON, Jaeger, Tempo)",
  keys: ["spans"],
  claims: (record) => findSpans(record).length > 0,
  open: readSteps((record) => findSpans(record).map(readSpan)),
};
