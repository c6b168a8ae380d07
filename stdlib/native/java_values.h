// The small conversions and checks that many natives need.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "vm/calls/calls.h"
#include "vm/calls/exceptions.h"
#include "vm/heap/allocation.h"
#include "vm/heap/heap_access.h"
#include "vm/heap/strings.h"

namespace ferry::stdlib {

vm::Thrown throwIllegalArgument(vm::Thread& thread, std::string_view message = {});
vm::Thrown throwUnsupported(vm::Thread& thread, std::string_view message);

// Saturates. Throws IllegalArgumentException if `millis` is negative.
vm::Result<int64_t> timeoutNanos(vm::Thread& thread, int64_t millis);

// Throws NullPointerException.
vm::Result<vm::Class*> requireClass(vm::Thread& thread, vm::Handle mirror);
// Null for null.
inline vm::Handle mirrorOf(const vm::Class* type) { return type != nullptr ? type->mirror() : vm::Handle(); }
// The String that Class.getName returns.
vm::Result<vm::Handle> javaNameOf(vm::Thread& thread, vm::Class& type);
// The String "java.lang.String" becomes "java/lang/String".
std::string internalName(vm::Thread& thread, vm::Handle javaName);

// An array of `component` that holds `convert(item)` for each item. `convert` gives a Result<Handle>.
template <typename Items, typename Convert>
vm::Result<vm::Handle> mapToArray(vm::Thread& thread, vm::KnownClass& component, const Items& items, Convert convert) {
  vm::Class* type = FERRY_TRY(component.get(thread));
  vm::Handle array = FERRY_TRY(vm::newArrayOf(thread, *type, static_cast<int32_t>(std::size(items))));
  size_t index = 0;
  for (const auto& item : items) {
    vm::HandleScope scope(thread);
    vm::heap::storeElement<vm::Handle>(thread, array, index++, FERRY_TRY(convert(item)));
  }
  return array;
}

vm::Result<vm::Handle> newArrayWith(vm::Thread& thread, vm::KnownClass& component,
                                    std::span<const vm::Handle> elements);
vm::Result<vm::Handle> newClassArray(vm::Thread& thread, std::span<vm::Class* const> classes);
vm::Result<vm::Handle> newStringArray(vm::Thread& thread, std::span<const std::string> texts);

template <typename T>
void storeStatic(vm::Thread& thread, vm::KnownField& field, T value) {
  vm::heap::store<T>(thread, field.get().holder->statics(), field, value, vm::heap::Order::Volatile);
}

}  // namespace ferry::stdlib
