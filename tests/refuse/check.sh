#!/usr/bin/env bash
# check.sh FILE: the diagnostics of `hwkit check FILE` must be exactly those that its comments ask
# for: each `// refuse NAME...` an error on that line, and each `// warn NAME...` a warning. A file
# with no HW_COMPONENT has the top `kernel`.
source "$(dirname "$0")/../common.sh"
file=$1
top=(--top kernel)
! grep -q HW_COMPONENT "$file" || top=()

awk 'match($0, /\/\/ (refuse|warn) /) {
    count = split(substr($0, RSTART + 3), words, " ")
    for (i = 2; i <= count; i++) print NR, (words[1] == "warn" ? "warning" : "error"), words[i]
}' "$file" | sort -u >wanted
status=0
! grep -q error wanted || status=2

expect $status check "$file" "${top[@]}"
sed -nE "s/^(.*\/)?${file##*/}:([0-9]+):[0-9]+: (error|warning): .* \[([a-z-]+)\]\$/\2 \3 \4/p" err |
    sort -u >found
same wanted found
