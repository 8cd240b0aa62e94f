// The pi extension. It forwards pi's events to Python, and carries out the results.
// Every decision is Python's: see clear_handoff/event.py for the messages.

import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const NAME = "clear-handoff";
const HOP = "clear-handoff-hop";
const LAUNCHER = fileURLToPath(new URL("launch.sh", import.meta.url));
const [{ commands }, tool] = ["../package.json", "tool.json"].map((name) => JSON.parse(readFileSync(new URL(name, import.meta.url))));
const SOURCES = { startup: "startup", new: "clear", resume: "resume", fork: "fork" };

const words = (message) => [message?.content ?? []].flat().map((block) => block.text ?? "").join("");
const isSpeech = (entry) => entry.type === "custom_message" || (entry.type === "message" && entry.message.role !== "system");
const note = (content) => ({ customType: NAME, content, display: false });

function launch(kind, message) {
  return new Promise((resolve) => {
    const options = { cwd: message.cwd, maxBuffer: 2 ** 25, timeout: 60_000 };
    const child = execFile("sh", [LAUNCHER, kind, "pi"], options, (error, stdout) =>
      resolve(error ? { systemMessage: `${NAME}: ${error.message}` } : JSON.parse(stdout || "{}")));
    child.stdin.on("error", () => {}).end(JSON.stringify(message)); // with nothing to do, it exits without reading
  });
}

