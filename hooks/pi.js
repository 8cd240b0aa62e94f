// The pi extension. It forwards pi's events to Python, and carries out the answers.
// Every decision is Python's: see clear_handoff/hosts/pi/hooks.py.

import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { fileURLToPath } from "node:url";

const NAME = "clear-handoff";
const HOP = "clear-handoff-hop";
const LAUNCHER = fileURLToPath(new URL("launch.sh", import.meta.url));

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
  const { orders, systemMessage } = await launch("hello", { cwd: process.cwd() });
  if (!orders) return pi.on("session_start", (_, ctx) => systemMessage && ctx.ui.notify(systemMessage, "warning"));
  const { commands, tool, writing_tools } = orders;
  let resteer, ownPrompt, settled, watching;

  async function send(kind, ctx, fields = {}) {
    const session = ctx.sessionManager;
    const branch = session.getBranch();
    const usage = ctx.getContextUsage();
    const answer = {
      notices: [], context: [],
      ...(await launch(kind, {
        // A hop is a new branch of the same session, so it carries a name of its own.
        session_id: branch.findLast((entry) => entry.customType === HOP)?.data.id ?? session.getSessionId(),
        transcript: session.getSessionFile(), cwd: ctx.cwd, attended: ctx.hasUI, in_turn: !ctx.isIdle(),
        tokens: usage?.tokens, window: usage?.contextWindow, ...fields,
      })),
    };
    const text = answer.systemMessage ?? answer.notices.join("\n");
    if (text && !fields.by_agent) ctx.hasUI ? ctx.ui.notify(text, answer.status ? "warning" : "info") : console.error(text);
    const deliverAs = kind === "prompt" && ctx.isIdle() ? "nextTurn" : "steer";
    if (answer.context.length) pi.sendMessage(note(answer.context.join("\n\n")), { deliverAs });
    if (answer.title) pi.setSessionName(answer.title);
    ctx.ui.setStatus(NAME, answer.footer || undefined);
    watching = answer.watch;
    return answer;
  }

  const firstPrompt = (ctx) => words(ctx.sessionManager.getBranch().find((entry) => entry.message?.role === "user")?.message);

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
      await send("start", ctx, { reason: "new" });
      await wake(ctx);
    } catch (error) {
      await send("failed", ctx, { cause: error.message });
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
        const fields = { command, arguments: args, first_prompt: firstPrompt(ctx) };
        let answer = await send("command", ctx, fields);
        if (answer.question) {
          const choice = (await ctx.ui.select(answer.question, answer.choices)) ?? "dismissed";
          answer = await send("command", ctx, { ...fields, choice });
        }
        if (answer.clear) await hop(ctx);
        else if (!answer.answered) await submit(ctx, `/${command} ${args}`);
      },
    });
  }

  pi.registerTool({
    name: tool.name, label: tool.name, description: tool.description, parameters: tool.inputSchema,
    async execute(_id, { prompt }, _signal, _update, ctx) {
      const fields = { command: "clearthen", arguments: prompt, by_agent: true, first_prompt: firstPrompt(ctx) };
      const { status, notices } = await send("command", ctx, fields);
      if (status) throw new Error(notices.join("\n"));
      return { content: [{ type: "text", text: notices.join("\n") }], details: {} };
    },
  });

  pi.on("session_start", async ({ reason }, ctx) => {
    await send("start", ctx, { reason, has_history: ctx.sessionManager.getBranch().some(isSpeech) });
  });

  pi.on("session_compact", (_, ctx) => void send("start", ctx, { reason: "compact" }));

  pi.on("input", async ({ text, images = [] }, ctx) => {
    const fields = { prompt: text, from_hop: text === ownPrompt, images: images.length };
    if ((await send("prompt", ctx, fields)).answered) return { action: "handled" };
  });

  pi.on("tool_call", async ({ toolName, input }, ctx) => {
    if (watching && writing_tools.includes(toolName)) await send("permit", ctx, { calls: [{ name: toolName, arguments: input }] });
  });

  pi.on("turn_end", async ({ message, toolResults }, ctx) => {
    if (!toolResults.length) return;
    const calls = message.content.filter((block) => block.type === "toolCall");
    const answer = await send("tools", ctx, { calls });
    if (answer.abort) {
      resteer = answer.submit;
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
