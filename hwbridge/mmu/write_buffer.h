// What a kernel has written to one object, byte by byte. It reaches the heap only if the call succeeds.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <vector>

namespace ferry::hwbridge {

class WriteBuffer {
 public:
  bool empty() const { return pages_.empty(); }

  // Pages are made as they are needed, so a few writes to a huge array cost little.
  void write(uint64_t offset, const uint8_t* data, size_t bytes, uint64_t objectBytes) {
    while (bytes != 0) {
      uint64_t start = offset - offset % kPageBytes;
      Page& page = pages_.try_emplace(start, std::min(kPageBytes, objectBytes - start)).first->second;
      size_t piece = std::min(bytes, start + kPageBytes - offset);
      std::memcpy(&page.data[offset - start], data, piece);
      std::memset(&page.isWritten[offset - start], 1, piece);
      offset += piece;
      data += piece;
      bytes -= piece;
    }
  }

  // Calls `visit(offset, data, bytes)` for each run of written bytes within the range, in order.
  template <typename Visit>
  void forEachRun(uint64_t begin, uint64_t end, Visit visit) const {
    for (auto next = pages_.lower_bound(begin - begin % kPageBytes); next != pages_.end() && next->first < end;
         ++next) {
      const auto& [start, page] = *next;
      const uint8_t* marks = page.isWritten.data();
      const uint8_t* stop = marks + std::min<uint64_t>(page.data.size(), end - start);
      const uint8_t* first = std::min(marks + (std::max(begin, start) - start), stop);
      while ((first = findMark(first, stop, 1)) != stop) {
        const uint8_t* last = findMark(first, stop, 0);
        visit(start + (first - marks), &page.data[first - marks], static_cast<size_t>(last - first));
        first = last;
      }
    }
  }

  // Puts the written bytes over `data`, which holds the object's from `offset` on.
  void overlay(uint64_t offset, uint8_t* data, size_t bytes) const {
    forEachRun(offset, offset + bytes,
               [&](uint64_t at, const uint8_t* run, size_t count) { std::memcpy(data + (at - offset), run, count); });
  }

 private:
  static constexpr uint64_t kPageBytes = 4096;

  static const uint8_t* findMark(const uint8_t* first, const uint8_t* stop, int mark) {
    const void* found = std::memchr(first, mark, stop - first);
    return found != nullptr ? static_cast<const uint8_t*>(found) : stop;
  }

  struct Page {
    explicit Page(size_t bytes) : data(bytes), isWritten(bytes) {}
    std::vector<uint8_t> data;
    std::vector<uint8_t> isWritten;
  };

  std::map<uint64_t, Page> pages_;  // By their first offset.
};

}  // namespace ferry::hwbridge
