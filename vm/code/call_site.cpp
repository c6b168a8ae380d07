#include "vm/code/call_site.h"

#include <algorithm>
#include <ranges>

#include "vm/support/leb128.h"

namespace ferry::vm {
namespace {

using Source = StateValue::Source;
using Base = MachineLocation::Base;

// Small magnitudes get small numbers, whatever their sign.
uint64_t zigzag(int64_t value) { return static_cast<uint64_t>(value) << 1 ^ static_cast<uint64_t>(value >> 63); }
int64_t unzigzag(uint64_t value) { return static_cast<int64_t>(value >> 1 ^ -(value & 1)); }

class Writer {
 public:
  explicit Writer(std::vector<uint8_t>& bytes) : bytes_(bytes) {}

  void number(uint64_t value) { leb128::append(bytes_, value); }

  // The slot of a root is aligned, and near either end of the frame.
  void root(const MachineLocation& slot, bool flag) {
    FERRY_ASSERT(slot.offset % 8 == 0);
    number(zigzag(slot.offset / 8) << 2 | (slot.base == Base::FramePointer ? 2 : 0) | (flag ? 1 : 0));
  }

  void values(const std::vector<StateValue>& values, bool hasTypes) {
    number(values.size());
    for (const StateValue& value : values) {
      number(uint64_t{value.destination} << 2 | static_cast<uint64_t>(value.source));
      if (hasTypes) number(static_cast<uint64_t>(value.type));
      number(value.payload);
    }
  }

 private:
  std::vector<uint8_t>& bytes_;
};

class Reader {
 public:
  explicit Reader(const uint8_t* bytes) : next_(bytes) {}

  template <typename T = uint64_t>
  T number() {
    return static_cast<T>(leb128::takeUnchecked(next_));
  }

  std::pair<MachineLocation, bool> root() {
    uint64_t packed = number();
    Base base = (packed & 2) != 0 ? Base::FramePointer : Base::StackPointer;
    return {{base, gc::kReferenceBytes, unzigzag(packed >> 2) * 8}, (packed & 1) != 0};
  }

  void skipRoots() {
    for (uint64_t count = number(); count != 0; count--) {
      if (root().second) root();
    }
  }

  std::vector<StateValue> values(bool hasTypes) {
    std::vector<StateValue> values(number());
    for (StateValue& value : values) {
      uint64_t packed = number();
      value.source = static_cast<Source>(packed & 3);
      value.destination = packed >> 2;
      value.type = hasTypes ? number<BasicType>() : BasicType::Void;
      value.payload = number();
    }
    return values;
  }

 private:
  const uint8_t* next_;
};

}  // namespace

void CallSites::add(uint32_t offset, const SiteState& state, std::span<const RootPair> roots) {
  entries_.push_back({offset, static_cast<uint32_t>(bytes_.size())});
  Writer out(bytes_);
  out.number(static_cast<uint64_t>(state.onException));
  out.number(roots.size());
  for (const RootPair& pair : roots) {
    out.root(pair.base, pair.derived != pair.base);
    if (pair.derived != pair.base) out.root(pair.derived, false);
  }
  out.number(state.scopes.size());
  for (const Scope& scope : std::views::reverse(state.scopes)) {
    out.number(scope.method->id);
    out.number(scope.bci);
  }
  for (const Scope& scope : state.scopes) {
    out.number(scope.stackDepth << 1 | (scope.skippedLock ? 1 : 0));
    out.values(scope.values, /*hasTypes=*/false);
  }
  out.number(state.eliminated.size());
  for (const EliminatedObject& object : state.eliminated) {
    out.number(object.hub->classWord());
    out.number(object.length);
    out.number(object.lockDepth);
    out.number(object.isBox ? 1 : 0);
    out.values(object.fields, /*hasTypes=*/true);
  }
  out.number(state.locations.size());
  for (const MachineLocation& location : state.locations) {
    out.number(uint64_t{location.bytes} << 2 | static_cast<uint64_t>(location.base));
    out.number(zigzag(location.offset));
  }
  out.number(state.completesWith ? static_cast<uint64_t>(*state.completesWith) + 1 : 0);
  const gc::Counts& counts = state.uncounted;
  bool hasCounts = (counts.bytecodes | counts.reads | counts.writes) != 0;
  out.number(static_cast<uint64_t>(state.trapReason) << 1 | (hasCounts ? 1 : 0));
  if (!hasCounts) return;
  for (uint64_t count : {counts.bytecodes, counts.reads, counts.writes}) out.number(count);
}

void CallSites::finish() {
  std::ranges::sort(entries_, {}, &Entry::offset);
  entries_.shrink_to_fit();
  bytes_.shrink_to_fit();
}

CallSite CallSites::at(uint32_t offset) const {
  auto entry = std::ranges::lower_bound(entries_, offset, {}, &Entry::offset);
  FERRY_ASSERT(entry != entries_.end() && entry->offset == offset);
  return CallSite(&bytes_[entry->position]);
}

void CallSite::readRoots(std::vector<RootPair>& roots) const {
  Reader in(bytes_ + 1);
  roots.resize(in.number());
  for (RootPair& pair : roots) {
    auto [base, isDerived] = in.root();
    pair = {base, isDerived ? in.root().first : base};
  }
}

bool CallSite::forEachPosition(const std::function<bool(Method&, uint32_t)>& visit) const {
  Reader in(bytes_ + 1);
  in.skipRoots();
  for (uint64_t count = in.number(); count != 0; count--) {
    Method& method = Method::byId(in.number());
    if (!visit(method, in.number())) return false;
  }
  return true;
}

SiteState CallSite::state() const {
  Reader in(bytes_ + 1);
  in.skipRoots();
  SiteState state;
  state.onException = onException();
  state.scopes.resize(in.number());
  for (Scope& scope : std::views::reverse(state.scopes)) {
    scope.method = &Method::byId(in.number());
    scope.bci = in.number();
  }
  for (Scope& scope : state.scopes) {
    uint64_t packed = in.number();
    scope.stackDepth = packed >> 1;
    scope.skippedLock = (packed & 1) != 0;
    scope.values = in.values(/*hasTypes=*/false);
  }
  state.eliminated.resize(in.number());
  for (EliminatedObject& object : state.eliminated) {
    object = {&Hub::at(in.number()), in.number<int32_t>(), in.number<uint32_t>(), in.number<bool>(),
              in.values(/*hasTypes=*/true)};
  }
  state.locations.resize(in.number());
  for (MachineLocation& location : state.locations) {
    uint64_t packed = in.number();
    location = {static_cast<Base>(packed & 3), static_cast<uint8_t>(packed >> 2), unzigzag(in.number())};
  }
  if (uint64_t completion = in.number()) state.completesWith = static_cast<BasicType>(completion - 1);
  uint64_t packed = in.number();
  state.trapReason = static_cast<TrapReason>(packed >> 1);
  if ((packed & 1) != 0) state.uncounted = {.bytecodes = in.number(), .reads = in.number(), .writes = in.number()};
  return state;
}

}  // namespace ferry::vm
