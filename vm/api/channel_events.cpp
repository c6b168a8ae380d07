#include "vm/api/channel_events.h"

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

Kind openKind{"open", {"channels", "opened"}};
Kind sendKind{"send", {"channels", "sends"}};
Kind closeKind{"close", {"channels", "closed"}};
Kind translationKind{"translate", {"channels", "translations"}};
Kind faultKind{"fault", {"channels", "faults"}};
Kind swapInKind{"swap-in", {"channels", "swap_ins"}};
Kind swapOutKind{"swap-out", {"channels", "swaps"}};
Kind stallKind{"stall", {"channels", "stalls"}};
Kind failureKind{"fail", {"channels", "failures"}};
Kind moveKind{"move", {"channels", "moves"}};
Kind cacheHitKind{"cache-hit", {"channels", "cache_hits"}};
Kind recallKind{"recall", {"channels", "recalls"}};

Kind& kindOf(ChannelEvent event) {
  switch (event) {
    case ChannelEvent::Open: return openKind;
    case ChannelEvent::Send: return sendKind;
    case ChannelEvent::Close: return closeKind;
    case ChannelEvent::Translation: return translationKind;
    case ChannelEvent::Fault: return faultKind;
    case ChannelEvent::SwapIn: return swapInKind;
    case ChannelEvent::SwapOut: return swapOutKind;
    case ChannelEvent::Stall: return stallKind;
    case ChannelEvent::Failure: return failureKind;
    case ChannelEvent::Move: return moveKind;
    case ChannelEvent::CacheHit: return cacheHitKind;
    case ChannelEvent::Recall: return recallKind;
  }
  __builtin_unreachable();
}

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
  Kind& kind = kindOf(event);
  kind.total.add();
  if (event == ChannelEvent::Translation) busiestTable.add();
  if (!tracing(Topic::Channel)) return;
  std::string name = fmt::format("{}:{:x}", address >> api::kIndexBits, address % (uint64_t{1} << api::kIndexBits));
  emit(Topic::Channel, kind.name, {}, {{"address", name}, {"peer", peer}});
}

}  // namespace ferry::vm
