#!/usr/bin/env bash
# against_qemu.sh PROGRAM [ARG]...: the program must succeed and print the same under QEMU and hwkit.
source "$(dirname "$0")/../common.sh"
mkdir qemu hwkit
(cd qemu && qemu-riscv64 "$@" >../expected)
(cd hwkit && "$HWKIT" run --allow . "$@" >../actual)
same expected actual
