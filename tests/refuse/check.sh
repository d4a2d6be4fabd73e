#!/bin/sh
# Usage: check.sh HWKIT FILE
# The diagnostics of `hwkit check FILE` must be exactly those that its comments ask for: each
# `// refuse NAME...` an error on that line, and each `// warn NAME...` a warning. A file with no
# HW_COMPONENT has the top `kernel`.
set -u
hwkit=$1
cd "$(dirname "$2")" || exit 1
file=$(basename "$2")

if grep -q HW_COMPONENT "$file"; then set --; else set -- --top kernel; fi
output=$("$hwkit" check "$file" "$@" 2>&1)
status=$?

wanted=$(awk 'match($0, /\/\/ (refuse|warn) /) {
    count = split(substr($0, RSTART + 3), words, " ")
    for (i = 2; i <= count; i++) print NR, (words[1] == "warn" ? "warning" : "error"), words[i]
}' "$file" | sort -u)
found=$(echo "$output" |
    sed -nE "s/^$file:([0-9]+):[0-9]+: (error|warning): .* \[([a-z-]+)\]\$/\1 \2 \3/p" | sort -u)
case $wanted in *error*) wanted_status=2 ;; *) wanted_status=0 ;; esac

[ "$found" = "$wanted" ] && [ $status = $wanted_status ] && exit 0
echo "$output"
echo "exit status $status, wanted $wanted_status"
echo "$wanted" | grep -vxF "$found" | sed 's/^/missing: /'
echo "$found" | grep -vxF "$wanted" | sed 's/^/unexpected: /'
exit 1
