// The Claude Code mod. It tells Python what command hooks cannot see, and does what they cannot do.
// Every decision is Python's: see clear_handoff/hosts/claude/mod.py.

let orders = {}; // what to hook, from Python
let watching = false; // a run is armed
let looking = false;
let hopping = false;
let isFresh = false; // no turn has started in this conversation
let changes = 0; // counts what may have overtaken an answer
let turn = {};

async function send($, kind, fields = {}) {
  const [env, session_id, info, cwd, { context }] = await Promise.all([
    $.process.hookEnv(), $.session.id(), $.session.info(), $.session.cwd(), $.session.usage(),
  ]);
  const message = {
    bridge: true, session_id, transcript: info.transcriptPath, cwd, tokens: context.tokens, window: context.window, ...fields,
  };
  const argv = ["sh", `${$.plugin.root}/hooks/launch.sh`, kind, "claude"];
  const { stdout } = await $.process.run(argv, {
    env: { ...env, CLAUDE_CODE_SESSION_ID: message.session_id }, stdin: JSON.stringify(message), timeoutMs: 60_000,
  });
  const answer = { notices: [], context: [], ...JSON.parse(stdout || "{}") };
  if (answer.systemMessage) return { ...answer, notices: [answer.systemMessage], shown: answer.systemMessage, answered: true, status: 1 };
  watching = answer.watch;
  $.ui.status(answer.footer || undefined);
  keepLooking($);
  return answer;
}

function tell($, answer) {
  for (const line of answer.notices.flatMap((notice) => notice.split("\n"))) $.ui.log(line);
  return answer;
}

async function compactsAt($) {
  return (await $.session.usage({ breakdown: "summary" })).context.breakdown?.autoCompactThreshold;
}

// With the host's process id in it, a variable does not mislead a host that is started from the agent's shell.
async function hostId($) {
  return (await $.process.hookEnv()).CLAUDE_PID;
}

function startHop($, clear) {
  if (!hopping) $.clock.after(0, () => hop($, clear)); // the host refuses a command from inside a hook
  hopping = true;
}

async function hop($, clear) {
  let answer = {};
  try {
    if (clear) await $.command.run({ command: "clear" });
    answer = tell($, await send($, "wake"));
    hopping = false;
    if (answer.run) await $.command.run(answer.run);
    if (answer.submit) {
      const { drop } = await $.prompt.submit({ text: answer.submit, ...(answer.as_user && { asUser: true }) });
      if (drop) throw new Error(drop);
    }
  } catch (error) {
    hopping = false;
    tell($, await send($, "failed", { kept_as: answer.kept_as, cause: error.message }));
  }
}

// What the user queued during the turn comes first: it may be `/handoffs cancel`.
async function settle($) {
  const before = changes;
  const { clear } = tell($, await send($, "idle", { interrupted: turn.interrupted }));
  if (changes !== before || (await $.session.info()).state?.status !== "idle") return;
  if (clear) return startHop($, true);
  if ((await $.session.usage()).context.tokens > orders.crowded * (await compactsAt($))) tell($, await send($, "crowded"));
}

// A hook on each step would cost every conversation a trip to this module, so an armed one is looked at instead.
function keepLooking($) {
  if (looking || !watching || !turn.running) return;
  looking = true;
  $.clock.after(orders.look_ms, () => look($, turn).finally(() => {
    looking = false;
    keepLooking($);
  }));
}

// A step is over when every call has its result, so no tool runs if the turn is then aborted.
async function look($, seen) {
  const rows = await $.session.messages(seen.row ? { after: seen.row } : { last: 1 });
  if (rows.deny) return void Object.assign(seen, { row: undefined, calls: [] }); // it was compacted
  seen.row = rows.at(-1)?.uuid ?? seen.row;
  seen.calls.push(...rows.flatMap((row) => row.toolUses));
  const results = rows.flatMap((row) => row.toolResults ?? []);
  for (const { tool_use_id } of results) seen.answered.add(tool_use_id);
  if (!seen.running || !results.length || !seen.calls.every((call) => seen.answered.has(call.tool_use_id))) return;

  const calls = seen.calls.splice(0).map(({ tool, input }) => ({ tool, input }));
  const { context, abort, submit } = tell($, await send($, "step", { calls }));
  if (hopping) return;
  for (const text of context) await $.session.append({ message: { type: "user", content: [{ type: "text", text }] } });
  if (!abort || !seen.running) return;
  await $.turn.abort({ turnId: seen.id });
  if (submit) $.clock.after(0, () => $.prompt.submit({ text: submit }));
}

