// A stand-in for a model, on the loopback device of the sandbox's own network namespace.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { stream } from "./protocols.mjs";

// In each conversation it makes `calls`, one a turn, and then says that it is done. `requests` has what it was sent.
export async function startModel(ip, calls) {
  execFileSync(ip, ["link", "set", "lo", "up"]);
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => null);
    const events = stream(request.url, body, calls);
    if (events) {
      requests.push(body);
      return response.writeHead(200, { "content-type": "text/event-stream" }).end(events);
    }
    if (!body?.messages) return response.writeHead(404).end();
    requests.push(body);
    const turn = body.messages.filter(({ role }) => role === "assistant").length;
    const [name, input] = (body.tools?.length && calls()[turn]) || [];
    const call = { index: 0, id: `call${turn}`, type: "function", function: { name, arguments: JSON.stringify(input) } };
    const message = name ? { role: "assistant", tool_calls: [call] } : { role: "assistant", content: "Done." };
    const choice = { index: 0, [body.stream ? "delta" : "message"]: message, finish_reason: name ? "tool_calls" : "stop" };
    const answer = JSON.stringify({ id: "mock", model: "mock", created: 0, choices: [choice] });
    response.writeHead(200, { "content-type": body.stream ? "text/event-stream" : "application/json" });
    response.end(body.stream ? `data: ${answer}\n\ndata: [DONE]\n\n` : answer);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests };
}

// All the text of a conversation's first request.
export function opening(requests) {
  const messages = requests.find(({ tools }) => tools?.length)?.messages ?? [];
  return messages.flatMap(({ content }) => content ?? []).map((part) => part.text ?? part).join("\n");
}
