// Loader constraints (JVMS 5.3.4). The verifier trusts names, so two classes that pass each other a value must mean the
// same class by its name, whenever each of their loaders comes to load it. No class is loaded to check that.
//
// Invariant: the loaders that are constrained together on a name have recorded at most one class for it. The master
// keeps the constraints.
#pragma once

#include "vm/loading/loader.h"

namespace ferry::vm {

// For each class in the member's descriptor. Throws LinkageError if the loaders of the two classes already disagree.
Result<void> constrainLoaders(Thread& thread, const Class& user, const Class& holder, const MemberInfo& member);

// For loaders that are being unloaded.
void forgetConstraints(const std::unordered_set<Loader*>& dead);

}  // namespace ferry::vm
