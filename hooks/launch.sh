# launch.sh KIND HOST [PART]: run a hook's Python, unless there is surely nothing for it to do.
# The tests here only ever save time: Python decides everything again. Each process costs a millisecond at every
# prompt, so Claude Code's shell sources this file, and the payload is read only if a test needs it.
case ${CLEAR_HANDOFF_DISABLED:-0} in 0) ;; *) exit 0 ;; esac
kind=$1 host=$2 part=${3:-1} project=$PWD id= payload=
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

# Python gives a marker the modification time of the file that it speaks for.
unchanged() {
  [ -f "$file" ] && ! [ "$file" -nt "$marker" ] && ! [ "$file" -ot "$marker" ]
}

# waits [long|hop]: whether the project has such a sentinel. See Sentinel.mark.
waits() {
  for marker in "$state"/live/*/marker; do
    { IFS= read -r folder; IFS= read -r file; read -r hop; } <"$marker" || continue
    [ "${folder:-$project}" -ef "$project" ] || continue
    case ${1-} in
      long) unchanged && continue ;;
      hop) [ -n "$hop" ] || continue ;;
    esac
    return 0
  done
  return 1
} 2>/dev/null

# Also true if the conversation's id cannot be told.
has_run() {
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
    [ -e "$project/.tmp/.clearthen-$id" ]
}

has_plan() {
  [ "${PLANNING_DISABLED-}" = 1 ] && return 1
  [ -e "$project/task_plan.md" ] || [ -d "$project/.planning" ] || [ -n "${PLAN_ID-}${PWF_PLAN_ROOT-}" ] ||
    [ -e "$state/conversations/$id/plan.json" ]
}

# Give the answer that Python left, if it still stands. See standing.py.
repeats() {
  marker=$state/conversations/$id/standing-$kind
  { IFS= read -r file && IFS= read -r answer; } <"$marker" && unchanged && ! [ -e "${file%/*}/.mode" ] &&
    printf %s "$answer"
} 2>/dev/null

case $kind.$host in
  start.*)
    if [ "$part" != 1 ]; then
      waits long
    elif [ "$host.${CLAUDE_CODE_ENTRYPOINT-}" = claude.sdk-cli ]; then # a script's run needs no notices
      waits || has_run || has_plan
    fi
    ;;
  wake.* | request.*) waits hop ;;
  prompt.codex | prompt.gemini) ;; # a first prompt stands in for their start
  prompt.*) says handoff clearthen clear-then task-plan '"plan"' || has_run || waits || { has_plan && ! repeats; } ;;
  stop.*) has_run || waits || { has_plan && ! repeats; } ;;
  permit.*) has_run || says handoff invoke_agent ;;
  tools.*)
    has_run || { [ "$host" = gemini ] && says invoke_agent; } ||
      { has_plan && { says task_plan.md || { says Write Edit write edit replace patch && ! repeats; }; }; }
    ;;
  lookout.*)
    [ "${CLEAR_HANDOFF_BRIDGE-}" != "${CLAUDE_PID-none}" ] && { waits hop || has_run || [ -n "${CLEAR_HANDOFF_DRIVER-}" ]; }
    ;;
  idle.* | status.*) has_run || waits hop ;;
esac || exit 0

. "$hooks/python.sh"
if ! find_python; then
  case $kind.$part in start.1 | prompt.1 | hello.1) printf '{"systemMessage": "%s"}\n' "$no_python" ;; esac
  exit 0
fi
case $kind in
  hello) echo '{"ready": true}' && exit ;; # a bridge asks whether to take part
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
