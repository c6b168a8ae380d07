// The verification types of JVMS 4.10.1.2, and frames of them.
//
// Invariant: in a frame, a Long or a Double is followed by a SecondHalf, and nothing else is.
#pragma once

#include <cstdint>
#include <vector>

namespace ferry::vm::verifier {

class Type {
 public:
  enum class Kind : uint8_t {
    Top,
    Int,
    Float,
    Long,
    Double,
    SecondHalf,
    ReturnAddress,  // The payload is the bci that follows the jsr.
    // The rest are references.
    UninitializedThis,
    Uninitialized,  // The payload is the bci of the `new`.
    // The rest are initialised.
    Null,
    Named,  // A class, or an array. The payload is TypeSystem's number for the innermost element.
    OneOf,  // Where inference has joined named types. The payload is TypeSystem's number for the set.
  };

  constexpr Type() = default;
  constexpr Type(Kind kind, uint32_t payload = 0, uint32_t dimensions = 0)
      : bits_(uint64_t{payload} << 32 | dimensions << 8 | static_cast<uint8_t>(kind)) {}

  constexpr Kind kind() const { return static_cast<Kind>(bits_ & 0xff); }
  constexpr uint32_t payload() const { return bits_ >> 32; }
  constexpr uint32_t dimensions() const { return bits_ >> 8 & 0xffff; }

  constexpr bool isWide() const { return kind() == Kind::Long || kind() == Kind::Double; }
  constexpr bool isReference() const { return kind() >= Kind::UninitializedThis; }
  constexpr bool isObject() const { return kind() >= Kind::Null; }
  constexpr Type withDimensions(uint32_t count) const { return {kind(), payload(), count}; }

  constexpr auto operator<=>(const Type&) const = default;

 private:
  uint64_t bits_ = 0;
};

using Kind = Type::Kind;

struct Frame {
  std::vector<Type> locals;  // Those that are left out, up to max_locals, are Top.
  std::vector<Type> stack;
  bool thisIsUninitialized = false;

  Type local(uint32_t index) const { return index < locals.size() ? locals[index] : Type(); }
  size_t size() const { return locals.size() + stack.size(); }
};

inline void append(std::vector<Type>& slots, Type type) {
  slots.push_back(type);
  if (type.isWide()) slots.emplace_back(Kind::SecondHalf);
}

}  // namespace ferry::vm::verifier
