#include "gc/plan/sizing.h"

#include <algorithm>
#include <bit>

namespace ferry::gc {

namespace {

constexpr double kTargetTimeShare = 0.04;
// So far below the target that halving the room still meets it, and sizes do not oscillate.
constexpr double kCheapTimeShare = kTargetTimeShare / 8;

constexpr size_t kSmallestHeadroomBytes = 8 * kMiB;
// Allowed whatever the live size, since roots cost time too.
constexpr size_t kHeadroomAllowanceBytes = 32 * kMiB;
constexpr unsigned kFutileCollectionLimit = 5;

constexpr size_t kSmallestNurseryBytes = 4 * kMiB;
constexpr size_t kLargestNurseryBytes = 512 * kMiB;
constexpr size_t kNurseryAllowanceBytes = 8 * kMiB;
constexpr size_t kFillsPerDoubling = 8;
constexpr size_t kNurseryPerKeptByte = 4;
constexpr size_t kLongRunFills = 128;
constexpr size_t kLongRunAllowanceBytes = 64 * kMiB;
constexpr unsigned kCheapCollectionsToShrink = 16;

}  // namespace

double CostMeter::endPause() {
  Clock::time_point now = Clock::now();
  std::chrono::duration<double> pause = now - pauseBegan_;
  std::chrono::duration<double> period = std::max(now - lastPauseEnded_, Clock::duration(1));
  lastPauseEnded_ = now;
  return pause / period;
}

HeapSizer::HeapSizer(HeapLimits limits, size_t largestMultiple)
    : limits_(limits), largestMultiple_(largestMultiple), headroomBytes_(kSmallestHeadroomBytes) {}

void HeapSizer::update(const FullCollection& collection) {
  liveBytes_ = collection.liveBytes;
  // A program that asks for a collection wants its memory back now.
  recentLiveBytes_ = collection.forced ? std::max(liveBytes_, recentLiveBytes_ - recentLiveBytes_ / 4) : liveBytes_;

  // Without a clock, every collection is taken to be dear.
  double timeShare = limits_.isRepeatable ? 1 : collection.timeShare;
  if (collection.forced && timeShare > kTargetTimeShare) headroomBytes_ *= 2;
  if (collection.forced && timeShare < kCheapTimeShare) headroomBytes_ -= headroomBytes_ / 4;
  headroomBytes_ = std::clamp(headroomBytes_, std::max(kSmallestHeadroomBytes, liveBytes_),
                              kHeadroomAllowanceBytes + largestMultiple_ * recentLiveBytes_);

  if (!isNearlyFull()) {
    futileCollections_ = 0;
  } else if (collection.forced) {
    ++futileCollections_;
  }
  givesUp_ = collection.forced && futileCollections_ >= kFutileCollectionLimit;
  // The program is about to get its OutOfMemoryError. What room is left is for its handler.
  if (givesUp_ && collection.lastResort) futileCollections_ = 0;
}

size_t HeapSizer::headroomBytes() const {
  size_t bytes = std::max(liveBytes_ + headroomBytes_, limits_.initialBytes) - liveBytes_;
  // The live size differs a little between tiers, since compiled code drops dead locals. Coarse steps hide that.
  if (limits_.isRepeatable) bytes = alignUp(bytes, std::bit_floor(bytes) / 2);
  return std::min(bytes, limits_.maximumBytes - liveBytes_);
}

bool HeapSizer::isNearlyFull() const { return limits_.maximumBytes - liveBytes_ < limits_.maximumBytes / 32; }

SoftReferences HeapSizer::softReferences(Effort effort) const {
  bool closeToMaximum = limits_.maximumBytes - liveBytes_ < limits_.maximumBytes / 10;
  return effort == Effort::LastResort || closeToMaximum ? SoftReferences::Clear : SoftReferences::Keep;
}

NurserySizer::NurserySizer(HeapLimits limits)
    : largestBytes_(std::min(kLargestNurseryBytes, limits.maximumBytes / 3)),
      smallestBytes_(std::min(std::max(kSmallestNurseryBytes, limits.initialBytes / 8), largestBytes_)),
      bytes_(smallestBytes_),
      isRepeatable_(limits.isRepeatable) {}

void NurserySizer::update(size_t survivedBytes, size_t oldBytes, double timeShare) {
  filledBytes_ += bytes_;
  if (isRepeatable_) timeShare = kTargetTimeShare;  // Neither cheap nor dear.
  // With next to no survivors a pause is a fixed cost, so a nursery that grew while the program built its data can
  // shrink again soon, and almost until that cost meets the target.
  bool isIdle = timeShare < kTargetTimeShare / 4 && survivedBytes < bytes_ / 256;
  bool cheap = timeShare < kCheapTimeShare && survivedBytes < bytes_ / 32;
  cheapCollections_ = isIdle ? cheapCollections_ + kCheapCollectionsToShrink / 4 : cheap ? cheapCollections_ + 1 : 0;
  // A dear pause in which next to nothing survived is more often a descheduled thread than a small nursery.
  bool dear = timeShare > kTargetTimeShare && (survivedBytes > bytes_ / 256 || lastWasDear_);
  lastWasDear_ = timeShare > kTargetTimeShare;
  if (dear || survivedBytes > survivorBytes()) {
    size_t forLongRun = std::min(filledBytes_ / kLongRunFills, kLongRunAllowanceBytes);
    size_t earned =
        std::min(filledBytes_ / kFillsPerDoubling, kNurseryPerKeptByte * (survivedBytes + oldBytes) + forLongRun);
    if (bytes_ <= kNurseryAllowanceBytes + earned) bytes_ = std::min(2 * bytes_, largestBytes_);
  } else if (cheapCollections_ >= kCheapCollectionsToShrink) {
    shrinkTo(bytes_ / 2);
  }
}

void NurserySizer::shrinkTo(size_t bytes) {
  bytes_ = std::clamp(bytes, smallestBytes_, bytes_);
  cheapCollections_ = 0;
}

}  // namespace ferry::gc
