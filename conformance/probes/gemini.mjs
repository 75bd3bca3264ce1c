// Reads {project, run} lines and answers each with what Gemini CLI's own loaders take from that folder.
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const bundle = process.argv[2];
const source = (file) => readFileSync(join(bundle, file), "utf8");

// The bundle holds several builds under hashed names. Follow the imports of the one that the command runs.
const entry = source("gemini.js");
const main = entry.match(/import\("\.\/(gemini-\w+\.js)"\)/)[1];
const chunks = [...source(main).matchAll(/from "\.\/(chunk-\w+\.js)"/g)].map((match) => match[1]);
const gemini = {};
for (const file of [...chunks, entry.match(/import\("\.\/(dist-\w+\.js)"\)/)[1]]) {
  Object.assign(gemini, await import(pathToFileURL(join(bundle, file))));
}

let messages = [];
for (const level of ["log", "info", "debug"]) console[level] = () => {};
console.warn = console.error = (message) => messages.push(String(message));
gemini.coreEvents.on(gemini.CoreEvent.UserFeedback, ({ message }) => messages.push(message));

const descriptions = (items) => Object.fromEntries(items.map((item) => [item.name, item.description]));

// The command builds its Config in a function that it does not export; these are the parts that govern loading.
function configure(project, settings, extensionLoader) {
  gemini.resetGeminiMdFilename("GEMINI.md");
  if (settings.context?.fileName) gemini.setGeminiMdFilename(settings.context.fileName);
  return new gemini.Config({
    sessionId: "conformance",
    model: "none",
    cwd: project,
    targetDir: project,
    folderTrust: true,
    trustedFolder: true,
    usageStatisticsEnabled: false,
    extensionLoader,
    hooks: settings.hooks || {},
    disabledHooks: settings.hooksConfig?.disabled || [],
  });
}

async function skills(config, settings) {
  if (!(settings.skills?.enabled ?? true)) return {};
  const manager = new gemini.SkillManager();
  await manager.discoverSkills(config.storage, [], true);
  manager.setDisabledSkills(settings.skills?.disabled ?? []);
  return descriptions(manager.getSkills().filter((skill) => !skill.isBuiltin));
}

async function agents(config) {
  const found = await gemini.loadAgentsFromDirectory(config.storage.getProjectAgentsDir());
  messages.push(...found.errors.map((error) => error.message));
  return descriptions(found.agents);
}

async function commands(config) {
  const found = await new gemini.FileCommandLoader(config).loadCommands(new AbortController().signal);
  return found.map((command) => command.name);
}

async function hooks(config, settings, run) {
  if (!settings.hooksConfig.enabled) return [];
  const system = new gemini.HookSystem(config);
  await system.initialize();
  if (run) {
    await system.fireSessionStartEvent("startup");
    for (const tool of gemini.ALL_BUILTIN_TOOL_NAMES) await system.fireBeforeToolEvent(tool, {});
  }
  const enabled = system.getAllHooks().filter((hook) => hook.enabled);
  return enabled.map((hook) => [hook.eventName, hook.matcher, hook.config.command]);
}

// A server counts when Gemini gets as far as starting its command or has a transport for its URL.
async function servers(config, settings) {
  const names = [];
  for (const [name, server] of Object.entries(settings.mcpServers ?? {})) {
    try {
      const transport = await gemini.createTransport(name, server, false, config);
      if (!server.url && !server.httpUrl) await transport.start();
      await transport.close();
      names.push(name);
    } catch (error) {
      if (error.syscall?.startsWith("spawn")) names.push(name);
      messages.push(`${name}: ${error.message}`);
    }
  }
  return names;
}

async function instructions(config, project) {
  const memory = new gemini.MemoryContextManager(config);
  await memory.refresh();
  const imports = memory.getEnvironmentMemory().matchAll(/<!-- Imported from: (.+?) -->/g);
  const files = [...memory.getLoadedPaths(), ...[...imports].map((match) => match[1])];
  return files.map((file) => relative(project, file));
}

async function fromExtensions(project, settings, run) {
  const manager = new gemini.ExtensionManager({ workspaceDir: project, settings });
  const [extension = {}] = await manager.loadExtensions();
  const config = configure(project, settings, manager);
  await config.storage.initialize();
  return {
    skills: descriptions(extension.skills ?? []),
    agents: descriptions(extension.agents ?? []),
    commands: await commands(config),
    hooks: await hooks(config, settings, run),
    servers: await servers(config, extension),
    instructions: (extension.contextFiles ?? []).map((file) => relative(extension.path, file)),
    messages,
  };
}

async function probe({ project, run, extensions }) {
  process.chdir(project);
  messages = [];
  let loaded;
  try {
    loaded = gemini.loadSettings(project);
  } catch (error) {
    if (!(error instanceof gemini.FatalConfigError)) throw error;
    return { refused: [".gemini/settings.json"], messages: [error.message] };
  }
  messages.push(...loaded.errors.map((error) => error.message));
  const settings = loaded.merged;
  if (extensions) return fromExtensions(project, settings, run);
  const config = configure(project, settings);
  await config.storage.initialize();
  return {
    skills: await skills(config, settings),
    agents: await agents(config),
    commands: await commands(config),
    hooks: await hooks(config, settings, run),
    servers: await servers(config, settings),
    instructions: await instructions(config, project),
    messages,
  };
}

for await (const line of createInterface({ input: process.stdin })) {
  process.stdout.write(JSON.stringify(await probe(JSON.parse(line))) + "\n");
}
