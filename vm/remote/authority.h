// What node 0, the master, is the authority for. Each question here must have one answer on all nodes of a cluster.
//
// The VM looks in its own tables first, and then asks the authority, without knowing which node it is on:
//
//   if (Class* existing = component.arrayClass) return existing;
//   return runConfig().authority->createArrayClass(thread, component);
//
// On the master, and without a cluster, the implementations in local_authority.h and raw_memory.h answer. A worker gets
// others from dsm/runtime, which ask the master and record its answer in the worker's own tables.
#pragma once

#include "vm/loading/class_loading.h"
#include "vm/loading/method_handles.h"

namespace ferry::vm {

struct Bytecode;

enum class InitializationClaim : uint8_t { Granted, Done, Recursive };

using JniLinker = Result<void> (*)(Thread& thread, Method& method);

class Authority {
 public:
  // --- Classes and loaders, and their ids ---

  // Called once, before any bytecode runs.
  virtual void begin(Thread& thread) = 0;
  // A class that the master has loaded while it started, or else null. On a worker, this may block and collect.
  virtual Class* findStartupClass(std::string_view name) = 0;
  // For a name that this node's copy of the loader has not recorded. Null, with no exception, if there is no such
  // class.
  virtual Result<Class*> loadBootClass(Thread& thread, std::string_view name) = 0;
  virtual Result<Class*> askLoader(Thread& thread, Loader& loader, std::string_view name) = 0;
  virtual Result<Class*> defineClass(Thread& thread, Loader& loader, std::vector<uint8_t> bytes,
                                     const ClassDefinition& definition) = 0;
  virtual Result<Class*> createArrayClass(Thread& thread, Class& component) = 0;
  // Zero if the space for hubs is full. The master decides whether a class fits.
  virtual Address findRoomForHubs(Thread& thread, const Class& type, size_t bytes) = 0;
  // The id of a java.lang.ClassLoader, which gets one now if it has none.
  virtual uint32_t identifyLoader(Thread& thread, Handle classLoader) = 0;
  // For an id whose class has not come to this node yet.
  virtual Method* findMethod(Thread& thread, uint32_t id) = 0;

  // --- Loader constraints and modules ---

  // Loader::record, unless a constraint forbids it; then throws LinkageError.
  virtual Result<Class*> recordClass(Thread& thread, Loader& loader, Class& type) = 0;
  // False if the two loaders already have different classes of that name.
  virtual bool tryToConstrain(Thread& thread, std::string_view name, Loader& one, Loader& other) = 0;
  virtual Handle moduleOf(Thread& thread, const Class& type) = 0;
  // The target is neither an array nor a primitive.
  virtual Result<void> checkModuleAccess(Thread& thread, const Class& from, const Class& target) = 0;

  // --- Linking ---

  virtual Result<void> linkClass(Thread& thread, Class& type) = 0;
  // Offers the class, or else the LinkageError, that resolving an entry gave. Returns or throws the first such offer.
  virtual Result<Class*> settleClassEntry(Thread& thread, Class& from, uint16_t index, Class* type, Handle failure) = 0;
  // For a method type, a method handle or a dynamic constant.
  virtual Result<Handle> linkConstant(Thread& thread, Class& from, uint16_t index) = 0;
  // For an invokedynamic, or a call of a signature-polymorphic method.
  virtual Result<Adapter> linkCallSite(Thread& thread, Method& method, const Bytecode& bytecode) = 0;
  // This node has made a linker (see method_handles.h). Only the master's ids for linkers go to other nodes.
  virtual void noteNewLinker(Method& linker) = 0;

  // --- Initialisation ---

  // Waits while another thread, on any node, initialises the class. A thread that is granted it must finish it.
  virtual Result<InitializationClaim> claimInitialization(Thread& thread, Class& type) = 0;
  virtual void finishInitialization(Thread& thread, Class& type, ClassState state, std::string_view failure) = 0;

  // --- Interned strings, for a text that this node's table lacks ---

  virtual Handle internString(Thread& thread, std::string_view text, Handle string) = 0;
  virtual Result<Handle> internText(Thread& thread, std::string_view text) = 0;

  // --- The library's threads ---

  virtual void countNonDaemonThreads(Thread& thread, int32_t change) = 0;
  // These are zero when the reference handlers, or the finalizer thread, have nothing to do.
  virtual int64_t countBusyReferenceHandlers(Thread& thread) = 0;
  virtual int64_t countQueuedFinalizers(Thread& thread) = 0;

  // --- Natives that face the outside world ---

  // What this node calls for a native that is bound with Site::Node0.
  virtual NativeFunction entryOfMastersNative(NativeFunction function) = 0;
  // Gives a JNI method its function. Only the master has libraries, which it searches with `linker`.
  virtual Result<void> linkJniMethod(Thread& thread, Method& method, JniLinker linker) = 0;

 protected:
  ~Authority() = default;
};

// Unsafe's raw addresses, which are addresses in the master's process. Use it through raw_memory.h.
class RawMemory {
 public:
  // Plain accesses. Make them inside accessRaw, which reports a fault.
  virtual void read(Thread& thread, Address address, void* to, size_t bytes) = 0;
  virtual void write(Thread& thread, Address address, const void* from, size_t bytes) = 0;

  // Atomic accesses of 1, 2, 4 or 8 bytes, which are the low bytes of each value. From here on, a fault throws.
  virtual Result<uint64_t> loadVolatile(Thread& thread, Address address, size_t bytes) = 0;
  virtual Result<void> storeVolatile(Thread& thread, Address address, size_t bytes, uint64_t value) = 0;
  virtual Result<uint64_t> compareAndExchange(Thread& thread, Address address, size_t bytes, uint64_t expected,
                                              uint64_t desired) = 0;

  // At least one of the two objects is null, and its offset is then an address.
  virtual Result<void> copy(Thread& thread, Handle from, int64_t fromOffset, Handle to, int64_t toOffset,
                            int64_t bytes) = 0;
  virtual Result<void> fill(Thread& thread, Address address, int64_t bytes, int8_t value) = 0;

 protected:
  ~RawMemory() = default;
};

}  // namespace ferry::vm
