#include "hwbridge/profiler/call_trace.h"

#include <algorithm>
#include <bit>
#include <unordered_set>

#include "gc/plan/slots.h"
#include "hwbridge/mmu/cells.h"
#include "vm/diagnostics/object_trace.h"

namespace ferry::hwbridge {
namespace {

using vm::Object;

constexpr size_t kLineBytes = 64;
// Each trace sees every access of its callees, so the outermost gives way.
constexpr size_t kMostNestedTraces = 4;
constexpr double kMostConstantBytes = 64 * kKiB;
// Fields of fields, as in scene.spheres[i].centre, go about this deep. Only linked structures go deeper.
constexpr uint32_t kDeepestRecord = 4;
constexpr int64_t kLargestChanceIndex = 64;
// The search for all that a call can reach gets this many objects in a run, and one for every so many bytecodes.
constexpr int64_t kFreeSearchedObjects = 500'000;
constexpr double kBytecodesPerSearchedObject = 4000;

std::atomic<int64_t> searchBudget = kFreeSearchedObjects;

bool holdsReference(const Object* object, size_t offset) {
  const gc::Layout& layout = object->layout();
  return layout.shape == gc::Shape::ReferenceArray || std::ranges::count(layout.referenceOffsets, offset) != 0;
}

// Less than all, if the budget runs out.
double reachableBytes(std::vector<Object*> work) {
  std::unordered_set<Object*> seen;
  double bytes = 0;
  int64_t budget = searchBudget;
  while (!work.empty() && std::ssize(seen) < budget) {
    Object* object = work.back();
    work.pop_back();
    if (object == nullptr || !seen.insert(object).second || isOpaque(vm::classOf(object))) continue;
    bool isArray = object->layout().shape != gc::Shape::Instance;
    bytes += static_cast<double>(object->sizeBytes() - (isArray ? gc::kElementsOffset : gc::kHeaderBytes));
    gc::forEachReference(object, [&](Object* target) { work.push_back(target); });
  }
  searchBudget -= std::ssize(seen);
  return bytes;
}

}  // namespace

void Footprint::add(const Footprint& other, double weight) {
  for (double Footprint::* part : {&Footprint::reached, &Footprint::input, &Footprint::written, &Footprint::reread,
                                   &Footprint::constants, &Footprint::hops, &Footprint::chain}) {
    this->*part += other.*part * weight;
  }
}

// Hands what a thread does to each of its traces.
class CallTrace::ThreadObserver final : public vm::Observer {
 public:
  void accessed(vm::Thread& /*thread*/, Object* object, size_t offset, size_t bytes, gc::Access access,
                vm::Slot value) override {
    forEachTrace([&](CallTrace& trace) { trace.access(object, offset, bytes, access, value); });
  }

  void callsNative(vm::Thread& /*thread*/, const vm::Method& method, const vm::Slot* arguments) override {
    if (method.name() == "arraycopy" && method.holder->name == "java/lang/System") {
      forEachTrace([&](CallTrace& trace) {
        trace.touchRange(arguments[0].ref, arguments[1].i, arguments[4].i, gc::Access::Read);
        trace.touchRange(arguments[2].ref, arguments[3].i, arguments[4].i, gc::Access::Write);
      });
    } else if (method.name() == "clone" && method.holder->name == "java/lang/Object") {
      forEachTrace([&](CallTrace& trace) { trace.touchRange(arguments[0].ref, 0, INT32_MAX, gc::Access::Read); });
    }
  }

  void loops(vm::Thread& /*thread*/) override {
    forEachTrace([](CallTrace& /*trace*/) {});
  }

  void skipped(uint64_t bytecodes) override {
    for (CallTrace* trace : traces) trace->beganAt_ += bytecodes;
  }

  std::vector<CallTrace*> traces;  // The outermost first.

