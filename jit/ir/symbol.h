// What the graph says in place of an address of the host. A symbol names a thing and its kind, and only a back end
// turns it into a number (see jit/runtime/symbol_address.h).
//
// The test of a receiver's class is thus `Equal(ClassWord(shape), HubSymbol{Square})`. Two symbols are equal exactly if
// they name the same thing, which is all that folding and value numbering need to know.
#pragma once

#include <variant>

#include "vm/code/compiled_code.h"

namespace ferry::jit {

// A class as the runtime's functions take it.
struct ClassSymbol {
  const vm::Class* type;
  auto operator<=>(const ClassSymbol&) const = default;
};

// A class as the header of an object holds it: the class word.
struct HubSymbol {
  vm::Class* type;
  auto operator<=>(const HubSymbol&) const = default;
};

struct MethodSymbol {
  const vm::Method* method;
  auto operator<=>(const MethodSymbol&) const = default;
};

// The table of all methods, by id.
struct MethodTableSymbol {
  auto operator<=>(const MethodTableSymbol&) const = default;
};

// An instruction that the runtime has yet to link.
struct InstructionSymbol {
  const vm::Instruction* instruction;
  auto operator<=>(const InstructionSymbol&) const = default;
};

// A count in the interpreter's profile.
struct CounterSymbol {
  const uint32_t* count;
  auto operator<=>(const CounterSymbol&) const = default;
};

// A constant object, by the root that holds it.
struct RootSymbol {
  gc::Object* const* root;
  auto operator<=>(const RootSymbol&) const = default;
};

// A function of the runtime or of a library.
struct FunctionSymbol {
  const void* function;
  auto operator<=>(const FunctionSymbol&) const = default;
};

using Symbol = std::variant<std::monostate, ClassSymbol, HubSymbol, MethodSymbol, MethodTableSymbol, InstructionSymbol,
                            CounterSymbol, RootSymbol, FunctionSymbol>;

}  // namespace ferry::jit
