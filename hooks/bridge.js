// The Claude Code mod. It tells Python what command hooks cannot see, and does what they cannot do.
// Every decision is Python's: see clear_handoff/event.py for the messages.

const TOOL = "mcp__clear-handoff__clearthen";
const CROWDED = 0.85; // of the size at which the host compacts; below it, Python is not even asked
const COMMANDS = [
  { name: "clearthen", description: "Clear the context, then go on with a prompt", argumentHint: "[--new] [tokens] <prompt | path.md>" },
  { name: "clear-then", description: "The same as /clearthen", isHidden: true },
  { name: "handoffs", description: "See and manage handoffs", argumentHint: "[status | list | show | load | save | recover | arm | cancel | doctor]" },
];

let ready = false; // Python answers; if not, the command hooks do what they can alone
let watching = false;
let hopping = false;
let turn;
let compaction = {};

async function send($, kind, fields = {}) {
  const [env, session_id, info, cwd, { context }] = await Promise.all([
    $.process.hookEnv(), $.session.id(), $.session.info(), $.session.cwd(), $.session.usage(),
  ]);
  const message = {
    bridge: true, session_id, transcript: info.transcriptPath, cwd,
    tokens: context.tokens, window: context.window, busy: turn !== undefined, ...fields,
  };
  const argv = ["sh", `${$.plugin.root}/hooks/launch.sh`, kind, "claude"];
  const { stdout } = await $.process.run(argv, { env, stdin: JSON.stringify(message), timeoutMs: 60_000 });
  const result = { notices: [], context: [], ...JSON.parse(stdout || "{}") };
  if (result.systemMessage) Object.assign(result, { notices: [result.systemMessage], answered: true, status: 1 });
  if (kind !== "wake" || stdout) {
    watching = result.watch;
    $.ui.status(result.footer || undefined);
  }
  return result;
}

function tell($, result) {
  for (const line of result.notices.flatMap((notice) => notice.split("\n"))) $.ui.log(line);
  return result;
}

async function compactsAt($, window) {
  if (compaction.window !== window) {
    const { context } = await $.session.usage({ breakdown: "summary" });
    compaction = { window, at: context.breakdown?.autoCompactThreshold };
  }
  return compaction.at;
}

async function hop($, clear) {
  if (hopping || (clear && turn)) return; // a turn that got in first asks again when it ends
  hopping = true;
  let result = {};
  try {
    if (clear) await $.command.run({ command: "clear" });
    result = tell($, await send($, "wake"));
    hopping = false;
    const [, command, args] = /^\/(\S+)\s*(.*)$/s.exec(result.command ?? "") ?? [];
    if (command) await $.command.run({ command, args });
    if (result.submit) {
      const { drop } = await $.prompt.submit({ text: result.submit, ...(result.as_user && { asUser: true }) });
      if (drop) throw new Error(drop);
    }
  } catch (error) {
    hopping = false;
    tell($, await send($, "failed", { arguments: result.kept_as, reply: error.message }));
  }
}

async function settle($, interrupted) {
  if (tell($, await send($, "idle", { interrupted })).clear) return hop($, true);
  const { tokens, window } = (await $.session.usage()).context;
  if (tokens > CROWDED * (await compactsAt($, window))) tell($, await send($, "crowded"));
}

export function register(on) {
  on("session.start", async ($, e, next) => {
    const { tool } = await send($, "hello").catch(() => ({}));
    ready = Boolean(tool);
    // With the host's process id in it, so that a host started from the agent's shell is not misled.
    await $.env.set("CLEAR_HANDOFF_BRIDGE", ready ? (await $.process.hookEnv()).CLAUDE_PID : undefined);
    if (ready) {
      const inputSchema = { type: "object", properties: { prompt: { type: "string" } }, required: ["prompt"] };
      await $.tool.register({ name: "clearthen", description: tool, inputSchema, isDeferred: false });
      for (const command of COMMANDS) await $.command.register({ ...command, immediate: true });
    }
    return next(e);
  });

  on("command.describe", { command: /^clear-handoff:(clear-?then|handoffs)$/ }, async ($, e, next) => ({
    ...(await next(e)), isHidden: ready,
  }));

  on("command.run", { command: /^(clear-?then|handoffs|clear-handoff:(clear-?then|handoffs|task-plan))$/ }, async ($, e, next) => {
    if (!ready) return next(e);
    const compacts_at = await compactsAt($, (await $.session.usage()).context.window);
    const fields = { command: e.command.split(":").pop(), arguments: e.args, compacts_at };
    let result = await send($, "command", fields);
    if (result.question) {
      const answer = await $.ui.ask(result.question, result.choices).catch(() => "dismissed");
      result = await send($, "command", { ...fields, answer });
    }
    if (!result.answered) return next(e);
    if (!turn) $.clock.after(0, () => (result.clear ? hop($, true) : settle($, true)));
    const text = result.notices.join("\n") || undefined;
    return { text, context: result.context, isTextDisplayOnly: true, exitCode: result.status };
  });

  on("tool.call", { tool: TOOL }, async ($, e) => {
    const fields = { command: "clearthen", arguments: e.prompt, by_agent: true, subagent: e.agentId !== undefined };
    const { status, notices } = await send($, "command", fields);
    return status ? { deny: notices.join("\n") } : { result: notices.join("\n") };
  });

  // Once the handoff is written, the model has nothing more to say: that saves a request on the fullest context.
  on("tool.run", { tool: "Write", file_path: /[\\/]\.tmp[\\/]handoff-[\d-]+\.md$/ }, async ($, e, next) => {
    const ran = await next(e);
    const fields = { writes: [e.file_path], subagent: e.agentId !== undefined };
    return ready && !ran.isError && (await send($, "wrote", fields)).end_turn ? { ...ran, isEnd: true } : ran;
  });

  on("classic.PostToolBatch", async ($, e, next) => {
    const below = await next(e);
    if (!watching || e.agent_id) return below;
    const inputs = e.tool_calls.map(({ tool_input }) => tool_input?.file_path ?? tool_input?.command).join(" ");
    const result = tell($, await send($, "step", { inputs }));
    if (result.abort) {
      await $.turn.abort({ turnId: turn });
      if (result.submit) $.clock.after(0, () => $.prompt.submit({ text: result.submit }));
    }
    return { ...below, additionalContext: [...(below.additionalContext ?? []), ...result.context] };
  });

  on("classic.SessionStart", async ($, e, next) => {
    const below = await next(e);
    if (ready && !hopping) $.clock.after(0, () => send($, "status").then(() => e.source === "clear" && hop($, false)));
    return below;
  });

  on("classic.UserPromptSubmit", async ($, e, next) => {
    const below = await next(e);
    if (ready && !watching && below.sessionTitle) await send($, "status"); // a hop that came with this prompt
    return below;
  });

  on("turn.start", ($, e, next) => {
    if (e.agentId === undefined) turn = e.turnId;
    return next(e);
  });

  on("turn.complete", ($, e, next) => {
    if (e.agentId === undefined) {
      turn = undefined;
      if (ready) $.clock.after(0, () => settle($, e.reason !== "answer"));
    }
    return next(e);
  });
}
