#include "dsm/protocol/directory.h"

namespace ferry::dsm {

void Directory::on(NodeId from, const Request& request) {
  require(context_.isDirectoryOf(request.unit) && request.requester == from);
  forward(request);
}

void Directory::forward(const Request& request) {
  if (auto lock = locked_.find(request.unit); lock != locked_.end()) return lock->second.push_back(request);
  Record& record = context_.record(request.unit);
  require(record.lastOwner != request.requester);
  context_.send(record.lastOwner, Forward{request});
  if (!request.access.writes) return;
  record.lastOwner = request.requester;
  if (context_.config.directory == DirectoryKind::Master) locked_.try_emplace(request.unit);
}

void Directory::on(NodeId from, const UnlockRecord& unlock) {
  auto lock = locked_.extract(unlock.unit);
  require(!lock.empty() && context_.record(unlock.unit).lastOwner == from);
  for (const Request& request : lock.mapped()) forward(request);
}

void Directory::on(NodeId from, const TokenRequest& request) {
  require(context_.isDirectoryOf(request.object));
  Record& record = context_.record(request.object);
  require(record.lastLocker != from);
  context_.send(record.lastLocker, TokenForward{request.object, from});
  record.lastLocker = from;
}

}  // namespace ferry::dsm
