#include "hwbridge/clock/clock.h"
#include "hwbridge/mapping/controls.h"
#include "vm/calls/exceptions.h"
#include "vm/heap/allocation.h"
#include "vm/heap/heap_access.h"
#include "vm/heap/strings.h"
#include "vm/loading/class_loading.h"

namespace ferry::hwbridge {
namespace {

using vm::Handle;
using vm::Thread;

Interceptor* mappings = nullptr;

vm::Result<Handle> newIntArray(Thread& thread, const std::vector<int32_t>& values) {
  Handle array = FERRY_TRY(vm::newPrimitiveArray(thread, vm::BasicType::Int, static_cast<int32_t>(values.size())));
  vm::heap::writeBytes(thread, array, gc::kElementsOffset, values.data(), values.size() * sizeof(int32_t));
  return array;
}

// Calls `act(method's name, text)`, and makes a Java exception of its refusal.
template <typename Act>
vm::Result<void> withNames(Thread& thread, Handle mirror, Handle method, Handle text, Act act) {
  try {
    OffTheClock aside(thread);
    act(MethodName{vm::classFromMirror(thread, mirror), vm::toModifiedUtf8(thread, method)},
        text ? vm::toModifiedUtf8(thread, text) : "");
    return {};
  } catch (const InputError& error) {
    return vm::throwNew(thread, "java/lang/IllegalArgumentException", error.what());
  }
}

vm::Result<bool> map(Thread& thread, Handle mirror, Handle method, Handle kernel) {
  FERRY_TRY(withNames(thread, mirror, method, kernel, [&](const MethodName& name, const std::string& text) {
    mappings->select(thread, name, kernel ? text : "java", kernel ? "Mapping.offload" : "Mapping.restore");
  }));
  return true;
}

vm::Result<Handle> resolve(Thread& thread, Handle mirror, Handle method, Handle implementation) {
  std::vector<int32_t> ids;
  FERRY_TRY(withNames(thread, mirror, method, implementation, [&](const MethodName& name, const std::string& text) {
    for (const Selection* selection : mappings->resolve(thread, name, text, "Mapping.Implementation")) {
      ids.push_back(static_cast<int32_t>(selection->id));
    }
  }));
  return newIntArray(thread, ids);
}

vm::Result<void> drop(Thread& thread, Handle mirror, Handle method, Handle implementation) {
  return withNames(thread, mirror, method, implementation,
                   [&](const MethodName& name, const std::string& text) { Interceptor::remove(thread, name, text); });
}

vm::Result<void> change(Thread& thread, Handle mirror, Handle method, Handle setting) {
  return withNames(thread, mirror, method, setting, [&](const MethodName& name, const std::string& text) {
    mappings->require(thread, name, {&text, 1});
  });
}

vm::Result<void> follow(Thread& thread, Handle mirror, Handle method) {
  return withNames(thread, mirror, method, {}, [&](const MethodName& name, const std::string& /*none*/) {
    for (vm::Method* overload : findNamedMethods(name.type, name.member)) {
      mappings->entryOf(*overload).selectForThread(thread, 0);
    }
  });
}

void choose(Thread& thread, int32_t id) { Interceptor::select(thread, Selection::byId(id)); }

void chooseForThread(Thread& thread, int32_t id) { Selection::byId(id).method.selectForThread(thread, id); }

vm::Result<Handle> saveSelections(Thread& thread) { return newIntArray(thread, ownSelections()); }

// They may have been saved on another node, which numbers its methods differently.
void loadSelections(Thread& thread, Handle ids) {
  ownSelections().clear();
  for (int32_t id : vm::heap::readArray<int32_t>(thread, ids)) {
    if (id != 0) chooseForThread(thread, id);
  }
}

}  // namespace

void bindMappingNatives(vm::NativeRegistry& natives, Interceptor& interceptor) {
  mappings = &interceptor;
  natives.bind<&map>("ferry/Mapping", "map", "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)Z",
                     vm::Site::Node0);
  natives.bind<&resolve>("ferry/Mapping", "resolve", "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)[I",
                         vm::Site::Node0);
  natives.bind<&drop>("ferry/Mapping", "drop", "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)V",
                      vm::Site::Node0);
  natives.bind<&change>("ferry/Mapping", "change", "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)V",
                        vm::Site::Node0);
  natives.bind<&follow>("ferry/Mapping", "follow", "(Ljava/lang/Class;Ljava/lang/String;)V", vm::Site::Local);
  natives.bind<&choose>("ferry/Mapping", "choose", "(I)V", vm::Site::Node0);
  natives.bind<&chooseForThread>("ferry/Mapping", "chooseForThread", "(I)V", vm::Site::Local);
  natives.bind<&saveSelections>("ferry/Async", "saveSelections", "()[I", vm::Site::Local);
  natives.bind<&loadSelections>("ferry/Async", "loadSelections", "([I)V", vm::Site::Local);
}

}  // namespace ferry::hwbridge
