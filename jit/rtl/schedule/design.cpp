#include "jit/rtl/schedule/design.h"

#include <algorithm>

namespace ferry::jit::rtl {

unsigned countIds(const Engine& engine) {
  return engine.caches.size() + std::ranges::count_if(engine.operations, [](const Operation& operation) {
           return operation.computes(Kind::Allocate);
         });
}

std::map<const Operation*, std::vector<int>> findTaps(const Segment& segment) {
  std::map<const Operation*, std::vector<int>> taps;
  for (const Operation* user : segment.operations) {
    for (size_t index = 0; index < user->operands.size(); index++) {
      const Operation* operand = user->operands[index];
      int stage = stageOfUse(*user, index);
      if (operand->role == Role::Steady || stage == operand->readyStage()) continue;
      std::vector<int>& stages = taps[operand];
      auto place = std::ranges::lower_bound(stages, stage);
      if (place == stages.end() || *place != stage) stages.insert(place, stage);
    }
  }
  return taps;
}

}  // namespace ferry::jit::rtl
