// An amount of an FPGA's resources, counted as `vm kernel synth` counts them for AMD's chips.
#pragma once

namespace ferry::jit::rtl {

struct Area {
  double luts = 0;  // With those that serve as RAMs and shift registers.
  double flipFlops = 0;
  double blockRams = 0;
  double dspBlocks = 0;

  Area& operator+=(const Area& other) { return *this = *this + other; }
  Area operator+(const Area& other) const {
    return {luts + other.luts, flipFlops + other.flipFlops, blockRams + other.blockRams, dspBlocks + other.dspBlocks};
  }
  Area operator*(double factor) const {
    return {luts * factor, flipFlops * factor, blockRams * factor, dspBlocks * factor};
  }
  bool fitsIn(const Area& room) const {
    return luts <= room.luts && flipFlops <= room.flipFlops && blockRams <= room.blockRams &&
           dspBlocks <= room.dspBlocks;
  }
};

}  // namespace ferry::jit::rtl
