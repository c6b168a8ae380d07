// Comparing a unit with contents that were packed earlier, or on another node.
//
// A diff is a payload. Its plain bytes are a list of changes, each [ index of a member, or 0 | offset | size | bytes ].
// A size of zero stands for the payload's next reference. Whole fields and elements are compared, so neighbours never
// clobber each other, and two racing writes never mix their bytes.
//
// These are as in Host. The caller has the shared heap's lock.
#pragma once

#include "dsm/heap/marshalling.h"

namespace ferry::dsm {

Diff diffUnit(UnitId unit, ByteSpan twin, SharedObjects& objects, const AbsentReferences& absent);
void mergeDiff(const Diff& diff, const SharedObjects& objects, AbsentReferences& absent);
bool changesReferences(const Copy& copy, const SharedObjects& objects, const AbsentReferences& absent);

}  // namespace ferry::dsm
