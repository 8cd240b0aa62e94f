# launch.sh KIND HOST [PART]: run a hook's Python, unless there is surely nothing for it to do.
# The tests below only ever save time. Python decides everything again.
kind=$1 host=$2 part=${3:-1} hooks=${0%[/\\]*} project=$PWD
case ${CLEAR_HANDOFF_DISABLED:-0} in 0) ;; *) exit 0 ;; esac
[ "$host" = claude ] && project=${CLAUDE_PROJECT_DIR:-$PWD}
. "$hooks/python.sh"

# waits [long|hop]: whether the project has such a sentinel. See Sentinel.mark.
waits() {
  for marker in "$state"/live/*/marker; do
    { IFS= read -r folder; IFS= read -r file; read -r hop; } 2>/dev/null <"$marker" || continue
    [ "${folder:-$project}" -ef "$project" ] || continue
    case ${1-} in
      long) [ -f "$file" ] && ! [ "$file" -nt "$marker" ] && ! [ "$file" -ot "$marker" ] && continue ;;
      hop) [ -n "$hop" ] || continue ;;
    esac
    return 0
  done
  return 1
} 2>/dev/null

has_plan() {
  [ -e "$project/task_plan.md" ] || [ -d "$project/.planning" ] || [ -n "${PLAN_ID-}${PWF_PLAN_ROOT-}" ]
}

has_run() {
  key=session_id
  [ "$host" = gemini ] && key=transcript_path
  case $payload in *\"$key\"*) ;; *) return 0 ;; esac
  id=${payload#*\"$key\"}
  id=${id#*\"}
  id=${id%%\"*}
  id=${id##*/}
  id=${id%.jsonl}
  case $id in '' | *[!A-Za-z0-9_-]*) return 0 ;; esac
  [ -e "$state/conversations/$id/run.json" ] || [ -e "$state/conversations/$id/notices" ] ||
    [ -e "$project/.tmp/.clearthen-$id" ]
}

says() {
  for word; do
    case $payload in *"$word"*) return 0 ;; esac
  done
  return 1
}

script=other_event.py payload=
case $kind in
  start) script=session_start.py; [ "$part" = 1 ] || waits long ;;
  wake | request) waits hop ;;
  prompt | stop | permit | tools | idle | status)
    payload=$(cat)
    case $kind in
      prompt)
        script=user_prompt_submit.py
        case $host in
          claude | pi) says handoff clearthen clear-then task-plan '"plan"' || has_plan || has_run || waits ;;
        esac # for the others, a first prompt stands in for the start
        ;;
      stop) script=stop.py; has_plan || has_run || waits ;;
      permit) says handoff invoke_agent || has_run ;;
      tools) { has_plan && says Write Edit write edit replace patch task_plan.md; } || says invoke_agent || has_run ;;
      *) has_run || waits hop ;;
    esac
    ;;
esac || exit 0

if ! find_python; then
  case $kind.$part in start.1 | prompt.1) printf '{"systemMessage": "%s"}\n' "$no_python" ;; esac
  exit 0
fi
set -- "$python" -ESX utf8 "$hooks/$script" "$host" "$part"
[ $script = other_event.py ] && set -- "$@" "$kind"
export CLEAR_HANDOFF_PARENT=$PPID
if [ -n "$payload" ]; then printf %s "$payload" | "$@"; else "$@"; fi
status=$?
[ $status = 0 ] || [ "$kind.$status" = wake.2 ] && exit $status
rm -f "$state/python" # it may be what broke; the next hook looks again
printf '{"systemMessage": "clear-handoff: Python failed with status %s. Run clear-handoff doctor."}\n' $status
