// How the MOCK model reads a request and writes an answer, in the three APIs that the agent programs speak.
// A turn is { tool, input } or { text }. Every answer counts 100 tokens in and 10 out, unless the turn has `tokens`.

/** Anthropic's Messages API. */
const anthropic = {
  serves: (url) => url.includes("/messages") && !url.includes("count_tokens"),
  model: (body) => body.model,
  messages: (body) => body.messages,
  isAnswer: ({ role }) => role === "assistant",
  error: (status, message) => {
    const type = { 401: "authentication_error", 404: "not_found_error", 429: "rate_limit_error" }[status];
    return { type: "error", error: { type, message } };
  },
  *events(turn, id, model) {
    const usage = { input_tokens: turn.tokens ?? 100, output_tokens: 10 };
    yield { type: "message_start", message: { id, type: "message", role: "assistant", model, content: [], usage } };
    const [content_block, delta] = turn.tool
      ? [
          { type: "tool_use", id: `toolu_${id}`, name: turn.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(turn.input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text: turn.text },
        ];
    yield { type: "content_block_start", index: 0, content_block };
    yield { type: "content_block_delta", index: 0, delta };
    yield { type: "content_block_stop", index: 0 };
    yield { type: "message_delta", delta: { stop_reason: turn.tool ? "tool_use" : "end_turn" }, usage };
    yield { type: "message_stop" };
  },
};

/** OpenAI's Responses API. A tool whose input is text is a custom tool. */
const openai = {
  serves: (url) => url.includes("/responses"),
  model: (body) => body.model,
  messages: (body) => body.input,
  isAnswer: ({ type, role }) => role === "assistant" || type?.endsWith("_call"),
  error: (status, message) => {
    const code = { 401: "invalid_api_key", 404: "model_not_found", 429: "rate_limit_exceeded" }[status];
    return { error: { type: "invalid_request_error", code, message } };
  },
  *events({ tool: name, input, text }, id, model) {
    const call = { id: `item_${id}`, call_id: `call_${id}`, name };
    const item = !name
      ? { type: "message", id: `item_${id}`, role: "assistant", content: [{ type: "output_text", text }] }
      : typeof input === "string"
        ? { type: "custom_tool_call", ...call, input }
        : { type: "function_call", ...call, arguments: JSON.stringify(input) };
    yield { type: "response.created", response: { id, model } };
    yield { type: "response.output_item.done", output_index: 0, item };
    const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
    yield { type: "response.completed", response: { id, model, usage } };
  },
};

/** Google's Gemini API. With a Google login the same messages travel in an envelope. */
const google = {
  serves: (url) => /generateContent/i.test(url),
  model: (body, url) => body.model ?? /models\/([^:]+):/.exec(url)[1],
  messages: (body) => (body.request ?? body).contents,
  isAnswer: ({ role }) => role === "model",
  error: (code, message) => {
    const status = { 401: "UNAUTHENTICATED", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED" }[code];
    return { error: { code, message, status } };
  },
  *events(turn, id, modelVersion, body) {
    const part = turn.tool ? { functionCall: { name: turn.tool, args: turn.input } } : { text: turn.text };
    const response = {
      responseId: id,
      modelVersion,
      candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 },
    };
    yield body.request ? { response } : response;
  },
};

export const PROTOCOLS = [anthropic, openai, google];
