#include "vm/runtime/class_unloading.h"

#include <algorithm>
#include <shared_mutex>
#include <unordered_set>

#include "vm/runtime/barriers.h"
#include "vm/runtime/class_building.h"
#include "vm/runtime/class_layout.h"
#include "vm/runtime/cluster.h"
#include "vm/runtime/collection.h"
#include "vm/runtime/compile_queue.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/extension.h"
#include "vm/runtime/heap_marker.h"
#include "vm/runtime/loader_constraints.h"
#include "vm/runtime/modules.h"
#include "vm/runtime/resolution.h"
#include "vm/support/events.h"

namespace ferry::vm {
namespace {

constinit KnownClass loaderClass{"java/lang/ClassLoader"};
constinit KnownClass builtinLoaderClass{"jdk/internal/loader/BuiltinClassLoader"};
constinit KnownClass moduleClass{"java/lang/Module"};

constexpr size_t kSmallestIntervalBytes = 16 * kMiB;
constexpr size_t kSmallestWatchedHeapBytes = 128 * kMiB;

// The unloader holds both. A compilation passes through the first, so that it cannot overtake a waiting unloader.
std::mutex turnstile;
std::shared_mutex compilations;

std::atomic<size_t> bytesSinceUnloading = 0;
std::atomic<size_t> survivingBytes = 0;
std::atomic<size_t> heapBytesAtUnloading = 0;

// Roughly what a class costs outside the heap once some of it has run.
size_t metadataBytes(size_t classFileBytes) { return 2 * kKiB + 4 * classFileBytes; }

bool isPermanent(const Loader& loader) {
  return loader.isPartOfJdk() || (loader.object() && builtinLoaderClass.isSupertypeOf(classOf(loader.object())));
}

bool hasCompileJob(const Method* method) {
  if (method->decoded == nullptr) return false;
  std::scoped_lock lock(historyMutex);
  return std::ranges::any_of(historyOf(*method).tiers,
                             [](const auto& tier) { return tier.isQueued || tier.isLoopQueued; });
}

// Marks at least what the collection that follows will keep.
class Reachability {
 public:
  Reachability(const WorldStop& stop, gc::Effort effort) : keepsSoftReferents_(effort != gc::Effort::LastResort) {
    std::vector<Loader*> loaders = Loader::all();
    for (Loader* loader : loaders) {
      unreached_.insert(loader);
      loadersByObject_.emplace(loader->object().get(), loader);
    }
    for (Loader* loader : loaders) {
      if (isPermanent(*loader) || loader->isPinned || isAwaitedByCompiler(*loader)) reach(*loader);
    }
    for (Thread* thread : stop.threads()) reachFramesOf(*thread);
    visitRootsOutsideLoaders(stop, marker_);
    for (size_t next = 0; next < reached_.size();) {
      for (; next < reached_.size(); next++) scan(*reached_[next]);
      marker_.drain([&](Object* object) { scan(object); });
    }
  }

  const std::unordered_set<Loader*>& deadLoaders() const { return unreached_; }
  const std::unordered_set<ModuleId>& liveModules() const { return modules_; }

 private:
  static bool isAwaitedByCompiler(Loader& loader) {
    return std::ranges::any_of(loader.definedClasses(),
                               [](Class* type) { return std::ranges::any_of(type->methods, hasCompileJob); });
  }

  void reach(Loader& loader) {
    if (unreached_.erase(&loader) != 0) reached_.push_back(&loader);
  }

  void reach(const Class& type) {
    if (!type.storage->isBoot()) reach(*type.storage);
  }

