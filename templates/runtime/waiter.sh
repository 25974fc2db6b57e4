#!/bin/sh
# The hook that waits for mail. To exit with 2 is to wake the role with what was printed. Claude Code starts one at each
# end of every turn, so it starts no Node: the role's MCP server watches the mailbox, and speaks to this through a named
# pipe in the folder $1. The other arguments are the command that tells the crew of that server's end.
PATH=/usr/bin:/bin:$PATH
line=$1/waiter-$AGENTCREW_OWNER-$$
shift
cat >/dev/null

[ -p "$line" ] || mkfifo "$line" || exit 1
# While this holds both ends, neither side has to wait for the other to open it.
exec 4<>"$line" 3<"$line"
: >"$line.ready"
read -r _ <&3
exec 4>&-

# From here on the server is the only writer, so its death is the end of the file.
read -r word <&3
case $word in
  mail) cat "$line.mail" >&2 && exit 2 ;;
  leave) ;;
  *) "$@" </dev/null >/dev/null 2>&1 & ;;
esac
exit 0
