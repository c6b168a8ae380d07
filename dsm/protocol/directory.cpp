#include "dsm/protocol/directory.h"

#include "gc/base/assert.h"

namespace ferry::dsm {

void Directory::on(const Request& request) {
  if (auto lock = locked_.find(request.unit); lock != locked_.end()) return lock->second.push_back(request);
  Record& record = context_.record(request.unit);
  FERRY_ASSERT(record.lastOwner != request.requester);
  context_.send(record.lastOwner, Forward{request});
  if (!request.access.writes) return;
  record.lastOwner = request.requester;
  if (context_.config.directory == DirectoryKind::Master) locked_.try_emplace(request.unit);
}

void Directory::on(const UnlockRecord& unlock) {
  auto lock = locked_.extract(unlock.unit);
  FERRY_ASSERT(lock);
  for (const Request& request : lock.mapped()) on(request);
}

void Directory::on(NodeId from, const TokenRequest& request) {
  Record& record = context_.record(request.object);
  FERRY_ASSERT(record.lastLocker != from);
  context_.send(record.lastLocker, TokenForward{request.object, from});
  record.lastLocker = from;
}

}  // namespace ferry::dsm
