#!/usr/bin/env bash
# Stands first on a gate's PATH under the name of a program, and starts the real one.
name=${0##*/}
here=${0%/*}
hooks=${here%/*}/hooks
without=:$PATH:
without=${without//":$here:"/:}
without=${without#:}
without=${without%:}
real=$(PATH=$without type -P "$name") || { echo "$name: command not found" >&2; exit 127; }

# A version manager's own wrapper may look on the PATH again, and must not be sent in a circle.
[[ $COUNTERSIGN_WRAPPED == "$$ $name" ]] && PATH=$without
export COUNTERSIGN_WRAPPED="$$ $name"
[[ $COUNTERSIGN_REPORTS ]] || PATH=$without exec "$real" "$@"

# Runs the program, and copies what it prints into a report. The marker ends the copying, because a process that a test
# left behind may hold the pipe open.
record() {
  local report=$COUNTERSIGN_REPORTS/$$-$RANDOM.txt marker="countersign-end-$$" line
  unset COUNTERSIGN_REPORTS COUNTERSIGN_WRAPPED
  { PATH=$without "$real" "$@" 2>&1; status=$?; echo "$marker"; exit $status; } | while IFS= read -r line; do
    [[ $line == *"$marker" ]] && { printf %s "${line%"$marker"}"; break; }
    printf '%s\n' "$line"
    printf '%s\n' "$line" >&3
  done 3>>"$report"
  exit "${PIPESTATUS[0]}"
}

# The gate's own output goes to sockets. Anything else is a pipe or a file that the gate reads, and is left as it is.
is_unread() { [[ -S /dev/fd/1 && -S /dev/fd/2 ]]; }

case $name in
  go) [[ $1 == test && $2 != -C* ]] && is_unread && record test -v "${@:2}" ;;
  cargo) [[ " $1 $2 " =~ \ (test|t|nextest)\  ]] && is_unread && record "$@" ;;
  php | phpunit)
    # PHPUnit writes one report at most, so a project that asks for its own keeps it.
    if [[ $name == phpunit || $1 == *phpunit || $1 == *phpunit.phar ]] && [[ $* != *--log-junit* ]] &&
      ! grep -qs junit phpunit*.xml* $(printf '%s\n' "${@#*=}" | grep '\.xml') </dev/null; then
      report=$COUNTERSIGN_REPORTS/$$-$RANDOM.xml
      unset COUNTERSIGN_REPORTS
      [[ $name == php ]] && exec "$real" "$1" --log-junit "$report" "${@:2}"
      exec "$real" --log-junit "$report" "$@"
    fi
    ;;
  # The gate has set these variables itself, so the hooks are added again.
  node) [[ $NODE_OPTIONS == *"$hooks"* ]] || export NODE_OPTIONS="$NODE_OPTIONS --require \"$hooks/node.cjs\"" ;;
  *) [[ $PYTHONPATH == "$hooks"* ]] || export PYTHONPATH=$hooks${PYTHONPATH:+:$PYTHONPATH} ;;
esac
exec "$real" "$@"