function followTurns(on) {
  on("tool.call", { tool: "mcp__clear-handoff__clearthen" }, async ($, e) => {
    const fields = { command: "clearthen", arguments: e.prompt, by_agent: true, subagent: e.agentId !== undefined };
    const { status, notices } = await send($, "command", fields);
    return status ? { deny: notices.join("\n") } : { result: notices.join("\n") };
  });

  on("turn.start", async ($, e, next) => {
    if (e.agentId !== undefined) return next(e);
    turn = { id: e.turnId, running: true, calls: [], answered: new Set(), endedAt: turn.endedAt };
    if (hopping) {
      if ((await send($, "overtaken", { prompt: e.text })).abort) await $.turn.abort({ turnId: e.turnId });
    } else if (isFresh && !watching) {
      $.clock.after(0, () => send($, "refresh")); // a hop may have come with this prompt
    }
    isFresh = false;
    keepLooking($);
    return next(e);
  });

  on("turn.complete", ($, e, next) => {
    if (e.agentId === undefined) Object.assign(turn, { running: false, endedAt: Date.now(), interrupted: e.reason !== "answer" });
    return next(e);
  });

  on("session.state", ($, e, next) => {
    changes += 1;
    if (orders.report_idle && !hopping && e.status === "idle") $.clock.after(0, () => settle($));
    return next(e);
  });
}

function takeCommands(on) {
  on("command.run", { command: orders.commands }, async ($, e, next) => {
    changes += 1;
    const fields = {
      command: e.command.split(":").pop(), arguments: e.args,
      ms_since_turn: turn.endedAt && Date.now() - turn.endedAt, compacts_at: await compactsAt($),
    };
    let answer = await send($, "command", fields);
    if (answer.question) {
      const choice = await $.ui.ask(answer.question, answer.choices).catch(() => "dismissed");
      answer = await send($, "command", { ...fields, choice });
    }
    if (!answer.answered) return next(e);
    if (answer.clear) startHop($, true);
    return { text: answer.shown, context: answer.context, isTextDisplayOnly: true, exitCode: answer.status };
  });

  on("tool.run", { tool: "Write", file_path: new RegExp(orders.handoff_path) }, async ($, e, next) => {
    const ran = await next(e);
    if (ran.isError || e.agentId) return ran;
    const { end_turn } = await send($, "wrote", { calls: [{ tool: e.tool, input: { file_path: e.file_path } }] });
    return end_turn ? { ...ran, isEnd: true } : ran;
  });
}

export function register(on) {
  // With no orders, the command hooks go it alone.
  on("session.start", async ($, e, next) => {
    orders = (await send($, "hello", { interactive: e.isInteractive }).catch(() => ({}))).orders ?? {};
    await $.env.set("CLEAR_HANDOFF_BRIDGE", orders.follow_turns ? await hostId($) : undefined);
    if (orders.commands) takeCommands(on);
    if (orders.follow_turns) {
      await $.tool.register({ ...orders.tool, isDeferred: false });
      followTurns(on);
    }
    return next(e);
  });

  // This carries a handoff in one piece, where the command hooks beneath it would need eight.
  on("classic.SessionStart", async ($, e, next) => {
    const byHand = !hopping;
    isFresh = true;
    const fields = { source: e.source, session_id: e.session_id, transcript: e.transcript_path, subagent: !!e.agent_id };
    const answer = await send($, "start", fields);
    if (answer.systemMessage) return next(e);
    tell($, answer);
    await $.env.set("CLEAR_HANDOFF_STARTED", await hostId($));
    const below = await next(e).finally(() => $.env.set("CLEAR_HANDOFF_STARTED", undefined));
    if (orders.follow_turns && byHand && e.source === "clear") startHop($, false); // a hop may be waiting for it
    return { ...below, additionalContext: [...(below.additionalContext ?? []), ...answer.context] };
  });
}
