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
constexpr uint64_t kFewestIterations = 1000;
constexpr std::string_view kObject = "Ljava/lang/Object;";

bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

bool isMathematics(const Method& method) {
  return (method.holder->name == "java/lang/Math" || method.holder->name == "java/lang/StrictMath") &&
         method.name() != "random";
}

bool isAnyOf(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) != 0;
}

// A step of a stream that keeps its elements in new objects.
bool gathersElements(const Method& method) {
  return method.holder->name.starts_with("java/util/stream/") &&
         (isAnyOf(method.name(), {"collect", "toList", "sorted", "distinct"}) ||
          (method.name() == "toArray" && method.holder->name == "java/util/stream/Stream"));
}

// Part of the JDK's machinery for going through elements. The same method runs for all kinds of source.
bool onlyIterates(const Method& method) {
  const vm::Class& holder = *method.holder;
  auto isIterator = [](const vm::Class* type) { return type->name == "java/util/Iterator"; };
  return holder.isPartOfJdk() && holder.name.starts_with("java/util/") &&
         (holder.name.starts_with("java/util/stream/") || isIterator(&holder) ||
          std::ranges::any_of(holder.allInterfaces, isIterator) ||
          isAnyOf(method.name(),
                  {"iterator", "listIterator", "stream", "parallelStream", "keySet", "values", "entrySet"}));
}

// Strings, collections and big numbers keep their contents in storage that grows, which a design cannot have.
bool ownsStorage(const vm::Class& type) {
  return !type.isArray() && type.isPartOfJdk() && !type.referenceOffsets.empty() && type.name != "java/util/Optional";
}

// Whether `test` holds for the class or a supertype other than Object.
template <typename Test>
bool anySupertype(const vm::Class& type, Test test) {
  for (const vm::Class* above = &type; above->super != nullptr; above = above->super) {
    if (test(above)) return true;
  }
  return std::ranges::any_of(type.allInterfaces, test);
}

bool fitsInto(const vm::Class& type, std::string_view descriptor) {
  if (descriptor.empty()) {
    return anySupertype(type, [](const vm::Class* above) { return above->arrayClass != nullptr; });
  }
  return descriptor == kObject || (type.isArray() && descriptor.starts_with("[L")) ||
         anySupertype(type, [&](const vm::Class* above) { return above->descriptor() == descriptor; });
}

bool covers(ObstacleFinder::Loop range, uint32_t bci) { return range.firstBci <= bci && bci <= range.lastBci; }

}  // namespace

std::string Obstacle::text() const {
  return place.empty() ? what
                       : fmt::format("{} {} {}", what, place.find(':') != std::string::npos ? "at" : "in", place);
}

std::string placeOf(const Method& method, uint32_t bci) {
  int line = method.lineNumber(bci);
  std::string_view file = method.holder->file->sourceFile();
  return line < 0 || file.empty() ? method.qualifiedName() : fmt::format("{}:{}", file, line);
}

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
  std::vector<std::pair<const vm::Class*, Obstacle>> allocations;
  std::set<std::string_view> storedDescriptors;
};

Obstacles ObstacleFinder::find(Method& method) {
  Obstacles found = findIn(method, kWholeMethod, vm::returnDescriptor(method.descriptor()));
  if (method.isConstructor()) found.try_emplace("no name", Obstacle{"a constructor", placeOf(method, 0)});
  if (method.is(vm::kSynthetic)) found.try_emplace("no name", Obstacle{"a lambda's body", placeOf(method, 0)});
  return found;
}

// A new object outlives the call only if it is returned or stored. Types say which objects a store may be of.
Obstacles ObstacleFinder::findIn(Method& method, Loop range, std::string_view resultDescriptor) {
  Search search;
  visit(search, method, {}, range);
  search.storedDescriptors.insert(resultDescriptor);
  for (const auto& [type, obstacle] : search.allocations) {
    auto holds = [&](std::string_view descriptor) { return fitsInto(*type, descriptor); };
    if (ownsStorage(*type) || std::ranges::any_of(search.storedDescriptors, holds)) {
      search.found.try_emplace("allocation", obstacle);
    }
  }
  return search.found;
}

