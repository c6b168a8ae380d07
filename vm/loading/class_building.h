// The steps that defining a class and importing one have in common.
#pragma once

#include <optional>

#include "vm/loading/loader.h"

namespace ferry::vm {

// From the JDK's image, or from ferry.jar.
std::optional<std::vector<uint8_t>> readBootClass(std::string_view name);

// Each takes a class whose supertypes are in place, and gives it its members and its hub, or throws
// OutOfMemoryError.
// This one needs its file too. Without `methodIds`, its methods get new ones. Returns those that they override.
Result<std::vector<Method*>> buildClass(Thread& thread, Class& type, std::span<const uint32_t> methodIds = {});
Result<void> buildArrayClass(Thread& thread, Class& type, Class& component);
Result<void> buildPrimitiveClass(Thread& thread, Class& type, BasicType basicType);

// Of those that have a class file.
struct ClassCounts {
  std::atomic<int64_t> loaded = 0;
  std::atomic<int64_t> unloaded = 0;
};
inline constinit ClassCounts classCounts;

// Tells the extensions and the trace.
void announceClass(Thread& thread, Class& type);

}  // namespace ferry::vm
