#!/usr/bin/env bash
source "$(dirname "$0")/../common.sh"
cp "$root"/tests/regress/inputs/* .

test_sweep() {
    expect 2 sweep sum.c --top sum --device ice40 --param COUNT=32,oops,256 --clock 0.02us --json points.json
    has sweep.csv '^COUNT,clock_ns,time_ns,cycles,luts,ffs,dsps,brams,fmax_mhz,meets_clock,pareto,error$'
    has sweep.csv '^32,20.0,.*,true,true,$'
    has sweep.csv '^256,20.0,.*,true,false,$'
    has sweep.csv '^oops,20.0,,.*false,.*oops'
    jq -e '.points[0] | .time_ns == 20 * .cycles' points.json >out
    xmllint --noout sweep.svg
    [ "$(grep -c '<circle' sweep.svg)" = 2 ] || fail "the plot lacks a point"
    expect 2 sweep sum.c --top sum --clock 5,fast
}

test_fifos() {
    expect 0 sim chain.c --level timed --json declared.json
    expect 0 fifos chain.c --json sized.json
    local depth end
    depth=$(jq '.fifos[0].depth' sized.json)
    end=$(figure declared.json end_time_ps)
    ((depth > 1 && depth < 32)) || fail "a depth of $depth"
    expect 0 sim chain.c --level timed -DDEPTH="$depth" --json enough.json
    [ "$(figure enough.json end_time_ps)" = "$end" ] || fail "$depth is too few"
    expect 0 sim chain.c --level timed -DDEPTH=$((depth - 1)) --json fewer.json
    [ "$(figure fewer.json end_time_ps)" -gt "$end" ] || fail "$depth is not the least"

    expect 0 fifos chain.c -DDEPTH=$((depth - 1))
    has err "deeper FIFOs"
    expect 0 fifos chain.c -DDEPTH=$((depth - 1)) --fastest
    has out "^bursts.out +$((depth - 1)) +$depth$"
    expect 2 fifos difference.c
    has err no-fifos
}

"test_$1"
