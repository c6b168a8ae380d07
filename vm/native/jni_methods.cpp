// Invariant: a method whose native function is callJni has a JniMethod as its native data, for good.
#include "vm/native/jni_methods.h"

#include <dlfcn.h>
#include <ffi.h>

#include <cstdio>
#include <deque>
#include <mutex>

#include "vm/calls/calls.h"
#include "vm/calls/exceptions.h"
#include "vm/classfile/modified_utf8.h"
#include "vm/heap/strings.h"
#include "vm/loading/loader.h"
#include "vm/native/jni_env.h"
#include "vm/native/native_registry.h"

namespace ferry::vm {
namespace {

constinit KnownMethod findNative{"java/lang/ClassLoader", "findNative", "(Ljava/lang/ClassLoader;Ljava/lang/String;)J"};

void* libjava = nullptr;

// The JNIEnv, the class of a static method, and as many arguments as the JVM allows.
constexpr size_t kMaxCParameters = 2 + 255;

ffi_type* ffiTypeOf(BasicType type) {
  switch (type) {
    case BasicType::Boolean: return &ffi_type_uint8;
    case BasicType::Byte: return &ffi_type_sint8;
    case BasicType::Char: return &ffi_type_uint16;
    case BasicType::Short: return &ffi_type_sint16;
    case BasicType::Int: return &ffi_type_sint32;
    case BasicType::Long: return &ffi_type_sint64;
    case BasicType::Float: return &ffi_type_float;
    case BasicType::Double: return &ffi_type_double;
    case BasicType::Reference: return &ffi_type_pointer;
    case BasicType::Void: return &ffi_type_void;
  }
  fatal("not a basic type");
}

struct JniMethod {
  explicit JniMethod(const Method& method) {
    cTypes.assign(method.is(kStatic) ? 2 : 1, &ffi_type_pointer);
    method.forEachArgument([&](BasicType type, int /*slot*/) {
      argumentTypes.push_back(type);
      cTypes.push_back(ffiTypeOf(type));
    });
    ffi_status status =
        ffi_prep_cif(&interface, FFI_DEFAULT_ABI, cTypes.size(), ffiTypeOf(method.returnType), cTypes.data());
    FERRY_ASSERT(status == FFI_OK);
  }

