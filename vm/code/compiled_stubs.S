// The stubs of compiled_calls.h. compiled_calls.cpp asserts the offsets used here.

#define THREAD_SELF %gs:0
#define THREAD_TOP_FRAME %gs:8
#define THREAD_PENDING_EXCEPTION %gs:16

// A CompiledFrames record lies just below the stub's frame link.
#define RUN_CALLER -24(%rbp)
#define RUN_KIND -16(%rbp)
#define RUN_LINK -8(%rbp)

.macro FUNCTION name
  .globl \name
  .type \name, @function
  .p2align 4
\name:
.endm

// Leaves the stack aligned with `bytes` free at its top. Clobbers r10.
.macro ENTER_VM bytes
  push %rbp
  mov %rsp, %rbp
  sub $(32 + \bytes), %rsp
  mov THREAD_TOP_FRAME, %r10
  mov %r10, RUN_CALLER
  movq $0, RUN_KIND
  mov %rbp, RUN_LINK
  lea RUN_CALLER, %r10
  mov %r10, THREAD_TOP_FRAME
.endm

// Returns through the run's link, which unwinding and deoptimisation move up past the frames that they finish.
.macro LEAVE_VM
  cmpq $0, THREAD_PENDING_EXCEPTION
  je 1f
  mov THREAD_SELF, %rdi
  call ferryUnwind
1:
  mov RUN_CALLER, %r10
  mov %r10, THREAD_TOP_FRAME
  mov RUN_LINK, %rsp
  pop %rbp
  ret
.endm

// Applies a macro to each argument register, with its offset in MachineArguments.
.macro EACH_ARGUMENT move
  .set offset, 0
  .irp register, r13, r14, r15, rdi, rsi, rdx, rcx, r8, r9, r11, rax, xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7
    \move \register
    .set offset, offset + 8
  .endr
.endm

.macro SAVE_ARGUMENT register
  movq %\register, offset(%rsp)
.endm

.macro LOAD_ARGUMENT register
  movq offset(%rbx), %\register
.endm

.macro ADAPTER name, function
FUNCTION \name
  ENTER_VM 160
  EACH_ARGUMENT SAVE_ARGUMENT
  mov THREAD_SELF, %rdi
  mov %r12, %rsi
  mov %rsp, %rdx
  lea 16(%rbp), %rcx
  call \function
  LEAVE_VM
.endm

  .text

ADAPTER ferryEntryAdapter, ferryInvokeFromCompiled
ADAPTER ferryBodyAdapter, ferryInvokeBodyFromCompiled

FUNCTION ferryCallRuntime
  ENTER_VM 0
  mov %rdi, %rax
  mov THREAD_SELF, %rdi
  call *%rax
  LEAVE_VM

// Entered by a return. Taking the return address back makes it look like a call of ferryTrap.
FUNCTION ferryDivertedReturn
  sub $8, %rsp
  jmp .Ltrap

FUNCTION ferryTrap
.Ltrap:
  ENTER_VM 0
  mov THREAD_SELF, %rdi
  mov %rax, %rsi
  call ferryDeoptimize
  LEAVE_VM

// uint64_t ferryCallCompiled(Address entry, Method*, const MachineArguments*, const uint64_t* stack, size_t count)
FUNCTION ferryCallCompiled
  push %rbp
  mov %rsp, %rbp
  push %rbx
  push %r12
  push %r13
  push %r14
  push %r15
  test $1, %r8
  jnz 1f
  push %rax  // Aligns the stack.
  jmp 2f
1:
  push -8(%rcx, %r8, 8)
  dec %r8
2:
  test %r8, %r8
  jnz 1b
  mov %rdi, %r10
  mov %rsi, %r12
  mov %rdx, %rbx
  EACH_ARGUMENT LOAD_ARGUMENT
  call *%r10
  lea -40(%rbp), %rsp
  pop %r15
  pop %r14
  pop %r13
  pop %r12
  pop %rbx
  pop %rbp
  ret

  .section .note.GNU-stack, "", @progbits
