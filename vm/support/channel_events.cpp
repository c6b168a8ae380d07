#include "vm/support/channel_events.h"

#include <fmt/format.h>

#include <algorithm>

#include "vm/support/events.h"
#include "vm/support/stats.h"

namespace ferry::vm {
namespace {

struct Kind {
  std::string_view name;
  Counter total;
};

// In the order of ChannelEvent.
Kind kinds[] = {
    {"open", {"channels", "opened"}},          {"send", {"channels", "sends"}},
    {"close", {"channels", "closed"}},         {"translate", {"channels", "translations"}},
    {"fault", {"channels", "faults"}},         {"swap-in", {"channels", "swap_ins"}},
    {"swap-out", {"channels", "swaps"}},       {"stall", {"channels", "stalls"}},
    {"fail", {"channels", "failures"}},        {"move", {"channels", "moves"}},
    {"cache-hit", {"channels", "cache_hits"}}, {"recall", {"channels", "recalls"}},
};

// The most translations that any one node has made.
class BusiestTable final : public Statistic {
 public:
  BusiestTable() : Statistic("channels", "busiest_node_translations") {}

  void add() { own_.fetch_add(1, std::memory_order_relaxed); }
  Reading read() const override { return std::max(own_.load(), others_); }
  void merge(double reading) override { others_ = std::max(others_, static_cast<uint64_t>(reading)); }

 private:
  std::atomic<uint64_t> own_ = 0;
  uint64_t others_ = 0;
} busiestTable;

}  // namespace

void noteChannelEvent(ChannelEvent event, uint64_t address, unsigned peer) {
  Kind& kind = kinds[static_cast<size_t>(event)];
  kind.total.add();
  if (event == ChannelEvent::Translation) busiestTable.add();
  if (!tracing(Topic::Channel)) return;
  std::string name = fmt::format("{}:{:x}", address >> kChannelIndexBits, address % (uint64_t{1} << kChannelIndexBits));
  emit(Topic::Channel, kind.name, {}, {{"address", name}, {"peer", peer}});
}

}  // namespace ferry::vm