std::vector<ObstacleFinder::Loop> ObstacleFinder::findFreeLoops(Method& method) {
  if (method.decoded == nullptr) return {};
  std::map<uint32_t, uint32_t> lastBciByHeader;
  std::vector<uint32_t> hotBranches;
  for (const vm::Instruction& instruction : method.decoded.load()->instructions) {
    vm::Bytecode bytecode = vm::decodeBytecode(method.code().bytecode, instruction.bci);
    vm::forEachTarget(method.code().bytecode, bytecode, [&](uint32_t target) {
      if (target <= bytecode.bci) lastBciByHeader[target] = bytecode.bci;
    });
    if (vm::opcodeInfo(bytecode.opcode).flow == vm::Flow::Branch &&
        uint64_t{instruction.branch.taken} + instruction.branch.notTaken >= kFewestIterations) {
      hotBranches.push_back(bytecode.bci);
    }
  }
  std::vector<Loop> loops;
  for (auto [header, lastBci] : lastBciByHeader) {
    Loop loop{header, lastBci};
    if (!loops.empty() && covers(loops.back(), header)) continue;
    bool isHot = std::ranges::any_of(hotBranches, [&](uint32_t bci) { return covers(loop, bci); });
    if (isHot && findIn(method, loop, "V").empty()) loops.push_back(loop);
  }
  std::ranges::sort(loops, std::greater(), [&](Loop loop) {
    return std::pair(std::distance(lastBciByHeader.find(loop.firstBci), lastBciByHeader.upper_bound(loop.lastBci)),
                     loop.firstBci);
  });
  return loops;
}

std::vector<Method*> ObstacleFinder::calleesOf(Method& method, Loop range) {
  std::vector<Method*> callees;
  for (const Call& call : summaryOf(method).calls) {
    if (covers(range, call.bci) && std::ranges::count(callees, call.target) == 0) callees.push_back(call.target);
  }
  return callees;
}

// Inside the JDK, the user is better served by the program's call that led there: `libraryCall`.
void ObstacleFinder::visit(Search& search, Method& method, const Obstacle& libraryCall, Loop range) {
  if (!search.visited.insert(&method).second || search.path.size() == kDeepestSearch) return;
  const Summary& summary = summaryOf(method);
  bool isOwn = !method.holder->isPartOfJdk() && !method.isHidden();
  auto blame = [&](std::string what, uint32_t bci) {
    return isOwn ? Obstacle{std::move(what), placeOf(method, bci)} : libraryCall;
  };
  // The host holds the lock of the mapped method itself.
  if (method.is(vm::kSynchronized) && !search.path.empty())
    search.found.try_emplace("locks", blame("a synchronized method", 0));
  for (const Finding& finding : summary.findings) {
    if (covers(range, finding.bci)) search.found.try_emplace(finding.kind, blame(finding.what, finding.bci));
  }
  for (auto [type, bci] : summary.allocations) {
    if (!covers(range, bci)) continue;
    search.allocations.emplace_back(type, blame("new " + vm::sourceTypeName(type->descriptor()), bci));
  }
  for (const Store& store : summary.stores) {
    if (covers(range, store.bci)) search.storedDescriptors.insert(store.descriptor);
  }
  search.path.push_back(&method);
  for (const Call& call : summary.calls) {
    if (!covers(range, call.bci)) continue;
    Obstacle blamed = blame("a call of " + call.target->qualifiedName(), call.bci);
    if (std::ranges::count(search.path, call.target) == 0) {
      visit(search, *call.target, blamed, kWholeMethod);
    } else if (isOwn) {
      search.found.try_emplace("recursion", blamed);
    }
  }
  search.path.pop_back();
}

const ObstacleFinder::Summary& ObstacleFinder::summaryOf(Method& method) {
  auto [entry, isNew] = summaries_.try_emplace(&method);
  Summary& summary = entry->second;
  if (!isNew || isMathematics(method)) return summary;
  if (method.is(vm::kNative)) {
    NativeKind kind = kindOfNative(method);
    const char* name = kind == NativeKind::InputOutput       ? "I/O"
                       : kind == NativeKind::Synchronization ? "locks"
                                                             : "native code";
    if (kind != NativeKind::Pure) summary.findings.push_back({name, "a native method", 0});
  }
  if (method.decoded == nullptr) return summary;
  for (const vm::Instruction& instruction : method.decoded.load()->instructions) {
    addInstruction(summary, method, instruction);
  }
  return summary;
}

