#!/usr/bin/env bash
# resume.sh LEVELS SOURCE [OPTION...]: stops a testbench at random times at each level, and
# restores it in a new process. At the same level the rest of its output, its end time and its
# statistics must be those of the unbroken run; at every other its checks must still hold.
#
# SEED and STOPS choose the times. With EXACT_ONLY set, another level may refuse by name.
source "$(dirname "$0")/../common.sh"
levels=$1 source=$2 options=("${@:3}")
RANDOM=${SEED:-1}

# run LEVEL NAME [OPTION...] leaves NAME.out, NAME.stats and err.
run() {
    local command=(sim --level "$1") name=$2
    [[ $1 == cosim ]] && command=(cosim --stall 30)
    "$HWKIT" "${command[@]}" "$source" "${options[@]}" --stats "$name.all" "${@:3}" \
        >"$name.out" 2>err ||
        grep -q nothing-compared err || return # as when only the host's checks are left
    grep -v '^host' "$name.all" >"$name.stats"
}

check_same_level() {
    run "$level" restored --restore saved || fail "$where: the restored run fails"
    diff {whole,restored}.stats || fail "$where: other statistics after restoring"
    tail -n "$(wc -l <restored.out)" whole.out | diff - restored.out ||
        fail "$where: other output after restoring"
}

check_other_level() {
    if run "$1" restored --restore saved; then
        words() { grep -E '\.words ' "$1" | awk '{print $1, $2}'; }
        diff <(words whole.stats) <(words restored.stats) ||
            fail "$where: other numbers of words at $1"
        diff <(grep ^digest whole.out) <(grep ^digest restored.out) ||
            fail "$where: another digest at $1"
    elif [[ ! ${EXACT_ONLY:-} ]] || ! grep -q 'only the level and build' err; then
        fail "$where: the run fails when restored at $1"
    fi
}

for level in $levels; do
    run "$level" whole || fail "fails unbroken at $level"
    end=$(awk '$1 == "finalTick" {print $2}' whole.stats)
    stops=${STOPS:-3}
    for ((stop = 0; stop < stops; stop++)); do
        time=$((end * (stop * 32768 + RANDOM) / (stops * 32768)))
        where="at $level from $time ps"
        run "$level" saving --checkpoint saved --checkpoint-at "${time}ps" ||
            fail "$where: cannot save"
        diff {whole,saving}.stats && diff {whole,saving}.out ||
            fail "$where: saving changes the run"
        check_same_level
        for other in $levels; do
            [[ $other == "$level" ]] || check_other_level "$other"
        done
    done
done
