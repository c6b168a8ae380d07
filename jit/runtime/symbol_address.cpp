#include "jit/runtime/symbol_address.h"

namespace ferry::jit {
namespace {

struct Resolver {
  Address operator()(std::monostate /*none*/) const { fatal("a node that needs a symbol has none"); }
  Address operator()(ClassSymbol symbol) const { return addressOf(symbol.type); }
  Address operator()(HubSymbol symbol) const { return symbol.type->hub->classWord(); }
  Address operator()(MethodSymbol symbol) const { return addressOf(symbol.method); }
  Address operator()(MethodTableSymbol /*table*/) const { return addressOf(Method::idTable()); }
  Address operator()(InstructionSymbol symbol) const { return addressOf(symbol.instruction); }
  Address operator()(CounterSymbol symbol) const { return addressOf(symbol.count); }
  Address operator()(RootSymbol symbol) const { return addressOf(symbol.root); }
  Address operator()(FunctionSymbol symbol) const { return addressOf(symbol.function); }
};

}  // namespace

Address addressOfSymbol(const Symbol& symbol) { return std::visit(Resolver{}, symbol); }

int64_t bitsOf(const Node& constant) {
  if (constant.isConstant()) return constant.immediate;
  auto address = static_cast<int64_t>(addressOfSymbol(constant.symbol));
  return constant.type == Type::Int ? static_cast<int32_t>(address) : address;
}

}  // namespace ferry::jit
