#include "gc/object/side_table.h"

#include <algorithm>
#include <deque>
#include <mutex>
#include <span>

#include "gc/base/reservation.h"

namespace ferry::gc {
namespace {

std::mutex reserving;
std::atomic<UntypedSideTable*> firstTable = nullptr;

}  // namespace

Address UntypedSideTable::reserve() {
  std::scoped_lock lock(reserving);
  if (entries_ == 0) {
    static auto& reservations = *new std::deque<Reservation>;
    entries_ = reservations.emplace_back(kMaxSideRecords * entryBytes_).begin();
    next_ = firstTable;
    firstTable = this;
  }
  return entries_;
}

void UntypedSideTable::clearEntries(size_t index) {
  for (UntypedSideTable* table = firstTable; table != nullptr; table = table->next_) {
    std::span entry(pointerAt<uint8_t>(table->entries_ + index * table->entryBytes_), table->entryBytes_);
    // Writing to an entry that was never used would commit its page.
    if (std::ranges::any_of(entry, [](uint8_t byte) { return byte != 0; })) std::ranges::fill(entry, 0);
  }
}

}  // namespace ferry::gc
