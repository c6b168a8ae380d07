#include "gc/plan/reference_processor.h"
#include "gc/object/side_record.h"

#include <utility>

namespace ferry::gc {

bool ReferenceProcessor::discover(Object* reference) {
  if (isShared(*referentSlot(reference))) return false;  // Another node may still reach it.
  switch (reference->layout().strength) {
    case Strength::Strong: return false;
    case Strength::Soft:
      if (soft_ == SoftReferences::Keep) return false;
      [[fallthrough]];
    case Strength::Weak: weak_.push_back(reference); break;
    case Strength::Final:
      if (*reference->at<Object*>(fields_.nextOffset) != nullptr) return false;
      final_.push_back(reference);
      break;
    case Strength::Phantom: phantom_.push_back(reference); break;
  }
  return true;
}

void ReferenceProcessor::process(Tracer& tracer) {
  // Reviving finalizable objects can discover more references of every kind.
  while (!weak_.empty() || !final_.empty()) {
    clearDead(tracer, weak_);
    reviveFinalizable(tracer);
  }
  clearDead(tracer, phantom_);
}

bool ReferenceProcessor::updateIfAlive(Tracer& tracer, Object* reference) {
  Object* survivor = tracer.survivor(*referentSlot(reference));
  if (survivor != nullptr) tracer.store(referentSlot(reference), survivor);
  return survivor != nullptr;
}

void ReferenceProcessor::clearDead(Tracer& tracer, std::vector<Object*>& references) {
  for (Object* reference : references) {
    if (updateIfAlive(tracer, reference)) continue;
    *referentSlot(reference) = nullptr;
    makePending(tracer, reference);
  }
  references.clear();
}

void ReferenceProcessor::reviveFinalizable(Tracer& tracer) {
  // All are judged before any is revived, so objects that reach one another are finalized together.
  std::vector<Object*> due = std::exchange(final_, {});
  std::erase_if(due, [&](Object* reference) { return updateIfAlive(tracer, reference); });
  for (Object* reference : due) {
    tracer.store(referentSlot(reference), tracer.keepAlive(*referentSlot(reference)));
    tracer.store(reference->at<Object*>(fields_.nextOffset), reference);
    makePending(tracer, reference);
  }
}

void ReferenceProcessor::makePending(Tracer& tracer, Object* reference) {
  Object** head = vm_.pendingReferences();
  tracer.store(reference->at<Object*>(fields_.discoveredOffset), *head);
  *head = reference;
}

}  // namespace ferry::gc
