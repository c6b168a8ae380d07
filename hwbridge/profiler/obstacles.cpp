#include "hwbridge/profiler/obstacles.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "vm/calls/decoded_code.h"

namespace ferry::hwbridge {
namespace {

using vm::Method;
using vm::Opcode;

// Far beyond it, a method has obstacles enough.
constexpr size_t kDeepestSearch = 200;

bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

bool isMathematics(const Method& method) {
  return (method.holder->name == "java/lang/Math" || method.holder->name == "java/lang/StrictMath") &&
         method.name() != "random";
}

std::string placeOf(const Method& method, uint32_t bci) {
  int line = method.lineNumber(bci);
  std::string_view file = method.holder->file->sourceFile();
  return line < 0 || file.empty() ? "in " + method.qualifiedName() : fmt::format("at {}:{}", file, line);
}

}  // namespace

NativeKind kindOfNative(const Method& method) {
  std::string_view holder = method.holder->name;
  std::string_view name = method.name();
  // The JIT makes these take no time to speak of, unless a timer stands in the way.
  if (holder == "java/util/zip/CRC32" || holder == "java/util/zip/Adler32") return NativeKind::Other;
  if (!method.holder->isPartOfJdk() || holder.starts_with("java/util/zip/")) return NativeKind::Library;
  if (startsWithAny(holder, {"java/io/", "java/net/", "sun/nio/ch/", "sun/nio/fs/", "java/lang/Process"}) ||
      (holder == "java/lang/Thread" && name == "sleep")) {
    return NativeKind::InputOutput;
  }
  if (holder == "jdk/internal/misc/Unsafe") {
    bool synchronizes = startsWithAny(name, {"compareAnd", "park", "unpark"}) || name.ends_with("Volatile");
    return synchronizes                                        ? NativeKind::Synchronization
           : startsWithAny(name, {"get", "put", "copyMemory"}) ? NativeKind::Pure
                                                               : NativeKind::Other;
  }
  if (holder == "java/lang/Object" && startsWithAny(name, {"wait", "notify"})) return NativeKind::Synchronization;
  bool isPure = holder == "java/lang/Float" || holder == "java/lang/Double" || holder == "java/lang/Object" ||
                holder == "java/lang/reflect/Array" || holder == "java/lang/Class" || name == "arraycopy" ||
                name == "isBigEndian";
  return isPure ? NativeKind::Pure : NativeKind::Other;
}

struct ObstacleFinder::Search {
  Obstacles found;
  std::unordered_set<const Method*> visited;
  std::vector<const Method*> path;
};

Obstacles ObstacleFinder::find(Method& method) {
  Search search;
  visit(search, method, "");
  if (method.isConstructor()) search.found.emplace("no name", "a kernel cannot stand in for a constructor");
  if (method.is(vm::kSynthetic)) search.found.emplace("no name", "a lambda's body must move to a method of its own");
  return search.found;
}

// Inside the JDK, the user is better served by the program's call that led there: `libraryCall`.
void ObstacleFinder::visit(Search& search, Method& method, const std::string& libraryCall) {
  if (!search.visited.insert(&method).second || search.path.size() == kDeepestSearch) return;
  const Summary& summary = summaryOf(method);
  bool isOwn = !method.holder->isPartOfJdk() && !method.isHidden();
  auto note = [&](const std::string& kind, const std::string& what, uint32_t bci) {
    if (!search.found.contains(kind)) search.found[kind] = isOwn ? what + " " + placeOf(method, bci) : libraryCall;
  };
  for (const Finding& finding : summary.findings) note(finding.kind, finding.what, finding.bci);
  search.path.push_back(&method);
  for (const Call& call : summary.calls) {
    std::string what = "a call of " + call.target->qualifiedName();
    if (std::ranges::count(search.path, call.target) != 0) {
      if (isOwn) note("recursion", what, call.bci);
    } else if (!search.visited.contains(call.target)) {
      visit(search, *call.target, isOwn ? what + " " + placeOf(method, call.bci) : libraryCall);
    }
  }
  search.path.pop_back();
}

const ObstacleFinder::Summary& ObstacleFinder::summaryOf(Method& method) {
  auto [entry, isNew] = summaries_.try_emplace(&method);
  Summary& summary = entry->second;
  if (!isNew || isMathematics(method)) return summary;
  if (method.is(vm::kSynchronized)) summary.findings.push_back({"locks", "a synchronized method", 0});
  if (method.is(vm::kNative)) {
    NativeKind kind = kindOfNative(method);
    const char* name = kind == NativeKind::InputOutput       ? "I/O"
                       : kind == NativeKind::Synchronization ? "locks"
                                                             : "native code";
    if (kind != NativeKind::Pure) summary.findings.push_back({name, "a native method", 0});
  }
  if (method.decoded == nullptr) return summary;
  for (const vm::Instruction& instruction : method.decoded.load()->instructions) {
    vm::Bytecode bytecode = vm::decodeBytecode(method.code().bytecode, instruction.bci);
    auto add = [&](const char* kind, std::string what) {
      summary.findings.push_back({kind, std::move(what), instruction.bci});
    };
    if (bytecode.opcode == Opcode::monitorenter) add("locks", "a synchronized block");
    if (!vm::needsLink(method, bytecode) || instruction.link == nullptr) continue;
    switch (bytecode.opcode) {
      // An array of primitives is scratch or a result, unless a trace shows that it is kept.
      case Opcode::new_:
      case Opcode::anewarray: add("allocation", "new " + vm::sourceTypeName(instruction.type->descriptor())); break;
      case Opcode::invokedynamic: add("allocation", "a lambda or a concatenation"); break;
      case Opcode::getfield:
      case Opcode::putfield:
      case Opcode::getstatic:
      case Opcode::putstatic:
        if (instruction.field->is(vm::kVolatile))
          add("locks", fmt::format("the volatile {}", instruction.field->name()));
        if (bytecode.opcode == Opcode::putstatic && !method.holder->isPartOfJdk())
          add("static writes", fmt::format("a write to the static {}", instruction.field->name()));
        break;
      case Opcode::invokevirtual:
      case Opcode::invokespecial:
      case Opcode::invokestatic:
      case Opcode::invokeinterface: addCall(summary, instruction); break;
      default: break;
    }
  }
  return summary;
}

// A call that has only ever had one target is no obstacle, whatever its opcode.
void ObstacleFinder::addCall(Summary& summary, const vm::Instruction& instruction) {
  const vm::CallLink& link = *instruction.call;
  if (link.method == nullptr) return;
  std::set<Method*> targets;
  for (uint32_t classWord : link.receiverClassWords) {
    Method* target =
        link.selectsByReceiver && classWord != 0 ? selectMethod(vm::Hub::at(classWord), *link.method) : nullptr;
    if (target != nullptr) targets.insert(target);
  }
  if (targets.empty()) targets.insert(link.method);
  bool mayVary = link.method->isOverridden || link.method->holder->is(vm::kInterface);
  if (targets.size() > 1 || (link.otherReceiverCount != 0 && mayVary) || link.method->isLinker()) {
    summary.findings.push_back({"virtual calls", "a call of " + link.method->qualifiedName(), instruction.bci});
  }
  for (Method* target : targets) summary.calls.push_back({target, instruction.bci});
}

}  // namespace ferry::hwbridge
