#include "dsm/runtime/remote_authority.h"

#include "dsm/runtime/ask_master.h"
#include "vm/bytecode/bytecode.h"
#include "vm/heap/collection.h"
#include "vm/heap/heap_access.h"
#include "vm/heap/strings.h"
#include "vm/loading/class_linking.h"
#include "vm/loading/hub_space.h"
#include "vm/loading/resolution.h"
#include "vm/native/native_adapter.h"
#include "vm/remote/local_authority.h"
#include "vm/runtime/runtime.h"

namespace ferry::dsm {
namespace {

using namespace vm;

constinit KnownClass builtinLoaderClass{"jdk/internal/loader/BuiltinClassLoader"};

bool isBuiltin(const Loader& loader) { return builtinLoaderClass.isSupertypeOf(classOf(loader.object())); }

// --- What the master runs for a worker ---

Result<Class*> lookUpForWorker(Thread& thread, Loader& loader, std::string_view name) {
  if (Class* loaded = loader.findLoaded(name)) return loaded;
  return runConfig().authority->askLoader(thread, loader, name);
}

Result<Class*> defineForWorker(Thread& thread, Loader& loader, std::vector<uint8_t> bytes, std::string_view name,
                               Handle protectionDomain, bool isHidden, bool canGoAlone, bool honoursVmAnnotations,
                               Class* nestHost, Handle classData) {
  return defineClass(thread, loader, std::move(bytes),
                     {name, protectionDomain, isHidden, canGoAlone, honoursVmAnnotations, nestHost, classData});
}

// A worker verifies only what the master has not, and only if that may run a program's own loader, whose lock the
// worker's thread may hold.
Result<bool> tryToLinkForWorker(Thread& thread, Class& type) {
  if (isBuiltin(*type.loader)) FERRY_TRY(linkClass(thread, type));
  return type.isLinked.load();
}

void markLinked(Thread& /*thread*/, Class& type) { type.isLinked = true; }

// The master links its own copy of the instruction, so that a call site has one answer on all nodes.
void linkCallSiteForWorker(Thread& thread, Parcel& arguments, Parcel& results) {
  Method& method = arguments.take<Method>(thread);
  uint32_t bci = arguments.take<uint32_t>(thread);
  if (!runtime().executor->prepare(thread, method).ok()) return;
  Instruction& instruction = method.decoded.load()->at(bci);
  if (!linkInstruction(thread, method, instruction).ok()) return;
  results.put(instruction.call->method);
  results.put(Handle(instruction.call->appendix));
}

// The worker holds the method's monitor, if it has one.
void runNativeForWorker(Thread& thread, Parcel& request, Parcel& results) {
  Method& method = request.take<Method>(thread);
  Slot* arguments = thread.javaStackTop;
  method.forEachArgument([&](BasicType type, int slot) {
    bool isReference = type == BasicType::Reference;
    arguments[slot].bits = isReference ? addressOf(request.take<Handle>(thread).get()) : request.take<uint64_t>(thread);
  });
  thread.javaStackTop += method.argumentSlots;
  PushedFrame frame(thread, vm::FrameKind::Native, method, arguments);
  if (method.native != nullptr || runtime().nativeLinker->link(thread, method).ok()) {
    Slot result = method.native.load()(thread, method, arguments);
    bool isReference = method.returnType == BasicType::Reference && !thread.hasException();
    results.put(isReference ? Value(thread.root(result.ref)) : Value(result));
  }
  thread.javaStackTop = arguments;
}

// --- What a worker runs ---

Slot runNativeOnMaster(Thread& thread, Method& method, Slot* arguments) {
  Parcel request;
  request.put(method);
  method.forEachArgument([&](BasicType type, int slot) {
    if (type == BasicType::Reference) {
      request.put(Handle(&arguments[slot].ref));
    } else {
      request.put(arguments[slot].bits);
    }
  });
  Parcel results = runProcedure<&runNativeForWorker>(thread, kMasterNode, std::move(request));
  if (thread.hasException()) return {};
  Value result = results.take<Value>(thread);
  return method.returnType == BasicType::Reference ? toSlot(result.reference) : result.primitive;
}

class RemoteAuthority final : public Authority {
 public:
  void begin(Thread& /*thread*/) override { Method::leaveIdsToMaster(); }

  // A worker gets a class only when it needs it.
  Class* findStartupClass(std::string_view name) override { return findBootClass(*Thread::current(), name).value(); }

  Result<Class*> loadBootClass(Thread& thread, std::string_view name) override {
    return callOnMaster<&findBootClass>(thread, name);
  }

  // The JDK's loaders read the master's files, so they run faster there.
  Result<Class*> askLoader(Thread& thread, Loader& loader, std::string_view name) override {
    if (!isBuiltin(loader)) return local_.askLoader(thread, loader, name);
    HandleScope scope(thread);
    Class* found = FERRY_TRY(callOnMaster<&lookUpForWorker>(thread, loader, name));
    return found != nullptr ? &loader.record(*found) : nullptr;
  }

  Result<Class*> defineClass(Thread& thread, Loader& loader, std::vector<uint8_t> bytes,
                             const ClassDefinition& definition) override {
    return callOnMaster<&defineForWorker>(thread, loader, std::move(bytes), definition.expectedName,
                                          definition.protectionDomain, definition.isHidden, definition.canGoAlone,
                                          definition.honoursVmAnnotations, definition.nestHost, definition.classData);
  }

