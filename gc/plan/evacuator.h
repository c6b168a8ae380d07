// The tracing loop of every plan: it copies the small objects that it reaches and rescues the large ones.
//
// It works depth-first from a stack of slots, so a parent is followed in memory by its first child. That is the
// order in which programs build and walk lists, trees and hash chains.
//
// Invariant: every slot of a survivor that still refers to a condemned object is on the stack, or is the referent
// of a discovered reference.
#pragma once

#include <algorithm>
#include <concepts>

#include "gc/plan/reference_processor.h"
#include "gc/plan/slots.h"
#include "gc/plan/trace_stack.h"
#include "gc/space/large_object_space.h"

namespace ferry::gc {

// A route is a plan's say in one collection. It is a small value, which the loop keeps in registers.
template <typename T>
concept EvacuationRoute = std::copyable<T> && requires(T route, Address object, Address slot, size_t bytes) {
  // Is the object in a space that is being vacated? False for null.
  { route.moves(object) } -> std::same_as<bool>;
  // Room for its copy. Cannot fail.
  { route.place(object, bytes) } -> std::same_as<Address>;
  // Told whenever the collector has pointed a slot of the heap at a survivor.
  route.remember(slot, object);
};

// The route of a plan with several memories, between which large objects move too.
template <typename T>
concept MigratingRoute = requires(T route, Address object, size_t bytes) {
  { route.isLargeElsewhere(object) } -> std::same_as<bool>;
  // Room for the copy of a large object, or the object itself if it stays.
  { route.placeLarge(object, bytes) } -> std::same_as<Address>;
};

// The route of a young collection.
template <typename T>
concept YoungRoute = requires(T route, Address object) {
  { route.isYoung(object) } -> std::same_as<bool>;
};

template <EvacuationRoute Route>
class Evacuator final : private RootVisitor, private Tracer {
 public:
  Evacuator(VmBinding& vm, SoftReferences soft, TraceStack& stack, const LargeObjectSpace& large, Route route)
      : vm_(vm), references_(vm, soft), bottom_(stack.bottom()), state_{route, large.range(), bottom_} {}

  // Makes roots of those slots of `object` that lie in `window`. Nothing moves before run().
  void addRememberedSlots(Address object, AddressRange window) {
    const Layout& layout = layoutOf(object);
    if (layout.shape == Shape::ReferenceArray) {
      AddressRange slots = elementSlots(object);
      state_.pushRun({std::max(slots.begin, window.begin), std::min(slots.end, window.end)});
    } else if (layout.shape == Shape::Instance) {
      for (uint32_t offset : layout.referenceOffsets) {
        if (window.contains(object + offset)) state_.push(object + offset, loadWord(object + offset));
      }
      if (layout.strength != Strength::Strong && window.contains(referentSlot(object))) scanReferent(state_, object);
    }
  }

  // Does the whole trace, and returns the route as it ended.
  Route run() {
    vm_.visitRoots(*this);
    drain();
    references_.process(*this);
    vm_.sweepWeakTables(*this);
    return state_.route;
  }

 private:
  static constexpr Address kForwardedTag = 1;
  // A stack entry is a slot, or a run of array slots in two words: its end, then its tagged start.
  static constexpr Address kRunTag = 1;
  static constexpr size_t kLookAheadBytes = 16 * kReferenceBytes;
  static constexpr size_t kLongestInlineCopyBytes = 256;

  // All that the loop changes. It works on a local copy, which stores into the heap cannot alias.
  struct State {
    Route route;
    AddressRange large;
    Address* top;

    bool isLarge(Address target) const {
      if constexpr (MigratingRoute<Route>) {
        if (route.isLargeElsewhere(target)) return true;
      }
      return large.contains(target);
    }

    bool needsTracing(Address target) const { return route.moves(target) || isLarge(target); }

    void push(Address slot, Address target) {
      if (!needsTracing(target)) return;
      __builtin_prefetch(pointerAt<void>(target));
      *top++ = slot;
    }

    void pushRun(AddressRange slots) {
      if (slots.begin >= slots.end) return;
      *top++ = slots.end;
      *top++ = slots.begin | kRunTag;
    }

    // The next slot that needs tracing, or 0 if there is none in the top entry.
    Address pop() {
      Address entry = *--top;
      if ((entry & kRunTag) == 0) return entry;
      Address end = top[-1];
      for (Address slot = entry - kRunTag; slot != end; slot += kReferenceBytes) {
        if (slot + kLookAheadBytes < end) {
          Address ahead = loadWord(slot + kLookAheadBytes);
          __builtin_prefetch(pointerAt<void>(route.moves(ahead) ? ahead : slot));
        }
        if (needsTracing(loadWord(slot))) {
          *top++ = (slot + kReferenceBytes) | kRunTag;
          return slot;
        }
      }
      --top;
      return 0;
    }
  };

