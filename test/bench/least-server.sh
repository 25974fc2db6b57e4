#!/bin/sh
# The cheapest MCP server that there can be. It makes the file $1 when it is asked for its tools.
while IFS= read -r line; do
  id=${line#*\"id\":}
  case $line in
    *'"tools/list"'*) answer='"result":{"tools":[]}' && : >"$1" ;;
    *'"initialize"'*) answer='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"least","version":"1"}}' ;;
    *'"id":'*) answer='"error":{"code":-32601,"message":"Method not found"}' ;;
    *) continue ;;
  esac
  printf '{"jsonrpc":"2.0","id":%s,%s}\n' "${id%%[,\}]*}" "$answer"
done
