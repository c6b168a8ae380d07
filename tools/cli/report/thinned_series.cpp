#include "tools/cli/report/thinned_series.h"

#include <algorithm>
#include <utility>

#include "tools/cli/report/trace_event.h"

namespace ferry::tools::report {

void ThinnedSeries::merge(Cell& into, Cell&& other) {
  if (into.count == 0) {
    into = std::move(other);
    return;
  }
  into.startMicros = std::min(into.startMicros, other.startMicros);
  into.endMicros = std::max(into.endMicros, other.endMicros);
  into.count += other.count;
  into.totalWeight += other.totalWeight;
  if (other.heaviest.weight <= into.heaviest.weight) return;
  into.heaviest = other.heaviest;
  into.label = std::move(other.label);
}

void ThinnedSeries::add(const Sample& sample, const std::function<std::string()>& label) {
  Cell& cell = cells_[static_cast<int64_t>(sample.startMicros / sliceMicros_)];
  bool needsLabel = label && (cell.count == 0 || sample.weight > cell.heaviest.weight);
  double endMicros = sample.startMicros + sample.durationMicros;
  merge(cell, {sample.startMicros, endMicros, 1, sample.weight, sample, needsLabel ? label() : ""});
  thinTo(kMostCells);
}

void ThinnedSeries::thinTo(size_t cells) {
  while (cells_.size() > std::max<size_t>(cells, 1)) {
    for (auto& [slice, cell] : std::exchange(cells_, {})) merge(cells_[slice / 2], std::move(cell));
    sliceMicros_ *= 2;
    isThinned_ = true;
  }
}

Json ThinnedSeries::toJson() const {
  Json cells = Json::array();
  for (const auto& [slice, cell] : cells_) {
    cells.push_back({roundedMicros(cell.startMicros), roundedMicros(cell.endMicros), cell.count,
                     roundedMicros(cell.totalWeight), roundedMicros(cell.heaviest.startMicros),
                     roundedMicros(cell.heaviest.weight), cell.heaviest.companion, cell.label});
  }
  return {{"cells", std::move(cells)}, {"slice_us", isThinned_ ? sliceMicros_ : 0}};
}

}  // namespace ferry::tools::report
