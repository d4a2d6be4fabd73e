#!/bin/bash
# Statistics, the event log, the configuration and Ctrl-C, from the command line.
source "$(dirname "$0")/../common.sh"
chain=$root/tests/regress/inputs/chain.c

# last NAME prints a statistic's value in the last dump of stats.txt.
last() {
    awk -v name="$1" '$1 == name { value = $2 } END { print value }' stats.txt
}

# same_at_both_levels ARGUMENT... holds every dump and log line of the timed level against the RTL's.
same_at_both_levels() {
    local watch=(--stats-period 170ns --stats-reset --stall 20)
    expect 0 cosim "$@" "${watch[@]}" --stats rtl.txt --log-file rtl.csv
    expect 0 sim "$@" "${watch[@]}" --stats timed.txt --log-file timed.csv --level timed
    diff rtl.txt timed.txt && diff rtl.csv timed.csv || fail "the levels differ"
    [ "$(grep -c Begin rtl.txt)" -gt 2 ] || fail "there are too few dumps"
}

test_streams() {
    expect 0 sim "$chain" --stats stats.txt --stats stats.json --stats-period 100ns --json result.json \
        --dump-config config.json --log 'pace:control' --log-until 1us
    [ "$(last bursts.out.words) $(last pace.launches)" = "64 1" ] || fail "wrong counts"
    [ "$(last bursts.out.stall_cycles)" = 0 ] || fail "a FIFO with room stalls its writer"
    [ "$(last pace.in.stall_cycles)" -gt 0 ] || fail "a kernel that starves has no stalls"
    [ "$(last finalTick)" = "$(figure result.json end_time_ps)" ] || fail "wrong end time"
    jq -e '[.dumps[].objects.pace["in.words"].value] | .[-1] == 64 and (unique | length) > 3' \
        stats.json >out || fail "the model's words do not come over time"
    jq -e '.objects.bursts | .["out.depth"] == 32 and .level == "model"' config.json >out
    has err '^ *[0-9]+: pace: control: cycle [0-9]+: pace start$'
    lacks err 'bursts'
    same_at_both_levels "$chain"
    expect 0 sim "$chain" --level timed --stats timed.txt --stats-period 30ns
    expect 0 sim "$chain" --level rtl --stats rtl.txt --stats-period 30ns
    diff rtl.txt timed.txt || fail "the levels differ without stalls"
}

test_mixed_levels() {
    local design=$root/tests/engine/starved.c
    expect 0 sim "$design" --level timed --stats timed.txt
    expect 0 sim "$design" --level timed --level quick=rtl --stats stats.txt
    [ "$(last quick.in.stall_cycles)" -gt 1000 ] || fail "RTL that starves has too few stalls"
    diff timed.txt stats.txt || fail "the levels differ"
}

test_looks() {
    local design=$root/tests/engine/looks.c level
    for level in model timed rtl; do
        expect 0 sim "$design" --level $level --stats $level.txt
        [ "$(grep -c '^37 words' out)" -ge 4 ] || fail "$level does not show a word a cycle"
    done
    diff rtl.txt timed.txt || fail "the levels differ at a process's dumps"
    for level in model timed; do
        expect 0 sim "$design" --level $level --stats stats.txt -DEXITS
        [ "$(last first.in.words)" = 185 ] || fail "$level counts words after the exit"
    done
}

test_memory() {
    local design=$root/tests/memory/designs/system.c
    same_at_both_levels "$design"
    expect 0 sim "$design" --stats stats.txt --dump-config config.ini
    has config.ini '^0x80000000-0x8000003f=sram$'
    [ "$(last bus.bytes::dram)" = $(($(last dram.bytes_read) + $(last dram.bytes_written))) ] ||
        fail "the crossbar and the memory disagree"
    [ "$(last first.mem.bytes_read)" = 1800 ] || fail "wrong count"
    # This kernel polls for ever, which counts only up to the end of the run.
    [ "$(last starter.bus.reads)" -lt "$(last starter.clock_cycles)" ] || fail "too many reads"
    mv stats.txt plain.txt
    expect 0 sim "$design" --stats stats.txt --shuffle 5
    diff plain.txt stats.txt || fail "hardware depends on the order of events"
    expect 0 sim "$design" --stats stats.txt --param dram.latency=2us
    [ "$(last finalTick)" -gt "$(awk '$1 == "finalTick" { print $2 }' plain.txt)" ] ||
        fail "the parameter had no effect"
}

test_function() {
    cat >sum.c <<'END'
int sum(const int in[16])
{
#pragma HLS interface m_axi port = in
    int total = 0;
    for (int i = 0; i < 16; i++)
        total += in[i];
    return total;
}

int main(int argc, char **argv)
{
    int in[16] = {1};
    for (int i = 0; i < 5 || argc > 1; i++)
        if (sum(in) != 1)
            return 1;
}
END
    expect 0 sim sum.c --top sum --stats stats.txt
    [ "$(last sum.launches)" = 5 ] || fail "wrong launches"
    expect 0 sim sum.c --top sum --level timed --stats stats.txt --json result.json
    [ "$(last sum.busy_cycles) $(last sum.in.bytes_read)" = "$(figure result.json cycles) 320" ] ||
        fail "wrong counts"
    same_at_both_levels sum.c --top sum
    interrupt sum.c --top sum --level timed -- for-ever
}

# interrupt ARGUMENT... sends SIGINT once the run has reported progress.
interrupt() {
    local status=0
    rm -f stats.txt err
    env --default-signal=INT "$HWKIT" sim --stats stats.txt --progress 10ms "$@" >out 2>err &
    until grep -qs 'progress: at' err || ! kill -0 $!; do sleep 0.05; done
    kill -INT $!
    wait $! || status=$?
    [ $status = 130 ] || fail "an interrupted run gave status $status"
    has err 'interrupted by SIGINT'
    [ "$(last finalTick)" -gt 0 ] || fail "there are no statistics"
}

test_interrupt() {
    interrupt "$chain" -DFOR_EVER
    [ "$(last pace.launches)" -gt 0 ] || fail "nothing was counted"
}

test_refusals() {
    expect 2 sim "$chain" --stats-period 5
    has err 'takes a time with its unit'
    expect 2 sim "$chain" --stats other.c
    echo earlier >stats.txt
    expect 2 sim "$chain" --stats stats.txt --param nobody.size=1
    has err "no object is named 'nobody'"
    [ "$(echo stats.txt*) $(cat stats.txt)" = "stats.txt earlier" ] || fail "statistics were lost"
    expect 2 sim "$chain" --log-file missing/log.csv
    has err 'cannot write'
}

"test_$1"
