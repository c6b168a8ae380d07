// --verify-kernels: compares what a kernel would do with what the Java body then does.
//
// It covers all that the arguments reach, so it also finds what Java writes and the kernel does not.
#pragma once

#include "hwbridge/kernel/manifest.h"
#include "hwbridge/mmu/held_objects.h"

namespace ferry::hwbridge {

class Expectation {
 public:
  // Copies every object that those in `objects` reach, with the kernel's writes applied. May throw a KernelFault.
  // A floating-point value may also be off by `error` times the largest that the Java body leaves in a written array.
  Expectation(HeldObjects& objects, Tolerance tolerance, double error);

  // After the Java body has run. Both results are encoded as for a device. Names the first difference, if there is one.
  std::optional<std::string> compare(vm::BasicType resultType, uint64_t kernelResult, uint64_t javaResult,
                                     bool resultIsNewArray);

 private:
  using Image = std::vector<uint8_t>;

  Image imageOf(const HeldObject& held);
  void noteResults(const HeldObject& held);
  std::optional<std::string> compareImages(const HeldObject& held, const Image& kernels, const Image& javas);
  std::optional<std::string> compareNewArrays(FerryAddress kernels, FerryAddress javas);
  bool agree(vm::BasicType type, uint64_t kernels, uint64_t javas) const;
  std::string difference(std::string_view place, vm::BasicType type, uint64_t kernels, uint64_t javas);
  std::string show(vm::BasicType type, uint64_t bits);

  HeldObjects& objects_;
  Tolerance tolerance_;
  double error_;
  long double largestResult_ = 0;
  std::vector<Image> images_;  // In the order of the handles.
};

}  // namespace ferry::hwbridge
