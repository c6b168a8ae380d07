// The JDK's classes and members that C++ code names. Each is looked up at first use, by name, so any 17.x update
// will do. Declare them as `constinit` variables beside the code that needs them. A missing one is fatal.
//
// The VM injects these fields:
//   java/lang/Class              int ferryId, Object protectionDomain, Object signers
//   java/lang/ClassLoader        int ferryId
//   java/lang/Module             int ferryId
//   java/lang/invoke/MemberName  int ferryTarget    the id of a method, or the offset of a field
#pragma once

#include "vm/objects/class.h"
#include "vm/threads/thread.h"

namespace ferry::vm {

class KnownClass {
 public:
  constexpr explicit KnownClass(std::string_view name) : name_(name) {}

  // Loads and initialises the class.
  Result<Class*> get(Thread& thread);
  // For a class that must be loaded by now.
  Class& loaded();
  // False if the class is not even loaded.
  bool isSupertypeOf(const Class& type);

 private:
  Class* find();

  std::string_view name_;
  std::atomic<Class*> class_ = nullptr;
};

// The class must be loaded by the first use; it is, if there is an instance to access.
class KnownField {
 public:
  constexpr KnownField(std::string_view className, std::string_view name) : class_(className), name_(name) {}

  Field& get() {
    Field* field = field_.load(std::memory_order_acquire);
    return field != nullptr ? *field : find();
  }
  // So that it can be passed where an offset is expected.
  operator size_t() { return get().offset; }

 private:
  Field& find();

  KnownClass class_;
  std::string_view name_;
  std::atomic<Field*> field_ = nullptr;
};

class KnownMethod {
 public:
  constexpr KnownMethod(std::string_view className, std::string_view name, std::string_view descriptor)
      : class_(className), name_(name), descriptor_(descriptor) {}

  // Loads and initialises the class.
  Result<Method*> get(Thread& thread);

 private:
  KnownClass class_;
  std::string_view name_;
  std::string_view descriptor_;
  std::atomic<Method*> method_ = nullptr;
};

namespace known {

inline constinit KnownClass objectClass{"java/lang/Object"};
inline constinit KnownClass classClass{"java/lang/Class"};
inline constinit KnownClass stringClass{"java/lang/String"};
inline constinit KnownClass errorClass{"java/lang/Error"};
inline constinit KnownClass cloneableClass{"java/lang/Cloneable"};

inline constinit KnownField classId{"java/lang/Class", "ferryId"};
inline constinit KnownField classModule{"java/lang/Class", "module"};
inline constinit KnownField classProtectionDomain{"java/lang/Class", "protectionDomain"};
inline constinit KnownField memberNameTarget{"java/lang/invoke/MemberName", "ferryTarget"};
inline constinit KnownField methodHandleForm{"java/lang/invoke/MethodHandle", "form"};
inline constinit KnownField lambdaFormEntry{"java/lang/invoke/LambdaForm", "vmentry"};
inline constinit KnownField referenceReferent{"java/lang/ref/Reference", "referent"};
inline constinit KnownField throwableMessage{"java/lang/Throwable", "detailMessage"};
inline constinit KnownField throwableCause{"java/lang/Throwable", "cause"};

}  // namespace known
}  // namespace ferry::vm
