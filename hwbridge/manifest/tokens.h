// Splits a signature or an expression into Java's names, numbers and single marks.
#pragma once

#include <cctype>
#include <string>
#include <string_view>

#include "hwbridge/manifest/input_error.h"

namespace ferry::hwbridge {

class Tokens {
 public:
  Tokens(std::string_view text, const Place& place) : text_(text), rest_(text), place_(place) { skipSpace(); }

  bool atEnd() const { return rest_.empty(); }
  bool atDigit() const { return !atEnd() && std::isdigit(static_cast<unsigned char>(rest_[0])) != 0; }
  bool atName() const { return !atEnd() && !atDigit() && isNameLetter(rest_[0]); }
  bool at(std::string_view mark) const { return rest_.starts_with(mark); }

  bool accept(std::string_view mark) {
    if (!at(mark)) return false;
    take(mark.size());
    return true;
  }

  void expect(std::string_view mark) {
    if (!accept(mark)) refuseFor(fmt::format("`{}`", mark));
  }

  std::string name() {
    if (!atName()) refuseFor("a name");
    size_t length = 0;
    while (length < rest_.size() && isNameLetter(rest_[length])) ++length;
    return take(length);
  }

  // Without the underscores that may group its digits.
  std::string number() {
    if (!atDigit()) refuseFor("a number");
    size_t length = 0;
    while (length < rest_.size() && (isNameLetter(rest_[length]) || rest_[length] == '.')) ++length;
    std::string digits = take(length);
    std::erase(digits, '_');
    return digits;
  }

  [[noreturn]] void refuseFor(std::string_view wanted) const {
    place_.refuse("in \"{}\": expected {} {}", text_, wanted,
                  atEnd() ? "at the end" : fmt::format("before `{}`", rest_));
  }

 private:
  static bool isNameLetter(unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '$' || letter >= 0x80;
  }

  std::string take(size_t length) {
    std::string taken(rest_.substr(0, length));
    rest_.remove_prefix(length);
    skipSpace();
    return taken;
  }

  void skipSpace() {
    while (!atEnd() && std::isspace(static_cast<unsigned char>(rest_[0])) != 0) rest_.remove_prefix(1);
  }

  std::string_view text_;
  std::string_view rest_;
  const Place& place_;
};

}  // namespace ferry::hwbridge
