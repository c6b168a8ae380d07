// A range of address space. Its pages read as zero and cost no memory until they are first written.
#pragma once

#include "gc/base/address.h"

namespace ferry {

class Reservation {
 public:
  enum class Use : uint8_t {
    Data,
    LowData,  // Addresses fit in 31 bits.
    Code,
  };

  // Throws std::bad_alloc if the system refuses the range.
  explicit Reservation(size_t bytes, Use use = Use::Data);
  ~Reservation();
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;

  Address begin() const { return begin_; }
  Address end() const { return begin_ + bytes_; }

 private:
  Address begin_;
  size_t bytes_;
};

// Gives the whole pages inside [begin, end) back to the system; they read as zero afterwards.
void releasePages(Address begin, Address end);

}  // namespace ferry
