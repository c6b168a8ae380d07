#include "jit/rtl/loops/dependences.h"

#include <algorithm>

#include "jit/rtl/dataflow/predicate.h"
#include "jit/rtl/loops/polynomial.h"

namespace ferry::jit::rtl {
namespace {

// No pipeline is this deep.
constexpr int64_t kFarthestDistance = 4096;

bool mayMeetInOneIteration(Value* left, Value* right) {
  std::optional<int64_t> gap = (Polynomial::of(left->index()) - Polynomial::of(right->index())).constant();
  return gap.value_or(0) == 0 && !excludes(left->enable(), right->enable());
}

}  // namespace

bool mayConflict(const Value* left, const Value* right) {
  return left->isAccess() && right->isAccess() && left->memory == right->memory &&
         (left->kind == Kind::Store || right->kind == Kind::Store);
}

// It goes by the indices alone, so it holds whether or not the two objects are the same.
std::optional<int> carriedDistance(const Loop& loop, Value* earlier, Value* later) {
  Polynomial first = Polynomial::of(earlier->index());
  std::optional<int64_t> gap = (first - Polynomial::of(later->index())).constant();
  std::optional<int64_t> stride = first.constantStrideIn(loop);
  if (!gap || !stride) return 1;
  if (*stride == 0) return *gap == 0 ? std::optional(1) : std::nullopt;
  if (*gap % *stride != 0 || *gap / *stride <= 0) return std::nullopt;
  return std::min(*gap / *stride, kFarthestDistance);
}

std::vector<Dependence> findDependences(std::span<Value* const> accesses, const Loop* pipelined) {
  std::vector<Dependence> dependences;
  for (size_t first = 0; first < accesses.size(); first++) {
    for (size_t second = 0; second < accesses.size(); second++) {
      Value* earlier = accesses[first];
      Value* later = accesses[second];
      if (first == second || !mayConflict(earlier, later)) continue;
      if (first < second && mayMeetInOneIteration(earlier, later)) {
        dependences.push_back({earlier, later, 0});
      } else if (std::optional<int> distance = pipelined ? carriedDistance(*pipelined, earlier, later) : std::nullopt) {
        auto covered = pipelined->coveredDistances.find({earlier, later});
        if (covered != pipelined->coveredDistances.end()) distance = std::max(*distance, covered->second + 1);
        dependences.push_back({earlier, later, *distance});
      }
    }
  }
  return dependences;
}

}  // namespace ferry::jit::rtl
