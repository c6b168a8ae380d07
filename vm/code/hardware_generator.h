// The seam between the JIT's third back end, which turns a method into RTL, and the part that runs kernels. The one
// gives the files of an ordinary kernel's folder, and knows nothing of what becomes of them.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <variant>

#include "vm/objects/class.h"
#include "vm/threads/thread.h"

namespace ferry::vm {

struct FpgaResources {
  double luts = 0;
  double flipFlops = 0;
  double blockRams = 0;
  double dspBlocks = 0;
};

struct HardwareRequest {
  Method* method = nullptr;
  // Of a typical call, in a frame. They suggest classes and sizes. Null if the program is not running.
  const Slot* arguments = nullptr;
  double clockHertz = 0;
  FpgaResources budget;
  std::optional<unsigned> lanes;       // The most for each loop. By default, as many as promise to pay.
  std::optional<double> allowedError;  // As the method requires it.
  double memoryLatencySeconds = 0;     // Of the memory in which the data is likely to be.
};

struct GeneratedKernel {
  std::map<std::string, std::string> files;  // By name. One is kernel.toml.
  std::set<std::string> libraryFiles;        // Those of jit/rtl/library that belong beside them.
  std::string explanation;                   // Of each loop's speed, in lines.
  FpgaResources estimate;
  unsigned lanes = 1;  // Of the loop that has most.
};

struct HardwareRefusal {
  std::string text;  // The source line, the reason and what to change.
  // The method needs a class that the program has yet to initialise, so a later request may succeed.
  bool isTemporary = false;
};

using HardwareResult = std::variant<GeneratedKernel, HardwareRefusal>;

// Loads the back end's library at the first call. It loads and links what the method needs, and so may collect.
HardwareResult generateHardware(Thread& thread, const HardwareRequest& request);

// The one function that the library exports.
extern "C" void ferryGenerateHardware(Thread& thread, const HardwareRequest& request, HardwareResult& result);

// --- What generated kernels ask of the MMU. docs/kernels.md describes it for those who write RTL. ---

constexpr uint64_t kKernelLengthOffset = uint64_t{1} << 39;
constexpr uint64_t kKernelClassOffset = kKernelLengthOffset + 64;

// How a kernel knows a class: a hash of its name, which is the same in every run.
uint32_t kernelTagOf(const Class& type);

// A read at such an address makes an array, and gives its address.
//
//   [ 1 0 | is scratch : 1 | element type : 3 | rows + 1, or 0 for one dimension : 24 | length : 28 | 0 : 6 ]
struct KernelAllocation {
  static constexpr std::string_view kElementTypes = "ZBCSIJFD";
  static constexpr unsigned kLengthShift = 6, kLengthBits = 28;
  static constexpr unsigned kRowsShift = 34, kRowsBits = 24;
  static constexpr unsigned kTypeShift = 58, kScratchShift = 61, kMarkShift = 62;
  static constexpr uint64_t kMark = 0b10;

  // Without the sizes.
  static uint64_t addressFor(BasicType element, bool isScratch) {
    return kMark << kMarkShift | uint64_t{isScratch} << kScratchShift |
           kElementTypes.find(static_cast<char>(element)) << kTypeShift;
  }
};

}  // namespace ferry::vm
