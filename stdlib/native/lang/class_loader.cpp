// java.lang.ClassLoader: classes from bytes, and classes by name. The library has checked names and permissions.
#include "stdlib/native/java_values.h"
#include "stdlib/native/natives.h"
#include "vm/loading/class_linking.h"
#include "vm/loading/class_loading.h"
#include "vm/loading/resolution.h"
#include "vm/remote/raw_memory.h"
#include "vm/threads/memory_faults.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

// How a Lookup asks for a class to be defined.
enum DefinitionFlag : int32_t { kNestmateClass = 1, kHiddenClass = 2, kKeptByLoader = 4, kHonoursVmAnnotations = 8 };

constinit KnownField bufferAddress{"java/nio/Buffer", "address"};

Result<std::vector<uint8_t>> readRange(Thread& thread, Handle array, int32_t offset, int32_t length) {
  if (!array) return throwNullPointer(thread);
  if (offset < 0 || length < 0 || length > heap::length(array) - offset) {
    return throwNew(thread, "java/lang/ArrayIndexOutOfBoundsException");
  }
  std::vector<uint8_t> bytes(length);
  heap::readBytes(thread, array, heap::elementOffset<int8_t>(offset), bytes.data(), bytes.size());
  return bytes;
}

// A null name accepts whatever the bytes hold.
Result<Class*> define(Thread& thread, Handle loader, Handle javaName, std::vector<uint8_t> bytes,
                      ClassDefinition definition) {
  std::string name = javaName ? internalName(thread, javaName) : "";
  definition.expectedName = name;
  return defineClass(thread, Loader::of(thread, loader), std::move(bytes), definition);
}

ClassDefinition inDomain(Handle protectionDomain) {
  ClassDefinition definition;
  definition.protectionDomain = protectionDomain;
  return definition;
}

Result<Handle> defineFromArray(Thread& thread, Handle loader, Handle name, Handle array, int32_t offset, int32_t length,
                               Handle protectionDomain, Handle /*source*/) {
  std::vector<uint8_t> bytes = FERRY_TRY(readRange(thread, array, offset, length));
  return FERRY_TRY(define(thread, loader, name, std::move(bytes), inDomain(protectionDomain)))->mirror();
}

Result<Handle> defineFromDirectBuffer(Thread& thread, Handle loader, Handle name, Handle buffer, int32_t offset,
                                      int32_t length, Handle protectionDomain, Handle /*source*/) {
  int64_t address = heap::load<int64_t>(thread, buffer, bufferAddress) + offset;
  std::vector<uint8_t> bytes(length);
  FERRY_TRY(accessRaw(thread, [&] { readRaw(thread, address, bytes.data(), length); }));
  return FERRY_TRY(define(thread, loader, name, std::move(bytes), inDomain(protectionDomain)))->mirror();
}

Result<Handle> defineThroughLookup(Thread& thread, Handle loader, Handle lookup, Handle name, Handle array,
                                   int32_t offset, int32_t length, Handle protectionDomain, bool initializes,
                                   int32_t flags, Handle classData) {
  ClassDefinition definition = inDomain(protectionDomain);
  definition.isHidden = (flags & kHiddenClass) != 0;
  definition.canGoAlone = definition.isHidden && (flags & kKeptByLoader) == 0;
  definition.honoursVmAnnotations = (flags & kHonoursVmAnnotations) != 0;
  definition.classData = classData;
  if ((flags & kNestmateClass) != 0) {
    definition.nestHost = FERRY_TRY(nestHostOf(thread, classFromMirror(thread, lookup)));
  }
  std::vector<uint8_t> bytes = FERRY_TRY(readRange(thread, array, offset, length));
  Class* type = FERRY_TRY(define(thread, loader, name, std::move(bytes), definition));
  FERRY_TRY(initializes ? initialize(thread, *type) : linkClass(thread, *type));
  return type->mirror();
}

Result<Handle> findBootstrapClass(Thread& thread, Handle name) {
  if (!name) return Handle();
  return mirrorOf(FERRY_TRY(findBootClass(thread, internalName(thread, name))));
}

Handle findLoadedClass(Thread& thread, Handle self, Handle name) {
  if (!name) return {};
  return mirrorOf(Loader::of(thread, self).findLoaded(internalName(thread, name)));
}

}  // namespace

void bindClassLoader(NativeRegistry& natives) {
  constexpr std::string_view kClassLoader = "java/lang/ClassLoader";
  natives.bindNothing(kClassLoader, "registerNatives", "()V");
  natives.bind<&defineThroughLookup>(kClassLoader, "defineClass0",
                                     "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;[BII"
                                     "Ljava/security/ProtectionDomain;ZILjava/lang/Object;)Ljava/lang/Class;",
                                     Site::Local);
  natives.bind<&defineFromArray>(kClassLoader, "defineClass1",
                                 "(Ljava/lang/ClassLoader;Ljava/lang/String;[BII"
                                 "Ljava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;",
                                 Site::Local);
  natives.bind<&defineFromDirectBuffer>(kClassLoader, "defineClass2",
                                        "(Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/nio/ByteBuffer;II"
                                        "Ljava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;",
                                        Site::Local);
  natives.bind<&findBootstrapClass>(kClassLoader, "findBootstrapClass", "(Ljava/lang/String;)Ljava/lang/Class;",
                                    Site::Local);
  natives.bind<&findLoadedClass>(kClassLoader, "findLoadedClass0", "(Ljava/lang/String;)Ljava/lang/Class;",
                                 Site::Node0);
}

}  // namespace ferry::stdlib
