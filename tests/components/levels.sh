#!/usr/bin/env bash
# levels.sh DESIGN [INSTANCE]: the design passes co-simulation, and its timed and rtl levels agree in
# every transfer, with and without stalls. So does a timed system with INSTANCE as RTL.
source "$(dirname "$0")/../common.sh"
design=$1
instance=${2:-}

# run FILE OPTION... writes all that must not depend on the level to FILE.
run() {
    expect 0 sim "$design" --transfers "$1" --json result "${options[@]}" "${@:2}"
    grep -E '"(launches|cycles|end_time_ps)"' result >>"$1"
}

seed=0
for stall in 0 10 50 90; do
    options=(--stall $stall --seed $((++seed)))
    echo "with ${options[*]}"
    expect 0 cosim "$design" "${options[@]}"
    run rtl --level rtl
    test "$(wc -l <rtl)" -gt 20
    run timed --level timed
    same rtl timed
    if [ -n "$instance" ]; then
        run mixed --level timed --level "$instance=rtl"
        same rtl mixed
    fi
done