export default async function (pi) {
  const { ready, systemMessage } = await launch("hello", { cwd: process.cwd() });
  if (!ready) return pi.on("session_start", (_, ctx) => systemMessage && ctx.ui.notify(systemMessage, "warning"));
  let resteer, ownPrompt, settled;

  async function send(kind, ctx, fields = {}) {
    const session = ctx.sessionManager;
    const branch = session.getBranch();
    const usage = ctx.getContextUsage();
    const result = {
      notices: [], context: [],
      ...(await launch(kind, {
        // A hop is a new branch of the same session, so it carries a name of its own.
        session_id: branch.findLast((entry) => entry.customType === HOP)?.data.id ?? session.getSessionId(),
        transcript: session.getSessionFile(), cwd: ctx.cwd, attended: ctx.hasUI, busy: !ctx.isIdle(),
        tokens: usage?.tokens, window: usage?.contextWindow, ...fields,
      })),
    };
    const text = result.systemMessage ?? result.notices.join("\n");
    if (text && !fields.by_agent) ctx.hasUI ? ctx.ui.notify(text, result.status ? "warning" : "info") : console.error(text);
    const deliverAs = kind === "prompt" && ctx.isIdle() ? "nextTurn" : "steer";
    if (result.context.length) pi.sendMessage(note(result.context.join("\n\n")), { deliverAs });
    if (result.title) pi.setSessionName(result.title);
    if (["command", "idle", "step", "status"].includes(kind) || result.footer) ctx.ui.setStatus(NAME, result.footer || undefined);
    return result;
  }

  const firstRequest = (ctx) => words(ctx.sessionManager.getBranch().find((entry) => entry.message?.role === "user")?.message);

  async function submit(ctx, text, options) {
    const done = new Promise((resolve) => (settled = resolve));
    pi.sendUserMessage(text, { deliverAs: "followUp", ...options });
    if (!ctx.hasUI) await done; // or a headless pi exits first
  }

  async function wake(ctx) {
    const { command, submit: text, as_user } = await send("wake", ctx);
    ownPrompt = as_user ? undefined : text;
    if (command) await submit(ctx, command, { expandPromptTemplates: true });
    if (text) await submit(ctx, text);
  }

  // Only a command's context can move in the session tree.
  async function hop(ctx) {
    try {
      await ctx.waitForIdle();
      const branch = ctx.sessionManager.getBranch();
      const first = branch.findIndex(isSpeech);
      const draft = ctx.ui.getEditorText();
      if (first >= 0 && (await ctx.navigateTree(branch[Math.max(first - 1, 0)].id, { summarize: false })).cancelled) {
        throw new Error("another extension cancelled the clear");
      }
      ctx.ui.setEditorText(draft);
      pi.appendEntry(HOP, { id: randomUUID() });
      await send("start", ctx, { source: "clear" });
      await wake(ctx);
    } catch (error) {
      await send("failed", ctx, { reply: error.message });
    }
  }

  pi.registerCommand(HOP, {
    description: "Carry out a pending clearthen",
    handler: async (_, ctx) => (await send("idle", ctx)).clear && hop(ctx),
  });

  for (const [command, description] of Object.entries(commands)) {
    pi.registerCommand(command, {
      description,
      async handler(args, ctx) {
        const fields = { command, arguments: args, request: firstRequest(ctx) };
        let result = await send("command", ctx, fields);
        if (result.question) {
          const answer = (await ctx.ui.select(result.question, result.choices)) ?? "dismissed";
          result = await send("command", ctx, { ...fields, answer });
        }
        if (result.clear) await hop(ctx);
        else if (!result.answered) await submit(ctx, `/${command} ${args}`);
      },
    });
  }

  pi.registerTool({
    name: tool.name, label: tool.name, description: tool.description, parameters: tool.inputSchema,
    async execute(_id, { prompt }, _signal, _update, ctx) {
      const fields = { command: "clearthen", arguments: prompt, by_agent: true, request: firstRequest(ctx) };
      const { status, notices } = await send("command", ctx, fields);
      if (status) throw new Error(notices.join("\n"));
      return { content: [{ type: "text", text: notices.join("\n") }], details: {} };
    },
  });

  pi.on("session_start", async ({ reason }, ctx) => {
    const resumed = reason === "startup" && ctx.sessionManager.getBranch().some(isSpeech);
    if (SOURCES[reason]) await send("start", ctx, { source: resumed ? "resume" : SOURCES[reason] });
    await send("status", ctx);
  });

  pi.on("session_compact", (_, ctx) => void send("start", ctx, { source: "compact" }));

  pi.on("input", async ({ text, images = [] }, ctx) => {
    const fields = { prompt: text, typed: text !== ownPrompt, attachments: images.map(() => "an image, not carried") };
    if ((await send("prompt", ctx, fields)).answered) return { action: "handled" };
  });

  pi.on("tool_call", async ({ toolName, input }, ctx) => {
    if (["write", "edit"].includes(toolName) && /\.md$/i.test(input.path)) await send("permit", ctx, { writes: [input.path] });
  });

  pi.on("turn_end", async ({ message, toolResults }, ctx) => {
    if (!toolResults.length) return;
    const calls = message.content.filter((block) => block.type === "toolCall");
    const writes = calls.filter(({ name }) => ["write", "edit"].includes(name)).map((call) => String(call.arguments.path));
    const inputs = calls.map((call) => call.arguments.path ?? call.arguments.command).join(" ");
    const result = await send("tools", ctx, { inputs, ...(writes.length && { writes }) });
    if (result.abort) {
      resteer = result.submit;
      ctx.abort();
    }
  });

  pi.on("agent_before_settle", async ({ outcome, entries }, ctx) => {
    if (outcome !== "completed") return;
    const reply = words(ctx.sessionManager.getBranch().findLast((entry) => entry.message?.role === "assistant")?.message);
    const { block } = await send("stop", ctx, { reply });
    if (block) return { entries: [...entries, { type: "custom_message", ...note(block) }], continue: true };
  });

  pi.on("agent_settled", async ({ aborted }, ctx) => {
    settled?.();
    if (resteer) pi.sendMessage(note(resteer), { triggerTurn: true });
    else if ((await send("idle", ctx, { interrupted: aborted })).clear) pi.sendUserMessage(`/${HOP}`, { expandPromptTemplates: true });
    resteer = undefined;
  });
}
