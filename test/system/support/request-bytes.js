// Measures the input that a MOCK model got, as a provider's cache would see it: the tools, then the system prompt, then
// the messages.

/** Lists the parts of a request in that order, without the marks that say where a cache should end. */
function splitRequest(text) {
  const whole = JSON.parse(text, (key, value) => {
    // Gemini CLI reorders a call's fields when it loads a conversation, which makes no difference to the model's input.
    if (key === "functionCall") return { id: value.id, name: value.name, args: value.args };
    return key === "cache_control" ? undefined : value;
  });
  const body = whole.request ?? whole;
  const system = body.system ?? body.instructions ?? body.systemInstruction;
  const messages = (body.messages ?? body.input ?? body.contents).flatMap((message) => {
    const { role, content = message.parts } = message;
    if (content === undefined) return message;
    // A text and a list of one text are the same input.
    return (typeof content === "string" ? [{ type: "text", text: content }] : content).map((part) => [role, part]);
  });
  return [body.tools, body.text?.format, system, ...messages].map((part) => JSON.stringify(part) ?? "");
}

const countBytes = (parts) => Buffer.byteLength(parts.join(""));

function countSharedParts(parts, earlier) {
  const differing = parts.findIndex((part, at) => part !== earlier[at]);
  return differing < 0 ? parts.length : differing;
}

/**
 * Returns the bytes of all the requests, and those that are new, meaning not a repeat of the start of an earlier one.
 * `breaks` holds, for each request that does not start with all of the one before it, the first part that differs.
 */
export function measureInput(requests) {
  const all = requests.map(({ text }) => splitRequest(text));
  const result = { requests: all.length, totalBytes: 0, newBytes: 0, breaks: [] };
  for (const [index, parts] of all.entries()) {
    const shared = all.slice(0, index).map((earlier) => countSharedParts(parts, earlier));
    result.totalBytes += countBytes(parts);
    result.newBytes += countBytes(parts.slice(Math.max(0, ...shared)));
    const at = shared.at(-1);
    if (at < all[index - 1]?.length) result.breaks.push({ was: all[index - 1][at], now: parts[at] });
  }
  return result;
}
