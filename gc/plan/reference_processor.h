// Soft, weak, final and phantom references. Tracing skips their referents and reports the references here; once it
// is over, they are settled from the strongest kind to the weakest.
//
// Invariant: a reference joins the pending list once. Its referent is then null or, if final, held strongly.
#pragma once

#include <vector>

#include "gc/object/vm_binding.h"

namespace ferry::gc {

// What reference processing needs from a collection in progress.
class Tracer : public WeakVisitor {
 public:
  // Keeps `object` and all that it reaches alive, and returns where it is now.
  virtual Object* keepAlive(Object* object) = 0;
  // Stores into a surviving object, keeping the plan's remembered set right.
  virtual void store(Object** slot, Object* value) = 0;

 protected:
  ~Tracer() = default;
};

enum class SoftReferences : uint8_t { Keep, Clear };

class ReferenceProcessor {
 public:
  ReferenceProcessor(VmBinding& vm, SoftReferences soft) : vm_(vm), fields_(vm.referenceFields()), soft_(soft) {}

  Object** referentSlot(Object* reference) const { return reference->at<Object*>(fields_.referentOffset); }

  // Takes on a surviving reference whose referent may die. False if the referent is to be traced like any field.
  bool discover(Object* reference);
  // Everything strongly reachable has been traced.
  void process(Tracer& tracer);

 private:
  bool updateIfAlive(Tracer& tracer, Object* reference);
  void clearDead(Tracer& tracer, std::vector<Object*>& references);
  void reviveFinalizable(Tracer& tracer);
  void makePending(Tracer& tracer, Object* reference);

  VmBinding& vm_;
  ReferenceFields fields_;
  SoftReferences soft_;
  std::vector<Object*> weak_;  // With the soft ones, when those are to be cleared.
  std::vector<Object*> final_;
  std::vector<Object*> phantom_;
};

}  // namespace ferry::gc