 private:
  template <typename Visit>
  void forEachTrace(Visit visit) {
    for (size_t index = traces.size(); index-- > 0;) {
      CallTrace& trace = *traces[index];
      if (trace.goesOn()) {
        visit(trace);
      } else {
        trace.stop();
      }
    }
  }
};

thread_local CallTrace::ThreadObserver CallTrace::threadObserver;

bool CallTrace::canBegin() { return vm::Thread::current()->observer != nullptr || threadObserver.traces.empty(); }

CallTrace::CallTrace(vm::Thread& thread, std::vector<vm::Handle> arguments)
    : thread_(thread), arguments_(std::move(arguments)), beganAt_(thread.counts.bytecodes) {
  for (vm::Handle argument : arguments_) learn(argument.get(), kArgument, 0);
  if (threadObserver.traces.size() == kMostNestedTraces) threadObserver.traces.front()->stop();
  threadObserver.traces.push_back(this);
  thread.observer = &threadObserver;
}

CallTrace::~CallTrace() { stop(); }

void CallTrace::stop() {
  if (!std::exchange(isWatching_, false)) return;
  watched_ = bytecodesSoFar();
  std::erase(threadObserver.traces, this);
  if (threadObserver.traces.empty()) thread_.observer = nullptr;
  lines_ = {};
  knownBySerial_ = {};
}

bool CallTrace::goesOn() {
  uint64_t bytecodes = bytecodesSoFar();
  if (halfAt_ == 0 && bytecodes >= kWindowBytecodes / 2 && bytecodes < kWindowBytecodes) {
    halfAt_ = bytecodes;
    seenAtHalf_ = seen_;
  }
  return bytecodes < kWindowBytecodes;
}

CallTrace::Known* CallTrace::find(Object* object) {
  const gc::SideRecord* record = object != nullptr ? gc::findSideRecord(object) : nullptr;
  auto found = record != nullptr ? knownBySerial_.find(record->serial) : knownBySerial_.end();
  return found != knownBySerial_.end() ? &found->second : nullptr;
}

void CallTrace::learn(Object* object, Origin origin, uint32_t depth) {
  if (object != nullptr) knownBySerial_.try_emplace(vm::serialOf(object), Known{origin, depth});
}

void CallTrace::access(Object* object, size_t offset, size_t bytes, gc::Access access, vm::Slot value) {
  if (vm::Hub::of(object).staticsOf != nullptr) learn(object, kStatic, 0);
  Known* known = find(object);
  if (known == nullptr) return;
  touch(object, known->origin, offset, bytes, access);
  Footprint& seen = seen_[known->origin];
  if (bytes == gc::kReferenceBytes && value.ref != nullptr && holdsReference(object, offset)) {
    if (access == gc::Access::Read) return follow(object, offset, *known, value.ref);
    keepsNewObjects_ |= find(value.ref) == nullptr && value.ref->layout().shape != gc::Shape::Instance;
  } else if (bytes == sizeof(int32_t) && access == gc::Access::Read && vm::classOf(object).name == "[I") {
    auto index = static_cast<int64_t>((offset - gc::kElementsOffset) / sizeof(int32_t));
    // Small numbers meet by chance, and next[i] = i + 1 is as good as a scan.
    if (index == known->lastLoaded && std::abs(value.i - index) > 1 && index > kLargestChanceIndex) seen.hops++;
    known->lastLoaded = value.i;
  }
}

void CallTrace::follow(Object* from, size_t offset, Known& known, Object* to) {
  if (const vm::Class* holder = vm::Hub::of(from).staticsOf) staticSlots_.emplace(holder, offset);
  Footprint& seen = seen_[known.origin];
  bool isLink = from->layout().shape == gc::Shape::Instance && from->classWord() == to->classWord();
  if (isLink || (known.depth >= kDeepestRecord && to->layout().shape == gc::Shape::Instance)) seen.hops++;
  seen.chain = std::max<double>(seen.chain, known.depth + 1);
  learn(to, known.origin, known.depth + 1);
}

void CallTrace::touch(Object* object, Origin origin, size_t offset, size_t bytes, gc::Access access) {
  Footprint& seen = seen_[origin];
  uint64_t serial = gc::findSideRecord(object)->serial;
  for (size_t end = offset + bytes; offset < end; offset = alignUp(offset + 1, kLineBytes)) {
    size_t inLine = std::min(end, alignUp(offset + 1, kLineBytes)) - offset;
    uint64_t mask = ~uint64_t{0} >> (kLineBytes - inLine) << offset % kLineBytes;
    Line& line = lines_[serial << 32 | offset / kLineBytes];
    int firstTouched = std::popcount(mask & ~line.touched);
    seen.reached += firstTouched;
    line.touched |= mask;
    if (access == gc::Access::Read) {
      seen.input += firstTouched;
      seen.reread += static_cast<double>(inLine) - firstTouched;
    } else {
      seen.written += std::popcount(mask & ~line.written);
      line.written |= mask;
    }
  }
}

// The native has not yet checked its arguments.
void CallTrace::touchRange(Object* array, int64_t index, int64_t length, gc::Access access) {
  const Known* known = find(array);
  if (known == nullptr || array->layout().shape == gc::Shape::Instance || index < 0) return;
  length = std::min(length, array->length() - index);
  if (length <= 0) return;
  uint8_t shift = array->layout().elementShift;
  touch(array, known->origin, gc::kElementsOffset + (index << shift), length << shift, access);
}

Footprint CallTrace::extrapolate(Origin origin, double remainingBytecodes) {
  Footprint whole = seen_[origin];
  if (remainingBytecodes <= 0 || whole.reached == 0) return whole;
  Footprint growth = whole;
  growth.add(seenAtHalf_[origin], -1);
  whole.add(growth, remainingBytecodes / static_cast<double>(std::max<uint64_t>(watched_ - halfAt_, 1)));
  if (growth.reached == 0 && growth.written == 0) return whole;

  std::vector<Object*> roots;
  if (origin == kArgument) {
    for (vm::Handle argument : arguments_) roots.push_back(argument.get());
  } else {
    for (auto [holder, offset] : staticSlots_) roots.push_back(*holder->staticsRoot->at<Object*>(offset));
  }
  searchBudget += static_cast<int64_t>(remainingBytecodes / kBytecodesPerSearchedObject);
  double limit = std::max(reachableBytes(std::move(roots)), seen_[origin].reached);
  whole.written = std::min(whole.written, limit);
  if (whole.reached <= limit) return whole;
  double share = limit / whole.reached;
  whole.reread += whole.input * (1 - share);
  whole.input *= share;
  whole.chain = std::max(whole.chain * share, seen_[origin].chain);
  whole.reached = limit;
  return whole;
}

Footprint CallTrace::finish() {
  stop();
  auto remaining = static_cast<double>(bytecodesSoFar() - watched_);
  Footprint whole = extrapolate(kArgument, remaining);
  Footprint statics = extrapolate(kStatic, remaining);
  if (statics.written == 0 && statics.reached <= kMostConstantBytes) {
    statics = {.constants = statics.reached, .hops = statics.hops};
  }
  double chain = std::max(whole.chain, statics.chain);
  whole.add(statics, 1);
  whole.chain = chain;
  return whole;
}

}  // namespace ferry::hwbridge
