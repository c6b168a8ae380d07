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

uint64_t valueAt(const std::vector<uint8_t>& image, uint64_t begin, const Cell& cell) {
  uint64_t bits = 0;
  std::memcpy(&bits, &image[cell.offset - begin], cell.bytes());
  return normalised(bits, cell.type);
}

// Calls `visit(begin, end)` for each stretch that the kernel has written, widened to whole cells.
template <typename Visit>
void forEachWrittenRange(const HeldObject& held, Visit visit) {
  constexpr uint64_t kLargestCellBytes = 8;
  held.writes.forEachRun(0, held.cells.bytes(), [&](uint64_t offset, const uint8_t* /*data*/, size_t bytes) {
    visit(alignDown(offset, kLargestCellBytes),
          std::min(alignUp(offset + bytes, kLargestCellBytes), held.cells.bytes()));
  });
}

// In bytes of a primitive array, which is far quicker to copy than cells that must be looked at one by one.
uint64_t costOfCopying(const Cells& cells) {
  constexpr uint64_t kCostOfObject = 256;
  constexpr uint64_t kCostOfByteInCells = 16;
  return kCostOfObject + cells.bytes() * (cells.arePrimitiveElements() ? 1 : kCostOfByteInCells);
}

}  // namespace

Expectation::Expectation(HeldObjects& objects, const Accuracy& accuracy) : objects_(objects), accuracy_(accuracy) {
  if (!std::isfinite(accuracy_.promisedError)) accuracy_.promisedError = 0;
}

void Expectation::copyReachable(uint64_t budgetBytes, bool includesShared) {
  // Reading an object holds those that it refers to, so the list grows until it is closed.
  for (size_t index = 0; index < objects_.size(); index++) {
    const HeldObject& held = objects_[index];
    uint64_t cost = costOfCopying(held.cells);
    uint64_t mostReferences = held.cells.arePrimitiveElements() ? 0 : held.cells.bytes() / sizeof(FerryAddress);
    // The other half is for what the body stores.
    if (cost > budgetBytes || (mostReferences != 0 && objects_.size() + mostReferences > HeldObjects::kCapacity / 2))
      continue;
    if (held.isNew) continue;
    if (!includesShared && gc::isShared(held.object.get())) continue;
    // It changes only by caching its hash code.
    if (held.cells.type().name == "java/lang/String") continue;
    budgetBytes -= cost;
    copies_.emplace_hint(copies_.end(), held.address, imageOf(held));
  }
  heldBeforeBody_ = objects_.size();
}

Expectation::Image Expectation::imageOf(const HeldObject& held, uint64_t begin, uint64_t end) {
  Image image(end - begin);
  if (!image.empty()) objects_.read(held, begin, image.data(), image.size());
  return image;
}

void Expectation::noteResults(const HeldObject& held, uint64_t begin, uint64_t end) {
  Image image = imageOf(held, begin, end);
  held.cells.forEach(begin, end, [&](const Cell& cell) {
    long double value = std::abs(numberOf(cell.type, valueAt(image, begin, cell)));
    long double& largest = isFloating(cell.type) ? largestFloating_ : largestInteger_;
    if (std::isfinite(value)) largest = std::max(largest, value);
  });
}

// Of an array that was too large to copy, only the written part counts.
void Expectation::findLargestResults(const HeldObject* newArray) {
  if (newArray != nullptr && newArray->cells.arePrimitiveElements()) noteResults(*newArray, 0, newArray->cells.bytes());
  for (size_t index = 0; index < heldBeforeBody_; index++) {
    const HeldObject& held = objects_[index];
    if (held.writes.empty() || !held.cells.arePrimitiveElements()) continue;
    if (copies_.contains(held.address)) {
      noteResults(held, 0, held.cells.bytes());
    } else {
      forEachWrittenRange(held, [&](uint64_t begin, uint64_t end) { noteResults(held, begin, end); });
    }
  }
}

bool Expectation::agree(BasicType type, uint64_t kernels, uint64_t javas) const {
  if (kernels == javas) return true;
  if (type == BasicType::Reference || type == BasicType::Boolean) return false;
  long double given = numberOf(type, kernels);
  long double wanted = numberOf(type, javas);
  if (!std::isfinite(wanted)) return std::isnan(wanted) && std::isnan(given);
  long double largest = std::max(isFloating(type) ? largestFloating_ : largestInteger_, std::abs(wanted));
  long double allowed = accuracy_.tolerance.absolute + accuracy_.tolerance.relative * std::abs(wanted);
  if (isFloating(type)) allowed += accuracy_.promisedError * largest;
  if (accuracy_.requiredError) allowed = std::min(allowed, *accuracy_.requiredError * largest);
  return std::abs(given - wanted) <= allowed;
}

