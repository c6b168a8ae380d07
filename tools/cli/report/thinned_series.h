// Samples over time, in bounded memory. Those that start in the same slice of time share a cell, and the slices double
// in length whenever there are too many cells. Samples may come in any order.
//
// Invariant: thinning keeps the count and the sum of the weights, and the heaviest sample of each cell.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "tools/cli/report/json_stream.h"

namespace ferry::tools::report {

class ThinnedSeries {
 public:
  struct Sample {
    double startMicros = 0;
    double durationMicros = 0;
    double weight = 0;
    double companion = 0;  // Kept with the heaviest sample's weight.
  };

  static constexpr size_t kMostCells = 1500;

  // `label` is called only if the sample is the heaviest of its cell so far.
  void add(const Sample& sample, const std::function<std::string()>& label = nullptr);
  void thinTo(size_t cells);
  size_t size() const { return cells_.size(); }

  // The page's `Series` type names the parts.
  Json toJson() const;

 private:
  struct Cell {
    double startMicros = 0;
    double endMicros = 0;
    uint64_t count = 0;
    double totalWeight = 0;
    Sample heaviest;
    std::string label;
  };

  static void merge(Cell& into, Cell&& other);

  std::map<int64_t, Cell> cells_;
  double sliceMicros_ = 0.001;
  bool isThinned_ = false;
};

}  // namespace ferry::tools::report
