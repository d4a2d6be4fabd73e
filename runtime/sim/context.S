// The two functions of context.h. A suspended stack holds the callee-saved registers and, above or
// among them, the address to resume at. The unwinding notes let debuggers and profilers walk a
// process's stack and stop at its start.

#define BEGIN(name) .p2align 4; .type name, %function; name: .cfi_startproc
#define END(name) .cfi_endproc; .size name, . - name

    .text
    .globl sim__context_switch, sim__context_new
    .hidden sim__context_switch, sim__context_new

#if defined(__x86_64__)

BEGIN(sim__context_switch)
    .irp reg, rbp, rbx, r12, r13, r14, r15
    push %\reg
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset %\reg, 0
    .endr
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    .irp reg, r15, r14, r13, r12, rbx, rbp
    pop %\reg
    .cfi_adjust_cfa_offset -8
    .cfi_restore %\reg
    .endr
    pop %rcx
    .cfi_adjust_cfa_offset -8
    .cfi_register %rip, %rcx
    mov $1, %eax
    jmp *%rcx
END(sim__context_switch)

BEGIN(sim__context_new)
    lea -56(%rdi), %rax
    lea .Lstart(%rip), %rcx
    mov %rsi, 24(%rax)  // r12
    mov %rdx, 32(%rax)  // rbx
    movq $0, 40(%rax)   // rbp, which ends the chain of frames
    mov %rcx, 48(%rax)
    ret
END(sim__context_new)

BEGIN(sim_process_start)
    .cfi_undefined %rip
    nop // unwinders look up the instruction before a resume address
.Lstart:
    mov %rbx, %rdi
    call *%r12
    ud2
END(sim_process_start)

#elif defined(__aarch64__)

BEGIN(sim__context_switch)
    stp x29, x30, [sp, #-160]!
    .cfi_adjust_cfa_offset 160
    .cfi_rel_offset x29, 0
    .cfi_rel_offset x30, 8
    stp x19, x20, [sp, #16]
    stp x21, x22, [sp, #32]
    stp x23, x24, [sp, #48]
    stp x25, x26, [sp, #64]
    stp x27, x28, [sp, #80]
    stp d8, d9, [sp, #96]
    stp d10, d11, [sp, #112]
    stp d12, d13, [sp, #128]
    stp d14, d15, [sp, #144]
    mov x2, sp
    str x2, [x0]
    mov sp, x1
    ldp x19, x20, [sp, #16]
    ldp x21, x22, [sp, #32]
    ldp x23, x24, [sp, #48]
    ldp x25, x26, [sp, #64]
    ldp x27, x28, [sp, #80]
    ldp d8, d9, [sp, #96]
    ldp d10, d11, [sp, #112]
    ldp d12, d13, [sp, #128]
    ldp d14, d15, [sp, #144]
    ldp x29, x30, [sp], #160
    .cfi_adjust_cfa_offset -160
    .cfi_restore x29
    .cfi_restore x30
    mov w0, #1
    br x30
END(sim__context_switch)

BEGIN(sim__context_new)
    adr x3, .Lstart
    stp xzr, x3, [x0, #-160]! // x29, which ends the chain of frames, and x30
    stp x1, x2, [x0, #16]     // x19 and x20
    ret
END(sim__context_new)

BEGIN(sim_process_start)
    .cfi_undefined x30
    nop // unwinders look up the instruction before a resume address
.Lstart:
    mov x0, x20
    blr x19
    brk #0
END(sim_process_start)

#endif

    .section .note.GNU-stack, "", %progbits
