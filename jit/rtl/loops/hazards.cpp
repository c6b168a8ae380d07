// A load may want the cell that a store of a recent iteration has written. If the schedule had to wait for that, each
// iteration would take a trip through the memory. Two kinds of hardware make the wait needless:
//
//   forwarding   The load compares its address with those of the last few stores, and takes their data. For
//                `counts[key[i]]++`, where any iteration may hit.
//   an interlock When the addresses come too near, the pipeline drains and starts again. For `d[i][j]` against
//                `d[i][k]`, where a hit is rare and known before any data is.
#include <algorithm>

#include "jit/rtl/loops/dependences.h"
#include "jit/rtl/loops/loop_passes.h"
#include "jit/rtl/loops/polynomial.h"

namespace ferry::jit::rtl {
namespace {

// A store's way into the cache and a load's way out of it, and the multiplexers.
constexpr int kForwardedIterations = 5;
constexpr int kInterlockedIterations = 32;
constexpr int kAllIterations = 4096;

void forward(Builder& out, Loop& loop, Value* store, Value* load) {
  Value* fromMemory = out.pinned(Kind::Load, load->bits, load->inputs, loop, 0);
  fromMemory->memory = load->memory;
  std::ranges::replace(loop.effects, load, fromMemory);
  auto delayed = [&](Value* value) {
    Value* phi = out.phi(loop, out.constant(value->bits, 0));
    phi->inputs.push_back(value);
    return phi;
  };
  auto delayedIfVarying = [&](Value* value) {
    if (!loop.contains(value)) return value;
    Value* phi = delayed(value);
    phi->immediate = 1;
    return phi;
  };
  std::vector<std::pair<Value*, Value*>> hitsAndData;
  Value *enable = store->enable(), *object = store->object(), *index = store->index(), *data = store->data();
  for (int distance = 1; distance <= kForwardedIterations; distance++) {
    enable = delayed(enable);
    object = delayedIfVarying(object);
    index = delayedIfVarying(index);
    data = delayedIfVarying(data);
    Value* isSameObject = out.compare(Kind::Equal, object, load->object());
    Value* isSameCell = out.both(isSameObject, out.compare(Kind::Equal, index, load->index()));
    hitsAndData.emplace_back(out.both(enable, isSameCell), data);
  }
  // The newest store comes last, so that only one multiplexer is on the recurrence.
  Value* result = fromMemory;
  for (auto older = hitsAndData.rbegin(); older != hitsAndData.rend(); ++older) {
    result = out.select(older->first, older->second, result);
  }
  load->become(Kind::Copy, {result});
  loop.coveredDistances[{store, fromMemory}] = kForwardedIterations;
}

// True in an iteration whose store one of the next iterations would load. Null if the addresses do not allow a test.
Value* findHazard(Builder& out, Loop& loop, Value* store, Value* load) {
  std::optional<int64_t> storeStride = Polynomial::of(store->index()).constantStrideIn(loop);
  std::optional<int64_t> loadStride = Polynomial::of(load->index()).constantStrideIn(loop);
  if (loop.contains(load->object()) || storeStride.value_or(0) == 0 || !loadStride) return nullptr;
  Value* gap = out.binary(Kind::Subtract, store->index(), load->index());
  Value* isNear = nullptr;
  if (*loadStride == 0) {
    isNear = out.compare(Kind::Equal, store->index(), load->index());
  } else {
    Value* ahead = *loadStride > 0 ? gap : out.binary(Kind::Subtract, load->index(), store->index());
    if (std::abs(*loadStride) > kAllIterations) return nullptr;
    Value* window = out.constant(gap->bits, std::abs(*loadStride) * kInterlockedIterations);
    isNear = out.compare(Kind::Below, out.binary(Kind::Subtract, ahead, 1), window);
  }
  loop.coveredDistances[{store, load}] = *loadStride == 0 ? kAllIterations : kInterlockedIterations;
  return out.both(isNear, out.compare(Kind::Equal, store->object(), load->object()));
}

// The loop ends at a hazard, and a new one around it starts it again where it stopped.
void interlock(Builder& out, Loop& loop, Value* hazard) {
  Loop& outer = out.dataflow.loops.emplace_back();
  outer.parent = loop.parent;
  outer.children = {&loop};
  outer.line = loop.line;
  outer.onlyRestarts = true;
  outer.enters = std::exchange(loop.enters, out.truth(true));
  outer.counter = out.pinned(Kind::Counter, loop.counter->bits, {}, outer, 0);
  std::ranges::replace(outer.parent->children, &loop, &outer);
  loop.parent = &outer;
  for (Value* phi : loop.phis) {
    Value* resumed = out.phi(outer, phi->initial());
    resumed->inputs.push_back(out.seenFrom(outer, phi->next()));
    resumed->name = phi->name;
    phi->immediate = 0;
    phi->inputs[0] = resumed;
  }
  outer.repeats = out.seenFrom(outer, loop.repeats);
  loop.repeats = out.both(loop.repeats, out.negation(hazard));
}

bool isOrdered(const Loop& loop) {
  const Parallelism* threads = loop.parent->parallelism;
  return threads != nullptr && std::ranges::count(threads->ordered, &loop) != 0;
}

void cover(Builder& out, Loop& loop) {
  Value* anyHazard = out.truth(false);
  for (Value* load : std::vector(loop.effects)) {
    if (load->kind != Kind::Load) continue;
    out.line = load->line;
    std::vector<Value*> stores;
    std::ranges::copy_if(loop.effects, std::back_inserter(stores),
                         [&](Value* other) { return mayConflict(load, other); });
    for (Value* store : stores) {
      if (carriedDistance(loop, store, load).value_or(kAllIterations) > kForwardedIterations) continue;
      bool isCertain = (Polynomial::of(store->index()) - Polynomial::of(load->index())).constant().has_value();
      // A restart would break the distance that ordered threads keep.
      if (Value* hazard = isCertain || isOrdered(loop) ? nullptr : findHazard(out, loop, store, load)) {
        anyHazard = out.either(anyHazard, hazard);
      } else if (stores.size() == 1 && std::ranges::find(loop.effects, load) < std::ranges::find(loop.effects, store)) {
        forward(out, loop, store, load);
      }
    }
  }
  if (!anyHazard->isConstant(0)) interlock(out, loop, anyHazard);
}

}  // namespace

void coverHazards(Builder& out) {
  std::vector<Loop*> innermost;
  out.dataflow.root().forEachLoop([&](Loop& loop) {
    if (loop.isInnermost()) innermost.push_back(&loop);
  });
  for (Loop* loop : innermost) cover(out, *loop);
}

}  // namespace ferry::jit::rtl
