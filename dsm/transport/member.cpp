#include "dsm/transport/member.h"

#include <iomanip>
#include <istream>
#include <ostream>

namespace ferry::dsm {
namespace {

template <typename T>
std::ostream& writeList(std::ostream& out, const std::vector<T>& list) {
  out << list.size();
  for (const T& element : list) out << ' ' << element;
  return out;
}

template <typename T>
std::istream& readList(std::istream& in, std::vector<T>& list) {
  size_t size = 0;
  list.clear();
  for (in >> size; in && list.size() < size;) in >> list.emplace_back();
  return in;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Contact& contact) {
  return writeList(out, contact.addresses) << ' ' << contact.port;
}

std::istream& operator>>(std::istream& in, Contact& contact) { return readList(in, contact.addresses) >> contact.port; }

std::ostream& operator<<(std::ostream& out, const Member& member) {
  return writeList(out << std::quoted(member.host) << ' ' << member.process << ' ', member.cores)
         << ' ' << member.contact << ' ' << std::quoted(member.platform);
}

std::istream& operator>>(std::istream& in, Member& member) {
  return readList(in >> std::quoted(member.host) >> member.process, member.cores) >> member.contact >>
         std::quoted(member.platform);
}

}  // namespace ferry::dsm
