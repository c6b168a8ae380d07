// Which cores the nodes run on.
#pragma once

#include "dsm/transport/member.h"

namespace ferry::dsm {

std::vector<unsigned> allowedCores();
// Confines the calling thread, and those that it starts.
void pinTo(const std::vector<unsigned>& cores);

// Nodes that have the same cores on one host divide them, or take turns at them if there are too few. So nodes that a
// launcher has bound apart stay as they are.
void divideCores(std::vector<Member>& members);
// Of the whole job, each counted once.
size_t countCores(const std::vector<Member>& members);

}  // namespace ferry::dsm
