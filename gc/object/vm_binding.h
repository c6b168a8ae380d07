// All that a collector asks of the VM. Every call is made while the mutators are stopped.
#pragma once

#include <cstdint>

#include "gc/object/object.h"

namespace ferry::gc {

// One of the memories that a heap is spread over.
using MemoryId = uint8_t;
constexpr MemoryId kHostMemory = 0;

class RootVisitor {
 public:
  // Keeps *slot alive and updates it. The slot may hold null, and may be visited more than once.
  virtual void visit(Object** slot) = 0;
  // If so, a root that refers to an old object may be left out.
  virtual bool keepsOldObjects() const { return false; }

 protected:
  ~RootVisitor() = default;
};

class WeakVisitor {
 public:
  // Where the object is now, or null if it has died.
  virtual Object* survivor(Object* object) = 0;
  // A young collection leaves old objects alone. After any other, all objects are old.
  virtual bool isYoungCollection() const = 0;
  // Of a survivor.
  virtual bool isOld(Object* object) const = 0;

 protected:
  ~WeakVisitor() = default;
};

// The fields of java.lang.ref.Reference.
struct ReferenceFields {
  uint32_t referentOffset = 0;
  uint32_t nextOffset = 0;        // A FinalReference keeps its referent; the collector retires it with next = itself.
  uint32_t discoveredOffset = 0;  // Links the pending list. An ordinary strong field.
};

class VmBinding {
 public:
  virtual void visitRoots(RootVisitor& visitor) = 0;
  // Called once a trace is over, finalizable objects included. The side records are one of the tables.
  virtual void sweepWeakTables(WeakVisitor& visitor) = 0;
  virtual ReferenceFields referenceFields() = 0;
  // The head of the list of references to enqueue, which the collector prepends to. The VM reports it as a root.
  virtual Object** pendingReferences() = 0;
  // Told, after a trace, of each survivor that changed memory.
  virtual void objectMigrated(Object* /*object*/, MemoryId /*from*/, MemoryId /*to*/) {}

 protected:
  ~VmBinding() = default;
};

}  // namespace ferry::gc
