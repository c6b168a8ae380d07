#include "jit/rtl/loops/independence.h"

#include <algorithm>

#include "jit/rtl/dataflow/predicate.h"
#include "jit/rtl/loops/polynomial.h"

namespace ferry::jit::rtl {
namespace {

// The way from an object that all iterations share to the one that an access uses, such as `bodies[i].velocity`.
struct OwnObject {
  Value* shared;
  Polynomial index;
  std::vector<const Memory*> fields;

  bool operator==(const OwnObject&) const = default;
};

std::optional<OwnObject> findOwnObject(const Loop& loop, Value* object) {
  if (object->kind != Kind::Load || !object->memory->holdsDistinctObjects || !loop.contains(object))
    return std::nullopt;
  Polynomial index = Polynomial::of(object->index());
  if (!loop.contains(object->object())) {
    if (index.constantStrideIn(loop).value_or(0) == 0) return std::nullopt;
    return OwnObject{object->object(), index, {object->memory}};
  }
  std::optional<OwnObject> own = findOwnObject(loop, object->object());
  if (own) own->fields.push_back(object->memory);
  return own;
}

bool haveOwnObjects(const Loop& loop, const std::vector<Value*>& accesses) {
  std::optional<OwnObject> first = findOwnObject(loop, accesses.front()->object());
  return first &&
         std::ranges::all_of(accesses, [&](Value* access) { return findOwnObject(loop, access->object()) == first; });
}

// The most that `stride` times the inner loop's counter can be while the condition holds.
std::optional<Polynomial> findReach(const Loop& inner, const Polynomial& stride, Value* condition) {
  for (Value* term : termsOf(condition)) {
    bool isNegated = term->kind == Kind::Not;
    Value* comparison = isNegated ? term->inputs[0] : term;
    if (comparison->kind != Kind::Less) continue;
    // It is not negative.
    Polynomial room = Polynomial::of(comparison->inputs[0]) - Polynomial::of(comparison->inputs[1]);
    if (!isNegated) room = Polynomial(-1) - room;
    int64_t shrinks = -room.constantStrideIn(inner).value_or(0);
    if (shrinks == 1) return room.startIn(inner) * stride;
    std::optional<int64_t> step = stride.constant();
    if (shrinks > 1 && step && *step % shrinks == 0) return room.startIn(inner) * Polynomial(*step / shrinks);
  }
  return std::nullopt;
}

// The least or the greatest index of the access over all iterations of the loops between it and `loop`.
std::optional<Polynomial> findExtreme(const Loop& loop, Value* access, bool wantsGreatest) {
  Polynomial index = Polynomial::of(access->index());
  Value* condition = access->enable();
  for (const Loop* inner = access->loop; inner != &loop; condition = inner->enters, inner = inner->parent) {
    Polynomial stride = index.strideIn(*inner);
    index = index.startIn(*inner);
    if (stride == Polynomial()) continue;
    bool ascends = stride.hasOnlyPositiveTerms();
    if (!stride.isInvariantIn(loop) || (!ascends && !(Polynomial() - stride).hasOnlyPositiveTerms()))
      return std::nullopt;
    if (ascends != wantsGreatest) continue;
    std::optional<Polynomial> reach = findReach(*inner, stride, condition);
    if (!reach) return std::nullopt;
    index = index + *reach;
  }
  return index;
}

// As in `pixels[y * width + x]`: all that an iteration touches lies within one stride.
bool haveOwnRanges(const Loop& loop, const std::vector<Value*>& accesses) {
  Polynomial stride = Polynomial::of(accesses.front()->index()).strideIn(loop);
  Polynomial width = stride.hasOnlyPositiveTerms() ? stride : Polynomial() - stride;
  std::vector<Polynomial> extremes[2];
  for (Value* access : accesses) {
    for (bool wantsGreatest : {false, true}) {
      std::optional<Polynomial> extreme = findExtreme(loop, access, wantsGreatest);
      if (!extreme || extreme->strideIn(loop) != stride || !extreme->startIn(loop).isInvariantIn(loop)) return false;
      extremes[wantsGreatest ? 1 : 0].push_back(*extreme);
    }
  }
  return stride.isInvariantIn(loop) && std::ranges::all_of(extremes[1], [&](const Polynomial& greatest) {
           return std::ranges::all_of(extremes[0], [&](const Polynomial& least) {
             return (width - (greatest - least)).constant().value_or(0) > 0;
           });
         });
}

bool keepPace(const Loop& loop, const std::vector<Value*>& accesses) {
  const Loop& inner = *accesses.front()->loop;
  Polynomial first = Polynomial::of(accesses.front()->index());
  // A thread that skipped the inner loop would never pass its turn on. Only the last one may.
  if (inner.parent != &loop || !inner.isInnermost() || inner.enters != loop.repeats) return false;
  if (first.constantStrideIn(inner).value_or(0) == 0 || !first.startIn(inner).isInvariantIn(loop)) return false;
  return std::ranges::all_of(accesses, [&](Value* access) {
    return access->loop == &inner && (Polynomial::of(access->index()) - first).constant();
  });
}

}  // namespace

Sharing findSharing(const Loop& loop, const std::vector<Value*>& accesses) {
  const Memory& memory = *accesses.front()->memory;
  bool isPrivate =
      memory.isFresh && std::ranges::all_of(memory.allocations, [&](Value* made) { return loop.contains(made); });
  if (isPrivate || std::ranges::count(accesses, Kind::Store, &Value::kind) == 0 || haveOwnRanges(loop, accesses)) {
    return Sharing::None;
  }
  if (haveOwnObjects(loop, accesses)) return Sharing::NoneUnlessAliased;
  return keepPace(loop, accesses) ? Sharing::InOneInnerLoop : Sharing::Any;
}

}  // namespace ferry::jit::rtl