  // Compiled code may have done away with the objects of the classes that it inlined.
  void reachFramesOf(Thread& thread) {
    for (Frame* frame = thread.topFrame; frame != nullptr; frame = frame->caller) {
      if (frame->kind != FrameKind::Compiled) {
        reach(*static_cast<MethodFrame*>(frame)->method->holder);
        continue;
      }
      forEachCompiledFrame(thread, static_cast<CompiledFrames&>(*frame), [&](const CompiledFrame& compiled) {
        reach(*compiled.code->method->holder);
        for (const Dependency& dependency : compiled.code->dependencies) reach(*dependency.method->holder);
        return true;
      });
    }
  }

  void scan(Loader& loader) {
    loader.visitRoots(marker_);
    for (Class* type : loader.recordedClasses()) reach(*type);
    for (Class* type : loader.definedClasses()) {
      if (Class* host = type->nestHost) reach(*host);
    }
    if (loader.annexOf() != nullptr) reach(*loader.annexOf());
  }

  void scan(Object* object) {
    const Hub& hub = Hub::of(object);
    const Class& type = *hub.type;
    reach(hub.staticsOf != nullptr ? *hub.staticsOf : type);
    if (hub.strength == gc::Strength::Final || (hub.strength == gc::Strength::Soft && keepsSoftReferents_)) {
      marker_.mark(*object->at<Object*>(known::referenceReferent));
    } else if (known::classClass.isSupertypeOf(type)) {
      if (Class* mirrored = Class::idTable()[*object->at<uint32_t>(known::classId)]) reach(*mirrored);
    } else if (known::throwableClass.isSupertypeOf(type)) {
      for (Method* method : methodsInBacktrace(object)) reach(*method->holder);
    } else if (moduleClass.isSupertypeOf(type)) {
      modules_.insert(moduleIdIn(object));
    } else if (loaderClass.isSupertypeOf(type)) {
      auto [first, end] = loadersByObject_.equal_range(object);
      for (; first != end; ++first) reach(*first->second);
    }
  }

