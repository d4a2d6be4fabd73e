# Each hart sets its timer and an interrupt's priority, races with the others for a word, prints a
# letter from it, and waits for the timer. Hart 0 then ends the run.
    .globl _start
_start:
    csrr s0, mhartid
    li t0, 0x2004000 # its deadline
    slli t1, s0, 3
    add t0, t0, t1
    li t1, 400
    sd t1, 0(t0)
    li t0, 0x80 # the timer's interrupt ends a wfi
    csrw mie, t0
    li s1, 0xc000004
    li t1, 5
    sw t1, 0(s1)
    li s2, 0x10000000
    sb t1, 7(s2) # the UART's scratch register

    li s3, 0x80010000
    li s4, 500
1:  ld t0, 0(s3)
    slli t1, t0, 2
    add t0, t0, t1
    add t0, t0, s4
    add t0, t0, s0
    sd t0, 0(s3)
    addi s4, s4, -1
    bnez s4, 1b

    lw t1, 0(s1)
    lbu t2, 7(s2)
    srli t0, t0, 20
    add t0, t0, t1
    add t0, t0, t2
    andi t0, t0, 15
    addi t0, t0, 'a'
    sb t0, 0(s2)
2:  wfi
    bnez s0, 3f
    li t0, 0x100000
    li t1, 0x5555
    sw t1, 0(t0)
3:  csrw mie, zero
    j 2b
