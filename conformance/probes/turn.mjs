// Reads one {command, env, calls} line, runs that program against the stand-in model, and answers with what it sent.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { json, text } from "node:stream/consumers";
import { startModel } from "./model.mjs";

const { command, env, calls } = await json(process.stdin);
const model = await startModel(process.argv[2], () => calls);
const filled = (word) => word.replace("@MODEL@", new URL(model.url).origin);
const variables = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, filled(value)]));
const program = spawn(command[0], command.slice(1).map(filled), {
  env: { ...process.env, ...variables },
  stdio: ["ignore", "pipe", "pipe"],
});
const [out, err] = await Promise.all([text(program.stdout), text(program.stderr), once(program, "exit")]);
process.stdout.write(JSON.stringify({ requests: model.requests, output: out + err }) + "\n", () => process.exit());
