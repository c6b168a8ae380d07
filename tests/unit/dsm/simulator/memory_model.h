// The judge of every access. It knows nothing of nodes or messages: only who wrote what, and what happens before what.
//
// With a single writer, the writes to one cell have one order, and a cell remembers which of them it holds. So:
//   - no read may see a write if a later one happens before that read;
//   - a synchronizing read sees the last write made before it began, or a later one (it is linearizable);
//   - a write replaces the last write, or else one has been lost.
// Where there may be several writers, racing writes have no order. "Later" then means "after, in happens-before".
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace ferry::dsm::sim {

using Value = uint32_t;

struct Cell {
  Value value = 0;
  uint32_t write = 0;  // Counts from 1; 0 is the default value.
};

// For each thread, how many of its writes happen before some point.
class VectorClock {
 public:
  uint32_t operator[](size_t thread) const { return thread < counts_.size() ? counts_[thread] : 0; }

  void tick(size_t thread) {
    counts_.resize(std::max(counts_.size(), thread + 1));
    counts_[thread]++;
  }

  void join(const VectorClock& other) {
    counts_.resize(std::max(counts_.size(), other.counts_.size()));
    for (size_t thread = 0; thread < other.counts_.size(); thread++) {
      counts_[thread] = std::max(counts_[thread], other.counts_[thread]);
    }
  }

 private:
  std::vector<uint32_t> counts_;
};

// Of one cell.
class History {
 public:
  explicit History(bool mayHaveSeveralWriters) : mayHaveSeveralWriters_(mayHaveSeveralWriters) {}

  uint32_t lastWrite() const { return writes_.size(); }

  bool mayRead(Cell seen, const VectorClock& reader) const {
    return std::none_of(writes_.begin() + seen.write, writes_.end(), [&](const Write& later) {
      return reader[later.thread] >= later.count && replaces(later, seen);
    });
  }

  // Of the first `writes`.
  bool isNewest(Cell seen, uint32_t writes) const {
    return seen.write >= writes || std::none_of(writes_.begin() + seen.write, writes_.begin() + writes,
                                                [&](const Write& later) { return replaces(later, seen); });
  }
  bool isNewest(Cell seen) const { return isNewest(seen, lastWrite()); }

  bool mayReplace(Cell seen, bool synchronizes) const {
    return (mayHaveSeveralWriters_ && !synchronizes) || isNewest(seen);
  }

  void acquire(Cell seen, VectorClock& reader) const {
    if (seen.write != 0) reader.join(writes_[seen.write - 1].released);
  }

  Cell write(Value value, size_t thread, VectorClock& writer, bool releases) {
    writer.tick(thread);
    Write next{thread, writer[thread], releases, writer, writes_.empty() ? VectorClock() : writes_.back().released};
    if (releases) next.released.join(writer);
    writes_.push_back(std::move(next));
    return {value, lastWrite()};
  }

 private:
  struct Write {
    size_t thread;
    uint32_t count;
    bool synchronizes;
    VectorClock clock;
    VectorClock released;  // By this write and all before it.
  };

  bool replaces(const Write& later, Cell seen) const {
    if (!mayHaveSeveralWriters_ || seen.write == 0 || later.synchronizes) return true;
    const Write& earlier = writes_[seen.write - 1];
    return earlier.synchronizes || later.clock[earlier.thread] >= earlier.count;
  }

  bool mayHaveSeveralWriters_;
  std::vector<Write> writes_;
};

}  // namespace ferry::dsm::sim
