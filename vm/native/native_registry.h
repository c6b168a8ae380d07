// Where a native method gets its code: from a C++ function bound here, or else from a JNI library.
//
// Invariant: every binding is made before the runtime starts, so the table is read without a lock. A binding wins
// over the method's bytecode, over a library's exported symbol and over RegisterNatives. Of two bindings of one
// method the later wins, so an Extension can replace one of the library's.
#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "vm/native/native_adapter.h"
#include "vm/runtime/runtime.h"

namespace ferry::vm {

// Where a native runs in a cluster. There is no default, because a wrong choice shows only on a worker.
enum class Site : uint8_t {
  Local,  // On the calling node. It uses only the heap, its own thread and node, and the functions of the VM.
  Node0,  // On the master, as every JNI method does. It uses the outside world, or state that only the master keeps.
};

// All names must outlive the registry, as literals do. A binding for a method that this JDK lacks is ignored.
class NativeRegistry final : public NativeLinker {
 public:
  // The function is `R f(Thread&, Handle self, parameters...)`, without `self` for a static method. A parameter is a
  // Handle, bool, int8_t, uint16_t, int16_t, int32_t, int64_t, float or double. R is one of those, void, or a Result.
  template <auto kFunction>
  void bind(std::string_view className, std::string_view name, CheckedDescriptor<ShapeOf<kFunction>> descriptor,
            Site site) {
    add(className, {name, descriptor.text, &adaptNative<kFunction>, nullptr, site,
                    descriptor.isStatic ? Receiver::Absent : Receiver::Present});
  }

  // For a static method: `R f(parameters...)` of primitives, which neither blocks nor throws. Compiled code calls
  // such a function directly, if it is local.
  template <auto kFunction>
  void bindLeaf(std::string_view className, std::string_view name, CheckedDescriptor<LeafShapeOf<kFunction>> descriptor,
                Site site) {
    void* direct = site == Site::Local ? reinterpret_cast<void*>(kFunction) : nullptr;
    add(className, {name, descriptor.text, &adaptLeaf<kFunction>, direct, site, Receiver::Absent});
  }

  // For a method, static or not, that has nothing to do. Any result is zero, false or null.
  void bindNothing(std::string_view className, std::string_view name, std::string_view descriptor);

  void classDefined(Class& type) override;
  Result<void> link(Thread& thread, Method& method) override;

 private:
  enum class Receiver : uint8_t { Absent, Present, Either };

  struct Binding {
    std::string_view name;
    std::string_view descriptor;
    NativeFunction function;
    void* leafFunction;
    Site site;
    Receiver receiver;
  };

  void add(std::string_view className, const Binding& binding);

  std::unordered_map<std::string_view, std::vector<Binding>> bindingsByClass_;
};

// Loads the JDK's libjava. Call it after startRuntime and before any bytecode runs.
void openJdkLibraries();

}  // namespace ferry::vm
