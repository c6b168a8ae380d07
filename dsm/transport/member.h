// What the nodes of a job know of each other.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

namespace ferry::dsm {

// Where a node listens while the job starts. A host may have many addresses, and not all need be reachable.
struct Contact {
  std::vector<std::string> addresses;
  uint16_t port = 0;
};

struct Member {
  std::string host;
  int process = 0;
  std::vector<unsigned> cores;  // That it may run on.
  Contact contact;
  std::string platform;  // What else may set it apart from a node on the same host.
};

// As words on one line.
std::ostream& operator<<(std::ostream& out, const Contact& contact);
std::istream& operator>>(std::istream& in, Contact& contact);
std::ostream& operator<<(std::ostream& out, const Member& member);
std::istream& operator>>(std::istream& in, Member& member);

}  // namespace ferry::dsm
