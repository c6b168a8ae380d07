#include "jit/rtl/lowering/whole_method.h"

#include <fmt/format.h>

#include "jit/frontend/parser.h"
#include "jit/passes/passes.h"
#include "jit/passes/pipeline.h"
#include "jit/rtl/lowering/early_initialization.h"
#include "jit/rtl/lowering/obstacles.h"
#include "jit/rtl/lowering/refusal.h"
#include "vm/loading/class_loading.h"
#include "vm/runtime/runtime.h"

namespace ferry::jit::rtl {
namespace {

constexpr size_t kMostReceivers = 4;

// The parts of the JDK that compute. A call into any other is named as it stands, and not by what lies deep in it.
bool isWorthEntering(const Class& holder) {
  constexpr std::string_view kPackages[] = {"java/lang", "java/lang/invoke",   "java/util",
                                            "ferry",     "java/util/function", "jdk/internal/util"};
  constexpr std::string_view kClassesThatDoNot[] = {"java/lang/StringBuilder", "java/lang/StringBuffer",
                                                    "java/lang/Thread", "java/lang/System", "java/util/Random"};
  return !holder.isPartOfJdk() || (std::ranges::count(kPackages, holder.packageName()) != 0 &&
                                   std::ranges::count(kClassesThatDoNot, holder.name) == 0);
}

// The interpreter takes over from no trap here, so nothing needs the frames' values.
void dropStates(Graph& graph) {
  graph.forEachNode([](Node* node) { node->state = nullptr; });
}

}  // namespace

WholeMethod::WholeMethod(vm::Thread& thread, const vm::HardwareRequest& request)
    : thread(thread),
      method(*request.method),
      source(graph, method),
      samples(thread, method, request.arguments),
      allowedError_(request.allowedError) {
  initializeEarly(*method.holder);
  if (!prepare(method)) throw Refusal{source.currentLine(), "its bytecode does not verify", "compile it again"};
  const Target target{.closedWorld = this};
  const vm::CompileRequest compilation{.method = &method, .tier = vm::Tier::Optimized, .osrBci = {}};
  if (std::optional<vm::Refusal> refusal = buildGraph(thread, compilation, target, graph)) {
    throw Refusal{source.currentLine(), "its control flow has " + refusal->reason, "compile it with javac"};
  }
  removeLoopMarks(graph);
  dropStates(graph);
  simplify(graph);
  // An object may escape only on a path that is cut.
  cutObstacles(*this, Obstacles::Calls);
  replaceObjects(graph, target, compilation);
  cutObstacles(*this, Obstacles::All);
}

bool WholeMethod::prepare(Method& body) {
  bool isPrepared = vm::runtime().executor->prepare(thread, body).ok();
  thread.pendingException = nullptr;
  return isPrepared;
}

// An error of linkage is Java's to throw, if it ever gets there.
void WholeMethod::link(Method& holder, vm::Instruction& instruction) {
  if (std::atomic_ref(instruction.link).load() != nullptr) return;
  vm::Bytecode bytecode = vm::decodeBytecode(holder.code().bytecode, instruction.bci);
  bool makesText = bytecode.opcode == vm::Opcode::invokedynamic &&
                   holder.holder->pool().dynamic(bytecode.operand).descriptor.ends_with(")Ljava/lang/String;");
  if (!makesText && !vm::linkInstruction(thread, holder, instruction).ok()) thread.pendingException = nullptr;
}

Method* WholeMethod::findSubstitute(std::string_view name, std::string_view descriptor) {
  vm::Result<Class*> substitutes = vm::findBootClass(thread, "ferry/Substitutes");
  FERRY_ASSERT(substitutes.ok());
  Method* found = substitutes.value()->findDeclaredMethod(name, descriptor);
  return found != nullptr && prepare(*found) ? found : nullptr;
}

// Null unless it is sure to be an array of primitives of that class.
const Class* WholeMethod::arrayTypeOf(Node* array) {
  std::set<Node*> seen;
  const Class* found = nullptr;
  for (std::vector<Node*> work = {array}; !work.empty();) {
    Node* node = work.back();
    work.pop_back();
    if (node->facts.type != nullptr && node->facts.type->isArray()) {
      if (std::exchange(found, node->facts.type) != nullptr && found != node->facts.type) return nullptr;
    } else if (withoutPi(node)->op != Op::Phi) {
      return nullptr;
    } else if (seen.insert(withoutPi(node)).second) {
      std::ranges::copy(withoutPi(node)->inputs, std::back_inserter(work));
    }
  }
  return found != nullptr && found->component->isPrimitive() ? found : nullptr;
}

Method* WholeMethod::bodyFor(Method& target, const std::vector<Node*>& arguments) {
  std::string_view holder = target.holder->name;
  if (holder == "java/lang/System" && target.name() == "arraycopy") {
    const Class* type = arrayTypeOf(arguments[0]);
    if (type == nullptr || type != arrayTypeOf(arguments[2])) return nullptr;
    return findSubstitute("arraycopy", fmt::format("({0}I{0}II)V", type->name));
  }
  if (holder == "java/lang/Object" && target.name() == "clone") {
    const Class* type = arrayTypeOf(arguments[0]);
    return type != nullptr ? findSubstitute("copyOf", fmt::format("({0}){0}", type->name)) : nullptr;
  }
  if (holder == "java/lang/Math" || holder == "java/lang/StrictMath") {
    if (Method* substitute = findSubstitute(target.name(), target.descriptor())) {
      if (allowedError_.value_or(0) == 0) {
        throw Refusal{source.currentLine(), fmt::format("hardware cannot give Java's last bits of `{}`", target.name()),
                      "state the error that the method accepts, as in @ferry.Requires(error = 1e-9)"};
      }
      isApproximate = true;
      return substitute;
    }
  }
  bool hasBody = !target.code().bytecode.empty() && target.native == nullptr;
  return hasBody && isWorthEntering(*target.holder) && prepare(target) ? &target : nullptr;
}

void WholeMethod::initializeEarly(Class& type) {
  if (type.isInitialized() || (samples.hasCall() && !isInitializedUnseen(thread, type))) return;
  if (!vm::initialize(thread, type).ok()) thread.pendingException = nullptr;
}

Method& WholeMethod::remainderOf(Type type) {
  return *findSubstitute("remainder", type == Type::Float ? "(FF)F" : "(DD)D");
}

std::vector<Class*> WholeMethod::guessClasses(Node* receiver, Class& declared) {
  std::vector<Class*> classes;
  {
    vm::HandleScope scope(thread);
    for (vm::Handle object : samples.of(receiver)) {
      Class* type = &vm::classOf(object);
      if (type->isSubtypeOf(declared) && std::ranges::count(classes, type) == 0) classes.push_back(type);
    }
  }
  if (classes.size() > kMostReceivers) return {};
  Class* known =
      receiver->facts.type != nullptr && receiver->facts.type->isSubtypeOf(declared) ? receiver->facts.type : &declared;
  if (classes.empty() && !known->is(vm::kAbstract) && known->super != nullptr) classes.push_back(known);
  return classes;
}

}  // namespace ferry::jit::rtl
