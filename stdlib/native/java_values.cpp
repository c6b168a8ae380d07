#include "stdlib/native/java_values.h"

#include <algorithm>

#include "vm/loading/class_loading.h"

namespace ferry::stdlib {

using namespace vm;

namespace {

constinit KnownField cachedClassName{"java/lang/Class", "name"};

}  // namespace

Thrown throwIllegalArgument(Thread& thread, std::string_view message) {
  return throwNew(thread, "java/lang/IllegalArgumentException", message);
}

Thrown throwUnsupported(Thread& thread, std::string_view message) {
  return throwNew(thread, "java/lang/UnsupportedOperationException", message);
}

Result<int64_t> timeoutNanos(Thread& thread, int64_t millis) {
  constexpr int64_t kNanosPerMilli = 1'000'000;
  if (millis < 0) return throwIllegalArgument(thread, "timeout value is negative");
  return std::min(millis, kForever / kNanosPerMilli) * kNanosPerMilli;
}

Result<Class*> requireClass(Thread& thread, Handle mirror) {
  if (!mirror) return throwNullPointer(thread);
  return &classFromMirror(thread, mirror);
}

Result<Handle> javaNameOf(Thread& thread, Class& type) {
  if (Handle cached = heap::load<Handle>(thread, type.mirror(), cachedClassName)) return cached;
  Handle name = FERRY_TRY(internedString(thread, type.javaName()));
  heap::store<Handle>(thread, type.mirror(), cachedClassName, name);
  return name;
}

std::string internalName(Thread& thread, Handle javaName) {
  std::string name = toModifiedUtf8(thread, javaName);
  std::ranges::replace(name, '.', '/');
  return name;
}

Result<Handle> newArrayWith(Thread& thread, KnownClass& component, std::span<const Handle> elements) {
  return mapToArray(thread, component, elements, [](Handle element) { return Result<Handle>(element); });
}

Result<Handle> newClassArray(Thread& thread, std::span<Class* const> classes) {
  return mapToArray(thread, known::classClass, classes, [](Class* type) { return Result<Handle>(type->mirror()); });
}

Result<Handle> newStringArray(Thread& thread, std::span<const std::string> texts) {
  return mapToArray(thread, known::stringClass, texts,
                    [&](const std::string& text) { return newString(thread, text); });
}

}  // namespace ferry::stdlib
