#!/bin/sh
# Becomes the program that the file $1 describes, with the environment that it describes and no other.
# Its first line is the folder to work in, and each further one is a word for env(1). Backslash and newline are
# escaped. No word is read as shell source.
spec=$1
set --
while IFS= read -r word; do
  case $word in *\\*)
    word=$(printf '%b.' "$word")
    word=${word%.}
    ;;
  esac
  set -- "$@" "$word"
done <"$spec" || exit

# tmux reads a folder's name as a format, and goes to the home folder if it finds none.
cd "$1" || exit
shift

# A tmux built with libutempter can miss the death of a pane's process, and run no hook, if the terminal closes first.
# This keeps it open for a moment longer. The hangup comes when the pane's process ends.
if [ -t 1 ]; then
  (
    PATH=/usr/bin:/bin:$PATH
    trap 'exec sleep 1' HUP
    sleep 2147483647 &
    wait
  ) &
fi

# Only the terminal's own variables come from tmux.
exec /usr/bin/env -i "AGENTCREW_OWNER=$$" "TERM=$TERM" "TMUX=$TMUX" "TMUX_PANE=$TMUX_PANE" "$@"
