#include "jit/rtl/text.h"

#include <algorithm>

namespace ferry::jit::rtl {

std::string identifierOf(std::string_view name, std::string_view otherwise) {
  constexpr size_t kLongest = 40;
  std::string identifier;
  for (unsigned char letter : name.substr(0, kLongest)) {
    bool isKept = letter < 0x80 && (identifier.empty() ? std::isalpha(letter) : std::isalnum(letter)) != 0;
    if (isKept || (!identifier.empty() && identifier.back() != '_'))
      identifier += isKept ? static_cast<char>(letter) : '_';
  }
  if (identifier.ends_with('_')) identifier.pop_back();
  return identifier.empty() ? std::string(otherwise) : identifier;
}

std::string printable(std::string_view text) {
  std::string kept(text);
  std::ranges::replace_if(
      kept, [](unsigned char letter) { return letter < ' ' || letter > '~' || letter == '"' || letter == '\\'; }, '?');
  return kept;
}

// Ports are matched without regard to case, so `a` and `A` need the number.
std::string portOf(const Value& input) {
  return fmt::format("in{}_{}", input.immediate, identifierOf(input.name, "value"));
}

std::string holderOf(const Value& value) {
  if (value.kind == Kind::Input) return portOf(value) + (value.bits == kHandleBits ? "_handle" : "");
  return fmt::format("{}_v{}", identifierOf(value.name, "kept"), value.id);
}

std::string typeOf(unsigned bits) { return bits == 1 ? "logic" : fmt::format("logic [{}:0]", bits - 1); }

std::string literal(unsigned bits, uint64_t value) {
  constexpr uint64_t kLargestDecimal = 9999;
  value &= maskOf(bits);
  return value <= kLargestDecimal ? fmt::format("{}'d{}", bits, value) : fmt::format("{}'h{:x}", bits, value);
}

}  // namespace ferry::jit::rtl
