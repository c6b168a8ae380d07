#include "dsm/heap/wire.h"

#include <numeric>

namespace ferry::dsm {
namespace {

constexpr uint64_t kHasLength = 1;
constexpr uint64_t kIsStatics = 2;
constexpr uint64_t kIsMember = 4;  // In place of the id's own bit, which would take five bytes more.
constexpr unsigned kReferenceFlagBits = 3;

// Hands each number of a description to a function that writes or reads it.
template <typename Description, typename Code>
void codeNumbers(Description& description, Code code) {
  code(description.id);
  code(description.loaderId);
  code(description.subloaderId);
  code(description.loaderIsPartOfJdk);
  code(description.isHidden);
  code(description.honoursVmAnnotations);
  code(description.superId);
  code(description.componentId);
  code(description.nestHostId);
}

// The ids of a class's methods are mostly consecutive, so they travel as differences.
void writeClass(const ShippedClass& shipped, Writer& out) {
  const ClassDescription& description = shipped.description;
  codeNumbers(description, [&](auto value) { out.number(value); });
  out.number(static_cast<uint8_t>(description.basicType));
  out.text(description.name);
  out.numbers(description.interfaceIds);
  std::vector<uint32_t> steps(description.methodIds.size());
  std::adjacent_difference(description.methodIds.begin(), description.methodIds.end(), steps.begin());
  out.numbers(steps);
  out.block(description.bytes);
  out.number(shipped.isInitialized ? 1 : 0);
  for (const Reference& reference : {shipped.mirror, shipped.statics, shipped.loader}) reference.write(out);
}

ShippedClass readClass(Reader& in) {
  ClassDescription description;
  codeNumbers(description, [&]<typename T>(T& value) { value = in.number<T>(); });
  description.basicType = static_cast<vm::BasicType>(in.number<char>());
  description.name = in.text();
  description.interfaceIds = in.numbers();
  description.methodIds = in.numbers();
  std::partial_sum(description.methodIds.begin(), description.methodIds.end(), description.methodIds.begin());
  ByteSpan bytes = in.block();
  description.bytes.assign(bytes.begin(), bytes.end());
  return {std::move(description), in.number<bool>(), Reference::read(in), Reference::read(in), Reference::read(in)};
}

}  // namespace

void Reference::write(Writer& out) const {
  out.number(id.bits & ~UnitId::kGroupBit);
  if (isNull()) return;
  uint64_t flags = (id.isGrouped() ? kIsMember : 0) | (isStatics ? kIsStatics : 0) | (length != 0 ? kHasLength : 0);
  out.number(uint64_t{classId} << kReferenceFlagBits | flags);
  out.number(hash);
  if (length != 0) out.number(length);
}

Reference Reference::read(Reader& in) {
  Reference reference{.id = {in.number()}};
  if (reference.isNull()) return reference;
  uint64_t classAndFlags = in.number();
  require(classAndFlags >> kReferenceFlagBits <= UINT32_MAX && !reference.id.isGrouped());
  if ((classAndFlags & kIsMember) != 0) reference.id.bits |= UnitId::kGroupBit;
  require(!reference.id.isGroup());
  reference.classId = classAndFlags >> kReferenceFlagBits;
  reference.isStatics = (classAndFlags & kIsStatics) != 0;
  reference.hash = in.number<uint32_t>();
  if ((classAndFlags & kHasLength) == 0) return reference;
  reference.length = in.number<int32_t>();
  require(reference.length != 0);
  return reference;
}

Payload::Payload(ByteSpan bytes) {
  Reader in(bytes);
  for (size_t classes = in.count(); classes > 0; classes--) in.number<uint32_t>();
  references.resize(in.count());
  for (Reference& reference : references) reference = Reference::read(in);
  plainBytes = in.rest();
}

// Nearly every shipment is empty, and takes one byte: the number of classes, and a bit that says whether linkers
// follow.
void ClassShipment::write(Writer& out) const {
  out.number(classes.size() << 1 | (linkers.empty() ? 0 : 1));
  for (const ShippedClass& shipped : classes) writeClass(shipped, out);
  if (linkers.empty()) return;
  out.number(linkers.size());
  for (const ShippedLinker& linker : linkers) {
    out.number(linker.id);
    out.text(linker.name);
    out.text(linker.descriptor);
  }
}

ClassShipment ClassShipment::read(Reader& in) {
  ClassShipment shipment;
  uint64_t counts = in.number();
  for (size_t left = counts >> 1; left > 0; left--) shipment.classes.push_back(readClass(in));
  if ((counts & 1) == 0) return shipment;
  shipment.linkers.resize(in.count());
  require(!shipment.linkers.empty());
  for (ShippedLinker& linker : shipment.linkers) linker = {in.number<uint32_t>(), in.text(), in.text()};
  return shipment;
}

}  // namespace ferry::dsm
