// What Ferry says when it crashes: the signal, the method being compiled, the Java stack and the native one.
#pragma once

#include <array>
#include <cstddef>

namespace ferry::vm {

class Method;

// The process still dies of the signal, after the report.
void reportCrashes();

// While it exists, the calling thread has a stack for the report even if its own has overflowed.
class CrashStack {
 public:
  CrashStack();
  ~CrashStack();
  CrashStack(const CrashStack&) = delete;
  CrashStack& operator=(const CrashStack&) = delete;

 private:
  std::array<char, size_t{32} * 1024> memory_;
};

// Around a compilation.
class CompilationNote {
 public:
  explicit CompilationNote(const Method& method);
  ~CompilationNote();
  CompilationNote(const CompilationNote&) = delete;
  CompilationNote& operator=(const CompilationNote&) = delete;

 private:
  size_t slot_ = 0;
};

}  // namespace ferry::vm
