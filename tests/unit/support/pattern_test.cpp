#include "vm/support/pattern.h"

#include <doctest/doctest.h>

using ferry::vm::Pattern;

TEST_CASE("a class is matched with or without its package") {
  for (const char* text : {"java.util.Map", "java/util/Map", "Map", "Map.*", "java.*", "*", "M*p", "Set, Map"}) {
    CAPTURE(text);
    CHECK(Pattern(text).matchesClass("java/util/Map"));
  }
  for (const char* text : {"", "util.Map", "HashMap", "Ma", "Map.get", "java.util", "Map*p", "*a*a*a*a*"}) {
    CAPTURE(text);
    CHECK_FALSE(Pattern(text).matchesClass("java/util/Map"));
  }
}

TEST_CASE("a method is matched by its own name or by its class") {
  for (const char* text : {"a.Sort.merge", "Sort.merge", "Sort.*", "Sort", "*.merge", "*", "Sort.m*e", "a.*"}) {
    CAPTURE(text);
    CHECK(Pattern(text).matchesMethod("a/Sort", "merge"));
  }
  for (const char* text : {"merge", "Sort.merg", "b.Sort.merge", "Sort$Run.*"}) {
    CAPTURE(text);
    CHECK_FALSE(Pattern(text).matchesMethod("a/Sort", "merge"));
  }
}

TEST_CASE("only the star is special") {
  CHECK(Pattern("[I").matchesClass("[I"));
  CHECK(Pattern("Sort$Run.<init>").matchesMethod("a/Sort$Run", "<init>"));
  CHECK_FALSE(Pattern("Sor?").matchesClass("Sort"));
}

TEST_CASE("a list of nothing is empty") {
  CHECK(Pattern().empty());
  CHECK(Pattern(" , ,").empty());
  CHECK_FALSE(Pattern(",a").empty());
}
