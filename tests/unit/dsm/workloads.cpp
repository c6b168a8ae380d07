#include "tests/unit/dsm/workloads.h"

namespace ferry::dsm::sim {
namespace {

using Worker = std::function<Task<>(Thread&, uint32_t index)>;

Task<> startAndJoin(Simulator& sim, Thread& main, uint32_t count, const Worker& worker) {
  std::vector<Ref> threads;
  for (uint32_t index = 0; index < count; index++) {
    threads.push_back(main.allocate(kThreadObject));
    main.start(threads.back(), (index + 1) % sim.config.nodes, [=](Thread& thread) { return worker(thread, index); });
    co_await main.sleep(kLatency);
  }
  for (Ref thread : threads) co_await main.join(thread);
}

void runWorkers(Simulator& sim, uint32_t count, const Worker& worker) {
  sim.spawn(0, [=, &sim](Thread& main) { return startAndJoin(sim, main, count, worker); });
}

// The thread holds the monitor.
Task<> waitUntilAtLeast(Thread& thread, Ref object, uint32_t index, Value wanted) {
  while (true) {
    Value value = co_await thread.read(object, index);
    if (value >= wanted) break;
    co_await thread.wait(object);
  }
}

Task<> passBarrier(Thread& thread, Ref barrier, Value arrivalsWhenOpen) {
  co_await thread.enter(barrier);
  Value arrivals = co_await thread.read(barrier);
  co_await thread.write(barrier, 0, arrivals + 1);
  if (arrivals + 1 == arrivalsWhenOpen) thread.notifyAll(barrier);
  co_await waitUntilAtLeast(thread, barrier, 0, arrivalsWhenOpen);
  co_await thread.exit(barrier);
}

std::vector<Ref> makeRows(Simulator& sim, uint32_t rows, uint32_t columns) {
  std::vector<Ref> made(rows);
  for (Ref& row : made) row = sim.global({.cells = columns}, 0);
  return made;
}

}  // namespace

void producerAndConsumers(Simulator& sim, uint32_t consumers, uint32_t rounds) {
  constexpr uint32_t kRound = 0;
  constexpr uint32_t kReads = 1;
  Ref resource = sim.global({.cells = 8}, 0);
  runWorkers(sim, consumers + 1, [=](Thread& thread, uint32_t me) -> Task<> {
    for (Value round = 0; round < rounds; round++) {
      co_await thread.enter(resource);
      if (me == consumers) {
        co_await waitUntilAtLeast(thread, resource, kReads, round * consumers);
        co_await thread.write(resource, kRound, round + 1);
        thread.notifyAll(resource);
      } else {
        co_await waitUntilAtLeast(thread, resource, kRound, round + 1);
        Value reads = co_await thread.read(resource, kReads);
        co_await thread.write(resource, kReads, reads + 1);
        if ((reads + 1) % consumers == 0) thread.notifyAll(resource);
      }
      co_await thread.exit(resource);
    }
  });
}

// One element stands for its row, which is one unit.
void jacobi(Simulator& sim, uint32_t size, uint32_t threads, uint32_t sweeps) {
  std::vector<Ref> rows = makeRows(sim, 2 * size, size);
  Ref barrier = sim.global(kPlain, 0);
  runWorkers(sim, threads, [=](Thread& thread, uint32_t me) -> Task<> {
    for (uint32_t sweep = 0; sweep < sweeps; sweep++) {
      const Ref* from = &rows[sweep % 2 * size];
      const Ref* to = &rows[(sweep + 1) % 2 * size];
      for (uint32_t row = std::max(me * size / threads, 1U); row < std::min((me + 1) * size / threads, size - 1);
           row++) {
        Value sum = 0;
        for (uint32_t near = row - 1; near <= row + 1; near++) sum += co_await thread.read(from[near]);
        co_await thread.write(to[row], 0, sum);
      }
      co_await passBarrier(thread, barrier, (sweep + 1) * threads);
    }
  });
}

void matrixProduct(Simulator& sim, uint32_t size) {
  std::vector<Ref> left = makeRows(sim, size, size);
  std::vector<Ref> right = makeRows(sim, size, size);
  std::vector<Ref> product = makeRows(sim, size * size, 1);
  runWorkers(sim, size * size, [=](Thread& thread, uint32_t me) -> Task<> {
    Value sum = 0;
    for (uint32_t k = 0; k < size; k++) {
      Value factor = co_await thread.read(left[me / size], k);
      sum += factor * co_await thread.read(right[k], me % size);
    }
    co_await thread.write(product[me], 0, sum);
  });
}

}  // namespace ferry::dsm::sim
