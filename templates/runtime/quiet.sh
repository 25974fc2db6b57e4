#!/bin/sh
# Claude Code runs this when a role has no tool call under way. The time of the file "$1" says since when that has been
# so. It runs after every batch of calls, so it starts no Node.
opening=$(head -c 4096; cat >/dev/null)
case $opening in
  *'"agent_id":"'*)
    # A subagent's calls have ended. That says nothing of the role's own.
    subagent=${opening#*'"agent_id":"'}
    rm -f "$1.busy/${subagent%%[!A-Za-z0-9_@-]*}"
    ;;
  *) [ -e "$1" ] || [ -n "$(ls "$1.busy" 2>/dev/null)" ] || true >"$1" ;;
esac
# Any other status could stop the role's turn.
exit 0
