#!/usr/bin/env bash
# Files of format 1 still open, and go on as an unbroken run does. They must never be made again,
# and the designs must keep their fields and stages.
source "$(dirname "$0")/../common.sh"

# goes_on FILE COMMAND [ARGUMENT...]
goes_on() {
    expect 0 "$2" --stats whole.txt "${@:3}"
    mv out whole
    expect 0 "$2" --stats restored.txt --restore "$here/version1/$1.checkpoint" "${@:3}"
    same <(tail -n 1 whole) <(tail -n 1 out)
}

same_statistics() {
    diff <(grep -v '^host' whole.txt) <(grep -v '^host' restored.txt)
}

# Registers, windows, state and a composite's streams, wires, master, crossbar and memory.
goes_on storage_timed sim --level timed "$here/designs/storage.c"
goes_on network_rtl sim --level rtl "$here/designs/network.c"
goes_on network_cosim cosim --stall 30 "$here/designs/network.c"
goes_on network_model sim "$here/designs/network.c"
same_statistics
# The portable form, which is all that is left of these once the compiler has changed.
for file in storage_timed network_rtl network_cosim; do
    goes_on $file sim "$here/designs/${file%_*}.c"
done

# Kept variables, a store, an object's own hook, an exit and a reset; clocks and power states.
goes_on edited sim "$here/designs/edited.c"
same_statistics
goes_on naps sim "$root/tests/power/naps.c"
same_statistics

# Harts in the middle of their accesses, and the devices; a Linux process.
riscv64-linux-gnu-gcc -nostdlib -static -Wl,-n,-Ttext=0x80000000,--build-id=none \
    "$here/version1/harts.s" -o harts.elf
goes_on harts run --harts 6 --memory-mode timing harts.elf
same_statistics
goes_on linux run "$root/tests/parsers/seeds/elf/linux"
same_statistics
