#include <doctest/doctest.h>

#include "hwbridge/manifest/toml_value.h"

namespace ferry::hwbridge {
namespace {

std::string repeated(std::string_view piece, int times) {
  std::string text;
  while (times-- > 0) text += piece;
  return text;
}

TEST_CASE("letters beyond ASCII are read in strings and comments, and refused elsewhere") {
  for (std::string letter : {"é", "ß", "Ж", "あ", "\ufe50"}) {
    CAPTURE(letter);
    std::string text = fmt::format("# {0}\nname = \"\"\"\\\n  {0}\"\"\"\n", letter);
    CHECK(TomlValue::parse(text, "f").get("name").asString() == letter);
    for (const std::string& line : {letter + " = 1", "a" + letter + " = 1", "a = " + letter, "a = 1" + letter}) {
      CHECK_THROWS_WITH(TomlValue::parse("\n" + line, "f"), doctest::Contains("f:2: this is not valid TOML"));
    }
  }
}

TEST_CASE("a file that is cut short or mistyped is refused") {
  for (const char* text : {"[", "[[", "[.a]", "[[=", "[\n", "a = [}", "a = {,", "a = -", "a = 2020-01-01T", "a = 0x"}) {
    CAPTURE(text);
    CHECK_THROWS_WITH(TomlValue::parse(text, "f"), doctest::Contains("this is not valid TOML"));
  }
}

TEST_CASE("deep nesting is refused before it overflows the stack") {
  std::string key = repeated("a.", 200'000) + "a";
  for (const std::string& line : {key + " = 1", "[" + key + "]", "b = { '=' = '''#'''', " + key + " = 1 }",
                                  repeated("\",\\\"\".", 100'000) + "a = 1"}) {
    CHECK_THROWS_WITH(TomlValue::parse("\n" + line, "f"), doctest::Contains("f:2: a key has more than 32 parts"));
  }
  CHECK_THROWS_WITH(TomlValue::parse("a = " + repeated("[", 200'000), "f"), doctest::Contains("nested"));
}

TEST_CASE("only the dots of keys count as nesting") {
  std::string dots = repeated(".", 100);
  std::string text =
      fmt::format("# it's {0}\na = ['{0}', \"\\\"{0}\", '''\n{0}''', {1}]", dots, repeated("1.5, ", 100));
  CHECK(TomlValue::parse(text, "f").get("a").asList().size() == 103);
}

}  // namespace
}  // namespace ferry::hwbridge
