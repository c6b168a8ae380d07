// Calls, and the ways out of compiled code. See vm/code/compiled_calls.h for the conventions.
#include "jit/ir/site_state.h"
#include "jit/quick/generator.h"
#include "jit/runtime/runtime_calls.h"
#include "vm/code/compiled_calls.h"

namespace ferry::jit::quick {
namespace {

namespace x86 = Xbyak::util;

const Xbyak::Reg64 kJavaRegisters[] = {x86::r12, x86::r13, x86::r14, x86::r15, x86::rdi, x86::rsi,
                                       x86::rdx, x86::rcx, x86::r8,  x86::r9,  x86::r11, x86::rax};
const Xbyak::Reg64 kCRegisters[] = {x86::rdi, x86::rsi, x86::rdx, x86::rcx, x86::r8, x86::r9};
constexpr int kFloatArgumentRegisters = 8;

// Gives each argument in turn its place.
class Convention {
 public:
  explicit Convention(std::span<const Xbyak::Reg64> registers) : registers_(registers) {}

  Place next(Type type) {
    bool isFloat = type == Type::Float || type == Type::Double;
    if (isFloat && floats_ < kFloatArgumentRegisters) return Place::of(Xbyak::Xmm(floats_++));
    if (!isFloat && integers_ < registers_.size()) return Place::of(registers_[integers_++]);
    return {Place::Kind::Outgoing, std::exchange(stackBytes, stackBytes + sizeof(vm::Slot))};
  }

  int32_t stackBytes = 0;

 private:
  std::span<const Xbyak::Reg64> registers_;
  size_t integers_ = 0;
  int floats_ = 0;
};

}  // namespace

Generator::Site Generator::describe(Node* node, bool ends) {
  std::vector<Node*> machineValues;
  Site site{describeSite(*node, machineValues), places_.roots(node, ends)};
  site.state.locations.reserve(machineValues.size());
  for (Node* value : machineValues) site.state.locations.push_back(places_.locate(value));
  return site;
}

void Generator::recordSite(const Site& site) { code_.sites.add(getSize() - entryOffset_, site.state, site.roots); }

std::vector<Move> Generator::pass(const Arguments& arguments, std::span<const Reg64> registers) {
  Convention convention(registers);
  std::vector<Move> moves;
  moves.reserve(arguments.size());
  for (Node* argument : arguments) moves.push_back({convention.next(argument->type), places_.placeOf(argument)});
  outgoingBytes_ = std::max(outgoingBytes_, convention.stackBytes);
  return moves;
}

void Generator::callAddress(const void* function) {
  mov(r10, addressOf(function));
  call(r10);
}

// The parameters come first in the graph, so their registers are untouched.
void Generator::generateParameter(Node* node) {
  Convention convention(std::span(kJavaRegisters).subspan(1));
  std::vector<Place> parameters;
  if (code_.osrBci) {
    parameters.push_back(convention.next(Type::Long));
  } else {
    code_.method->forEachArgument([&](BasicType type, int) { parameters.push_back(convention.next(typeOf(type))); });
  }
  Place place = parameters[node->immediate];
  if (place.kind == Place::Kind::Outgoing) place = {Place::Kind::Frame, place.number + int32_t{sizeof(vm::FrameLink)}};
  places_.defineAt(node, place);
}

void Generator::generateCall(Node* node) {
  places_.storeForCall(node);
  places_.move(pass(node->inputs, kJavaRegisters));
  call(qword[r12 + offsetof(Method, entry)]);
  recordSite(describe(node, /*ends=*/false));
  places_.forgetRegisters(/*keepsCalleeSaved=*/false);
  give(node);
}

void Generator::generateRuntimeCall(Node* node) {
  Arguments arguments = node->inputs;
  arguments.insert(arguments.begin(), graph_.symbol(node->symbol));
  places_.storeForCall(node);
  places_.move(pass(arguments, kCRegisters));
  callAddress(functionAddress(ferryCallRuntime));
  recordSite(describe(node, /*ends=*/false));
  places_.forgetRegisters(/*keepsCalleeSaved=*/false);
  give(node);
}

void Generator::callLeaf(Node* node, const void* function) {
  places_.storeForCall(node);
  places_.move(pass(node->inputs, kCRegisters));
  callAddress(function);
  places_.forgetRegisters(/*keepsCalleeSaved=*/true);
  if (node->type == Type::Float || node->type == Type::Double) {
    places_.defineAt(node, Place::of(xmm0));
  } else {
    give(node);
  }
}

Generator::Detour& Generator::leafDetour(const void* function, const Arguments& arguments) {
  places_.storeAll();
  Detour& detour = detours_.emplace_back();
  detour.function = function;
  detour.arguments = pass(arguments, kCRegisters);
  detour.reloads = places_.reloads();
  return detour;
}

Generator::Detour& Generator::runtimeDetour(Node* node, const void* function, Arguments arguments) {
  arguments.insert(arguments.begin(), graph_.symbol(FunctionSymbol{function}));
  Detour& detour = leafDetour(functionAddress(ferryCallRuntime), arguments);
  detour.site = describe(node, /*ends=*/false);
  return detour;
}

// A value keeps its slot for life, so checks with the same state can leave by the same exit.
Generator::Label& Generator::trapExit(Node* node) {
  places_.storeState(node);
  Label*& shared = sharedExits_[{node->state, node->trapReason}];
  if (shared != nullptr) return *shared;
  TrapExit& exit = trapExits_.emplace_back();
  exit.site = describe(node, /*ends=*/true);
  return *(shared = &exit.start);
}

}  // namespace ferry::jit::quick
