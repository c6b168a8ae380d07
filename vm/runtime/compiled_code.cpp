#include "vm/runtime/compiled_code.h"

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "gc/space/free_ranges.h"
#include "vm/runtime/compile_broker.h"
#include "vm/runtime/compiled_calls.h"
#include "vm/runtime/safepoint.h"
#include "vm/support/events.h"

namespace ferry::vm {
namespace {

constexpr size_t kCodeCacheBytes = 512 * kMiB;
constexpr size_t kGranuleBytes = 64;

const Reservation codeCache(kCodeCacheBytes, Reservation::Use::Code);
const Reservation ownerOfGranule(kCodeCacheBytes / kGranuleBytes * sizeof(CompiledCode*));
std::mutex spaceMutex;
gc::FreeRanges& freedCode = *new gc::FreeRanges;
Address codeTop = codeCache.begin();

struct Dependent {
  CompiledCode* code;
  bool notOverridden;
};

// Checking a dependency and recording it are one step, and so are breaking it and finding the dependents.
std::mutex dependencyMutex;
std::unordered_map<Method*, std::vector<Dependent>> dependents;
std::vector<CompiledCode*> unguardedCodes;

bool lacksGuard(const CompiledCode* code) { return std::ranges::any_of(code->omittedGuards, hasBeenClosed); }

CompiledCode*& ownerOf(Address address) {
  return pointerAt<CompiledCode*>(ownerOfGranule.begin())[(address - codeCache.begin()) / kGranuleBytes];
}

void findDependents(Method& method, bool onlyIfNotOverridden, std::vector<CompiledCode*>& found) {
  auto entry = dependents.find(&method);
  if (entry == dependents.end()) return;
  std::erase_if(entry->second, [](const Dependent& dependent) { return dependent.code->isInvalid.load(); });
  for (const Dependent& dependent : entry->second) {
    if (dependent.notOverridden || !onlyIfNotOverridden) found.push_back(dependent.code);
  }
}

template <typename Visit>
void forEachStoppedFrame(const WorldStop& stop, Visit visit) {
  for (Thread* thread : stop.threads()) {
    for (Frame* run = thread->topFrame; run != nullptr; run = run->caller) {
      if (run->kind != FrameKind::Compiled) continue;
      forEachCompiledFrame(*thread, static_cast<CompiledFrames&>(*run), [&](const CompiledFrame& frame) {
        visit(*thread, frame);
        return true;
      });
    }
  }
}

void invalidate(Thread& thread, const std::vector<CompiledCode*>& codes, std::string_view reason) {
  if (codes.empty()) return;
  WorldStop stop(thread);
  for (CompiledCode* code : codes) {
    if (code->isInvalid.exchange(true)) continue;
    withdrawCode(*code);
    if (tracing(Topic::Jit)) {
      emit(Topic::Jit, "invalidated", code->method->holder->name,
           {{"method", code->method->qualifiedName()}, {"reason", reason}});
    }
  }
  forEachStoppedFrame(stop, [](Thread& owner, const CompiledFrame& frame) {
    if (frame.code->isInvalid) divertReturn(owner, frame.link);
  });
}

// `find` fills a vector, under the mutex. It runs again once the world has stopped, since code may be unloaded while
// this thread waits for that.
template <typename Find>
void invalidateFound(Thread& thread, std::string_view reason, Find find) {
  auto search = [&] {
    std::vector<CompiledCode*> found;
    std::scoped_lock lock(dependencyMutex);
    find(found);
    return found;
  };
  if (search().empty()) return;
  WorldStop stop(thread);
  invalidate(thread, search(), reason);
}

}  // namespace

CompiledCode* CompiledCode::containing(Address address) {
  return address - codeCache.begin() < kCodeCacheBytes ? ownerOf(address) : nullptr;
}

Address allocateCode(size_t bytes) {
  std::scoped_lock lock(spaceMutex);
  bytes = alignUp(std::max<size_t>(bytes, 1), kGranuleBytes);
  if (Address reused = freedCode.take(bytes)) return reused;
  return bytes <= codeCache.end() - codeTop ? std::exchange(codeTop, codeTop + bytes) : 0;
}

bool installCode(std::unique_ptr<CompiledCode> code, void (*publish)(CompiledCode&)) {
  std::scoped_lock lock(dependencyMutex);
  for (const Dependency& dependency : code->dependencies) {
    const Method& method = *dependency.method;
    if (method.dispatcher != nullptr || (dependency.notOverridden && method.isOverridden)) return false;
  }
  if (lacksGuard(code.get())) return false;
  if (!code->omittedGuards.empty()) unguardedCodes.push_back(code.get());
  for (const Dependency& dependency : code->dependencies) {
    dependents[dependency.method].push_back({code.get(), dependency.notOverridden});
  }
  for (Address granule = alignDown(code->begin, kGranuleBytes); granule < code->end; granule += kGranuleBytes) {
    ownerOf(granule) = code.get();
  }
  publish(*code.release());
  return true;
}

void markOverridden(Thread& thread, std::span<Method* const> methods) {
  invalidateFound(thread, "overridden", [&](std::vector<CompiledCode*>& broken) {
    for (Method* method : methods) {
      method->isOverridden = true;
      findDependents(*method, /*onlyIfNotOverridden=*/true, broken);
    }
  });
}

void invalidateDependents(Thread& thread, Method& method) {
  invalidateFound(thread, "entry-changed", [&](std::vector<CompiledCode*>& broken) {
    findDependents(method, /*onlyIfNotOverridden=*/false, broken);
  });
}

void invalidateUnguardedCode(Thread& thread) {
  invalidateFound(thread, "shared", [](std::vector<CompiledCode*>& broken) {
    std::erase_if(unguardedCodes, [](const CompiledCode* code) { return code->isInvalid.load(); });
    std::ranges::copy_if(unguardedCodes, std::back_inserter(broken), lacksGuard);
  });
}

void forgetMethods(Thread& thread, const MethodSet& dead, const MethodSet& changedProfiles) {
  auto isAffected = [&](const Method* method) { return dead.contains(method) || changedProfiles.contains(method); };
  std::unordered_set<const CompiledCode*> running;
  forEachStoppedFrame(WorldStop(thread), [&](Thread&, const CompiledFrame& frame) { running.insert(frame.code); });
  // Nothing leads into invalid code. Each unloading makes more of it, in the methods that called the dead classes.
  auto isGarbage = [&](const CompiledCode* code) {
    return dead.contains(code->method) || (code->isInvalid && !running.contains(code));
  };
  std::vector<CompiledCode*> broken;
  {
    std::scoped_lock lock(dependencyMutex, spaceMutex);
    std::erase_if(dependents, [&](const auto& entry) { return dead.contains(entry.first); });
    std::erase_if(unguardedCodes, isGarbage);
    for (auto& [method, codes] : dependents) {
      std::erase_if(codes, [&](const Dependent& dependent) { return isGarbage(dependent.code); });
    }
    for (Address granule = codeCache.begin(); granule < codeTop; granule += kGranuleBytes) {
      CompiledCode* code = ownerOf(granule);
      if (code == nullptr || code->begin != granule) continue;
      if (isGarbage(code)) {
        Address end = alignUp(code->end, kGranuleBytes);
        std::fill(&ownerOf(granule), &ownerOf(end), nullptr);
        freedCode.add({granule, end});
        delete code;
      } else if (isAffected(code->method) || std::ranges::any_of(code->dependencies, isAffected, &Dependency::method)) {
        broken.push_back(code);
      }
    }
  }
  invalidate(thread, broken, "unloaded");
}

std::optional<CompiledFrame> CompiledFrame::above(const Thread& thread, FrameLink* link) {
  Address returnAddress = link->returnAddress;
  if (returnAddress == divertedReturnAddress()) {
    returnAddress = std::ranges::find(thread.divertedReturns, link, &DivertedReturn::link)->returnAddress;
  }
  // A call that never returns may be the last instruction.
  CompiledCode* code = CompiledCode::containing(returnAddress - 1);
  if (code == nullptr) return std::nullopt;
  return CompiledFrame{link, code, code->sites.at(returnAddress - code->entry)};
}

void divertReturn(Thread& thread, FrameLink* link) {
  if (link->returnAddress == divertedReturnAddress()) return;
  thread.divertedReturns.push_back({link, std::exchange(link->returnAddress, divertedReturnAddress())});
}

}  // namespace ferry::vm
