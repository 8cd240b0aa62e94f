# Sourced, with $state set. find_python sets $python to a Python 3.9 or newer.
no_python='clear-handoff needs Python 3.9 or newer, and found none. Install it, or set CLEAR_HANDOFF_PYTHON.'

# The real interpreter is remembered, because a version manager's shim takes ten times as long to start.
find_python() {
  python=${CLEAR_HANDOFF_PYTHON-}
  [ -z "$python" ] && [ -r "$state/python" ] && IFS= read -r python <"$state/python"
  [ -f "$python" ] && [ -x "$python" ] && return
  for name in "${CLEAR_HANDOFF_PYTHON:-python3}" python3 python py; do
    python=$("$name" -ISX utf8 -c 'import sys; sys.version_info < (3, 9) or print(sys.executable, end="")' 2>/dev/null </dev/null)
    if [ -f "$python" ]; then
      (umask 077 && mkdir -p "$state" && printf '%s\n' "$python" >"$state/python") 2>/dev/null
      return 0
    fi
  done
  return 1
}
