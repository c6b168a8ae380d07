// Modified UTF-8, names and descriptors.
#include <doctest/doctest.h>

#include "vm/classfile/byte_reader.h"
#include "vm/classfile/descriptor.h"
#include "vm/classfile/modified_utf8.h"
#include "vm/classfile/spelling.h"

namespace ferry::vm {
namespace {

using namespace std::literals;

TEST_CASE("every UTF-16 unit survives modified UTF-8") {
  std::u16string units;
  for (uint32_t unit = 0; unit <= 0xffff; unit++) units += static_cast<char16_t>(unit);
  std::string encoded = encodeModifiedUtf8(units);
  CHECK(isModifiedUtf8(encoded, OverlongForms::Refused));
  CHECK(decodeModifiedUtf8(encoded) == units);
}

TEST_CASE("the two encodings differ in zeros and surrogates") {
  CHECK(encodeModifiedUtf8(u"\0\U0001f600"sv) == "\xc0\x80\xed\xa0\xbd\xed\xb8\x80");
  CHECK(encodeUtf8(u"\0\U0001f600"sv) == "\0\xf0\x9f\x98\x80"sv);
  CHECK(encodeUtf8(u"\xde00-\xd83d") == "?-?");
}

TEST_CASE("decoding tolerates what checking refuses") {
  CHECK(decodeModifiedUtf8("\xf0\x9f\x98\x80") == u"\U0001f600");
  CHECK(decodeModifiedUtf8("\x80-\xe2\x82") == u"\ufffd-\ufffd\ufffd");
  for (std::string_view bad : {"\0"sv, "\xf0\x9f\x98\x80"sv, "\x80"sv, "\xe2\x82"sv, "\xc3("sv}) {
    CHECK_FALSE(isModifiedUtf8(bad, OverlongForms::Allowed));
  }
}

TEST_CASE("malformed descriptors are recognised") {
  for (const char* bad : {"", "V", "[", "L;", "La", "La//b;", "La/;", "La.b;", "II", "[V"}) {
    CHECK_FALSE(isFieldDescriptor(bad, 61));
  }
  for (const char* bad : {"", "(", "()", "(V)V", "()VV", "I)V"}) CHECK_FALSE(isMethodDescriptor(bad, 61));
  CHECK(isMethodDescriptor("(La)b;[[J)La/B;", 61));
  CHECK(isFieldDescriptor(std::string(255, '[') + "I", 61));
  CHECK_FALSE(isFieldDescriptor(std::string(256, '[') + "I", 61));
}

TEST_CASE("descriptors give slots and source names") {
  CHECK(parameterSlotCount("(IJ[DLa/B;D)V") == 7);
  CHECK(sourceTypeName("[[Ljava/lang/String;") == "java.lang.String[][]");
  CHECK(sourceTypeName("Z") == "boolean");
}

TEST_CASE("a reader that runs out gives zeros and remembers") {
  const uint8_t bytes[] = {1, 2, 3};
  ByteReader in(bytes);
  CHECK(in.u2() == 0x0102);
  CHECK_FALSE(in.overran());
  CHECK(in.u2() == 0);
  CHECK(in.u1() == 0);
  CHECK(in.overran());
}

}  // namespace
}  // namespace ferry::vm