std::string Expectation::show(BasicType type, uint64_t bits) {
  switch (type) {
    case BasicType::Reference: {
      const HeldObject* held = objects_.find(bits);
      if (held == nullptr) return "null";
      bool isNew = (bits >> FERRY_OFFSET_BITS) > heldBeforeBody_;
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

std::optional<std::string> Expectation::compareImages(const HeldObject& held, uint64_t begin, const Image& kernels,
                                                      const Image& javas) {
  std::optional<std::string> first;
  if (kernels == javas) return first;
  held.cells.forEach(begin, begin + kernels.size(), [&](const Cell& cell) {
    uint64_t given = valueAt(kernels, begin, cell);
    uint64_t wanted = valueAt(javas, begin, cell);
    if (first || given == wanted) return;
    if (!agree(cell.type, given, wanted)) {
      first = difference("`" + held.pathOf(cell) + "`", cell.type, given, wanted);
      placeOfDifference_ = held.address + cell.offset;
    } else if (accuracy_.requiredError) {
      approximations_.push_back({&held, cell, given});
    }
  });
  return first;
}

std::optional<std::string> Expectation::compareWrites(const HeldObject& held) {
  std::optional<std::string> first;
  forEachWrittenRange(held, [&](uint64_t begin, uint64_t end) {
    if (first) return;
    Image javas = imageOf(held, begin, end);
    Image kernels = javas;
    held.writes.overlay(begin, kernels.data(), kernels.size());
    first = compareImages(held, begin, kernels, javas);
  });
  return first;
}

std::optional<std::string> Expectation::compareNewArrays(FerryAddress kernels, FerryAddress javas) {
  const HeldObject& made = *objects_.find(kernels);
  const HeldObject* wanted = objects_.find(javas);
  if (wanted == nullptr || wanted->cells.bytes() != made.cells.bytes() || &wanted->cells.type() != &made.cells.type()) {
    return fmt::format("the result is a new {} from the kernel, but {} from Java", made.cells.describe(),
                       show(BasicType::Reference, javas));
  }
  Image filled = imageOf(made);
  made.writes.overlay(0, filled.data(), filled.size());
  if (!made.cells.arePrimitiveElements()) return compareNewRows(*wanted, filled);
  std::optional<std::string> first = compareImages(*wanted, 0, filled, imageOf(*wanted));
  if (first) placeOfDifference_ += made.address - wanted->address;
  return first;
}

std::optional<std::string> Expectation::compareNewRows(const HeldObject& wanted, const Image& kernels) {
  Image javas = imageOf(wanted);
  std::optional<std::string> first;
  wanted.cells.forEach(0, javas.size(), [&](const Cell& cell) {
    uint64_t given = valueAt(kernels, 0, cell);
    uint64_t expected = valueAt(javas, 0, cell);
    if (first || given == expected) return;
    const HeldObject* row = objects_.find(given);
    first = row != nullptr && row->isNew ? compareNewArrays(given, expected)
                                         : difference("`" + wanted.pathOf(cell) + "`", cell.type, given, expected);
  });
  return first;
}

std::optional<std::string> Expectation::compare(BasicType resultType, uint64_t kernelResult, uint64_t javaResult) {
  const HeldObject* returned = resultType == BasicType::Reference ? objects_.find(kernelResult) : nullptr;
  bool resultIsNewArray = returned != nullptr && returned->isNew;
  placeOfDifference_ = 0;
  bool isExact = accuracy_.promisedError + accuracy_.tolerance.absolute + accuracy_.tolerance.relative == 0;
  if (!isExact) findLargestResults(resultIsNewArray ? objects_.find(javaResult) : nullptr);
  if (resultIsNewArray) {
    if (auto found = compareNewArrays(kernelResult, javaResult)) return found;
  } else if (!agree(resultType, kernelResult, javaResult)) {
    return difference("the result", resultType, kernelResult, javaResult);
  }
  for (size_t index = 0; index < heldBeforeBody_; index++) {
    const HeldObject& held = objects_[index];
    if (held.isNew) continue;
    if (auto found = compareWrites(held)) return found;
  }
  return std::nullopt;
}

std::optional<Expectation::Change> Expectation::findOtherChange() {
  std::optional<Change> first;
  size_t kernelsNumbers = approximations_.size();
  for (const auto& [address, before] : copies_) {
    const HeldObject& held = *objects_.find(address);
    Image now = imageOf(held);
    const uint8_t* old = before.data();
    held.writes.forEachRun(0, now.size(), [&](uint64_t offset, const uint8_t* /*data*/, size_t bytes) {
      std::memcpy(&now[offset], old + offset, bytes);
    });
    std::optional<std::string> text = compareImages(held, 0, before, now);
    bool isShared = gc::isShared(held.object.get());
    if (text && (!first || (first->isShared && !isShared))) first = {*text, isShared};
  }
  // An old value is not the kernel's, however near it is.
  approximations_.resize(kernelsNumbers);
  return first;
}

void Expectation::storeApproximations() {
  for (const auto& [holder, cell, bits] : approximations_) objects_.store(*holder, cell, bits);
}

}  // namespace ferry::hwbridge
