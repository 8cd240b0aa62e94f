# launch.sh KIND HOST [PART]: run a hook's Python, unless there is surely nothing for it to do.
# The tests here only ask whether a file or a word is there, and err toward Python, which decides everything again.
# Each process costs a millisecond at every prompt, so Claude Code's shell sources this file, and the payload is read
# only if a test needs it.
case ${CLEAR_HANDOFF_DISABLED:-0} in 0) ;; *) exit 0 ;; esac
kind=$1 host=$2 part=${3:-1} project=$PWD id= payload= unsure=
state=${CLEAR_HANDOFF_HOME:-$HOME/.clear-handoff}
case $0 in *launch.sh) hooks=${0%[/\\]*} ;; *) hooks=$CLAUDE_PLUGIN_ROOT/hooks ;; esac
[ "$host" = claude ] && project=${CLAUDE_PROJECT_DIR:-$PWD} id=${CLAUDE_CODE_SESSION_ID-}

says() {
  payload=${payload:-$(cat)}
  for word; do
    case $payload in *"$word"*) return 0 ;; esac
  done
  return 1
}

# waits [hop]: whether the project has a sentinel, or one for a hop. See Sentinel.save.
waits() {
  for sentinel in "$state"/live/*/; do
    [ -d "$sentinel" ] || continue
    { IFS= read -r folder && read -r handoff && read -r hop; } <"${sentinel}marker" || return 0
    [ "${folder:-$project}" -ef "$project" ] && { [ $# = 0 ] || [ -n "$hop" ]; } && return 0
  done
  return 1
} 2>/dev/null

is_drafting() {
  set -- "$state"/live/*/is.requested.*
  [ -e "$1" ]
}

# Whether the conversation has a run, notices or errands. Also true if its id cannot be told. It sets $id.
is_busy() {
  key=session_id
  [ "$host" = gemini ] && key=transcript_path
  if [ -z "$id" ] && says "\"$key\""; then
    id=${payload#*\"$key\"}
    id=${id#*\"}
    id=${id%%\"*}
    id=${id##*/}
    id=${id%.jsonl}
  fi
  case $id in '' | *[!A-Za-z0-9_-]*) return 0 ;; esac
  [ -e "$state/conversations/$id/run.json" ] || [ -e "$state/conversations/$id/notices" ] ||
    [ -e "$project/.tmp/.clearthen-$id" ] || [ -L "$project/.tmp" ]
}

has_plan() {
  [ "${PLANNING_DISABLED-}" = 1 ] && return 1
  [ -e "$project/task_plan.md" ] || [ -L "$project/task_plan.md" ] || [ -d "$project/.planning" ] ||
    [ -n "${PLAN_ID-}${PWF_PLAN_ROOT-}" ] || [ -e "$state/conversations/$id/plan.json" ]
}

# See reminder.py.
concerns_plan() {
  says task_plan.md progress.md && return
  ! [ -e "$state/conversations/$id/reminded" ] && says Write Edit write edit replace patch
}

names_a_command() { says handoff clearthen clear-then task-plan; }

# Another tool's run, which needs no notices.
is_script() { [ "$host.${CLAUDE_CODE_ENTRYPOINT-}.${CLEAR_HANDOFF_DRIVER-}" = claude.sdk-cli. ]; }

# See terminals.enter.
missed_its_start() {
  ! [ -d "$state/conversations/$id" ] && [ -w "$state/conversations" ] && ! is_script && unsure=1
}

# The mod puts its host's process id in a variable, to say that it does a hook's work.
is_left_to_mod() { [ "$host.$1" = "claude.${CLAUDE_PID-none}" ]; }

has_work() {
  case $kind.$host in
    start.*)
      is_left_to_mod "${CLEAR_HANDOFF_STARTED-}" && return 1
      if [ "$part" = 1 ]; then ! is_script || is_busy || waits || has_plan; else waits; fi
      ;;
    prompt.codex | prompt.gemini) ;; # a first prompt stands in for their start
    prompt.*) is_busy || waits || has_plan || names_a_command || says '"plan"' || missed_its_start ;;
    stop.*) is_busy || waits || has_plan ;;
    permit.pi) ;; # it asks only during a run
    permit.*) is_busy || is_drafting || names_a_command || says invoke_agent task_plan.md findings.md progress.md ;;
    tools.*)
      is_busy || { has_plan && concerns_plan; } ||
        case $host in pi) waits hop ;; gemini) says invoke_agent ;; *) false ;; esac
      ;;
    lookout.*)
      ! is_left_to_mod "${CLEAR_HANDOFF_BRIDGE-}" && { is_busy || waits hop || [ -n "${CLEAR_HANDOFF_DRIVER-}" ]; }
      ;;
    sending.*) waits hop ;;
    wake.* | idle.* | refresh.*) is_busy || waits hop ;;
  esac
}
has_work || exit 0

. "$hooks/python.sh"
if ! find_python; then
  case $kind.$part.$unsure in start.1. | prompt.1. | hello.1.) printf '{"systemMessage": "%s"}\n' "$no_python" ;; esac
  exit 0
fi
case $kind in
  start) set -- "$hooks/session_start.py" "$host" "$part" ;;
  prompt) set -- "$hooks/user_prompt_submit.py" "$host" ;;
  stop) set -- "$hooks/stop.py" "$host" ;;
  *) set -- "$hooks/other_event.py" "$kind" "$host" ;;
esac
export CLEAR_HANDOFF_PARENT=$PPID
if [ -n "$payload" ]; then printf %s "$payload" | "$python" -ESX utf8 "$@"; else "$python" -ESX utf8 "$@"; fi
status=$?
[ $status = 0 ] || [ "$kind.$status" = wake.2 ] && exit $status
rm -f "$state/python" # it may be what broke; the next hook looks again
printf '{"systemMessage": "clear-handoff: Python failed with status %s. Run clear-handoff doctor."}\n' $status
