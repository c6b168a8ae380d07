#include "hwbridge/mapping/verification.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "hwbridge/device/kernel.h"

namespace ferry::hwbridge {
namespace {

using vm::BasicType;

long double numberOf(BasicType type, uint64_t bits) {
  if (type == BasicType::Float) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (type == BasicType::Double) return std::bit_cast<double>(bits);
  return static_cast<int64_t>(bits);
}

bool isFloating(BasicType type) { return type == BasicType::Float || type == BasicType::Double; }

uint64_t valueAt(const std::vector<uint8_t>& image, const Cell& cell) {
  uint64_t bits = 0;
  std::memcpy(&bits, &image[cell.offset], cell.bytes());
  return normalised(bits, cell.type);
}

}  // namespace

Expectation::Expectation(HeldObjects& objects, Tolerance tolerance, double error)
    : objects_(objects), tolerance_(tolerance), error_(std::isfinite(error) ? error : 0) {
  // Reading an object holds those that it refers to, so the list grows until it is closed.
  while (images_.size() < objects.size()) {
    const HeldObject& held = objects[images_.size()];
    Image& image = images_.emplace_back(imageOf(held));
    held.writes.overlay(0, image.data(), image.size());
  }
}

Expectation::Image Expectation::imageOf(const HeldObject& held) {
  Image image(held.cells.bytes());
  if (!image.empty()) objects_.read(held, 0, image.data(), image.size());
  return image;
}

void Expectation::noteResults(const HeldObject& held) {
  Image image = imageOf(held);
  held.cells.forEach(0, image.size(), [&](const Cell& cell) {
    long double value = isFloating(cell.type) ? std::abs(numberOf(cell.type, valueAt(image, cell))) : 0;
    if (std::isfinite(value)) largestResult_ = std::max(largestResult_, value);
  });
}

bool Expectation::agree(BasicType type, uint64_t kernels, uint64_t javas) const {
  if (kernels == javas) return true;
  if (type == BasicType::Reference || type == BasicType::Boolean) return false;
  long double given = numberOf(type, kernels);
  long double wanted = numberOf(type, javas);
  if (!std::isfinite(wanted)) return std::isnan(wanted) && std::isnan(given);
  long double allowed = isFloating(type) ? error_ * std::max(largestResult_, std::abs(wanted)) : 0;
  return std::abs(given - wanted) <= allowed + tolerance_.absolute + tolerance_.relative * std::abs(wanted);
}

std::string Expectation::show(BasicType type, uint64_t bits) {
  switch (type) {
    case BasicType::Reference: {
      const HeldObject* held = objects_.find(bits);
      if (held == nullptr) return "null";
      bool isNew = (bits >> FERRY_OFFSET_BITS) > images_.size();
      return isNew ? "another " + held->cells.describe() : "what was `" + held->path() + "`";
    }
    case BasicType::Boolean: return bits != 0 ? "true" : "false";
    case BasicType::Float: return fmt::to_string(static_cast<float>(numberOf(type, bits)));
    case BasicType::Double: return fmt::to_string(static_cast<double>(numberOf(type, bits)));
    default: return fmt::to_string(static_cast<int64_t>(bits));
  }
}

std::string Expectation::difference(std::string_view place, BasicType type, uint64_t kernels, uint64_t javas) {
  return fmt::format("{} is {} from the kernel, but {} from Java", place, show(type, kernels), show(type, javas));
}

std::optional<std::string> Expectation::compareImages(const HeldObject& held, const Image& kernels,
                                                      const Image& javas) {
  std::optional<std::string> first;
  if (kernels == javas) return first;
  held.cells.forEach(0, kernels.size(), [&](const Cell& cell) {
    if (first || agree(cell.type, valueAt(kernels, cell), valueAt(javas, cell))) return;
    first = difference("`" + held.pathOf(cell) + "`", cell.type, valueAt(kernels, cell), valueAt(javas, cell));
  });
  return first;
}

std::optional<std::string> Expectation::compareNewArrays(FerryAddress kernels, FerryAddress javas) {
  const HeldObject& made = *objects_.find(kernels);
  const HeldObject* wanted = objects_.find(javas);
  if (wanted == nullptr || wanted->cells.bytes() != made.cells.bytes()) {
    return fmt::format("the result is a new {} from the kernel, but {} from Java", made.cells.describe(),
                       show(BasicType::Reference, javas));
  }
  return compareImages(made, images_[(kernels >> FERRY_OFFSET_BITS) - 1], imageOf(*wanted));
}

std::optional<std::string> Expectation::compare(BasicType resultType, uint64_t kernelResult, uint64_t javaResult,
                                                bool resultIsNewArray) {
  for (size_t index = 0; error_ > 0 && index < objects_.size(); index++) {
    const HeldObject& held = objects_[index];
    bool isResult = !held.writes.empty() || (resultIsNewArray && held.address == javaResult);
    if (isResult && held.cells.arePrimitiveElements()) noteResults(held);
  }
  if (resultIsNewArray) {
    if (auto found = compareNewArrays(kernelResult, javaResult)) return found;
  } else if (!agree(resultType, kernelResult, javaResult)) {
    return difference("the result", resultType, kernelResult, javaResult);
  }
  for (size_t index = 0; index < images_.size(); index++) {
    const HeldObject& held = objects_[index];
    if (resultIsNewArray && held.address == kernelResult) continue;
    if (auto found = compareImages(held, images_[index], imageOf(held))) return found;
  }
  return std::nullopt;
}

}  // namespace ferry::hwbridge
