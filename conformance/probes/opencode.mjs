// Reads {project, run} lines and answers each with what OpenCode's server takes from that folder.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { opening, startModel } from "./model.mjs";

const [binary, ip] = process.argv.slice(2);
const model = await startModel(ip, () => []);
const provider = { npm: "@ai-sdk/openai-compatible", options: { baseURL: model.url }, models: { m: {} } };
const env = {
  ...process.env,
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  OPENCODE_CONFIG_CONTENT: JSON.stringify({ model: "mock/m", provider: { mock: provider } }),
};
const server = spawn(binary, ["serve", "--port", "0"], { env, stdio: ["ignore", "pipe", "inherit"] });
let address;
for await (const line of createInterface({ input: server.stdout })) if ((address = /http:\S+/.exec(line)?.[0])) break;

async function probe({ project, run }) {
  const ask = (path, body) =>
    fetch(`${address}/${path}?directory=${encodeURIComponent(project)}`, {
      ...(body && { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) }),
    });
  const config = await ask("config");
  if (!config.ok) return { error: await config.json() };
  const answer = { config: await config.json(), skills: await (await ask("skill")).json(), prompt: "" };
  if (run) {
    model.requests.length = 0;
    const session = await (await ask("session", { title: "conformance" })).json();
    await (await ask(`session/${session.id}/message`, { parts: [{ type: "text", text: "hello" }] })).text();
    answer.prompt = opening(model.requests);
  }
  await ask("instance/dispose", {});
  return answer;
}

for await (const line of createInterface({ input: process.stdin })) {
  process.stdout.write(JSON.stringify(await probe(JSON.parse(line))) + "\n");
}
