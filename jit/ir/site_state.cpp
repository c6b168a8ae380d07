#include "jit/ir/site_state.h"

#include <algorithm>

namespace ferry::jit {

vm::SiteState describeSite(const Node& site, std::vector<Node*>& machineValues) {
  using Source = vm::StateValue::Source;
  auto describe = [&](Node* value, BasicType type, uint32_t destination) -> vm::StateValue {
    if (value->isConstant()) return {Source::Constant, type, destination, static_cast<uint64_t>(value->immediate)};
    if (value->op == Op::ObjectConstant)
      return {Source::Root, type, destination, addressOf(std::get<RootSymbol>(value->symbol).root)};
    auto snapshot = std::ranges::find(site.snapshots, value, &ObjectSnapshot::allocation);
    if (snapshot != site.snapshots.end())
      return {Source::Eliminated, type, destination, static_cast<uint64_t>(snapshot - site.snapshots.begin())};
    uint64_t position = std::ranges::find(machineValues, value) - machineValues.begin();
    if (position == machineValues.size()) machineValues.push_back(value);
    return {Source::Machine, type, destination, position};
  };

  vm::SiteState state{{}, {}, {}, site.completesWith, site.onException, site.trapReason, site.state->uncounted};
  for (const FrameState* frame = site.state; frame != nullptr; frame = frame->caller) {
    vm::Scope& scope = state.scopes.emplace_back(frame->method, frame->bci, frame->stackDepth, frame->skippedLock,
                                                 std::vector<vm::StateValue>());
    for (auto [slot, value] : frame->values) scope.values.push_back(describe(value, BasicType::Void, slot));
  }
  std::ranges::reverse(state.scopes);
  for (const ObjectSnapshot& snapshot : site.snapshots) {
    const Node& allocation = *snapshot.allocation;
    auto length = static_cast<int32_t>(allocation.op == Op::NewArray ? allocation.inputs[0]->immediate : 0);
    vm::EliminatedObject& object = state.eliminated.emplace_back(
        allocation.subject->hub, length, snapshot.lockDepth, allocation.op == Op::Box, std::vector<vm::StateValue>());
    for (const auto& [field, value] : snapshot.fields)
      object.fields.push_back(describe(value, field.type, field.offset));
  }
  return state;
}

}  // namespace ferry::jit
