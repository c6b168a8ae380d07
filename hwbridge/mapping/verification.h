// Compares what a kernel would do to the heap with what the Java body then does.
//
// The kernel's writes are compared with what the body leaves in those places. To find what Java writes and the kernel
// does not, objects are copied before the body runs.
#pragma once

#include <map>

#include "hwbridge/manifest/manifest.h"
#include "hwbridge/mmu/held_objects.h"

namespace ferry::hwbridge {

// Both errors are shares of the largest value that the Java body leaves in a written array.
struct Accuracy {
  Tolerance tolerance;
  double promisedError;                 // By the manifest, for floating-point values. It adds to the tolerance.
  std::optional<double> requiredError;  // By the method. It caps the sum.
};

// Each function may throw a KernelFault, if it reaches too many objects.
class Expectation {
 public:
  struct Change {
    std::string text;
    bool isShared;  // With other nodes, whose threads may have made it.
  };

  Expectation(HeldObjects& objects, const Accuracy& accuracy);

  // Before the Java body runs. Copies what the held objects reach, the nearest first, as far as the budget goes.
  void copyReachable(uint64_t budgetBytes, bool includesShared);

  // After it has run. Both results are encoded as for a device. Names the first difference, if there is one.
  std::optional<std::string> compare(vm::BasicType resultType, uint64_t kernelResult, uint64_t javaResult);
  // After that: a change to a copied object, in a place that the kernel did not write. Unshared objects come first.
  std::optional<Change> findOtherChange();
  // Where the difference that either has named last lies, as the kernel sees it. 0 for the result.
  FerryAddress placeOfDifference() const { return placeOfDifference_; }
  // Puts the kernel's numbers wherever `compare` found them near to Java's, but not the same.
  void storeApproximations();

 private:
  using Image = std::vector<uint8_t>;

  struct Approximation {
    const HeldObject* holder;
    Cell cell;
    uint64_t bits;
  };

  Image imageOf(const HeldObject& held, uint64_t begin, uint64_t end);
  Image imageOf(const HeldObject& held) { return imageOf(held, 0, held.cells.bytes()); }
  void noteResults(const HeldObject& held, uint64_t begin, uint64_t end);
  void findLargestResults(const HeldObject* newArray);
  // The images begin at the offset `begin`.
  std::optional<std::string> compareImages(const HeldObject& held, uint64_t begin, const Image& kernels,
                                           const Image& javas);
  std::optional<std::string> compareWrites(const HeldObject& held);
  std::optional<std::string> compareNewArrays(FerryAddress kernels, FerryAddress javas);
  std::optional<std::string> compareNewRows(const HeldObject& wanted, const Image& kernels);
  bool agree(vm::BasicType type, uint64_t kernels, uint64_t javas) const;
  std::string difference(std::string_view place, vm::BasicType type, uint64_t kernels, uint64_t javas);
  std::string show(vm::BasicType type, uint64_t bits);

  HeldObjects& objects_;
  Accuracy accuracy_;
  FerryAddress placeOfDifference_ = 0;
  size_t heldBeforeBody_ = 0;
  long double largestFloating_ = 0;
  long double largestInteger_ = 0;
  std::map<FerryAddress, Image> copies_;
  std::vector<Approximation> approximations_;
};

}  // namespace ferry::hwbridge
