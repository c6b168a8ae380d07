#include "vm/diagnostics/allocation_sites.h"

#include <fmt/core.h>

#include <mutex>
#include <set>
#include <vector>

#include "vm/diagnostics/object_trace.h"
#include "vm/objects/class.h"
#include "vm/threads/stack_walk.h"

namespace ferry::vm {
namespace {

std::mutex mutex;
std::set<std::string> sites;
std::vector<const std::string*> sitesBySerial;

}  // namespace

std::string programLineOf(Thread& thread) {
  std::string line;
  walkStack(thread, [&](CodePosition position) {
    const Method& method = *position.method;
    if (method.holder->isPartOfJdk() || method.isHidden()) return true;
    std::string_view file = method.holder->file->sourceFile();
    int number = method.lineNumber(position.bci);
    line = file.empty() || number < 0 ? fmt::format("{}(bytecode {})", method.qualifiedName(), position.bci)
                                      : fmt::format("{}({}:{})", method.qualifiedName(), file, number);
    return false;
  });
  return line;
}

void recordSite(Thread& thread, Object* object) {
  std::string line = programLineOf(thread);
  if (line.empty()) return;
  uint32_t serial = serialOf(object);
  std::scoped_lock lock(mutex);
  if (serial >= sitesBySerial.size()) sitesBySerial.resize(serial + 1);
  sitesBySerial[serial] = &*sites.insert(std::move(line)).first;
}

std::string siteOf(Object* object) {
  const gc::SideRecord* record = gc::findSideRecord(object);
  std::scoped_lock lock(mutex);
  if (record == nullptr || record->serial >= sitesBySerial.size()) return "";
  const std::string* site = sitesBySerial[record->serial];
  return site != nullptr ? *site : "";
}

}  // namespace ferry::vm