  void drain() {
    State state = state_;
    for (Address* const bottom = bottom_; state.top != bottom;) {
      Address slot = state.pop();
      if (slot == 0) continue;
      Address survivor = evacuate(state, loadWord(slot));
      storeWord(slot, survivor);
      state.route.remember(slot, survivor);
    }
    state_ = state;
  }

  // Returns where `object`, which needs tracing, is from now on. The first call for an object pushes its slots.
  [[gnu::always_inline]] Address evacuate(State& state, Address object) {
    if (!state.route.moves(object)) [[unlikely]] {
      return LargeObjectSpace::isCondemned(object) ? evacuateLarge(state, object) : object;
    }
    Address firstWord = loadWord(object);
    if ((firstWord & kForwardedTag) != 0) return firstWord - kForwardedTag;

    const Layout& layout = layoutOf(object);
    size_t bytes = pointerAt<Object>(object)->sizeBytes();
    Address copy = state.route.place(object, bytes);
    copyObject(copy, object, bytes);
    scan(state, layout, object, copy);
    storeWord(object, copy | kForwardedTag);
    return copy;
  }

  // One that moves stays condemned, so that its old block is swept.
  [[gnu::always_inline]] Address evacuateLarge(State& state, Address object) {
    if constexpr (MigratingRoute<Route>) {
      if (Address copy = forwardingOf(object)) return copy;
      size_t bytes = pointerAt<Object>(object)->sizeBytes();
      if (Address copy = state.route.placeLarge(object, bytes); copy != object) {
        copyObject(copy, object, bytes);
        scan(state, layoutOf(object), object, copy);
        storeWord(object, copy | kForwardedTag);
        return copy;
      }
    }
    LargeObjectSpace::rescue(object);
    scan(state, layoutOf(object), object, object);
    return object;
  }

  // Zero if the object has not been copied.
  static Address forwardingOf(Address object) {
    Address firstWord = loadWord(object);
    return (firstWord & kForwardedTag) != 0 ? firstWord - kForwardedTag : 0;
  }

  // Pushes the slots of `copy`. Their values are read from `original`, so as not to wait for the copying stores.
  [[gnu::always_inline]] void scan(State& state, const Layout& layout, Address original, Address copy) {
    if (layout.shape == Shape::Instance) [[likely]] {
      if (layout.strength != Strength::Strong) [[unlikely]] {
        scanReferent(state, copy);
      }
      // Backwards, so that the first field is popped first.
      std::span<const uint32_t> offsets = layout.referenceOffsets;
      for (size_t index = offsets.size(); index-- != 0;) {
        state.push(copy + offsets[index], loadWord(original + offsets[index]));
      }
    } else if (layout.shape == Shape::ReferenceArray) {
      state.pushRun({copy + kElementsOffset, copy + (elementSlots(original).end - original)});
    }
  }

  [[gnu::always_inline]] void scanReferent(State& state, Address reference) {
    Address slot = referentSlot(reference);
    Address referent = loadWord(slot);
    if (state.needsTracing(referent) && !references_.discover(pointerAt<Object>(reference))) state.push(slot, referent);
  }

  // An object has 16 bytes or more, so two moves that may overlap copy any size up to 32 without a branch.
  [[gnu::always_inline]] static void copyObject(Address to, Address from, size_t bytes) {
    auto move16 = [=](size_t offset) { std::memcpy(pointerAt<void>(to + offset), pointerAt<void>(from + offset), 16); };
    move16(0);
    move16(bytes - 16);
    if (bytes <= 32) return;
    if (bytes > kLongestInlineCopyBytes) [[unlikely]] {
      std::memcpy(pointerAt<void>(to), pointerAt<void>(from), bytes);
      return;
    }
    move16(16);
    move16(bytes - 32);
    for (size_t offset = 32; offset + 32 < bytes; offset += 16) move16(offset);
  }

  Address referentSlot(Address reference) const {
    return addressOf(references_.referentSlot(pointerAt<Object>(reference)));
  }

  void visit(Object** slot) override {
    if (state_.needsTracing(addressOf(*slot))) *slot = keepAlive(*slot);
  }

  bool keepsOldObjects() const override { return YoungRoute<Route>; }

  Object* keepAlive(Object* object) override {
    Address survivor = evacuate(state_, addressOf(object));
    drain();
    return pointerAt<Object>(survivor);
  }

  Object* survivor(Object* object) override {
    Address address = addressOf(object);
    bool isCondemned = state_.isLarge(address) ? LargeObjectSpace::isCondemned(address) : state_.route.moves(address);
    return isCondemned ? pointerAt<Object>(forwardingOf(address)) : object;
  }

  bool isYoungCollection() const override { return YoungRoute<Route>; }

  bool isOld([[maybe_unused]] Object* object) const override {
    if constexpr (YoungRoute<Route>) return !state_.route.isYoung(addressOf(object));
    return true;
  }

  void store(Object** slot, Object* value) override {
    *slot = value;
    state_.route.remember(addressOf(slot), addressOf(value));
  }

  VmBinding& vm_;
  ReferenceProcessor references_;
  Address* bottom_;
  State state_;
};

}  // namespace ferry::gc
