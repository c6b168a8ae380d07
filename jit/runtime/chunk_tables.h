// How compiled code finds the guard bits of an array's chunks without a call. It reads what gc::chunksAreOpen does:
//
//   if (status & kOwnRecordMask) == kSideRecordBit:
//     table = sideDetails[status >> kStatusPayloadShift].chunkStates        null if the object has no chunks
//
// Invariant: once an array has a table, it keeps that table for life. So a loop may hold on to its address.
#pragma once

#include "gc/object/side_record.h"
#include "jit/ir/graph.h"

namespace ferry::jit {

// With the top bit set as well, the payload is not the index of a side record.
constexpr uint32_t kOwnRecordMask = gc::kSideRecordBit | gc::kMemberBit;
constexpr size_t kChunkTableOffset = offsetof(gc::Details, chunkStates);
static_assert(sizeof(gc::Details::chunkStates) == sizeof(void*));

inline bool mayHaveChunks(const MemoryAccess& access) { return !isFieldAlias(access.alias); }

// Unsafe's accesses may be unaligned.
inline bool maySpanTwoChunks(const MemoryAccess& access) { return access.isPinned && access.bytes() > 1; }

}  // namespace ferry::jit