  bool keepsSoftReferents_;
  HeapMarker marker_;
  std::unordered_multimap<Object*, Loader*> loadersByObject_;
  std::unordered_set<Loader*> unreached_;
  std::vector<Loader*> reached_;
  std::unordered_set<ModuleId> modules_;
};

// Tells whether the profile named a dead class. Its calls then count as those of other classes.
bool forgetReceivers(CallLink& call, const std::unordered_set<Loader*>& dead) {
  bool changed = false;
  for (size_t row = CallLink::kProfiledReceivers; row-- > 0;) {
    uint32_t classWord = call.receiverClassWords[row];
    if (classWord == 0 || !dead.contains(Hub::at(classWord).type->storage)) continue;
    call.otherReceiverCount += call.receiverCounts[row];
    for (auto* column : {&call.receiverClassWords, &call.receiverCounts}) {
      std::shift_left(column->begin() + row, column->end(), 1);
      column->back() = 0;
    }
    changed = true;
  }
  return changed;
}

bool forgetReceivers(Method& method, const std::unordered_set<Loader*>& dead) {
  DecodedCode* code = method.decoded;
  if (code == nullptr) return false;
  bool changed = false;
  for (Instruction& instruction : code->instructions) {
    auto opcode = static_cast<Opcode>(method.code().bytecode[instruction.bci]);
    bool dispatches = opcode == Opcode::invokevirtual || opcode == Opcode::invokeinterface;
    if (dispatches && instruction.call != nullptr) changed |= forgetReceivers(*instruction.call, dead);
  }
  return changed;
}

// Code can know of a dead class only through one of its methods, or through a profile.
void clearProfilesAndCode(Thread& thread, const std::unordered_set<Loader*>& dead) {
  MethodSet deadMethods;
  MethodSet changedProfiles;
  for (Loader* loader : Loader::all()) {
    bool isDead = dead.contains(loader);
    for (Class* type : loader->definedClasses()) {
      for (Method* method : type->methods) {
        if (isDead) deadMethods.insert(method);
        if (!isDead && forgetReceivers(*method, dead)) changedProfiles.insert(method);
      }
    }
  }
  forgetMethods(thread, deadMethods, changedProfiles);
}

void release(Class& type) {
  forgetFailedResolutions(type);
  releaseHubs(type);
  if (type.file == nullptr) return;
  classCounts.unloaded++;
  if (tracing(Topic::Class)) emit(Topic::Class, "unloaded", type.name, {});
}

void noteSurvivors() {
  size_t bytes = 0;
  for (Loader* loader : Loader::all()) {
    if (isPermanent(*loader)) continue;
    for (Class* type : loader->definedClasses()) bytes += type->file ? metadataBytes(type->file->storage.size()) : 0;
  }
  survivingBytes = bytes;
  bytesSinceUnloading = 0;
  heapBytesAtUnloading = heapPlan().capacityBytes();
}

std::unique_lock<std::mutex> takeTurn(Thread& thread) {
  BlockedScope blocked(thread);
  return std::unique_lock(turnstile);
}

// The caller has the turn.
void unload(Thread& thread, gc::Effort effort, const char* cause) {
  std::unique_lock noCompilation(compilations, std::defer_lock);
  {
    BlockedScope blocked(thread);
    noCompilation.lock();
  }
  WorldStop stop(thread);
  Reachability reachability(stop, effort);
  const std::unordered_set<Loader*>& dead = reachability.deadLoaders();
  if (!dead.empty()) {
    clearProfilesAndCode(thread, dead);
    forgetConstraints(dead);
    keepModules(reachability.liveModules());
  }
  // The collector may still look at the layout of a dead object.
  std::vector<std::unique_ptr<Loader>> withdrawn = Loader::withdraw(dead);
  collectGarbage(thread, effort, cause);
  for (const auto& loader : withdrawn) {
    for (Class* type : loader->definedClasses()) release(*type);
  }
  noteSurvivors();
}

}  // namespace

bool canUnload() { return cluster == nullptr && barriers.guard == nullptr && extensions.empty(); }

// Nearly every program has hidden classes of the JDK's, which are not worth a walk of the heap at each System.gc().
bool collectAndUnload(Thread& thread, gc::Effort effort, const char* cause) {
  auto couldGo = [&](Loader* loader) {
    bool isJdks = loader->annexOf() != nullptr && loader->annexOf()->isPartOfJdk();
    return !isPermanent(*loader) && (!isJdks || effort == gc::Effort::LastResort);
  };
  if (!canUnload() || std::ranges::none_of(Loader::all(), couldGo)) return false;
  std::unique_lock turn = takeTurn(thread);
  unload(thread, effort, cause);
  return true;
}

// The cost is that of a full collection, so the interval grows with the heap and with the classes that stay.
void unloadIfDue(Thread& thread, const Loader& loader, size_t classFileBytes) {
  if (!canUnload() || isPermanent(loader)) return;
  bytesSinceUnloading += metadataBytes(classFileBytes);
  auto isDue = [] {
    size_t heapBytes = heapPlan().capacityBytes();
    return bytesSinceUnloading > std::max({kSmallestIntervalBytes, survivingBytes.load(), heapBytes / 8}) ||
           (heapBytes > std::max(kSmallestWatchedHeapBytes, 2 * heapBytesAtUnloading) && bytesSinceUnloading > kMiB);
  };
  if (!isDue()) return;
  std::unique_lock turn = takeTurn(thread);
  // Caches hold classes softly, and the heap may never be full enough to clear them.
  bool isCrowded = survivingBytes > maximumHeapBytes() / 2;
  if (isDue()) unload(thread, isCrowded ? gc::Effort::LastResort : gc::Effort::Full, "unloading");
}

UnloadingDelay::UnloadingDelay(Thread& thread) {
  BlockedScope blocked(thread);
  std::scoped_lock turn(turnstile);
  compilations.lock_shared();
}

UnloadingDelay::~UnloadingDelay() { compilations.unlock_shared(); }

}  // namespace ferry::vm
