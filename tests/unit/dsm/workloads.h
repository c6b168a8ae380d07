// The three programs of Surdeanu's DISK paper, as their accesses and locks. Main runs on node 0 and makes the data, and
// threads are placed round-robin.
#pragma once

#include "tests/unit/dsm/simulator/simulator.h"

namespace ferry::dsm::sim {

// PMC: the producer writes an object, and waits until every consumer has read it.
void producerAndConsumers(Simulator& sim, uint32_t consumers, uint32_t rounds);
// JCB: each thread has adjacent rows of two grids, and a barrier follows each sweep.
void jacobi(Simulator& sim, uint32_t size, uint32_t threads, uint32_t sweeps);
// MM: a thread for each element of the product, which is an object of its own.
void matrixProduct(Simulator& sim, uint32_t size);

}  // namespace ferry::dsm::sim
