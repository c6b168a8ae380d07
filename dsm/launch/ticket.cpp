#include "dsm/launch/ticket.h"

#include <fmt/format.h>

#include <charconv>
#include <sstream>

#include "dsm/transport/error.h"

namespace ferry::dsm {
namespace {

constexpr std::string_view kFormat = "ferry-ticket-2";

}  // namespace

std::string Ticket::text() const {
  std::ostringstream out;
  out << kFormat << ' ' << nodes << ' ' << spansHosts << ' ' << plaintext << ' ' << hexOf(secret) << ' ' << master
      << ' ' << first << ' ' << count << '\n';
  return out.str();
}

Ticket Ticket::parse(const std::string& text) {
  Ticket ticket;
  std::string format;
  std::string hex;
  std::istringstream in(text);
  in >> format >> ticket.nodes >> ticket.spansHosts >> ticket.plaintext >> hex >> ticket.master >> ticket.first >>
      ticket.count;
  std::optional<Digest> secret = parseDigest(hex);
  if (!in || format != kFormat || !secret || ticket.nodes > kMaxNodes || ticket.first + ticket.count > ticket.nodes) {
    throw ClusterError("cannot read the job's ticket: it is missing, or node 0 has another build of Ferry");
  }
  ticket.secret = *secret;
  return ticket;
}

std::string hexOf(const Digest& digest) { return fmt::format("{:02x}", fmt::join(digest, "")); }

std::optional<Digest> parseDigest(std::string_view hex) {
  Digest digest{};
  if (hex.size() != 2 * digest.size()) return std::nullopt;
  for (size_t index = 0; index < digest.size(); index++) {
    const char* pair = &hex[2 * index];
    if (std::from_chars(pair, pair + 2, digest[index], 16).ptr != pair + 2) return std::nullopt;
  }
  return digest;
}

}  // namespace ferry::dsm
