#include "jit/rtl/lowering/samples.h"

#include "vm/heap/heap_access.h"

namespace ferry::jit::rtl {
namespace {

constexpr size_t kMostSamples = 256;

}  // namespace

Samples::Samples(vm::Thread& thread, const Method& method, const vm::Slot* arguments)
    : thread_(thread), hasCall_(arguments != nullptr) {
  method.forEachArgument([&](BasicType type, int slot) {
    arguments_.push_back(hasCall_ && type == BasicType::Reference ? thread.root(arguments[slot].ref) : vm::Handle());
  });
}

std::vector<vm::Handle> Samples::of(Node* node) const {
  std::vector<vm::Handle> found;
  std::set<const Node*> openPhis;
  collect(node, found, openPhis);
  return found;
}

void Samples::collect(Node* node, std::vector<vm::Handle>& found, std::set<const Node*>& openPhis) const {
  node = withoutPi(node);
  if (node->op == Op::ObjectConstant) found.push_back(node->constantObject());
  if (node->op == Op::Parameter && arguments_[node->immediate]) found.push_back(arguments_[node->immediate]);
  if (node->op == Op::Phi && openPhis.insert(node).second) {
    for (Node* input : node->inputs) collect(input, found, openPhis);
  }
  if (node->op != Op::Load) return;
  std::vector<vm::Handle> holders;
  collect(node->object(), holders, openPhis);
  for (vm::Handle holder : holders) {
    size_t share = std::max<size_t>(kMostSamples / holders.size(), 1);
    std::ranges::copy(follow(holder, node->access.alias, share), std::back_inserter(found));
  }
}

std::vector<vm::Handle> Samples::follow(vm::Handle object, AliasClass cells, size_t most) const {
  std::vector<vm::Handle> found;
  auto add = [&](size_t offset) {
    if (vm::Handle target = vm::heap::uncounted::loadReference(thread_, object, offset)) found.push_back(target);
  };
  if (isFieldAlias(cells)) {
    const vm::Field& field = fieldOf(cells);
    bool hasField = field.is(vm::kStatic) ? object == field.holder->statics() : field.holder->isInstance(object);
    if (hasField && field.type == BasicType::Reference) add(field.offset);
  } else if (const Class& type = vm::classOf(object); type.isArray() && !type.component->isPrimitive()) {
    size_t length = std::min<size_t>(vm::heap::length(object), most);
    for (size_t index = 0; index < length; index++) add(gc::kElementsOffset + index * gc::kReferenceBytes);
  }
  return found;
}

}  // namespace ferry::jit::rtl
