// The vendors' own ways to talk to a model. `turn` counts the model's earlier answers, and `answer` gives the events
// of a stream that makes one call, or without a name says that it is done.
const anthropic = {
  turn: ({ messages }) => messages.filter(({ role }) => role === "assistant").length,
  answer(id, name, input) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const block = name ? { type: "tool_use", id, name, input: {} } : { type: "text", text: "" };
    const delta = name ? { type: "input_json_delta", partial_json: JSON.stringify(input) } : { type: "text_delta", text: "Done." };
    return [
      { type: "message_start", message: { id: `msg_${id}`, type: "message", role: "assistant", model: "mock", content: [], usage } },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: name ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

const responses = {
  turn: ({ input }) => input.filter(({ role, type }) => role === "assistant" || type?.endsWith("_call")).length,
  answer(id, name, input) {
    const call =
      typeof input === "string"
        ? { type: "custom_tool_call", call_id: id, name, input }
        : { type: "function_call", call_id: id, name, arguments: JSON.stringify(input) };
    const done = { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] };
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item: name ? call : done },
      { type: "response.completed", response: { id } },
    ];
  },
};

const google = {
  turn: ({ contents }) => contents.filter(({ role }) => role === "model").length,
  answer(id, name, args) {
    const parts = [name ? { functionCall: { name, args } } : { text: "Done." }];
    return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }];
  },
};

// By the end of the request's path.
const PROTOCOLS = { "/messages": anthropic, "/responses": responses, ":streamGenerateContent": google };

// The body of the answer, or nothing if the request is in none of these.
export function stream(url, body, calls) {
  const protocol = Object.entries(PROTOCOLS).find(([end]) => url.split("?")[0].endsWith(end))?.[1];
  if (!protocol || !body) return "";
  const turn = protocol.turn(body);
  const events = protocol.answer(`call${turn}`, ...((body.tools?.length && calls()[turn]) || []));
  return events.map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`).join("");
}