void ObstacleFinder::addInstruction(Summary& summary, Method& method, const vm::Instruction& instruction) {
  vm::Bytecode bytecode = vm::decodeBytecode(method.code().bytecode, instruction.bci);
  auto add = [&](const char* kind, std::string what) {
    summary.findings.push_back({kind, std::move(what), instruction.bci});
  };
  bool isLibrary = method.holder->isPartOfJdk();
  if (bytecode.opcode == Opcode::monitorenter) add("locks", "a synchronized block");
  // The JDK's collections keep any object in an Object[].
  if (bytecode.opcode == Opcode::aastore) summary.stores.push_back({isLibrary ? kObject : "", instruction.bci});
  if (!vm::needsLink(method, bytecode) || instruction.link == nullptr) return;
  switch (bytecode.opcode) {
    // An array of primitives is scratch or a result, unless a trace shows that it is kept.
    case Opcode::new_:
    case Opcode::anewarray: summary.allocations.push_back({instruction.type, instruction.bci}); break;
    case Opcode::invokedynamic: addDynamicCall(summary, method, bytecode); break;
    case Opcode::putfield:
    case Opcode::putstatic:
      if (instruction.field->type == vm::BasicType::Reference &&
          !(method.isConstructor() && bytecode.opcode == Opcode::putfield &&
            instruction.field->holder == method.holder))
        summary.stores.push_back({instruction.field->descriptor(), instruction.bci});
      if (bytecode.opcode == Opcode::putstatic && !isLibrary)
        add("static writes", fmt::format("a write to the static {}", instruction.field->name()));
      [[fallthrough]];
    case Opcode::getfield:
    case Opcode::getstatic:
      if (instruction.field->is(vm::kVolatile)) add("locks", fmt::format("the volatile {}", instruction.field->name()));
      break;
    case Opcode::invokevirtual:
    case Opcode::invokespecial:
    case Opcode::invokestatic:
    case Opcode::invokeinterface: addCall(summary, method, instruction); break;
    default: break;
  }
}

void ObstacleFinder::addDynamicCall(Summary& summary, Method& method, const vm::Bytecode& bytecode) {
  const vm::ConstantPool& pool = method.holder->pool();
  const vm::BootstrapMethod& bootstrap =
      method.holder->file->bootstrapMethods[pool.dynamic(static_cast<uint16_t>(bytecode.operand)).bootstrapIndex];
  std::string_view factory = pool.text(pool.member(pool.methodHandle(bootstrap.methodHandle).memberIndex).classIndex);
  // The second argument of both of that class's factories is the lambda's body.
  if (factory == "java/lang/invoke/LambdaMetafactory" && bootstrap.arguments.size() > 1 &&
      pool.tag(bootstrap.arguments[1]) == vm::ConstantTag::MethodHandle) {
    uint16_t member = pool.methodHandle(bootstrap.arguments[1]).memberIndex;
    void* body = pool.tag(member) != vm::ConstantTag::Fieldref ? method.holder->resolved[member].load() : nullptr;
    if (body != nullptr) return summary.calls.push_back({static_cast<Method*>(body), bytecode.bci});
  }
  bool concatenates = factory == "java/lang/invoke/StringConcatFactory";
  summary.findings.push_back({"allocation", concatenates ? "a concatenation" : "a dynamic call", bytecode.bci});
}

// A call that has had no more receivers than its profile holds is no obstacle: a kernel has a copy of each target.
// Inside the JDK the profile mixes all callers, so only a single target says anything of this one.
void ObstacleFinder::addCall(Summary& summary, const Method& caller, const vm::Instruction& instruction) {
  const vm::CallLink& link = *instruction.call;
  if (link.method == nullptr) return;
  std::string_view holder = link.method->holder->name;
  bool callsBack = holder.starts_with("java/util/function/") || holder == "java/util/Comparator";
  if (caller.holder->isPartOfJdk() && (callsBack || link.method->name() == "iterator")) return;
  std::string what = "a call of " + link.method->qualifiedName();
  if (gathersElements(*link.method)) return summary.findings.push_back({"allocation", what, instruction.bci});
  if (holder.starts_with("java/util/stream/")) return;
  std::set<Method*> targets;
  for (uint32_t classWord : link.receiverClassWords) {
    Method* target =
        link.selectsByReceiver && classWord != 0 ? selectMethod(vm::Hub::at(classWord), *link.method) : nullptr;
    if (target != nullptr) targets.insert(target);
  }
  if (targets.empty()) targets.insert(link.method);
  std::erase_if(targets, [](const Method* target) { return onlyIterates(*target); });
  if (targets.empty()) return;
  bool mayVary = link.method->isOverridden || link.method->holder->is(vm::kInterface);
  bool variesInLibrary = targets.size() > 1 && caller.holder->isPartOfJdk();
  if (variesInLibrary || (link.otherReceiverCount != 0 && mayVary) || link.method->isLinker()) {
    summary.findings.push_back({"virtual calls", what, instruction.bci});
  }
  for (Method* target : targets) summary.calls.push_back({target, instruction.bci});
}

}  // namespace ferry::hwbridge
