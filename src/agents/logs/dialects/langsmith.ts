import { randomUUID } from "node:crypto";
import { listOf, recordOf } from "../../../base/objects.js";
import { unwrapped } from "../../../io/records/values.js";
import { readLangChainBilling } from "../messages/langchain-messages.js";
import { readTracedCall } from "./api-call.js";
import { type Dialect, type Exchange, toTime } from "./dialect.js";
import { readSteps, type Step } from "./nested-calls.js";

/** LangSmith's own counts of a run, under LangChain's names, by which the input holds the cached tokens. */
function readRunUsage(run: Record<string, unknown>): object | undefined {
  if (!run.prompt_tokens) return undefined;
  const { prompt_tokens, completion_tokens, total_tokens, prompt_token_details } = run;
  return { prompt_tokens, completion_tokens, total_tokens, input_token_details: prompt_token_details };
}

/** LangChain logs a batch of one: its messages and its generations are lists within lists. */
function readModelRun(run: Record<string, unknown>): Exchange {
  const [inputs, outputs, extra] = [run.inputs, run.outputs, run.extra].map((own) => recordOf(unwrapped(own)));
  const [settings, metadata] = [recordOf(extra?.invocation_params), recordOf(extra?.metadata)];
  const prompts = listOf(inputs?.prompts).map((content) => ({ role: "user", content }));
  const messages = Array.isArray(inputs?.messages) ? inputs.messages.flat() : prompts;
  const generation = recordOf(listOf(outputs?.generations).flat()[0]);
  const reply = generation.message ?? generation.text;
  const request = messages.length > 0 ? { ...inputs, messages } : inputs;
  const call = readTracedCall(request, reply ?? outputs);
  const providersUsage = recordOf(outputs?.llm_output).token_usage ?? recordOf(outputs?.llmOutput).tokenUsage;
  return {
    ...call,
    tools: call.tools ?? settings.tools ?? settings.functions,
    usage:
      call.usage ?? readLangChainBilling(reply).usage ?? metadata.usage_metadata ?? providersUsage ?? readRunUsage(run),
    model: call.model ?? metadata.ls_model_name ?? settings.model,
    provider: metadata.ls_provider,
    tier: call.tier ?? settings.service_tier,
    // A run's own `session_id` is its project.
    session: metadata.thread_id ?? metadata.session_id ?? metadata.conversation_id ?? run.trace_id,
    notRun: run.error ? "failed" : call.notRun,
  };
}

function findSteps(run: Record<string, unknown>, parent: unknown = run.parent_run_id): Step[] {
  const id = String(run.id ?? randomUUID());
  const step = {
    id,
    parent: String(parent),
    start: toTime(run.start_time) ?? 0,
    call: run.run_type === "llm" ? readModelRun(run) : undefined,
    trace: run.trace_id,
    tool: run.run_type === "tool" ? String(run.name ?? "") : undefined,
  };
  return [step, ...listOf(run.child_runs).flatMap((child) => findSteps(recordOf(child), id))];
}

/** Runs, flat or nested. Only those of the type `llm` are calls. */
export const langsmith: Dialect = {
  name: "LangSmith",
  keys: ["run_type"],
  claims: (record) => typeof record.run_type === "string" && "inputs" in record,
  open: readSteps((run) => findSteps(run)),
};