  std::atomic<void*> code = nullptr;  // Null after UnregisterNatives.
  std::vector<BasicType> argumentTypes;
  std::vector<ffi_type*> cTypes;
  ffi_cif interface;
};

std::string mangle(std::string_view name) {
  std::string mangled;
  for (char16_t unit : decodeModifiedUtf8(name)) {
    bool isAlphanumeric = (unit >= 'a' && unit <= 'z') || (unit >= 'A' && unit <= 'Z') || (unit >= '0' && unit <= '9');
    if (isAlphanumeric) {
      mangled += static_cast<char>(unit);
    } else if (unit == '/') {
      mangled += '_';
    } else if (unit == '_') {
      mangled += "_1";
    } else if (unit == ';') {
      mangled += "_2";
    } else if (unit == '[') {
      mangled += "_3";
    } else {
      char escape[sizeof "_0ffff"];
      std::snprintf(escape, sizeof escape, "_0%04x", static_cast<unsigned>(unit));
      mangled += escape;
    }
  }
  return mangled;
}

Result<void*> findCode(Thread& thread, Method& method) {
  HandleScope scope(thread);
  Loader& loader = *method.holder->loader;
  std::string shortName = jniShortName(method.holder->name, method.name());
  const std::string symbols[] = {shortName, shortName + jniOverloadSuffix(method.descriptor())};

  // libjava comes first and without running Java code, because the library's boot depends on it.
  if (loader.isBoot()) {
    BlockedScope blocked(thread);
    for (const std::string& symbol : symbols) {
      if (void* code = findInLibjava(symbol.c_str())) return code;
    }
  }
  for (const std::string& symbol : symbols) {
    Handle name = FERRY_TRY(newString(thread, symbol));
    Value address = FERRY_TRY(call(thread, findNative, {loader.object(), name}));
    if (address.primitive.l != 0) return pointerAt<void>(address.primitive.bits);
  }
  return throwNew(thread, "java/lang/UnsatisfiedLinkError", "'" + method.sourceSignature() + "'");
}

Slot callJni(Thread& thread, Method& method, Slot* arguments) {
  JniMethod& target = *static_cast<JniMethod*>(method.nativeData.load(std::memory_order_acquire));
  void* code = target.code.load(std::memory_order_acquire);
  if (code == nullptr) [[unlikely]] {
    Result<void*> found = findCode(thread, method);
    if (!found.ok()) return {};
    target.code = code = found.value();
  }

  // libffi takes the address of each argument. A primitive lies at the start of its slot, whatever its width.
  JniEnv& env = JniEnv::of(thread);
  void* pointers[kMaxCParameters];
  void* addresses[kMaxCParameters];
  size_t count = 0;
  auto passPointer = [&](void* pointer) {
    pointers[count] = pointer;
    addresses[count] = &pointers[count];
    count++;
  };
  passPointer(static_cast<JNIEnv*>(&env));
  if (method.is(kStatic)) passPointer(&method.holder->mirrorRoot);
  for (Slot* slot = arguments; BasicType type : target.argumentTypes) {
    if (type == BasicType::Reference) {
      passPointer(slot->ref != nullptr ? &slot->ref : nullptr);
    } else {
      addresses[count++] = slot;
    }
    slot += slotCount(type);
  }

  Slot result;
  env.pushFrame(JniEnv::FrameOwner::Vm);
  {
    BlockedScope blocked(thread);
    ffi_call(&target.interface, reinterpret_cast<void (*)()>(code), &result, addresses);
  }
  if (thread.hasException()) {
    result = {};
  } else if (method.returnType == BasicType::Reference) {
    result.ref = JniEntry::objectOf(pointerAt<_jobject>(result.bits));
  } else if (method.returnType == BasicType::Boolean) {
    result = toSlot(result.i != 0);
  }
  while (env.frameOwner() == JniEnv::FrameOwner::NativeCode) env.popFrame();
  env.popFrame();
  return result;
}

}  // namespace

std::string jniShortName(std::string_view className, std::string_view methodName) {
  return "Java_" + mangle(className) + "_" + mangle(methodName);
}

std::string jniOverloadSuffix(std::string_view descriptor) {
  size_t parametersLength = descriptor.size() - returnDescriptor(descriptor).size() - 2;
  return "__" + mangle(descriptor.substr(1, parametersLength));
}

bool isBoundInVm(const Method& method) {
  NativeFunction function = method.native.load();
  return function != nullptr && function != &callJni;
}

void setJniCode(Method& method, void* code) {
  static std::mutex mutex;
  static auto& jniMethods = *new std::deque<JniMethod>;  // Daemon threads may use it while the process exits.
  if (isBoundInVm(method)) return;
  std::lock_guard lock(mutex);
  if (method.nativeData.load() == nullptr) method.nativeData = &jniMethods.emplace_back(method);
  static_cast<JniMethod*>(method.nativeData.load())->code = code;
  method.native = &callJni;
}

Result<void> linkJniMethod(Thread& thread, Method& method) {
  setJniCode(method, FERRY_TRY(findCode(thread, method)));
  return {};
}

void* findInLibjava(const char* symbol) {
  FERRY_ASSERT(libjava != nullptr);
  return dlsym(libjava, symbol);
}

void openJdkLibraries() {
  std::string path = runtime().options.jdkHome + "/lib/libjava.so";
  libjava = dlopen(path.c_str(), RTLD_LAZY);
  if (libjava == nullptr) {
    std::fprintf(stderr, "vm: cannot load the JDK's library: %s\nFerry needs a complete OpenJDK 17.\n", dlerror());
    exitProcess(1);
  }
}

}  // namespace ferry::vm
