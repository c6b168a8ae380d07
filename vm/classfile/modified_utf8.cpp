// Both encodings share UTF-8's bit patterns, and differ only in which values they put through them.
#include "vm/classfile/modified_utf8.h"

#include <bit>
#include <cstdint>

namespace ferry::vm {
namespace {

constexpr char32_t kFirstHighSurrogate = 0xd800;
constexpr char32_t kFirstLowSurrogate = 0xdc00;
constexpr char32_t kFirstSupplementary = 0x10000;
constexpr char32_t kLastCodePoint = 0x10ffff;
constexpr char16_t kReplacementCharacter = 0xfffd;

bool isHighSurrogate(char32_t unit) { return (unit & ~0x3ffu) == kFirstHighSurrogate; }
bool isLowSurrogate(char32_t unit) { return (unit & ~0x3ffu) == kFirstLowSurrogate; }

size_t standardLength(char32_t value) {
  if (value < 0x80) return 1;
  if (value < 0x800) return 2;
  return value < kFirstSupplementary ? 3 : 4;
}

size_t modifiedLength(char32_t unit) { return unit == 0 ? 2 : standardLength(unit); }

struct Sequence {
  char32_t value = 0;
  size_t length = 0;  // 0 if the bytes are malformed.
};

Sequence firstSequence(std::string_view text) {
  auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return {lead, 1};
  auto length = static_cast<size_t>(std::countl_one(lead));
  if (length < 2 || length > 4 || length > text.size()) return {};
  char32_t value = lead & (0x7fu >> length);
  for (char byte : text.substr(1, length - 1)) {
    if ((byte & 0xc0) != 0x80) return {};
    value = value << 6 | (byte & 0x3f);
  }
  return value <= kLastCodePoint ? Sequence{value, length} : Sequence{};
}

void appendSequence(std::string& out, char32_t value, size_t length) {
  constexpr uint8_t kLeadMarkers[] = {0x00, 0xc0, 0xe0, 0xf0};
  size_t shift = 6 * (length - 1);
  out += static_cast<char>(kLeadMarkers[length - 1] | value >> shift);
  while (shift > 0) {
    shift -= 6;
    out += static_cast<char>(0x80 | (value >> shift & 0x3f));
  }
}

}  // namespace

std::u16string decodeModifiedUtf8(std::string_view text) {
  std::u16string units;
  units.reserve(text.size());
  while (!text.empty()) {
    auto [value, length] = firstSequence(text);
    if (length == 0) {
      units += kReplacementCharacter;
      length = 1;
    } else if (value < kFirstSupplementary) {
      units += static_cast<char16_t>(value);
    } else {
      units += static_cast<char16_t>(kFirstHighSurrogate + ((value - kFirstSupplementary) >> 10));
      units += static_cast<char16_t>(kFirstLowSurrogate + (value & 0x3ff));
    }
    text.remove_prefix(length);
  }
  return units;
}

std::string encodeModifiedUtf8(std::u16string_view text) {
  std::string out;
  out.reserve(text.size());
  for (char16_t unit : text) appendSequence(out, unit, modifiedLength(unit));
  return out;
}

std::string encodeUtf8(std::u16string_view text) {
  std::string out;
  out.reserve(text.size());
  for (size_t i = 0; i < text.size(); i++) {
    char32_t value = text[i];
    if (isHighSurrogate(value) && i + 1 < text.size() && isLowSurrogate(text[i + 1])) {
      value = kFirstSupplementary + ((value - kFirstHighSurrogate) << 10) + (text[++i] - kFirstLowSurrogate);
    } else if (isHighSurrogate(value) || isLowSurrogate(value)) {
      value = '?';
    }
    appendSequence(out, value, standardLength(value));
  }
  return out;
}

bool isModifiedUtf8(std::string_view text, OverlongForms overlong) {
  while (!text.empty()) {
    auto [value, length] = firstSequence(text);
    if (length == 0 || length == 4 || length < modifiedLength(value)) return false;
    if (length > modifiedLength(value) && overlong == OverlongForms::Refused) return false;
    text.remove_prefix(length);
  }
  return true;
}

}  // namespace ferry::vm
