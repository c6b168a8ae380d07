// Starting and ending the one VM of this process, and the parts that are plugged into it.
#pragma once

#include "vm/runtime/options.h"
#include "vm/threads/thread.h"

namespace ferry::vm {

class Class;
class JdkImage;

// Runs bytecode. The interpreter implements it.
class Executor {
 public:
  // Checks and decodes the method's bytecode, if that has not been done. Throws VerifyError.
  virtual Result<void> prepare(Thread& thread, Method& method) = 0;
  // As invoke, for a prepared method.
  virtual Slot execute(Thread& thread, Method& method, Slot* arguments) = 0;
  // Finishes the thread's newest interpreted frames, down to the one that returns to native code.
  // If an exception is pending, the newest frame throws it.
  virtual Slot resume(Thread& thread) = 0;

 protected:
  ~Executor() = default;
};

// Finds the code of native methods.
class NativeLinker {
 public:
  // Called for each class of the boot loader before it is published. May give any of its methods a native function.
  virtual void classDefined(Class& type) = 0;
  // Sets the method's native function, or throws UnsatisfiedLinkError. Called before a native method's first run.
  virtual Result<void> link(Thread& thread, Method& method) = 0;

 protected:
  ~NativeLinker() = default;
};

struct Runtime {
  Options options;
  JdkImage* image = nullptr;
  Executor* executor = nullptr;
  NativeLinker* nativeLinker = nullptr;
  // Throws VerifyError, ClassFormatError, or what loading a class that the code names has thrown.
  Result<void> (*verifyClass)(Thread& thread, Class& type) = nullptr;
};

Runtime& runtime();

// The configuration of a run with nothing plugged in.
RunConfig localRunConfig();
// Creates the heap, adds what it and the options need to the configuration, and validates and installs that.
void configureRuntime(const Options& options, RunConfig config);
// Then this attaches the calling thread, which spawnOsThread must have made, and on the master loads the core classes.
// No bytecode has run when it returns.
Thread& startRuntime(Runtime parts);
// Call just before the program's main method: starts the stress modes and the counters.
void beginProgram(Thread& thread);
// Writes the reports and ends the process at once.
[[noreturn]] void exitProcess(int status);
// The same, for a start that fails before configureRuntime. The parts that are plugged in so far hear of the end.
[[noreturn]] void abandonStart(RunConfig config, int status);

}  // namespace ferry::vm
