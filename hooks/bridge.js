// The Claude Code mod. It tells Python what command hooks cannot see, and does what they cannot do.
// Every decision is Python's: see clear_handoff/event.py for the messages.

const CROWDED = 0.85; // of the size at which the host compacts; below it, Python is not even asked
const QUEUED_MS = 250; // a command that runs this soon after a turn was typed during it

let attended = false;
let watching = false;
let hopping = false;
let changes = 0; // counts what may have overtaken an answer
let turn = { endedAt: 0 };
let compaction = {};

async function send($, kind, fields = {}) {
  const [env, session_id, info, cwd, { context }] = await Promise.all([
    $.process.hookEnv(), $.session.id(), $.session.info(), $.session.cwd(), $.session.usage(),
  ]);
  const message = {
    bridge: true, session_id, transcript: info.transcriptPath, cwd, tokens: context.tokens, window: context.window, ...fields,
  };
  const argv = ["sh", `${$.plugin.root}/hooks/launch.sh`, kind, "claude"];
  const { stdout } = await $.process.run(argv, { env, stdin: JSON.stringify(message), timeoutMs: 60_000 });
  const result = { notices: [], context: [], ...JSON.parse(stdout || "{}") };
  if (result.systemMessage) return { ...result, notices: [result.systemMessage], answered: true, status: 1 };
  watching = result.watch;
  $.ui.status(result.footer || undefined);
  return result;
}

function tell($, result) {
  for (const line of result.notices.flatMap((notice) => notice.split("\n"))) $.ui.log(line);
  return result;
}

async function compactsAt($) {
  const { window } = (await $.session.usage()).context;
  if (compaction.window !== window) {
    const { context } = await $.session.usage({ breakdown: "summary" });
    compaction = { window, at: context.breakdown?.autoCompactThreshold };
  }
  return compaction.at;
}

function startHop($, clear) {
  if (!hopping) $.clock.after(0, () => hop($, clear)); // the host refuses a command from inside a hook
  hopping = true;
}

async function hop($, clear) {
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

// What the user queued during the turn comes first: it may be `/handoffs cancel`.
async function settle($) {
  const before = changes;
  const { clear } = tell($, await send($, "idle", { interrupted: turn.interrupted }));
  if (changes !== before || (await $.session.info()).state?.status !== "idle") return;
  if (clear) return startHop($, true);
  if ((await $.session.usage()).context.tokens > CROWDED * (await compactsAt($))) tell($, await send($, "crowded"));
}

// Hooks that only a conversation that can hop needs. Each costs a trip to this module, however little it does.
function followTurns(on) {
  on("tool.call", { tool: "mcp__clear-handoff__clearthen" }, async ($, e) => {
    const fields = { command: "clearthen", arguments: e.prompt, by_agent: true, subagent: e.agentId !== undefined };
    const { status, notices } = await send($, "command", fields);
    return status ? { deny: notices.join("\n") } : { result: notices.join("\n") };
  });

  on("classic.PostToolBatch", async ($, e, next) => {
    const below = await next(e);
    if (!watching || e.agent_id) return below;
    const inputs = e.tool_calls.map(({ tool_input }) => tool_input?.file_path ?? tool_input?.command).join(" ");
    const result = tell($, await send($, "step", { inputs }));
    if (result.abort) {
      await $.turn.abort({ turnId: turn.id });
      if (result.submit) $.clock.after(0, () => $.prompt.submit({ text: result.submit }));
    }
    return { ...below, additionalContext: [...(below.additionalContext ?? []), ...result.context] };
  });

  on("classic.SessionStart", async ($, e, next) => {
    const byHand = !hopping;
    const below = await next(e);
    if (byHand && e.source === "clear") startHop($, false); // a hop may be waiting for it
    else if (byHand && e.source !== "startup") $.clock.after(0, () => send($, "status"));
    return below;
  });

  on("classic.UserPromptSubmit", async ($, e, next) => {
    const below = await next(e);
    if (!watching && below.sessionTitle) await send($, "status"); // a hop has come with this prompt
    return below;
  });

  on("turn.start", async ($, e, next) => {
    if (e.agentId !== undefined) return next(e);
    turn.id = e.turnId;
    if (hopping && (await send($, "overtaken", { prompt: e.text })).abort) await $.turn.abort({ turnId: e.turnId });
    return next(e);
  });

  on("turn.complete", ($, e, next) => {
    if (e.agentId === undefined) Object.assign(turn, { endedAt: Date.now(), interrupted: e.reason !== "answer" });
    return next(e);
  });

  on("session.state", ($, e, next) => {
    changes += 1;
    if (attended && !hopping && e.status === "idle") $.clock.after(0, () => settle($));
    return next(e);
  });
}

export function register(on) {
  on("session.start", async ($, e, next) => {
    attended = e.isInteractive;
    const wanted = attended || (await $.env.get("CLEAR_HANDOFF_DRIVER"));
    const mayHop = wanted && (await send($, "hello").catch(() => ({}))).ready; // if not, the command hooks go it alone
    // With the host's process id in it, so that a host started from the agent's shell is not misled.
    await $.env.set("CLEAR_HANDOFF_BRIDGE", mayHop ? (await $.process.hookEnv()).CLAUDE_PID : undefined);
    if (mayHop) {
      await $.tool.register({ ...JSON.parse(await $.fs.read(`${$.plugin.root}/hooks/tool.json`)), isDeferred: false });
      followTurns(on);
      await send($, "status"); // after a reload, a run may be armed
    }
    return next(e);
  });

  on("command.run", { command: /^clear-handoff:(clear-?then|handoffs|task-plan)$/ }, async ($, e, next) => {
    changes += 1;
    const queued = Date.now() - turn.endedAt < QUEUED_MS;
    const fields = { command: e.command.split(":").pop(), arguments: e.args, queued, compacts_at: await compactsAt($) };
    let result = await send($, "command", fields);
    if (result.question) {
      const answer = await $.ui.ask(result.question, result.choices).catch(() => "dismissed");
      result = await send($, "command", { ...fields, answer });
    }
    if (!result.answered) return next(e);
    if (result.clear) startHop($, true);
    const text = result.notices.join("\n") || undefined;
    return { text, context: result.context, isTextDisplayOnly: true, exitCode: result.status };
  });

  // Once the handoff is written, the model has nothing more to say: that saves a request on the fullest context.
  on("tool.run", { tool: "Write", file_path: /[\\/]\.tmp[\\/]handoff-[\d-]+\.md$/ }, async ($, e, next) => {
    const ran = await next(e);
    if (ran.isError || e.agentId) return ran;
    return (await send($, "wrote", { writes: [e.file_path] })).end_turn ? { ...ran, isEnd: true } : ran;
  });
}
