// --traffic-file: which objects cause the traffic, where the program made them, and which are shared only falsely.
//
// A node compares each unit that it sends with what it last sent or received, and so learns which bytes it writes.
// A unit is falsely shared if several nodes write it again and again, but each to bytes of its own.
#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>

#include "dsm/heap/coding.h"
#include "dsm/heap/shared_objects.h"

namespace ferry::dsm {

// "long[]", or "the statics of Main".
std::string describe(const Object* object);

// Of one node, or merged from all.
class TrafficSources {
 public:
  void addCopy(Object* object, size_t bytes);
  void addHandOff(Object* object);
  // The unit is about to leave, or has just been overwritten by another node's copy.
  void noteSent(UnitId id, const Piece& piece);
  void noteReceived(UnitId id, const Piece& piece);

  void write(Writer& out) const;
  void merge(Reader& in);
  // Adds the lists `sites` and `locks`, heaviest first.
  void describeIn(nlohmann::ordered_json& document) const;

 private:
  struct Source {
    std::string className;
    std::string site;  // Only the node that made the object knows it.
    uint64_t copies = 0;
    uint64_t bytes = 0;
    uint64_t handOffs = 0;
  };
  // How often one node has sent a unit with changes of its own, in all and for each byte.
  struct Changes {
    UnitId object;
    uint32_t sends = 0;
    std::vector<uint32_t> byByte;
  };

  Source& sourceOf(Object* object);
  static bool areApart(const std::vector<Changes>& writers);

  std::map<UnitId, Source> sources_;
  std::map<UnitId, Bytes> lastContents_;
  std::map<UnitId, std::vector<Changes>> writersByUnit_;
};

}  // namespace ferry::dsm
