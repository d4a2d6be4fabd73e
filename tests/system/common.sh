# What the scripts here share. Each is run as SCRIPT CASE.
source "$(dirname "$0")/../common.sh"

# bare NAME [FLAG]... and linux NAME: build guests/NAME.c as NAME.elf and NAME.linux.
bare() { "$HWKIT" cc -Wall -Wextra -Werror "$here/guests/$1.c" "${@:2}" -o "$1.elf"; }
linux() { riscv64-linux-gnu-gcc -O2 -g -static "$here/guests/$1.c" "${@:2}" -o "$1.linux"; }

# The last dump of a statistics file, without what depends on the machine or on how the run was cut.
simulated() { grep -E '^(system|reader|writer|fir)\.|^(simSeconds|finalTick)' "$1"; }
