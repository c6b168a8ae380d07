#include "vm/remote/visit.h"

#include "vm/remote/remote_call.h"

namespace ferry::vm {
namespace {

thread_local Visit* currentVisit = nullptr;

// The newest frame is left out. It is the visiting method, which has a frame on both nodes.
void describeStack(Thread& thread, Parcel& /*arguments*/, Parcel& results) {
  std::vector<CodePosition> positions;
  walkStack(thread, [&](CodePosition position) {
    positions.push_back(position);
    return true;
  });
  results.put(positions.size() - 1);
  for (CodePosition position : std::span(positions).subspan(1)) {
    results.put(position.method);
    results.put(position.bci);
  }
}

std::vector<CodePosition> framesAtHome(Thread& proxy, uint16_t home) {
  HandleScope scope(proxy);
  Parcel stack = runProcedure<&describeStack>(proxy, home, {});
  std::vector<CodePosition> positions;
  for (auto left = stack.take<size_t>(proxy); left > 0; left--) {
    positions.push_back({&stack.take<Method>(proxy), stack.take<uint32_t>(proxy)});
  }
  return positions;
}

}  // namespace

Visit::Visit() { currentVisit = this; }
Visit::~Visit() { currentVisit = nullptr; }
Visit* Visit::current() { return currentVisit; }

void walkWholeStack(Thread& thread, const std::function<bool(CodePosition)>& visit) {
  if (currentVisit == nullptr) return walkStack(thread, visit);
  std::vector<CodePosition> older = framesAtHome(thread, currentVisit->home());
  bool wantsMore = true;
  walkStack(thread, [&](CodePosition position) {
    wantsMore = visit(position);
    return wantsMore;
  });
  for (auto position = older.begin(); wantsMore && position != older.end(); ++position) wantsMore = visit(*position);
}

}  // namespace ferry::vm