  Result<Class*> createArrayClass(Thread& thread, Class& component) override {
    return callOnMaster<&arrayClassOf>(thread, component);
  }

  // A worker has only classes that the master had room for.
  Address findRoomForHubs(Thread& /*thread*/, const Class& /*type*/, size_t bytes) override {
    return tryAllocateHubs(bytes, /*mayUseReserve=*/true);
  }

  uint32_t identifyLoader(Thread& thread, Handle classLoader) override {
    return askMaster<&LocalAuthority::identifyLoader>(thread, classLoader);
  }

  Method* findMethod(Thread& thread, uint32_t id) override {
    return askMaster<&LocalAuthority::findMethod>(thread, id);
  }

  Result<Class*> recordClass(Thread& thread, Loader& loader, Class& type) override {
    return &loader.record(*FERRY_TRY(askMaster<&LocalAuthority::recordClass>(thread, loader, type)));
  }

  bool tryToConstrain(Thread& thread, std::string_view name, Loader& one, Loader& other) override {
    return askMaster<&LocalAuthority::tryToConstrain>(thread, name, one, other);
  }

  // The master has written its answer into the mirror.
  Handle moduleOf(Thread& thread, const Class& type) override {
    return heap::load<Handle>(thread, type.mirror(), known::classModule);
  }

  Result<void> checkModuleAccess(Thread& thread, const Class& from, const Class& target) override {
    return askMaster<&LocalAuthority::checkModuleAccess>(thread, from, target);
  }

  Result<void> linkClass(Thread& thread, Class& type) override {
    if (FERRY_TRY(callOnMaster<&tryToLinkForWorker>(thread, type))) {
      for (Class* next = &type; next != nullptr; next = next->super) next->isLinked = true;
      for (Class* interface : type.allInterfaces) interface->isLinked = true;
      return {};
    }
    FERRY_TRY(checkForLinking(thread, type));
    callOnMaster<&markLinked>(thread, type);
    markLinked(thread, type);
    return {};
  }

  Result<Class*> settleClassEntry(Thread& thread, Class& from, uint16_t index, Class* type, Handle failure) override {
    return askMaster<&LocalAuthority::settleClassEntry>(thread, from, index, type, failure);
  }

  Result<Handle> linkConstant(Thread& thread, Class& from, uint16_t index) override {
    return callOnMaster<&resolveConstant>(thread, from, index);
  }

  Result<Adapter> linkCallSite(Thread& thread, Method& method, const Bytecode& bytecode) override {
    Parcel arguments;
    arguments.put(method);
    arguments.put(uint32_t{bytecode.bci});
    Parcel results = runProcedure<&linkCallSiteForWorker>(thread, kMasterNode, std::move(arguments));
    if (thread.hasException()) return Thrown{};
    Adapter adapter{results.take<Method*>(thread), results.take<Handle>(thread)};
    FERRY_TRY(initialize(thread, *adapter.target->holder));
    return adapter;
  }

  void noteNewLinker(Method& /*linker*/) override {}

  Result<InitializationClaim> claimInitialization(Thread& thread, Class& type) override {
    if (type.initializingThread == &thread) return InitializationClaim::Recursive;
    InitializationClaim answer = FERRY_TRY(askMaster<&LocalAuthority::claimInitialization>(thread, type));
    if (answer == InitializationClaim::Done) type.state = ClassState::Initialized;
    if (answer == InitializationClaim::Granted) type.initializingThread = &thread;
    return answer;
  }

  // The master's state of a class is the one that counts. A worker's follows it.
  void finishInitialization(Thread& thread, Class& type, ClassState state, std::string_view failure) override {
    askMaster<&LocalAuthority::finishInitialization>(thread, type, state, failure);
    local_.finishInitialization(thread, type, state, failure);
  }

  // A worker's table only caches the master's.
  Handle internString(Thread& thread, std::string_view text, Handle string) override {
    return rememberInterned(thread, text, askMaster<&LocalAuthority::internString>(thread, text, string));
  }

  Result<Handle> internText(Thread& thread, std::string_view text) override {
    return rememberInterned(thread, text, FERRY_TRY(callOnMaster<&internedString>(thread, text)));
  }

  // The master must know of a new thread before the starter can end. It may hear of an end later.
  void countNonDaemonThreads(Thread& thread, int32_t change) override {
    if (change > 0) return askMaster<&LocalAuthority::countNonDaemonThreads>(thread, change);
    tellMaster<&Unbound<&LocalAuthority::countNonDaemonThreads>::call>(thread, change);
  }

  int64_t countBusyReferenceHandlers(Thread& thread) override {
    if (hasPendingReferences()) return 1;
    return askMaster<&LocalAuthority::countBusyReferenceHandlers>(thread);
  }

  int64_t countQueuedFinalizers(Thread& thread) override {
    return askMaster<&LocalAuthority::countQueuedFinalizers>(thread);
  }

  NativeFunction entryOfMastersNative(NativeFunction /*function*/) override { return &runNativeOnMaster; }

  Result<void> linkJniMethod(Thread& /*thread*/, Method& method, JniLinker /*linker*/) override {
    method.native = &runNativeOnMaster;
    return {};
  }

 private:
  LocalAuthority local_;  // For the steps that a worker takes as the master would.
};

}  // namespace

vm::Authority& newRemoteAuthority() { return *new RemoteAuthority; }

}  // namespace ferry::dsm
