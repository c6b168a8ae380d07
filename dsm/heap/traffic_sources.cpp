#include "dsm/heap/traffic_sources.h"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>
#include <set>

#include "vm/diagnostics/allocation_sites.h"

namespace ferry::dsm {
namespace {

// A node's report must fit in a frame.
constexpr size_t kMostReportedObjects = 50'000;
constexpr size_t kMostReportedUnits = 500;
constexpr size_t kMostListed = 20;
// A node that changes a unit less often only fills it or hands it on.
constexpr uint32_t kFewestChanges = 3;
// Of a falsely shared unit's changes, at most this share is to bytes that another node changes more often.
constexpr double kMostContestedShare = 0.1;
// A site is blamed if that explains this share of its copies. A change may be sent twice: to read, and to write.
constexpr double kLeastFalseShare = 0.2;

// With global ids for references, which a collection leaves alone.
Bytes contentsOf(const Piece& piece) {
  Bytes contents(piece.object->at<uint8_t>(piece.begin), piece.object->at<uint8_t>(piece.end));
  piece.forEachReference([&](size_t offset) {
    Object* target = *piece.object->at<Object*>(offset);
    uint64_t id = target != nullptr && gc::isShared(target) ? idOf(target).bits : 0;
    std::memcpy(&contents[offset - piece.begin], &id, sizeof id);
  });
  return contents;
}

template <typename Map, typename Weigh>
std::vector<const typename Map::value_type*> heaviest(const Map& entries, size_t most, Weigh weigh) {
  std::vector<const typename Map::value_type*> ranked;
  for (const auto& entry : entries) {
    if (weigh(entry.second) > 0) ranked.push_back(&entry);
  }
  std::ranges::sort(ranked, std::greater(), [&](const auto* entry) { return weigh(entry->second); });
  ranked.resize(std::min(ranked.size(), most));
  return ranked;
}

}  // namespace

std::string describe(const Object* object) {
  std::string name = vm::sourceTypeName(namedClassOf(object).descriptor());
  return vm::Hub::of(object).staticsOf != nullptr ? "the statics of " + name : name;
}

TrafficSources::Source& TrafficSources::sourceOf(Object* object) {
  auto [entry, isNew] = sources_.try_emplace(idOf(object));
  // Statics are made by whichever line first needs their class.
  if (isNew) entry->second = {describe(object), vm::Hub::of(object).staticsOf == nullptr ? vm::siteOf(object) : ""};
  return entry->second;
}

void TrafficSources::addCopy(Object* object, size_t bytes) {
  Source& source = sourceOf(object);
  source.copies++;
  source.bytes += bytes;
}

void TrafficSources::addHandOff(Object* object) { sourceOf(object).handOffs++; }

void TrafficSources::noteReceived(UnitId id, const Piece& piece) { lastContents_[id] = contentsOf(piece); }

void TrafficSources::noteSent(UnitId id, const Piece& piece) {
  Bytes now = contentsOf(piece);
  Bytes before = std::exchange(lastContents_[id], now);
  if (before.size() != now.size() || before == now) return;
  std::vector<Changes>& writers = writersByUnit_[id];
  if (writers.empty()) writers.push_back({idOf(piece.object), 0, std::vector<uint32_t>(now.size())});
  writers[0].sends++;
  for (size_t offset = 0; offset < now.size(); offset++)
    writers[0].byByte[offset] += before[offset] != now[offset] ? 1 : 0;
}

void TrafficSources::write(Writer& out) const {
  auto objects =
      heaviest(sources_, kMostReportedObjects, [](const Source& each) { return each.copies + each.handOffs; });
  out.number(objects.size());
  for (const auto* entry : objects) {
    const auto& [id, source] = *entry;
    out.number(id.bits);
    out.text(source.className);
    out.text(source.site);
    for (uint64_t count : {source.copies, source.bytes, source.handOffs}) out.number(count);
  }
  auto units = heaviest(writersByUnit_, kMostReportedUnits, [](const std::vector<Changes>& writers) {
    return writers[0].sends >= kFewestChanges ? writers[0].sends : 0;
  });
  out.number(units.size());
  for (const auto* entry : units) {
    const Changes& changes = entry->second[0];
    for (uint64_t number : {entry->first.bits, changes.object.bits, uint64_t{changes.sends}}) out.number(number);
    out.numbers(changes.byByte);
  }
}

void TrafficSources::merge(Reader& in) {
  for (size_t left = in.number(); left > 0; left--) {
    Source& source = sources_[{in.number()}];
    source.className = in.text();
    if (std::string_view site = in.text(); !site.empty()) source.site = site;
    for (uint64_t* count : {&source.copies, &source.bytes, &source.handOffs}) *count += in.number();
  }
  for (size_t left = in.number(); left > 0; left--) {
    std::vector<Changes>& writers = writersByUnit_[{in.number()}];
    writers.push_back({{in.number()}, in.number<uint32_t>(), in.numbers()});
  }
}

bool TrafficSources::areApart(const std::vector<Changes>& writers) {
  double all = 0;
  double contested = 0;
  std::set<const Changes*> leaders;
  for (size_t offset = 0; offset < writers[0].byByte.size(); offset++) {
    auto changesOf = [&](const Changes& writer) { return offset < writer.byByte.size() ? writer.byByte[offset] : 0; };
    const Changes& leader = *std::ranges::max_element(writers, {}, changesOf);
    if (changesOf(leader) != 0) leaders.insert(&leader);
    for (const Changes& writer : writers) {
      all += changesOf(writer);
      if (&writer != &leader) contested += changesOf(writer);
    }
  }
  return leaders.size() > 1 && contested <= kMostContestedShare * all;
}

void TrafficSources::describeIn(nlohmann::ordered_json& document) const {
  std::map<UnitId, uint64_t> falseSends;
  for (const auto& [unit, writers] : writersByUnit_) {
    if (!areApart(writers)) continue;
    for (const Changes& writer : writers) falseSends[writer.object] += writer.sends;
  }
  // Compiled code records no site. But if all the known objects of one of the program's classes have the same one, so
  // will the others.
  std::map<std::string, std::set<std::string>> sitesByClass;
  for (const auto& [id, source] : sources_) {
    if (!source.site.empty()) sitesByClass[source.className].insert(source.site);
  }
  struct Totals {
    uint64_t objects = 0;
    uint64_t copies = 0;
    uint64_t bytes = 0;
    uint64_t handOffs = 0;
    uint64_t falseSends = 0;
  };
  std::map<std::pair<std::string, std::string>, Totals> bySite;
  for (const auto& [id, source] : sources_) {
    const std::set<std::string>& known = sitesByClass[source.className];
    bool borrows = source.site.empty() && known.size() == 1 && !source.className.starts_with("java.") &&
                   !source.className.ends_with("[]");
    Totals& totals = bySite[{borrows ? *known.begin() : source.site, source.className}];
    totals.objects++;
    totals.copies += source.copies;
    totals.bytes += source.bytes;
    totals.handOffs += source.handOffs;
    totals.falseSends += falseSends[id];
  }
  document["sites"] = document["locks"] = nlohmann::ordered_json::array();
  for (const auto* entry : heaviest(bySite, kMostListed, [](const Totals& totals) { return totals.copies; })) {
    const auto& [key, totals] = *entry;
    document["sites"].push_back({{"name", key.first},
                                 {"class", key.second},
                                 {"objects", totals.objects},
                                 {"messages", totals.copies},
                                 {"bytes", totals.bytes},
                                 {"false_sharing", static_cast<double>(totals.falseSends) >=
                                                       kLeastFalseShare * static_cast<double>(totals.copies)}});
  }
  for (const auto* entry : heaviest(bySite, kMostListed, [](const Totals& totals) { return totals.handOffs; })) {
    const auto& [key, totals] = *entry;
    document["locks"].push_back({{"name", key.second}, {"site", key.first}, {"messages", totals.handOffs}});
  }
}

}  // namespace ferry::dsm
