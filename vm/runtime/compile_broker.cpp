#include "vm/runtime/compile_broker.h"

#include <dlfcn.h>

#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <mutex>

#include "vm/runtime/class_loading.h"
#include "vm/runtime/crash_report.h"
#include "vm/runtime/decoded_code.h"
#include "vm/runtime/java_threads.h"
#include "vm/runtime/resolution.h"
#include "vm/runtime/runtime.h"
#include "vm/support/events.h"
#include "vm/support/stats.h"

namespace ferry::vm {
namespace {

// Heat is counted in calls; this many trips round a loop count as one.
constexpr uint64_t kIterationsPerCall = 8;
constexpr uint64_t kCompileHeat = 2500;
constexpr uint64_t kLoopEntryIterations = 20'000;
// Compiling is slow and a trap is quick, so a few traps are cheaper than a new compilation.
constexpr uint32_t kToleratedTraps = 8;
// After this many withdrawals a method is compiled without speculation, so that it settles.
constexpr uint32_t kMaxSpeculativeCompilations = 12;
constexpr size_t kCompilerStackBytes = 32 * kMiB;

constexpr std::string_view kTrapReasonNames[] = {"invalidated", "unreached", "exception",
                                                 "speculation", "hoisting",  "long-loop"};

Counter methodsCompiled{"jit", "methods_compiled"};
Counter osrEntries{"jit", "osr_entries"};
Counter deoptimizations{"jit", "deoptimizations"};
Measure compileSeconds{"jit", "compile_seconds"};
Counter codeBytes{"jit", "code_bytes"};

struct Job {
  CompileRequest request;
  uint64_t heatWhenQueued;
  int64_t queuedNanos;
};

// Never held across a poll.
std::mutex mutex;
std::condition_variable& queueChanged = *new std::condition_variable;
std::vector<Job> queue;
std::atomic<bool> isEnabled = false;

CompileHistory& historyOf(const Method& method) { return method.decoded.load()->history; }

uint64_t heatOf(const CompileHistory& history) { return history.calls + history.loopIterations / kIterationsPerCall; }

bool& queuedFlag(const CompileRequest& request) {
  CompileHistory& history = historyOf(*request.method);
  return request.osrBci ? history.isLoopQueued : history.isQueued;
}

std::vector<Job>::iterator findJob(const Method& method, bool isForLoop) {
  return std::ranges::find_if(queue, [&](const Job& job) {
    return job.request.method == &method && job.request.osrBci.has_value() == isForLoop;
  });
}

// The job whose method has been hottest while it waited.
CompileRequest takeHottest(Thread& thread) {
  BlockedScope blocked(thread);
  std::unique_lock lock(mutex);
  queueChanged.wait(lock, [] { return !queue.empty(); });
  int64_t now = monotonicNanos();
  auto hottest = std::ranges::max_element(queue, {}, [&](const Job& job) {
    constexpr int64_t kSmoothingNanos = 20'000'000;
    auto gained = static_cast<double>(heatOf(historyOf(*job.request.method))) - static_cast<double>(job.heatWhenQueued);
    return gained / static_cast<double>(now - job.queuedNanos + kSmoothingNanos);
  });
  // A method that is called again and again may never need an entry at a loop.
  if (auto atCall = findJob(*hottest->request.method, /*isForLoop=*/false); atCall != queue.end()) hottest = atCall;
  CompileRequest request = hottest->request;
  queue.erase(hottest);
  return request;
}

void publish(CompiledCode& code) {
  std::scoped_lock lock(mutex);
  CompileHistory& history = historyOf(*code.method);
  if (code.osrBci) return history.loopEntries.push_back(&code);
  code.method->compiled = &code;
  code.method->updateEntry();
  // Only a call that goes on in the interpreter for long still needs an entry at its loop.
  history.loopIterations = 0;
  if (auto job = findJob(*code.method, /*isForLoop=*/true); job != queue.end()) {
    queue.erase(job);
    history.isLoopQueued = false;
  }
}

void compile(Thread& thread, Compiler& compiler, const CompileRequest& request) {
  Method& method = *request.method;
  CompilationNote note(method);
  int64_t start = monotonicNanos();
  CompileResult result = compiler.compile(thread, request);
  int64_t nanos = monotonicNanos() - start;
  compileSeconds.add(static_cast<double>(nanos) / 1e9);
  if (const auto* refusal = std::get_if<Refusal>(&result)) {
    emit(Topic::Jit, "refused", method.holder->name, {{"method", method.qualifiedName()}, {"reason", refusal->reason}});
    std::scoped_lock lock(mutex);
    historyOf(method).isRefused = true;
    return;
  }
  auto& code = std::get<std::unique_ptr<CompiledCode>>(result);
  size_t bytes = code->end - code->begin;
  if (!installCode(std::move(code), publish)) return;
  methodsCompiled.add();
  codeBytes.add(bytes);
  if (!tracing(Topic::Jit)) return;
  std::string entry = request.osrBci ? "loop@" + std::to_string(*request.osrBci) : "call";
  emit(Topic::Jit, "compiled", method.holder->name,
       {{"method", method.qualifiedName()}, {"entry", entry}, {"code_bytes", bytes}}, nanos);
}

Compiler* loadCompiler() {
  void* library = dlopen(runtime().options.jitLibraryPath.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* create = library != nullptr ? dlsym(library, "ferryCreateCompiler") : nullptr;
  if (create != nullptr) return reinterpret_cast<decltype(&ferryCreateCompiler)>(create)();
  std::fprintf(stderr, "vm: warning: running without the JIT, which did not load: %s\n", dlerror());
  isEnabled = false;
  return nullptr;
}

void runCompiler() {
  Compiler* compiler = loadCompiler();
  Thread& thread = Thread::attach(kMiB);
  while (true) {
    CompileRequest request = takeHottest(thread);
    if (compiler != nullptr) compile(thread, *compiler, request);
    std::scoped_lock lock(mutex);
    queuedFlag(request) = false;
    queueChanged.notify_all();
  }
}

bool matches(const Pattern& pattern, const Method& method) {
  return !pattern.empty() && pattern.matchesMethod(method.holder->name, method.name());
}

void submit(Thread& thread, Method& method, std::optional<uint32_t> osrBci, bool isForced) {
  static const bool hasCompilerThread = spawnOsThread(kCompilerStackBytes, runCompiler);
  if (!hasCompilerThread) return;
  CompileRequest request{&method, osrBci, !isForced, matches(runtime().options.jitPrint, method)};
  {
    std::scoped_lock lock(mutex);
    const CompileHistory& history = historyOf(method);
    if (history.isRefused || (!osrBci && method.compiled != nullptr)) return;
    request.withdrawals = history.withdrawals;
    if (history.withdrawals >= kMaxSpeculativeCompilations) request.speculates = false;
    if (!std::exchange(queuedFlag(request), true)) {
      queue.push_back({request, heatOf(history), monotonicNanos()});
      queueChanged.notify_all();
    }
  }
  if (!isForced && runtime().options.jitMode != JitMode::Blocking) return;
  BlockedScope blocked(thread);
  std::unique_lock lock(mutex);
  queueChanged.wait(lock, [&] { return !queuedFlag(request); });
}

// A method that has never run names nothing that the compiler could use. What fails to link now is left to the
// interpreter, which throws when the instruction is reached.
void linkEagerly(Thread& thread, Method& method) {
  for (Instruction& instruction : method.decoded.load()->instructions) {
    if (linksDynamically(method, decodeBytecode(method.code().bytecode, instruction.bci))) continue;
    if (!linkInstruction(thread, method, instruction).ok()) thread.pendingException = nullptr;
  }
  for (const ExceptionHandler& handler : method.code().handlers) {
    if (handler.catchType == 0) continue;
    if (!resolveClass(thread, *method.holder, handler.catchType).ok()) thread.pendingException = nullptr;
  }
}

CompiledCode* findLoopEntry(const Method& method, uint32_t bci) {
  std::scoped_lock lock(mutex);
  const std::vector<CompiledCode*>& entries = historyOf(method).loopEntries;
  auto found = std::ranges::find(entries, bci, &CompiledCode::osrBci);
  return found != entries.end() ? *found : nullptr;
}

}  // namespace

uint8_t flagSetBy(TrapReason reason) {
  switch (reason) {
    case TrapReason::Speculation: return kSpeculationFailed;
    case TrapReason::Hoisting: return kHoistingFailed;
    case TrapReason::LongLoop: return kLoopIsLong;
    default: return 0;
  }
}

void enableCompilation() { isEnabled = true; }

void reportCalls(Thread& thread, Method& method) {
  DecodedCode& code = *method.decoded;
  code.callBudget = DecodedCode::kCallBudget;
  if (!isEnabled) return;
  // Linking runs Java code, which may itself match.
  thread_local bool isLinking = false;
  if (matches(runtime().options.jitForce, method) && !isLinking && !code.history.isRefused) {
    isLinking = true;
    linkEagerly(thread, method);
    isLinking = false;
    code.callBudget = 0;
    return submit(thread, method, std::nullopt, /*isForced=*/true);
  }
  code.history.calls += DecodedCode::kCallBudget;
  if (heatOf(code.history) >= kCompileHeat) submit(thread, method, std::nullopt, /*isForced=*/false);
}

CompiledCode* reportLoop(Thread& thread, Method& method, uint32_t bci) {
  DecodedCode& code = *method.decoded;
  code.loopBudget = DecodedCode::kLoopBudget;
  if (!isEnabled) return nullptr;
  code.history.loopIterations += DecodedCode::kLoopBudget;
  if (code.history.loopIterations < kLoopEntryIterations) return nullptr;
  // The next call should ask for code of its own.
  code.callBudget = 0;
  if (findLoopEntry(method, bci) == nullptr) submit(thread, method, bci, /*isForced=*/false);
  CompiledCode* entry = findLoopEntry(method, bci);
  if (entry == nullptr) return nullptr;
  osrEntries.add();
  if (tracing(Topic::Jit)) {
    emit(Topic::Jit, "entered-loop", method.holder->name, {{"method", method.qualifiedName()}, {"bci", bci}});
  }
  return entry;
}

void reportDeoptimization(CompiledCode& code, const SiteState& state, bool isThrowing) {
  const Scope& scope = state.scopes.back();
  Instruction& instruction = scope.method->decoded.load()->at(scope.bci);
  instruction.flags |= flagSetBy(state.trapReason);
  deoptimizations.add();
  if (tracing(Topic::Jit)) {
    TrapReason reason = isThrowing && !code.isInvalid ? TrapReason::Exception : state.trapReason;
    emit(Topic::Jit, "deoptimized", code.method->holder->name,
         {{"method", code.method->qualifiedName()},
          {"reason", kTrapReasonNames[static_cast<size_t>(reason)]},
          {"in", scope.method->qualifiedName()},
          {"bci", scope.bci}});
  }
  if (++code.traps == kToleratedTraps) withdrawCode(code);
}

void withdrawCode(CompiledCode& code) {
  std::scoped_lock lock(mutex);
  Method& method = *code.method;
  CompileHistory& history = historyOf(method);
  CompiledCode* current = &code;
  if (std::erase(history.loopEntries, &code) == 0 && !method.compiled.compare_exchange_strong(current, nullptr)) return;
  method.updateEntry();
  // Half the usual wait lets the profile catch up with whatever has changed.
  history.calls = code.osrBci ? history.calls : kCompileHeat / 2;
  history.loopIterations = code.osrBci ? kLoopEntryIterations / 2 : 0;
  history.withdrawals++;
}

}  // namespace ferry::vm
