// Synthetic responses, with the codes and key phrases that each provider uses, and what they should be taken for.

const openai = (message, code = null, type = "invalid_request_error") => ({
  error: { message, type, param: null, code },
});
const anthropic = (type, message, error_code?) => ({
  type: "error",
  error: { type, message, ...(error_code && { details: { error_code } }) },
});
const gemini = (code, status, message, quotaId?) => ({
  error: { code, message, status, ...(quotaId && { details: [{ violations: [{ quotaId }] }] }) },
});
const openrouter = (code, message, metadata?) => ({ error: { code, message, metadata } });

const OUT_OF_QUOTA = "You exceeded your current quota, please check your plan and billing details.";
const geminiLimit = (quotaId, more = "") =>
  gemini(429, "RESOURCE_EXHAUSTED", `${OUT_OF_QUOTA} ${"See the docs. ".repeat(30)}${more}`, quotaId);

/** By provider: the status, the body, and the kind of failure. */
export const RESPONSES = {
  openai: [
    [429, openai(OUT_OF_QUOTA, "insufficient_quota", "insufficient_quota"), "configuration"],
    [429, openai("No credits remain.", "credit_balance_exhausted", "insufficient_quota"), "configuration"],
    [429, openai("Limit reached.", "project_spend_limit_exceeded"), "configuration"],
    [429, openai(OUT_OF_QUOTA), "configuration"],
    [
      429,
      openai(
        "Rate limit reached on tokens per min (TPM). Add a payment method at /account/billing.",
        "rate_limit_exceeded",
      ),
      "passing",
    ],
    [
      429,
      openai("Request too large for m on tokens per min (TPM): Limit 30000, Requested 41000.", "rate_limit_exceeded"),
      "overLong",
    ],
    [400, openai("This model's maximum context length is 8192 tokens.", "context_length_exceeded"), "overLong"],
    [400, openai("max_tokens is too large: 99999."), "configuration"],
    [
      400,
      openai("Invalid prompt: your prompt was flagged as potentially violating our usage policy.", "invalid_prompt"),
      "moderated",
    ],
    [401, openai("Incorrect API key provided.", "invalid_api_key"), "configuration"],
    [
      403,
      openai("Country, region, or territory not supported", "unsupported_country_region_territory"),
      "configuration",
    ],
    [403, openai("Project p does not have access to model m", "model_not_found"), "configuration"],
    [503, openai("Overloaded.", "server_is_overloaded"), "passing"],
  ],
  azure: [
    [400, openai("The response was filtered.", "content_filter", null), "moderated"],
    [
      429,
      openai("Requests have exceeded token rate limit of your pricing tier. See aka.ms/oai/quotaincrease.", "429"),
      "passing",
    ],
    [403, openai("Access denied due to Virtual Network/Firewall rules.", "403"), "configuration"],
    [404, openai("The API deployment for this resource does not exist.", "DeploymentNotFound"), "configuration"],
  ],
  anthropic: [
    [400, anthropic("invalid_request_error", "Your credit balance is too low."), "configuration"],
    [400, anthropic("invalid_request_error", "You have reached your specified API usage limits."), "configuration"],
    [400, anthropic("invalid_request_error", "prompt is too long: 210000 tokens > 200000 maximum"), "overLong"],
    [400, anthropic("invalid_request_error", "Output blocked by content filtering policy"), "moderated"],
    [402, anthropic("billing_error", "Check your payment details."), "configuration"],
    [403, anthropic("permission_error", "Not allowed."), "configuration"],
    [413, anthropic("request_too_large", "Over the limit."), "overLong"],
    [
      429,
      anthropic("rate_limit_error", "The monthly threshold was crossed.", "enforced_spend_limit_reached"),
      "configuration",
    ],
    [
      429,
      anthropic("rate_limit_error", "This would exceed the rate limit of 50,000 input tokens per minute."),
      "passing",
    ],
    [529, anthropic("overloaded_error", "Overloaded"), "passing"],
  ],
  gemini: [
    [429, geminiLimit("GenerateRequestsPerMinutePerProjectPerModel"), "passing"],
    [429, geminiLimit("GenerateRequestsPerDayPerProjectPerModel"), "configuration"],
    [429, geminiLimit(undefined, "Quota exceeded for metric: requests, limit: 0, model: m"), "configuration"],
    [429, gemini(429, "RESOURCE_EXHAUSTED", "Resource has been exhausted (e.g. check quota)."), "passing"],
    [400, gemini(400, "INVALID_ARGUMENT", "API key not valid."), "configuration"],
    [
      400,
      gemini(400, "INVALID_ARGUMENT", "The input token count exceeds the maximum number of tokens allowed."),
      "overLong",
    ],
    [403, gemini(403, "PERMISSION_DENIED", "The caller may not."), "configuration"],
  ],
  bedrock: [
    [429, { __type: "ThrottlingException", message: "Too many tokens, please wait before trying again." }, "passing"],
    [
      429,
      { __type: "ThrottlingException", message: "Too many tokens per day, please wait before trying again." },
      "configuration",
    ],
    [400, { __type: "ValidationException", message: "Input is too long for requested model." }, "overLong"],
    [400, { __type: "ValidationException", message: "The provided model identifier is invalid." }, "configuration"],
    [
      400,
      { __type: "ValidationException", message: "The maximum tokens you requested exceeds the model limit of 4096" },
      "configuration",
    ],
    [403, { __type: "AccessDeniedException", message: "You don't have access to the model." }, "configuration"],
    [408, { __type: "ModelTimeoutException", message: "The request took too long." }, "passing"],
    [424, { __type: "ModelErrorException", message: "The model erred." }, "refused"],
  ],
  openrouter: [
    [402, openrouter(402, "Insufficient credits."), "configuration"],
    [403, openrouter(403, "Key limit exceeded (total limit)."), "configuration"],
    [
      403,
      openrouter(403, "m requires moderation on P. Your input was flagged.", { flagged_input: "my api key" }),
      "moderated",
    ],
    [429, openrouter(429, "Rate limit exceeded: free-models-per-day."), "configuration"],
    [429, openrouter(429, "Provider returned error", { raw: "m is temporarily rate-limited upstream." }), "passing"],
    [
      400,
      openrouter(400, "Provider returned error", {
        raw: JSON.stringify(anthropic("invalid_request_error", "prompt is too long")),
      }),
      "overLong",
    ],
    [502, openrouter(502, "The model is down."), "passing"],
  ],
  jev: [
    [400, { detail: { error_type: "max_tokens_exceeded" } }, "overLong"],
    [401, { detail: "Missing or invalid API key" }, "configuration"],
    [403, "<html>Blocked</html>", "refused"],
    // The row's own words come back under `input`.
    [
      422,
      { detail: [{ loc: ["body", "state"], msg: "Not a valid string", input: "quota, api key, moderation" }] },
      "refused",
    ],
    [429, { detail: "API key rate limit exceeded" }, "passing"],
    [529, { detail: "Overloaded" }, "passing"],
  ],
};

const errorWith = (message, fields) => Object.assign(new Error(message), fields);
const fromOpenai = (status, { error }) =>
  errorWith(`${status} ${error.message}`, { status, error, code: error.code, type: error.type });

/** The error that each provider's SDK throws for a response, as its source builds it. */
export const THROWN_BY = {
  openai: fromOpenai,
  azure: fromOpenai,
  anthropic: (status, body) => errorWith(`${status} ${JSON.stringify(body)}`, { status, error: body }),
  gemini: (status, body) => errorWith(JSON.stringify(body), { status }),
  bedrock: (httpStatusCode, { __type, message }) => errorWith(message, { name: __type, $metadata: { httpStatusCode } }),
  openrouter: (statusCode, body) =>
    errorWith(body.error.message, { statusCode, body: JSON.stringify(body), error: body.error }),
};

/** The AI SDK, once its retries are spent. */
export function thrownAfterRetries(statusCode, body) {
  const lastError = errorWith("The call failed", { statusCode, responseBody: JSON.stringify(body) });
  return errorWith("Failed after 3 attempts.", { reason: "maxRetriesExceeded", lastError });
}
