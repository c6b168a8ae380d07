// What a node has changed in a unit of a primitive array: a bit for each element, then the elements whose bit is set.
//
// Whole elements are compared, so neighbours never clobber each other and two racing writes never mix their bytes.
// The elements end where the contents end. What a host puts before them is the same in every copy.
#pragma once

#include "dsm/protocol/ids.h"

namespace ferry::dsm {

// Empty if nothing has changed.
Bytes diffOf(const Bytes& before, const Bytes& after, size_t elementBytes);
// Does it fit contents of this size, and change only the elements, which are the last `unitBytes` of those?
bool isDiffOf(const Bytes& diff, size_t contentsBytes, size_t unitBytes, size_t elementBytes);
void applyDiff(const Bytes& diff, Bytes& contents, size_t elementBytes);

}  // namespace ferry::dsm
