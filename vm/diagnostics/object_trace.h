// What --trace=gc says about single objects. Without a filter, that is each move between memories. With one, it is
// the fate of every object of a matching class, in every collection and under any plan.
#pragma once

#include <string>

#include "gc/object/side_record.h"

namespace ferry::vm {

// A number that names the object in all traces, wherever it moves. Thread-safe.
uint32_t serialOf(gc::Object* object);
// "host", "fpga", "fpga2", ...
std::string memoryName(gc::MemoryId memory);

// The world is stopped for all three.
void traceObjectsBeforeCollection(gc::VmBinding& binding);
void traceMigration(gc::Object* object, gc::MemoryId from, gc::MemoryId to);
void traceObjectsAfterCollection();

}  // namespace ferry::vm
