#!/usr/bin/env bash
# storm.sh [SEEDS]: under each seed's changes of clock and power, the design passes its own checks at
# every level and in co-simulation, and timed agrees with rtl in every transfer, in all that the
# testbench sees, in its statistics, and in the picosecond at which the run ends.
source "$(dirname "$0")/../common.sh"

# run FILE COMMAND OPTION... writes all that must not depend on the level to FILE.
run() {
    expect 0 "$2" "$here/storm.c" --transfers log --json result --stats stats "${options[@]}" "${@:3}"
    grep -E '"(launches|cycles|end_time_ps)"' result | cat out log stats - >"$1"
}

for seed in $(seq "${1:-12}"); do
    options=(--seed "$seed" --stall $((seed % 2 * 30)))
    echo "with ${options[*]}"
    run model sim
    run rtl cosim
    run timed sim --level timed
    same rtl timed
    run mixed sim --level timed --level near=rtl --level mover=rtl
    same rtl mixed
done
