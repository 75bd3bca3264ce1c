// Reads {project, run} lines and answers each with what Copilot CLI finds there, and with `run` what a turn sends.
import { execFile, spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { opening, startModel } from "./model.mjs";

const [binary, ip] = process.argv.slice(2);
let made = "";
const model = await startModel(ip, () => [
  ["bash", { command: "true", description: "Nothing." }],
  ["create", { path: made, file_text: "a\n" }],
  ["view", { path: made }],
  ["edit", { path: made, old_str: "a", new_str: "b" }],
]);
const server = spawn(binary, ["--headless", "--stdio", "--no-auto-update"], { stdio: ["pipe", "pipe", "inherit"] });
const chunks = server.stdout[Symbol.asyncIterator]();
let unread = Buffer.alloc(0);

async function receive() {
  for (;;) {
    const header = /^Content-Length: (\d+)\r\n\r\n/.exec(unread.toString("latin1", 0, 50));
    const end = header ? header[0].length + Number(header[1]) : Infinity;
    if (unread.length >= end) {
      const message = JSON.parse(unread.subarray(header[0].length, end));
      unread = unread.subarray(end);
      return message;
    }
    unread = Buffer.concat([unread, (await chunks.next()).value]);
  }
}

async function request(method, params) {
  const body = JSON.stringify({ jsonrpc: "2.0", id: method, method, params });
  server.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  let message;
  while ((message = await receive()).id !== method);
  if (message.error) throw new Error(`${method}: ${message.error.message}`);
  return message.result;
}

async function turn(project) {
  model.requests.length = 0;
  made = join(project, "made.txt");
  const env = { ...process.env, COPILOT_OFFLINE: "true", COPILOT_PROVIDER_BASE_URL: model.url, COPILOT_MODEL: "mock" };
  await promisify(execFile)(binary, ["-p", "hello", "--allow-all-tools", "--trust-folder"], { cwd: project, env });
  return opening(model.requests);
}

for await (const line of createInterface({ input: process.stdin })) {
  const { project, run } = JSON.parse(line);
  const answer = { mcp: await request("mcp.discover", { workingDirectory: project }) };
  for (const kind of ["skills", "agents", "hooks"]) {
    answer[kind] = await request(`${kind}.discover`, { projectPaths: [project] });
  }
  process.stdout.write(JSON.stringify({ ...answer, prompt: run ? await turn(project) : "" }) + "\n");
}
