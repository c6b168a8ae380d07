// Walks annotations (JVMS 4.7.16) for their types, skipping their values.
#include "vm/classfile/vm_annotations.h"

#include <bit>

namespace ferry::vm {
namespace {

constexpr int kMaxNesting = 64;  // Keeps a crafted file from exhausting the native stack.

uint8_t vmAnnotationOf(std::string_view type) {
  if (type == "Ljdk/internal/reflect/CallerSensitive;") return kCallerSensitive;
  if (type == "Ljdk/internal/vm/annotation/Hidden;") return kHidden;
  if (type == "Ljdk/internal/vm/annotation/ForceInline;") return kForceInline;
  if (type == "Ljdk/internal/vm/annotation/DontInline;") return kDontInline;
  if (type == "Ljdk/internal/vm/annotation/Stable;") return kStable;
  if (type == "Ljava/lang/invoke/LambdaForm$Compiled;") return kLambdaFormCompiled;
  return 0;
}

bool skipValue(ByteReader& in, int nesting);

bool skipNamedValues(ByteReader& in, int nesting) {
  for (uint16_t count = in.u2(); count > 0; count--) {
    in.skip(2);
    if (!skipValue(in, nesting)) return false;
  }
  return true;
}

bool skipValue(ByteReader& in, int nesting) {
  if (nesting > kMaxNesting) return false;
  switch (in.u1()) {
    case '@': in.skip(2); return skipNamedValues(in, nesting + 1);
    case '[':
      for (uint16_t count = in.u2(); count > 0; count--) {
        if (!skipValue(in, nesting + 1)) return false;
      }
      break;
    case 'e': in.skip(4); break;
    default: in.skip(2); break;
  }
  return !in.overran();
}

}  // namespace

uint8_t readVmAnnotations(const ConstantPool& pool, Bytes data) {
  uint8_t found = 0;
  ByteReader in(data);
  for (uint16_t count = in.u2(); count > 0; count--) {
    uint16_t type = in.u2();
    if (pool.tag(type) != ConstantTag::Utf8) break;
    found |= vmAnnotationOf(pool.utf8(type));
    if (!skipNamedValues(in, 0)) break;
  }
  return found;
}

std::optional<std::string_view> readAnnotationText(const ConstantPool& pool, Bytes data, std::string_view type) {
  auto textAt = [&](uint16_t index) -> std::optional<std::string_view> {
    return pool.tag(index) == ConstantTag::Utf8 ? std::optional(pool.utf8(index)) : std::nullopt;
  };
  ByteReader in(data);
  for (uint16_t count = in.u2(); count > 0; count--) {
    if (textAt(in.u2()) == type) {
      if (in.u2() == 0 || textAt(in.u2()) != "value" || in.u1() != 's') break;
      return textAt(in.u2());
    }
    if (!skipNamedValues(in, 0)) break;
  }
  return std::nullopt;
}

std::optional<double> readAnnotationDouble(const ConstantPool& pool, Bytes data, std::string_view type,
                                           std::string_view element) {
  auto isText = [&](uint16_t index, std::string_view text) {
    return pool.tag(index) == ConstantTag::Utf8 && pool.utf8(index) == text;
  };
  ByteReader in(data);
  for (uint16_t count = in.u2(); count > 0; count--) {
    bool isOfType = isText(in.u2(), type);
    for (uint16_t pairs = in.u2(); pairs > 0; pairs--) {
      if (isText(in.u2(), element) && isOfType) {
        uint16_t index = in.u1() == 'D' ? in.u2() : 0;
        if (pool.tag(index) != ConstantTag::Double) return std::nullopt;
        return std::bit_cast<double>(pool.bits(index));
      }
      if (!skipValue(in, 0)) return std::nullopt;
    }
  }
  return std::nullopt;
}

}  // namespace ferry::vm
