#!/usr/bin/env bash
# Stands first on a gate's PATH under the name of a program, and starts the real one. The variables start with an
# underscore so that none overwrites one of the user's.
_name=${0##*/}
_here=${0%/*}
_hooks=${_here%/*}/hooks
_without=:$PATH:
_without=${_without//":$_here:"/:}
_without=${_without#:}
_without=${_without%:}
_real=$(PATH=$_without type -P "$_name") || { echo "$_name: command not found" >&2; exit 127; }

# A version manager's own wrapper may look on the PATH again, and must not be sent in a circle.
[[ $COUNTERSIGN_WRAPPED == "$$ $_name" ]] && PATH=$_without
export COUNTERSIGN_WRAPPED="$$ $_name"
[[ $COUNTERSIGN_REPORTS ]] || PATH=$_without exec "$_real" "$@"

# Runs the program, and copies what it prints into a report. The marker ends the copying, because a process that a test
# left behind may hold the pipe open.
record() {
  local _report=$COUNTERSIGN_REPORTS/$$-$RANDOM.txt _marker="countersign-end-$$" _line
  unset COUNTERSIGN_REPORTS COUNTERSIGN_WRAPPED
  { PATH=$_without "$_real" "$@" 2>&1; _status=$?; echo "$_marker"; exit $_status; } | while IFS= read -r _line; do
    [[ $_line == *"$_marker" ]] && { printf %s "${_line%"$_marker"}"; break; }
    printf '%s\n' "$_line"
    printf '%s\n' "$_line" >&3
  done 3>>"$_report"
  exit "${PIPESTATUS[0]}"
}

# The gate's own output goes to sockets. Anything else is a pipe or a file that the gate reads, and is left as it is.
is_unread() { [[ -S /dev/fd/1 && -S /dev/fd/2 ]]; }

# PHPUnit writes one report at most, so a project that asks for its own keeps it.
asks_for_junit() {
  [[ $* == *--log-junit* ]] && return
  for _file in phpunit*.xml* "${@#*=}"; do [[ $_file == *.xml* ]] && grep -qs junit -- "$_file" && return; done
  return 1
}

case $_name in
  go) [[ $1 == test && $2 != -C* ]] && is_unread && record test -v "${@:2}" ;;
  cargo) [[ " $1 $2 " =~ \ (test|t|nextest)\  ]] && is_unread && record "$@" ;;
  php | phpunit)
    if [[ $_name == phpunit || $1 == *phpunit || $1 == *phpunit.phar ]] && ! asks_for_junit "$@"; then
      _report=$COUNTERSIGN_REPORTS/$$-$RANDOM.xml
      unset COUNTERSIGN_REPORTS
      [[ $_name == php ]] && exec "$_real" "$1" --log-junit "$_report" "${@:2}"
      exec "$_real" --log-junit "$_report" "$@"
    fi
    ;;
  # The gate has set these variables itself, so the hooks are added again.
  node) [[ $NODE_OPTIONS == *"$_hooks"* ]] || export NODE_OPTIONS="$NODE_OPTIONS --require \"$_hooks/node.cjs\"" ;;
  *) [[ $PYTHONPATH == "$_hooks"* ]] || export PYTHONPATH=$_hooks${PYTHONPATH:+:$PYTHONPATH} ;;
esac
exec "$_real" "$@"
