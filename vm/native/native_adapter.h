// Turns an ordinary C++ function into a NativeFunction, and checks its type against a descriptor at compile time.
//
// An adapter only moves values between slots and registers. A Handle names the argument's own slot, which the
// native method's frame keeps alive, so nothing is allocated.
#pragma once

#include <array>
#include <string_view>
#include <type_traits>
#include <utility>

#include "vm/objects/method.h"
#include "vm/threads/thread.h"

namespace ferry::vm {

// The Java type that a C++ type stands for. Any other C++ type fails to compile.
template <typename T>
struct JavaType;

template <BasicType kType>
using JavaTypeIs = std::integral_constant<BasicType, kType>;

// clang-format off
template <> struct JavaType<void> : JavaTypeIs<BasicType::Void> {};
template <> struct JavaType<bool> : JavaTypeIs<BasicType::Boolean> {};
template <> struct JavaType<int8_t> : JavaTypeIs<BasicType::Byte> {};
template <> struct JavaType<uint16_t> : JavaTypeIs<BasicType::Char> {};
template <> struct JavaType<int16_t> : JavaTypeIs<BasicType::Short> {};
template <> struct JavaType<int32_t> : JavaTypeIs<BasicType::Int> {};
template <> struct JavaType<int64_t> : JavaTypeIs<BasicType::Long> {};
template <> struct JavaType<float> : JavaTypeIs<BasicType::Float> {};
template <> struct JavaType<double> : JavaTypeIs<BasicType::Double> {};
template <> struct JavaType<Handle> : JavaTypeIs<BasicType::Reference> {};
template <typename T> struct JavaType<Result<T>> : JavaType<T> {};
// clang-format on

template <typename T>
T fromSlot(const Slot& slot) {
  if constexpr (std::is_same_v<T, Handle>) {
    return Handle(&slot.ref);
  } else if constexpr (std::is_same_v<T, int64_t>) {
    return slot.l;
  } else if constexpr (std::is_same_v<T, float>) {
    return slot.f;
  } else if constexpr (std::is_same_v<T, double>) {
    return slot.d;
  } else {
    return static_cast<T>(slot.i);
  }
}

inline Slot toSlot(Handle value) { return {.ref = value.get()}; }
inline Slot toSlot(int32_t value) { return {.bits = static_cast<uint32_t>(value)}; }
inline Slot toSlot(int64_t value) { return {.l = value}; }
inline Slot toSlot(float value) { return {.f = value}; }
inline Slot toSlot(double value) { return {.d = value}; }
inline Slot toSlot(Result<void> /*result*/) { return {}; }
template <typename T>
Slot toSlot(const Result<T>& result) {
  return result.ok() ? toSlot(result.value()) : Slot{};
}

template <typename Returned, typename... Parameters>
struct NativeShape {
  static constexpr std::array<BasicType, sizeof...(Parameters)> kParameters{JavaType<Parameters>::value...};

  // Whether the descriptor lists the function's parameters from `first` on, and its result.
  static constexpr bool matches(std::string_view descriptor, size_t first) {
    size_t next = first;
    bool agrees = true;
    std::string_view result = forEachParameter(descriptor, [&](std::string_view parameter) {
      agrees = agrees && next < kParameters.size() && kParameters[next] == basicTypeOf(parameter);
      next++;
    });
    return agrees && next == kParameters.size() && basicTypeOf(result) == JavaType<Returned>::value;
  }

  static constexpr bool matchesWithReceiver(std::string_view descriptor) {
    return !kParameters.empty() && kParameters[0] == BasicType::Reference && matches(descriptor, 1);
  }

  template <auto kFunction, typename... Leading>
  static Slot apply(Slot* arguments, Leading&... leading) {
    return applyEach<kFunction>(std::index_sequence_for<Parameters...>(), arguments, leading...);
  }

 private:
  static consteval size_t slotOf(size_t parameter) {
    size_t slot = 0;
    for (size_t index = 0; index < parameter; index++) slot += slotCount(kParameters[index]);
    return slot;
  }

  template <auto kFunction, size_t... kIndices, typename... Leading>
  static Slot applyEach(std::index_sequence<kIndices...> /*indices*/, [[maybe_unused]] Slot* arguments,
                        Leading&... leading) {
    if constexpr (std::is_void_v<Returned>) {
      kFunction(leading..., fromSlot<Parameters>(arguments[slotOf(kIndices)])...);
      return {};
    } else {
      return toSlot(kFunction(leading..., fromSlot<Parameters>(arguments[slotOf(kIndices)])...));
    }
  }
};

template <typename Returned, typename... Parameters>
NativeShape<Returned, Parameters...> deduceShape(Returned (*)(Thread&, Parameters...));
template <typename Returned, typename... Parameters>
NativeShape<Returned, Parameters...> deduceLeafShape(Returned (*)(Parameters...));

template <auto kFunction>
using ShapeOf = decltype(deduceShape(kFunction));
template <auto kFunction>
using LeafShapeOf = decltype(deduceLeafShape(kFunction));

template <auto kFunction>
Slot adaptNative(Thread& thread, Method& /*method*/, Slot* arguments) {
  return ShapeOf<kFunction>::template apply<kFunction>(arguments, thread);
}

template <auto kFunction>
Slot adaptLeaf(Thread& /*thread*/, Method& /*method*/, Slot* arguments) {
  return LeafShapeOf<kFunction>::template apply<kFunction>(arguments);
}

// Never defined: calling it stops the compiler, with this name in the message.
void theDescriptorDoesNotMatchTheFunction();

template <typename Shape>
struct CheckedDescriptor {
  consteval CheckedDescriptor(const char* literal) : text(literal), isStatic(Shape::matches(text, 0)) {
    if (!isStatic && !Shape::matchesWithReceiver(text)) theDescriptorDoesNotMatchTheFunction();
  }

  std::string_view text;
  bool isStatic;
};

}  // namespace ferry::vm
