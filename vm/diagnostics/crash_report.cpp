// Anything may be broken by now, so each line is written as soon as it is known, the surest first. A second fault ends
// the process at once, and an alarm does if the report hangs.
#include "vm/diagnostics/crash_report.h"

#include <execinfo.h>
#include <fmt/format.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "vm/code/compiled_code.h"
#include "vm/runtime/cluster.h"
#include "vm/threads/memory_faults.h"
#include "vm/threads/stack_walk.h"

namespace ferry::vm {
namespace {

constexpr int kFatalSignals[] = {SIGSEGV, SIGILL, SIGFPE, SIGABRT};
constexpr unsigned kMaxReportSeconds = 10;
constexpr int kMaxFrames = 64;

// One for each compilation that is under way.
std::array<std::atomic<const Method*>, 16> methodsBeingCompiled;

template <typename... Arguments>
void say(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  std::array<char, 1024> line;
  char* end = fmt::format_to_n(line.data(), line.size() - 1, format, std::forward<Arguments>(arguments)...).out;
  *end++ = '\n';
  std::ignore = write(STDERR_FILENO, line.data(), end - line.data());
}

void printJavaStack(Thread& thread, const mcontext_t& registers) {
  int count = 0;
  auto print = [&](CodePosition position) {
    const Method& method = *position.method;
    if (method.is(kNative)) {
      say("\tat {}(Native Method)", method.qualifiedName());
    } else {
      say("\tat {}({}:{})", method.qualifiedName(), method.holder->file->sourceFile(), method.lineNumber(position.bci));
    }
    return ++count < kMaxFrames;
  };
  say("Java stack:");
  // Compiled frames are on the thread's list only while they call the VM.
  if (const CompiledCode* code = CompiledCode::containing(registers.gregs[REG_RIP])) {
    say("\tat {}(Compiled Code)", code->method->qualifiedName());
    CompiledFrames callers{{}, pointerAt<FrameLink>(registers.gregs[REG_RBP])};
    forEachCompiledFrame(thread, callers, [&](const CompiledFrame& frame) {
      return frame.site.forEachPosition([&](Method& method, uint32_t bci) { return print({&method, bci}); });
    });
  }
  if (count < kMaxFrames) walkStack(thread, print);
}

void report(int number, siginfo_t* details, void* context) {
  static std::atomic<pid_t> reporter = 0;
  pid_t earlier = 0;
  if (reporter.compare_exchange_strong(earlier, gettid())) {
    std::signal(SIGALRM, SIG_DFL);
    alarm(kMaxReportSeconds);
    say("vm: crashed with SIG{} on node {}, in thread {}", sigabbrev_np(number), thisNode(), gettid());
    if (details->si_code > 0)
      say("The address was {}. Unsafe or a JNI library may be at fault; otherwise Ferry is.", details->si_addr);
    for (const auto& slot : methodsBeingCompiled) {
      if (const Method* method = slot)
        say("Being compiled: {}{}; --jit=off avoids that", method->qualifiedName(), method->descriptor());
    }
    Thread* thread = Thread::current();
    if (thread != nullptr && thread->topFrame != nullptr)
      printJavaStack(*thread, static_cast<ucontext_t*>(context)->uc_mcontext);
    say("Native stack:");
    std::array<void*, kMaxFrames> frames;
    backtrace_symbols_fd(frames.data(), backtrace(frames.data(), kMaxFrames), STDERR_FILENO);
  } else if (earlier != gettid()) {
    for (;;) pause();
  }
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void recoverOrReport(int number, siginfo_t* details, void* context) {
  if (details->si_code == BUS_ADRERR && recoverFromMemoryFault(static_cast<ucontext_t*>(context)->uc_mcontext)) return;
  report(number, details, context);
}

}  // namespace

void reportCrashes() {
  struct sigaction action{};
  action.sa_sigaction = report;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (int number : kFatalSignals) sigaction(number, &action, nullptr);
  // This handler may leave by a jump, which would leave the signal blocked.
  action.sa_sigaction = recoverOrReport;
  action.sa_flags |= SA_NODEFER;
  sigaction(SIGBUS, &action, nullptr);
}

CrashStack::CrashStack() {
  stack_t stack{.ss_sp = memory_.data(), .ss_flags = 0, .ss_size = memory_.size()};
  sigaltstack(&stack, nullptr);
}

CrashStack::~CrashStack() {
  stack_t none{.ss_sp = nullptr, .ss_flags = SS_DISABLE, .ss_size = 0};
  sigaltstack(&none, nullptr);
}

CompilationNote::CompilationNote(const Method& method) {
  for (; slot_ < methodsBeingCompiled.size(); slot_++) {
    const Method* none = nullptr;
    if (methodsBeingCompiled[slot_].compare_exchange_strong(none, &method)) return;
  }
}

CompilationNote::~CompilationNote() {
  if (slot_ < methodsBeingCompiled.size()) methodsBeingCompiled[slot_] = nullptr;
}

}  // namespace ferry::vm
