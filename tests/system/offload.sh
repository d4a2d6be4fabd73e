#!/usr/bin/env bash
# The example: one driver program, on bare metal and under Linux, at every level.
source "$(dirname "$0")/common.sh"
example=$root/examples/offload
LEVELS='' "$example/run.sh" built

# run PROGRAM [OPTION]...: also leaves the result in `json`.
run() { expect 0 sim "$example/system.c" --json json "${@:2}" -- "built/$1" 600; }
end_time() { jq .end_time_ps json; }

case $1 in
levels)
    for program in filter.elf filter.linux; do
        run $program --level model
        has out '^hardware: 600 samples' '^same results; speed-up [1-9][0-9]+\.[0-9]$'
        for options in '' '--stall 40 --seed 3' '--param system.timing=true'; do
            run $program --level rtl $options --transfers rtl.log
            end_time | cat out - >rtl
            run $program --level timed $options --transfers timed.log
            end_time | cat out - | diff rtl -
            cmp rtl.log timed.log
        done
        expect 0 cosim "$example/system.c" -- built/$program 600
        has out '^same results'
    done
    ;;
races)
    "$HWKIT" cc "$here/guests/racing.c" built/*/driver/*.c -I built -I "$example" -o built/racing.elf
    for options in '' '--stall 30' '--param system.timing=true --stall 10'; do
        run racing.elf --level rtl $options
        has out '^[0-9]+ polls, [1-9][0-9]* sightings'
        end_time | cat out - >rtl
        run racing.elf --level timed $options
        end_time | cat out - | diff rtl -
    done
    ;;
checkpoint)
    for program in filter.elf filter.linux; do
        for level in model timed rtl; do
            run $program --level $level --stats whole.txt
            mv out whole
            whole=$(end_time)
            # In the software filter, and at points through the rest.
            for permille in 500 930 960; do
                run $program --level $level --checkpoint "saved.$level.$permille" \
                    --checkpoint-at $((whole * permille / 1000))ps
                cmp whole out
                run $program --level $level --restore "saved.$level.$permille" --stats restored.txt
                test "$(end_time)" = "$whole"
                tail -c "$(wc -c <out)" whole | cmp - out
                has out '^same results'
                diff <(simulated whole.txt) <(simulated restored.txt)
            done
        done
        run $program --level rtl --restore saved.model.500
        has out '^software' '^same results'
    done
    ;;
*) exit 2 ;;
esac
