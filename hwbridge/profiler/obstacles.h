// What keeps a method from becoming a kernel, in it or in anything that it has called.
//
// An instruction is linked when it first runs, so this follows the code that ran and ignores the rest, such as the
// throw after a check that never failed. The JDK's methods are judged by all that they did for any caller.
#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "vm/calls/decoded_code.h"

namespace ferry::hwbridge {

// By kind, such as "allocation": the first case found, in words.
using Obstacles = std::map<std::string, std::string>;

enum class NativeKind : uint8_t { Pure, InputOutput, Library, Synchronization, Other };
NativeKind kindOfNative(const vm::Method& method);

// The world is stopped.
class ObstacleFinder {
 public:
  Obstacles find(vm::Method& method);

 private:
  struct Call {
    vm::Method* target;
    uint32_t bci;
  };
  struct Finding {
    std::string kind;
    std::string what;
    uint32_t bci;
  };
  // Of a method's own instructions.
  struct Summary {
    std::vector<Finding> findings;
    std::vector<Call> calls;
  };
  struct Search;

  const Summary& summaryOf(vm::Method& method);
  static void addCall(Summary& summary, const vm::Instruction& instruction);
  void visit(Search& search, vm::Method& method, const std::string& libraryCall);

  std::unordered_map<const vm::Method*, Summary> summaries_;
};

}  // namespace ferry::hwbridge
