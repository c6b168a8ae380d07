#include <doctest/doctest.h>

#include "dsm/heap/wire.h"

namespace ferry::dsm {
namespace {

constexpr Reference kArray{.id = UnitId::of(255, 1ULL << 55), .classId = UINT32_MAX, .hash = 7, .length = INT32_MAX};
constexpr Reference kStatics{.id = UnitId::of(0, 1), .classId = 300, .isStatics = true, .hash = UINT32_MAX};

template <typename Value>
Bytes bytesOf(const Value& value) {
  Writer out;
  value.write(out);
  return out.bytes;
}

Bytes bytesOfNumbers(std::initializer_list<uint64_t> numbers) {
  Writer out;
  for (uint64_t number : numbers) out.number(number);
  return out.bytes;
}

ClassShipment shipmentOfEverything() {
  ClassDescription description{.id = 300,
                               .loaderId = 2,
                               .name = "harbour/Tug",
                               .isHidden = true,
                               .superId = 1,
                               .interfaceIds = {9, 4},
                               .methodIds = {70000, 70001, 12},
                               .bytes = {0xca, 0xfe}};
  return {{{description, true, kArray, kStatics, {}}}, {{5, "linkToStatic", "(I)V"}}};
}

TEST_CASE("a shipment of classes arrives as it left") {
  Bytes bytes = bytesOf(shipmentOfEverything());
  Reader in(bytes);
  ClassShipment shipment = ClassShipment::read(in);
  CHECK(in.rest().empty());
  REQUIRE(shipment.classes.size() == 1);
  const ShippedClass& shipped = shipment.classes[0];
  CHECK(shipped.description.name == "harbour/Tug");
  CHECK(shipped.description.methodIds == std::vector<uint32_t>{70000, 70001, 12});
  CHECK(shipped.mirror.id == kArray.id);
  CHECK(shipped.mirror.length == INT32_MAX);
  CHECK(shipped.statics.isStatics);
  CHECK(shipped.loader.isNull());
  CHECK(shipment.linkers.at(0).descriptor == "(I)V");
  CHECK(bytesOf(shipment) == bytes);
}

TEST_CASE("an empty shipment takes one byte") { CHECK(bytesOf(ClassShipment{}).size() == 1); }

TEST_CASE("a shipment that is cut short anywhere is refused") {
  Bytes bytes = bytesOf(shipmentOfEverything());
  for (size_t length = 0; length < bytes.size(); length++) {
    CAPTURE(length);
    Reader in(ByteSpan(bytes).first(length));
    CHECK_THROWS_AS(ClassShipment::read(in), MalformedFrame);
  }
}

TEST_CASE("a payload cannot ask for more references than it has bytes, or for an array of negative length") {
  CHECK_THROWS_AS(Payload(bytesOfNumbers({0, 1ULL << 40})), MalformedFrame);
  CHECK(Payload(bytesOfNumbers({0, 1, 256, 1, 7, INT32_MAX})).references.at(0).length == INT32_MAX);
  CHECK_THROWS_AS(Payload(bytesOfNumbers({0, 1, 256, 1, 7, 1ULL << 31})), MalformedFrame);
}

TEST_CASE("a number has one form, of at most 64 bits") {
  Bytes largest = bytesOfNumbers({UINT64_MAX});
  CHECK(Reader(largest).number() == UINT64_MAX);
  largest.back() = 2;
  CHECK_THROWS_AS(Reader(largest).number(), MalformedFrame);
  CHECK_THROWS_AS(Reader(Bytes{0x81, 0}).number(), MalformedFrame);
}

}  // namespace
}  // namespace ferry::dsm
