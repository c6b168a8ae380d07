#include "vm/loading/live_loaders.h"

#include <algorithm>

#include "vm/calls/known.h"
#include "vm/code/compile_queue.h"
#include "vm/code/compiled_code.h"

namespace ferry::vm {
namespace {

constinit KnownClass loaderClass{"java/lang/ClassLoader"};

bool hasCompileJob(const Method* method) {
  if (method->decoded == nullptr) return false;
  std::scoped_lock lock(historyMutex);
  return std::ranges::any_of(historyOf(*method).tiers,
                             [](const auto& tier) { return tier.isQueued || tier.isLoopQueued; });
}

bool isAwaitedByCompiler(Loader& loader) {
  return std::ranges::any_of(loader.definedClasses(),
                             [](Class* type) { return std::ranges::any_of(type->methods, hasCompileJob); });
}

}  // namespace

LiveLoaders::LiveLoaders(const WorldStop& stop, bool isCompiling) : keepsReceivers_(isCompiling) {
  for (Loader* loader : Loader::all()) {
    if (loader->isPermanent() || loader->isPinned || isAwaitedByCompiler(*loader)) {
      unvisited_.push_back(loader);
      continue;
    }
    unreached_.insert(loader);
    if (loader->object()) loadersByObject_.emplace(loader->object().get(), loader);
    for (Class* type : loader->definedClasses()) {
      if (type->mirror()) loadersByObject_.emplace(type->mirrorRoot, loader);
    }
  }
  for (Thread* thread : stop.threads()) reachFramesOf(*thread);
}

void LiveLoaders::reach(Loader& loader) {
  if (unreached_.erase(&loader) != 0) unvisited_.push_back(&loader);
}

void LiveLoaders::reach(const Class& type) {
  if (!type.storage->isBoot()) reach(*type.storage);
}

// Compiled code may have done away with the objects of the classes that it inlined.
void LiveLoaders::reachFramesOf(Thread& thread) {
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

void LiveLoaders::reachReceiversOf(Method& method) {
  forEachProfiledCall(method, [&](CallLink& call) {
    for (uint32_t classWord : call.receiverClassWords) {
      if (classWord != 0) reach(*Hub::at(classWord).type);
    }
  });
}

void LiveLoaders::noteReached(Object* object) {
  if (unreached_.empty()) return;
  const Hub& hub = Hub::of(object);
  if (hub.staticsOf != nullptr) return reach(*hub.staticsOf);
  reach(*hub.type);
  if (!known::classClass.isSupertypeOf(*hub.type) && !loaderClass.isSupertypeOf(*hub.type)) return;
  for (auto [next, end] = loadersByObject_.equal_range(object); next != end; ++next) reach(*next->second);
}

bool LiveLoaders::visitNewRoots(gc::RootVisitor& visitor) {
  if (unvisited_.empty()) return false;
  while (!unvisited_.empty()) {
    Loader& loader = *unvisited_.back();
    unvisited_.pop_back();
    loader.visitRoots(visitor);
    if (unreached_.empty()) continue;
    if (loader.owner() != nullptr) reach(*loader.owner());
    for (Class* type : loader.recordedClasses()) reach(*type);
    for (Class* type : loader.definedClasses()) {
      if (Class* host = type->nestHost) reach(*host);
      if (!keepsReceivers_) continue;
      for (Method* method : type->methods) reachReceiversOf(*method);
    }
  }
  return true;
}

std::vector<Object*> LiveLoaders::unreachedTokens() const {
  std::vector<Object*> tokens;
  for (Loader* loader : unreached_) {
    Handle token = loader->object();
    if (loader->owner() != nullptr) {
      std::vector<Class*> classes = loader->definedClasses();
      if (!classes.empty()) token = classes.front()->mirror();
    }
    if (token) tokens.push_back(token.get());
  }
  return tokens;
}

void forEachProfiledCall(Method& method, const std::function<void(CallLink&)>& visit) {
  DecodedCode* code = method.decoded;
  if (code == nullptr) return;
  for (Instruction& instruction : code->instructions) {
    auto opcode = static_cast<Opcode>(method.code().bytecode[instruction.bci]);
    bool dispatches = opcode == Opcode::invokevirtual || opcode == Opcode::invokeinterface;
    if (dispatches && instruction.call != nullptr) visit(*instruction.call);
  }
}

}  // namespace ferry::vm
