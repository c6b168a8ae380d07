#include "vm/runtime/runtime.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "vm/code/compile_broker.h"
#include "vm/diagnostics/stress_guard.h"
#include "vm/heap/barriers.h"
#include "vm/heap/collection.h"
#include "vm/objects/census.h"
#include "vm/remote/authority.h"
#include "vm/runtime/extension.h"
#include "vm/support/stats.h"

namespace ferry::vm {
namespace {

// Of the main thread, from the start of main.
Counter countedBytecodes{"counts", "bytecodes"};
Counter countedReads{"counts", "reads"};
Counter countedWrites{"counts", "writes"};
Thread* mainThread = nullptr;

}  // namespace

Runtime& runtime() {
  static Runtime& instance = *new Runtime;
  return instance;
}

Thread& startRuntime(Runtime parts) {
  runtime() = std::move(parts);
  const Options& options = runtime().options;
  createHeap(options);
  barriers.counts = options.count;
  if (options.guardStressSeed) barriers.guard = &stressGuard();
  takesCensus = options.census;
  if (options.census) enableSection("census");
  if (options.count) enableSection("counts");
  if (options.jitMode != JitMode::Off) enableSection("jit");
  mainThread = &Thread::attach(options.stackBytes);
  authority->begin(*mainThread);
  return *mainThread;
}

void beginProgram(Thread& thread) {
  const Options& options = runtime().options;
  if (options.gcStress != 0) startCollectionStress(thread, options.gcStress);
  if (options.guardStressSeed) startRevoking(*options.guardStressSeed);
  if (options.jitMode != JitMode::Off) enableCompilation();
  thread.counts = {};
}

void exitProcess(int status) {
  for (Extension* extension : extensions) extension->addTotals();
  for (Extension* extension : extensions) extension->processEnds();
  if (mainThread != nullptr) {
    countedBytecodes.add(mainThread->counts.bytecodes);
    countedReads.add(mainThread->counts.reads);
    countedWrites.add(mainThread->counts.writes);
  }
  finishReporting();
  // A JNI library may have written through the C library's buffers.
  std::fflush(nullptr);
  bool readsAsSuccess = static_cast<uint8_t>(status) == 0;
  _exit(readsAsSuccess && std::ranges::any_of(extensions, &Extension::failsRun) ? 1 : status);
}

}  // namespace ferry::vm
