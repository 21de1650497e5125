// Ending processes is left to plain `sh`, because it must also work once Covey is dead.

/**
 * `find_all NAME PATTERN IDS` lists the live processes whose variable NAME matches PATTERN, those whose own id, group or
 * session is among IDS, and the descendants of them all. `kill_all SIGNAL NAME PATTERN IDS` ends them, with SIGKILL at last.
 */
const FUNCTIONS = String.raw`
table() {
  if [ -d /proc/self ]; then
    grep -lsE -e "$1=$2" /proc/[0-9]*/environ | awk -F/ '{ print "marked", $3 }'
    cat /proc/[0-9]*/stat | awk '{ sub(/\(.*\)/, ""); print $1, $2, $3, $4, $5 }'
  else
    ps -A -E -ww -o pid= -o command= | awk -v name="$1" -v value="$2" '$0 ~ (name "=" value) { print "marked", $1 }'
    ps -A -o pid= -o state= -o ppid= -o pgid=
  fi
}
find_all() {
  table "$1" "$2" | awk -v ids="$3" '
    BEGIN { count = split(ids, list, " "); for (i = 1; i <= count; i++) ours[list[i]] = 1 }
    $1 == "marked" { ours[$2] = 1; next }
    $2 !~ /^Z/ { parent[$1] = $3; group[$1] = $4; session[$1] = $5 }
    END {
      do {
        grew = 0
        for (id in parent) if (!(id in ours) && (parent[id] in ours || group[id] in ours || session[id] in ours)) ours[id] = grew = 1
      } while (grew)
      for (id in parent) if (id in ours) printf "%s ", id
    }'
}
kill_all() {
  found= round=0
  while found=$(find_all "$2" "$3" "$4 $found"); [ -n "$found" ] && [ $round -lt 40 ]; do
    if [ $round = 0 ]; then kill -s "$1" $found
    elif [ "$1" = KILL ] || [ $round -gt 10 ]; then kill -s KILL $found; sleep 0.02
    else sleep 0.05
    fi
    round=$((round + 1))
  done
}
`;

/** Takes NAME, PATTERN and IDS. Processes get half a second to remove their lock files. */
export const KILL_SCRIPT = `${FUNCTIONS}
kill_all TERM "$@"
`;

/**
 * Takes NAME. It reads lines that set `group_N` to a process group and `cleanup_N` to a command that tidies up, or unset
 * them. Its input ends when Covey does, however that happens.
 */
export const WATCHDOG_SCRIPT = String.raw`${FUNCTIONS}
trap '' HUP INT TERM
newline='
'
last=0
while IFS= read -r line; do eval "$line"; done
each() {
  index=0
  while [ $index -le $last ]; do eval "value=\$$1_$index"; [ -z "$value" ] || $2 "$value"; index=$((index + 1)); done
}
groups=$(each group echo | tr '\n' ' ')
kill_all KILL "$1" "" "$groups"
for group in $groups; do kill -s KILL -- "-$group"; done
each cleanup eval
`;
