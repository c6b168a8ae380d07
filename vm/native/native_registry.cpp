#include "vm/native/native_registry.h"

#include "vm/native/jni_methods.h"
#include "vm/objects/class.h"
#include "vm/remote/authority.h"

namespace ferry::vm {
namespace {

Slot doNothing(Thread& /*thread*/, Method& /*method*/, Slot* /*arguments*/) { return {}; }

}  // namespace

void NativeRegistry::bindNothing(std::string_view className, std::string_view name, std::string_view descriptor) {
  add(className, {name, descriptor, &doNothing, nullptr, Site::Local, Receiver::Either});
}

void NativeRegistry::add(std::string_view className, const Binding& binding) {
  bindingsByClass_[className].push_back(binding);
}

void NativeRegistry::classDefined(Class& type) {
  auto found = bindingsByClass_.find(type.name);
  if (found == bindingsByClass_.end()) return;
  for (Binding& binding : found->second) {
    Method* method = type.findDeclaredMethod(binding.name, binding.descriptor);
    if (method == nullptr) continue;
    if (binding.receiver == (method->is(kStatic) ? Receiver::Present : Receiver::Absent)) {
      fatal(("the binding of " + method->qualifiedName() + " is wrong about whether it is static").c_str());
    }
    method->leafFunction = binding.leafFunction;
    method->nativeData = &binding;
    method->native =
        binding.site == Site::Node0 ? runConfig().authority->entryOfMastersNative(binding.function) : binding.function;
  }
}

Result<void> NativeRegistry::link(Thread& thread, Method& method) {
  if (method.native.load() != nullptr) return {};
  return runConfig().authority->linkJniMethod(thread, method, &linkJniMethod);
}

}  // namespace ferry::vm
