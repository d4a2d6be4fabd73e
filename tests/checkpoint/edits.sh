#!/usr/bin/env bash
# edits.sh LIBRARY: a checkpoint goes to a rebuilt program, unless a type that it holds has changed.
source "$(dirname "$0")/../common.sh"
library=$1 design=$here/designs/edited.c

# build PROGRAM COMPILER [FLAG...]
build() { "${@:2}" -w -I "$root/runtime/include" "$design" "$library" -lm -o "$1"; }
save() { HWKIT_CHECKPOINT=saved HWKIT_CHECKPOINT_AT=4.5us exits "${2:-0}" "./$1"; }
accepts() {
    HWKIT_RESTORE=saved exits 0 "$@"
    same whole out
}
refuses() {
    HWKIT_RESTORE=saved exits 2 "$2"
    has err "$1"
}

build first gcc -g
./first >whole
save first
edit=0
for cause in "totals: .*'totals\[\].sum: int32 at byte 20' there and 'totals\[\].product" \
    "kept: .*'total: int32 at byte 0' there and 'total: float32" \
    "bench: .*'count' has changed: it has 'int32' there and 'float32'" \
    "test: .*'round: int32" \
    "'bench->waiting' has changed"; do
    build edited gcc -g -DEDIT=$((++edit))
    refuses "$cause" ./edited
done

# Every compiler describes the types alike.
for compiler in 'gcc -g -O2 -flto' 'gcc -gdwarf-3 -O1' 'gcc -g -no-pie' 'clang-19 -g -O2' 'clang-19 -gdwarf-4'; do
    build other $compiler -DEDIT=9
    accepts ./other
done
accepts "$HWKIT" sim "$design" --level timed

# Without a description, only the same program will do.
build bare gcc
refuses 'this program does not describe it' ./bare
save bare
accepts ./bare
refuses 'that program does not describe it' ./first

# At low addresses, only its type tells a pointer from a number.
build low gcc -g -no-pie
save low
accepts ./first
build low gcc -no-pie
save low 2
has err 'kept: state: byte 8 may hold a pointer'

# An enum's constants are part of its type, and every compiler gives them alike.
design=$here/designs/enums.c
build first gcc -g
./first >whole
save first
edit=0
for cause in "'ways: FORWARD = 200' there and 'ways: FORWARD = 2' here" \
    "'IDLE = 0' there and 'IDLE = 1' here" "'PING = 0' there and 'PING = 1' here"; do
    build edited gcc -g -DEDIT=$((++edit))
    refuses "$cause" ./edited
done
for compiler in 'gcc -g -O2 -flto' 'gcc -gdwarf-3' 'clang-19 -g -O2'; do
    build other $compiler -DEDIT=9
    accepts ./other
done
