#!/bin/sh
# Becomes the program that the file $1 describes, with the environment that it describes and no other.
# Each line there is one word for env(1), with backslash and newline escaped. No word is read as shell source.
spec=$1
set --
while IFS= read -r word; do
  case $word in *\\*)
    word=$(printf '%b.' "$word")
    word=${word%.}
    ;;
  esac
  set -- "$@" "$word"
done <"$spec"

# Only the terminal's own variables come from tmux.
exec /usr/bin/env -i "AGENTCREW_OWNER=$$" "TERM=$TERM" "TMUX=$TMUX" "TMUX_PANE=$TMUX_PANE" "$@"
