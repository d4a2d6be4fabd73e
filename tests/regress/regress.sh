#!/usr/bin/env bash
source "$(dirname "$0")/../common.sh"
moody=$root/tests/regress/inputs/moody.c

test_failures_repeat() {
    cp "$moody" "it's moody.c"
    expect 1 regress "it's moody.c" --level model --seeds 4 --stall 0,50 --param FAILS=0,3 \
        --junit report.xml --json report.json
    [ "$(grep -c building err)" = 2 ] || fail "each variant must be built once"
    [ "$(sort -u runs | wc -l) $(wc -l <runs)" = "8 16" ] || fail "wrong runs"
    [ "$(figure report.json passed) $(figure report.json failed)" = "14 2" ] || fail "wrong counts"
    has err "FAILED it's moody FAILS=3, model seed=3 stall=50: the testbench returned 1"
    xmllint --noout report.xml
    has report.xml '<testsuites name="hwkit" tests="16" failures="2" errors="0"'
    local status=0
    bash -c "$(sed -n 's/^  repeat with: //p' err | head -n 1)" >out 2>&1 || status=$?
    [ $status = 1 ] || fail "the command does not repeat the failure"
    has out "testbench returned 1"
}

test_fail_fast() {
    expect 1 regress "$moody" --level model --seeds 9 --stall 0 -DFAILS=3 -j1 --fail-fast
    [ "$(cut -d' ' -f1 runs | xargs)" = "1 2 3" ] || fail "it went on after the failure"
    has err "2 of 3 runs passed"
}

test_timeout() {
    expect 1 regress "$moody" --level model --seeds 3 --stall 0 -DHANGS=2 --timeout 2
    has err "TIMEOUT moody, model seed=2"
    has err "2 of 3 runs passed"
}

test_resume() {
    local command=(regress "$moody" --level model --seeds 5 --stall 0 -DHANGS=3 -j1) status=0
    "$HWKIT" "${command[@]}" 2>first &
    until grep -qs '^3 ' runs || ! kill -0 $!; do sleep 0.1; done
    expect 2 "${command[@]}"
    has err "another regression"
    kill -TERM $!
    wait $! || status=$?
    [ $status = 1 ] || fail "an interruption gave status $status"
    has hwkit-regress/junit.xml 'tests="5" failures="0" errors="3"'

    printf '[1,"cut sho' >>hwkit-regress/journal
    touch awake
    rm runs
    expect 0 "${command[@]}" --resume
    [ "$(cut -d' ' -f1 runs | xargs)" = "3 4 5" ] || fail "resumed with the wrong runs"
    expect 1 "${command[@]}" --resume -DFAILS=1
    has err "0 of 5 runs had ended"
}

test_refusals() {
    expect 1 regress "$moody" --level model --seeds 0
    has err "no test was run"
    expect 2 regress
    has err "no CMake project"
    for option in --param=A --stall=100 --level=fast --jobs=0 --seeds=900000 --seed=2 --nonsense \
        --transfers=log --junit=x.c --baseline=absent.json --update-baseline; do
        expect 2 regress "$moody" $option
    done
    echo 'int main(void) { return VALUE; }' >value.c
    expect 2 regress value.c --level model --seeds 1 --stall 0 --param VALUE=0,oops
    has err "ERROR value VALUE=oops, model build"
    has err "1 of 2 runs passed"
}

test_baseline() {
    local command=(regress "$root/tests/regress/inputs/sum.c" --top sum --baseline kept.json)
    expect 0 "${command[@]}" --update-baseline
    has kept.json '"luts": [1-9]'
    expect 1 "${command[@]}" --baseline-only --no-area -DCOUNT=40
    has err "cycles rose from"
    expect 1 "${command[@]}" --baseline-only --name other
    has err "no such test"

    sed -i -e '1s/^/\xef\xbb\xbf/' -e 's/$/\r/' -e 's/"ffs": [0-9]*/"ffs": 5/' kept.json
    expect 1 "${command[@]}" --baseline-only
    has err "baseline: ffs rose from 5"
    sed -i 's/"tolerance_percent": 2/"tolerance_percent": 150/' kept.json
    expect 0 "${command[@]}" --baseline-only --no-area -DCOUNT=40
    sed -i 's/"luts"/"lust"/' kept.json
    expect 2 "${command[@]}"
    has err bad-baseline
    sed -i 's/"version": 1/"version": 1.0/' kept.json
    expect 2 "${command[@]}"
    has err '`version`, a whole number'
}

# Every release must read this file.
test_baseline_version_1() {
    local inputs=$root/tests/regress/inputs
    expect 1 regress "$inputs/sum.c" --top sum --baseline "$inputs/version1.json" --baseline-only
    has err "cycles rose from 3 " "luts rose from 4 " "ffs rose from 5 "
}

"test_$1"
