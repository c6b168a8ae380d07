#include "vm/calls/exceptions.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/calls/calls.h"
#include "vm/heap/allocation.h"
#include "vm/heap/heap_access.h"
#include "vm/heap/strings.h"
#include "vm/loading/class_loading.h"
#include "vm/remote/authority.h"
#include "vm/remote/visit.h"
#include "vm/runtime/runtime.h"

namespace ferry::vm {
namespace {

constinit KnownClass stackOverflowClass{"java/lang/StackOverflowError"};
constinit KnownClass outOfMemoryClass{"java/lang/OutOfMemoryError"};
constinit KnownField throwableBacktrace{"java/lang/Throwable", "backtrace"};
constinit KnownField throwableDepth{"java/lang/Throwable", "depth"};
constinit KnownField moduleName{"java/lang/Module", "name"};
constinit KnownField loaderNameAndId{"java/lang/ClassLoader", "nameAndId"};

constexpr size_t kMaxBacktraceDepth = 1024;

// Throwable.backtrace is a long[] of these. If they name classes that could be unloaded, it is an Object[] instead: the
// long[], and then what keeps those classes loaded.
struct BacktraceEntry {
  uint32_t methodId;
  uint16_t bci;
  uint16_t calledHiddenFrame;  // Then the exception arose in that frame, not at this instruction.
};

// Thrown when there is no room even for the error.
Object** spareOutOfMemory = nullptr;

// A backtrace from another node may name a method whose class has not come here yet.
Method* methodWithId(Thread& thread, uint32_t id) {
  Method* method = Method::idTable()[id];
  return method != nullptr ? method : runConfig().authority->findMethod(thread, id);
}

std::vector<BacktraceEntry> entriesOf(Thread& thread, Handle backtrace) {
  if (!backtrace) return {};
  bool isWrapped = Hub::of(backtrace.get()).shape == gc::Shape::ReferenceArray;
  return heap::readArray<BacktraceEntry>(thread,
                                         isWrapped ? heap::loadElement<Handle>(thread, backtrace, 0) : backtrace);
}

Result<Handle> newBacktrace(Thread& thread, const std::vector<BacktraceEntry>& entries, std::span<const Handle> kept) {
  Handle plain = FERRY_TRY(newPrimitiveArray(thread, BasicType::Long, static_cast<int32_t>(entries.size())));
  heap::writeBytes(thread, plain, gc::kElementsOffset, entries.data(), entries.size() * sizeof(BacktraceEntry));
  if (kept.empty()) return plain;
  Handle wrapper = FERRY_TRY(newArrayOf(thread, known::objectClass.loaded(), static_cast<int32_t>(1 + kept.size())));
  heap::storeElement<Handle>(thread, wrapper, 0, plain);
  for (size_t index = 0; index < kept.size(); index++)
    heap::storeElement<Handle>(thread, wrapper, 1 + index, kept[index]);
  return wrapper;
}

// Continues `entries` with the thread's own stack. `kept` keeps their classes loaded.
Result<void> storeBacktrace(Thread& thread, Handle throwable, std::vector<BacktraceEntry> entries,
                            std::vector<Handle> kept = {}) {
  const Class& type = classOf(throwable);
  bool isBelowHidden = false;
  walkWholeStack(thread, [&](CodePosition position) {
    const Method& method = *position.method;
    bool isMakingIt = entries.empty() && (method.isConstructor() || method.name() == "fillInStackTrace") &&
                      type.isSubtypeOf(*method.holder);
    if (entries.size() == kMaxBacktraceDepth) return false;
    if (!isMakingIt && !method.isHidden()) {
      entries.push_back({method.id, static_cast<uint16_t>(position.bci), isBelowHidden});
      // Only a hidden class can go without its loader.
      Handle loader = method.holder->loader->object();
      if (!method.holder->loader->isPermanent() && (kept.empty() || kept.back() != loader)) kept.push_back(loader);
    }
    isBelowHidden = method.isHidden();
    return true;
  });
  HandleScope scope(thread);
  heap::store<Handle>(thread, throwable, throwableBacktrace, FERRY_TRY(newBacktrace(thread, entries, kept)));
  heap::store<int32_t>(thread, throwable, throwableDepth, static_cast<int32_t>(entries.size()));
  return {};
}

Result<Handle> newErrorWithoutConstructor(Thread& thread, Class& type, std::string_view message) {
  Handle error = FERRY_TRY(allocateInstance(thread, *type.hub));
  if (!message.empty())
    heap::store<Handle>(thread, error, known::throwableMessage, FERRY_TRY(newString(thread, message)));
  FERRY_TRY(fillInStackTrace(thread, error));
  return error;
}

std::string describeHome(Thread& thread, const Class& type) {
  auto text = [&](Handle object, KnownField& field) {
    Handle string = object ? heap::load<Handle>(thread, object, field) : Handle();
    return string ? toModifiedUtf8(thread, string) : std::string();
  };
  std::string module = text(heap::load<Handle>(thread, type.mirror(), known::classModule), moduleName);
  return fmt::format("{} of loader {}", module.empty() ? "unnamed module" : "module " + module,
                     type.loader->isBoot() ? "'bootstrap'" : text(type.loader->object(), loaderNameAndId));
}

}  // namespace

Thrown throwObject(Thread& thread, Handle throwable) {
  thread.pendingException = throwable.get();
  return {};
}

Thrown throwNew(Thread& thread, std::string_view className, std::string_view message, Handle cause) {
  thread.pendingException = nullptr;
  HandleScope scope(thread);
  if (spareOutOfMemory == nullptr && Loader::boot().findLoaded("java/lang/System") == nullptr) {
    fatal(fmt::format("{} before the library could start: {}", className, message).c_str());
  }
  Class& type = *FERRY_TRY(loadClass(thread, Loader::boot(), className));
  Handle throwable = FERRY_TRY(newInstance(thread, type));
  Method* constructor = message.empty() ? type.findDeclaredMethod("<init>", "()V") : nullptr;
  std::vector<Value> arguments{throwable};
  if (constructor == nullptr) {
    constructor = type.findDeclaredMethod("<init>", "(Ljava/lang/String;)V");
    arguments.emplace_back(FERRY_TRY(newString(thread, message)));
  }
  FERRY_TRY(call(thread, *constructor, arguments));
  if (cause) heap::store<Handle>(thread, throwable, known::throwableCause, cause);
  return throwObject(thread, throwable);
}

Thrown throwNullPointer(Thread& thread) { return throwNew(thread, "java/lang/NullPointerException"); }

Thrown throwDivisionByZero(Thread& thread) { return throwNew(thread, "java/lang/ArithmeticException", "/ by zero"); }

Thrown throwIndexOutOfBounds(Thread& thread, int32_t index, int32_t length) {
  return throwNew(thread, "java/lang/ArrayIndexOutOfBoundsException",
                  fmt::format("Index {} out of bounds for length {}", index, length));
}

Thrown throwClassCast(Thread& thread, const Class& actual, const Class& wanted) {
  HandleScope scope(thread);
  std::string from = actual.javaName();
  std::string to = wanted.javaName();
  std::string fromHome = describeHome(thread, actual);
  std::string toHome = describeHome(thread, wanted);
  std::string homes = fromHome == toHome ? fmt::format("{} and {} are in {}", from, to, fromHome)
                                         : fmt::format("{} is in {}; {} is in {}", from, fromHome, to, toHome);
  return throwNew(thread, "java/lang/ClassCastException",
                  fmt::format("class {} cannot be cast to class {} ({})", from, to, homes));
}

Thrown throwArrayStore(Thread& thread, const Class& actual) {
  return throwNew(thread, "java/lang/ArrayStoreException", actual.javaName());
}

Thrown throwNotImplemented(Thread& thread, const Class& actual, const Class& interface) {
  return throwNew(
      thread, "java/lang/IncompatibleClassChangeError",
      fmt::format("Class {} does not implement the requested interface {}", actual.javaName(), interface.javaName()));
}

Thrown throwStackOverflow(Thread& thread) {
  if (spareOutOfMemory == nullptr) fatal("stack overflow before the library could start");
  HandleScope scope(thread);
  return throwObject(thread, FERRY_TRY(newErrorWithoutConstructor(thread, stackOverflowClass.loaded(), {})));
}

Thrown throwOutOfMemory(Thread& thread, std::string_view message) {
  if (spareOutOfMemory == nullptr) {
    std::fputs("vm: the heap is too small for the library to start; raise -Xmx\n", stderr);
    exitProcess(1);
  }
  if (thread.isReportingOutOfMemory) return throwObject(thread, Handle(spareOutOfMemory));
  HandleScope scope(thread);
  thread.isReportingOutOfMemory = true;
  Result<Handle> error = newErrorWithoutConstructor(thread, outOfMemoryClass.loaded(), message);
  thread.isReportingOutOfMemory = false;
  return throwObject(thread, FERRY_TRY(error));
}

Result<void> prepareResourceErrors(Thread& thread) {
  HandleScope scope(thread);
  FERRY_TRY(stackOverflowClass.get(thread));
  Class& type = *FERRY_TRY(outOfMemoryClass.get(thread));
  spareOutOfMemory =
      Loader::boot().newRoot(FERRY_TRY(newErrorWithoutConstructor(thread, type, "Java heap space")).get());
  return {};
}

std::string describeThrowable(Thread& thread, Handle throwable) {
  HandleScope scope(thread);
  Handle message = heap::load<Handle>(thread, throwable, known::throwableMessage);
  return classOf(throwable).javaName() + (message ? ": " + toModifiedUtf8(thread, message) : "");
}

Result<void> fillInStackTrace(Thread& thread, Handle throwable) {
  std::vector<BacktraceEntry> entries;
  entries.reserve(32);
  return storeBacktrace(thread, throwable, std::move(entries));
}

Thrown throwFromProxy(Thread& thread, Handle throwable) {
  Handle backtrace = heap::load<Handle>(thread, throwable, throwableBacktrace);
  if (!backtrace || outOfMemoryClass.isSupertypeOf(classOf(throwable))) return throwObject(thread, throwable);
  std::vector<BacktraceEntry> entries = entriesOf(thread, backtrace);
  // A native method has a frame on both nodes.
  walkStack(thread, [&](CodePosition newest) {
    if (!entries.empty() && entries.back().methodId == newest.method->id) entries.pop_back();
    return false;
  });
  FERRY_TRY(storeBacktrace(thread, throwable, std::move(entries), {backtrace}));
  return throwObject(thread, throwable);
}

std::vector<CodePosition> readBacktrace(Thread& thread, Handle throwable) {
  HandleScope scope(thread);
  std::vector<CodePosition> positions;
  for (BacktraceEntry entry : entriesOf(thread, heap::load<Handle>(thread, throwable, throwableBacktrace))) {
    positions.push_back({methodWithId(thread, entry.methodId), entry.bci});
  }
  return positions;
}

std::optional<CodePosition> originOf(Thread& thread, Handle throwable) {
  HandleScope scope(thread);
  std::vector<BacktraceEntry> entries = entriesOf(thread, heap::load<Handle>(thread, throwable, throwableBacktrace));
  if (entries.empty()) return std::nullopt;
  BacktraceEntry newest = entries.front();
  if (newest.calledHiddenFrame != 0) return std::nullopt;
  return CodePosition{methodWithId(thread, newest.methodId), newest.bci};
}

}  // namespace ferry::vm
