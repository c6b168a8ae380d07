#include "tools/cli/program/source_outline.h"

#include <doctest/doctest.h>

using ferry::tools::outlineOf;

TEST_CASE("an outline has the package, the first type and the public type") {
  auto outline = outlineOf("package a . /* x */ b;\r\nimport c.record.D;\nenum First {} public final class Second {}");
  CHECK(outline.package == "a/b");
  CHECK(outline.firstType == "First");
  CHECK(outline.publicType == "Second");
}

TEST_CASE("comments, literals, annotations and nested types declare nothing") {
  auto outline = outlineOf(R"java(
    // package wrong; class InLineComment
    /* public class InComment */
    @Tag(type = String.class, text = "\") class InString")
    record Réel(int a) {
      public static class Nested {}
      char brace = '}', quote = '\'';
      String block = """
          } " public class InTextBlock \""" }
          """;
    }
    public @interface Tag {}
  )java");
  CHECK(outline.package.empty());
  CHECK(outline.firstType == "Réel");
  CHECK(outline.publicType == "Tag");
}

TEST_CASE("unfinished text has an empty outline") {
  for (const char* source : {"", "/* class A", "\"class A\\", "class", "public class /", "} class A"}) {
    CAPTURE(source);
    CHECK(outlineOf(source).firstType.empty());
  }
}
