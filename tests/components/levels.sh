#!/bin/bash
# levels.sh HWKIT DESIGN [INSTANCE]: the design passes co-simulation, and its timed and rtl levels
# agree in every transfer, with and without stalls. So does a timed system with INSTANCE as RTL.
set -eu
hwkit=$1
design=$2
instance=${3:-}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# Writes all that must not depend on the level to the file $1.
run() {
    "$hwkit" sim "$design" --transfers "$work/$1" --json "$work/result" "${@:2}" >/dev/null
    grep -E '"(launches|cycles|end_time_ps)"' "$work/result" >>"$work/$1"
}

same() {
    diff -u "$work/rtl" "$work/$1" | head -30
    cmp "$work/rtl" "$work/$1"
}

seed=0
for stall in 0 10 50 90; do
    options=(--stall $stall --seed $((++seed)))
    "$hwkit" cosim "$design" "${options[@]}" >/dev/null
    run rtl --level rtl "${options[@]}"
    test "$(wc -l <"$work/rtl")" -gt 20
    run timed --level timed "${options[@]}"
    same timed
    if [ -n "$instance" ]; then
        run mixed --level timed --level "$instance=rtl" "${options[@]}"
        same mixed
    fi
done
