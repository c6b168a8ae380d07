// A loaded class, interface, array type or primitive type.
//
// Invariant: all but the atomic members, the roots and the resolved constants are fixed before the class is
// published. The layout of its fields depends on the class files alone.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "vm/objects/hub.h"
#include "vm/objects/method.h"

namespace ferry::vm {

class Loader;

struct Field {
  Class* holder;
  const FieldInfo* info;
  BasicType type;
  uint32_t offset;  // In the instance, or in the holder's statics object.
  bool isInjected;  // Added by the VM, and hidden from reflection.

  std::string_view name() const { return info->name; }
  std::string_view descriptor() const { return info->descriptor; }
  bool is(AccessFlag flag) const { return (info->flags & flag) != 0; }
  bool isStable() const;
};

enum class ClassState : uint8_t { Loaded, Initializing, Initialized, Failed };

class Class {
 public:
  Class(Loader& loader, Loader& storage, std::string name, uint32_t id);
  ~Class();
  Class(const Class&) = delete;
  Class& operator=(const Class&) = delete;

  static Class& byId(uint32_t id);
  static Class** idTable();

  bool is(AccessFlag flag) const { return (flags & flag) != 0; }
  bool isArray() const { return component != nullptr; }
  bool isPrimitive() const { return basicType != BasicType::Reference; }
  bool isInitialized() const { return state.load(std::memory_order_acquire) == ClassState::Initialized; }
  bool isSubtypeOf(const Class& other) const { return hub->isSubtypeOf(*other.hub); }
  bool isInstance(Handle object) const { return object && Hub::of(object.get()).isSubtypeOf(*hub); }
  // Defined by the boot or the platform loader.
  bool isPartOfJdk() const;

  // "java/lang"; an array has its element's.
  std::string_view packageName() const;
  bool sharesPackageWith(const Class& other) const;
  // What Class.getName returns.
  std::string javaName() const;
  // "Ljava/lang/String;", "[I" or "I".
  std::string descriptor() const;
  const ConstantPool& pool() const { return file->pool; }

  Handle mirror() const { return Handle(&mirrorRoot); }
  // The heap object that holds the static fields; null if there are none.
  Handle statics() const { return Handle(&staticsRoot); }

  // An empty descriptor matches any.
  Field* findDeclaredField(std::string_view fieldName, std::string_view descriptor = {});
  Method* findDeclaredMethod(std::string_view methodName, std::string_view descriptor);
  // Lookup by JVMS 5.4.3.2, and by 5.4.3.3 or 5.4.3.4. Null if there is none.
  Field* findField(std::string_view fieldName, std::string_view descriptor);
  Method* findMethod(std::string_view methodName, std::string_view descriptor);
  // The methods of the superinterfaces that no other of them overrides.
  std::vector<Method*> maximallySpecificMethods(std::string_view methodName, std::string_view descriptor) const;

  Loader* const loader;
  Loader* const storage;  // Owns the class, and all that is made for it. Its loader, or a subloader of that.
  // "java/lang/String", "[I" or "int". A hidden class has a suffix: "Main$$Lambda$1+0x0000000000000123".
  std::string name;
  const uint32_t id;
  uint16_t flags = 0;
  BasicType basicType = BasicType::Reference;
  bool isHidden = false;
  bool isFromJdkImage = false;
  bool honoursVmAnnotations = false;
  bool hasFinalizer = false;
  std::atomic<bool> isLinked = false;  // See class_linking.h.
  std::atomic<ClassState> state = ClassState::Loaded;

  std::unique_ptr<ClassFile> file;  // Null for arrays and primitives.
  Hub* hub = nullptr;
  Hub* staticsHub = nullptr;
  Class* super = nullptr;  // Object for interfaces and arrays.
  std::vector<Class*> interfaces;
  std::vector<Class*> allInterfaces;  // With those of all supertypes.
  Class* component = nullptr;
  std::atomic<Class*> arrayClass = nullptr;
  std::atomic<Class*> nestHost = nullptr;  // See nestHostOf.

  std::vector<Field> fields;     // In the order of the class file; injected ones last.
  std::vector<Method*> methods;  // In the order of the class file.
  uint32_t fieldsEnd = 0;        // Where a subclass's fields may start.
  std::vector<uint32_t> referenceOffsets;
  std::vector<uint32_t> staticReferenceOffsets;
  std::vector<SecondaryEntry> secondaries;
  uint32_t interfaceMethodCount = 0;  // The length of this interface's part of a vtable.

  // By pool index: a Class*, Field*, Method* or Object** (see resolution.h); null until resolved.
  std::unique_ptr<std::atomic<void*>[]> resolved;

  // Roots, reported by the loader.
  Object* mirrorRoot = nullptr;
  Object* staticsRoot = nullptr;

  std::atomic<Thread*> initializingThread = nullptr;
  std::string initializationFailure;
};

inline Class& classOf(const Object* object) { return *Hub::of(object).type; }
inline Class& classOf(Handle object) { return classOf(object.get()); }

// The method that a virtual or interface call of `resolved` runs (JVMS 5.4.6); null if the receiver does not
// implement the interface. An abstract result throws AbstractMethodError when called.
inline Method* selectMethod(const Hub& receiver, Method& resolved) {
  if (resolved.dispatchIndex == Method::kNotDispatched) return &resolved;
  if (!resolved.holder->is(kInterface)) return receiver.vtable()[resolved.dispatchIndex];
  const SecondaryEntry* entry = receiver.findSecondary(*resolved.holder->hub);
  return entry != nullptr ? receiver.vtable()[entry->vtableStart + resolved.dispatchIndex] : nullptr;
}

}  // namespace ferry::vm
