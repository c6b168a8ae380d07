// Host files, and where nodes and their cores go.
#include "dsm/launch/host_file.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "dsm/launch/cores.h"
#include "dsm/transport/error.h"

namespace ferry::dsm {
namespace {

// Such as "here 0+1, ada@beta 1+2", or the complaint.
std::string placesOf(std::string_view text, unsigned nodes = 0) {
  try {
    std::vector<std::string> places;
    for (const auto& [host, first, count] : shareOut(parseHostFile(text, "hosts"), nodes)) {
      places.push_back(fmt::format("{}{}{} {}+{}", host.user, host.user.empty() ? "" : "@",
                                   host.needsSsh() ? host.name : "here", first, count));
    }
    return fmt::format("{}", fmt::join(places, ", "));
  } catch (const ClusterError& error) {
    return error.what();
  }
}

TEST_CASE("node 0 is here, and the others fill the slots in order") {
  CHECK(placesOf("a slots=2\nlocalhost slots=2\nb") == "here 0+2, a 2+2, b 4+1");
  CHECK(placesOf("a slots=2\nb") == "here 0+1, a 1+2, b 3+1");
  CHECK(placesOf("a slots=4\nb", 3) == "here 0+1, a 1+2");
  CHECK(placesOf("a\nb\na\n127.0.0.1\n" + hostName()) == "here 0+2, a 2+2, b 4+1");
  CHECK(placesOf("ada@a max_slots=3\nb username=bob cpu=2") == "here 0+1, ada@a 1+3, bob@b 4+2");
  CHECK(placesOf("localhost port=2222") == "here 0+1, localhost 1+1");
}

TEST_CASE("more nodes than slots go round the hosts, up to max_slots") {
  CHECK(placesOf("localhost\na\nb slots=1 max-slots=2", 8) == "here 0+3, a 3+3, b 6+2");
  CHECK(placesOf("a max_slots=2", 4) == "-n 4 is more than the 3 nodes that max_slots allows");
  CHECK(placesOf("a slots=300") == "the hosts have 301 slots; choose at most 256 with -n");
  CHECK(placesOf("a slots=300", 256) == "here 0+1, a 1+255");
}

TEST_CASE("a host file may be saved and typed in many ways") {
  for (const char* text :
       {"\uFEFFa slots=2\r\nb\r\n", "a slots=2\rb", "# two\n\n  a\tslots = 2 # fast\n\nb  \n\n", "a\u00A0slots=2\nb"}) {
    CHECK(placesOf(text) == "here 0+1, a 1+2, b 3+1");
  }
}

TEST_CASE("a wrong host file is refused with its line and the cause") {
  CHECK(placesOf("# nothing\n") == "hosts names no host");
  CHECK(placesOf(std::string_view("a\0\n\0", 4)) == "hosts is not plain text; save it as UTF-8");
  CHECK(placesOf("a\nb slots=two") == "hosts:2: slots must be a number from 1 to 65535, not 'two'");
  CHECK(placesOf("a slots=0").starts_with("hosts:1: slots must be"));
  CHECK(placesOf("a slot=2").starts_with("hosts:1: 'slot' is not one of"));
  CHECK(placesOf("a b").starts_with("hosts:1: expected KEY=VALUE at 'b'"));
  CHECK(placesOf("a slots=3 max_slots=2") == "hosts:1: slots is more than max_slots");
  for (const char* name : {"a:4", "-oOption", "a;b", "ada@"}) CHECK(placesOf(name).ends_with("write HOST slots=N"));
  CHECK(placesOf("-x@a") == "hosts:1: '-x' is not a user name");
}

TEST_CASE("nodes divide the cores that they have in common") {
  auto divide = [](std::initializer_list<std::pair<const char*, std::vector<unsigned>>> places) {
    std::vector<Member> members;
    for (const auto& [host, cores] : places) members.push_back({host, 0, cores, {}, {}});
    divideCores(members);
    std::string text;
    for (const Member& member : members) text += fmt::format("{} ", fmt::join(member.cores, ""));
    return text + fmt::format("of {}", countCores(members));
  };
  CHECK(divide({{"a", {0, 1, 2, 4, 5}}, {"b", {0, 1}}, {"a", {0, 1, 2, 4, 5}}}) == "01 01 245 of 7");
  CHECK(divide({{"a", {0, 1}}, {"a", {0, 1}}, {"a", {0, 1}}}) == "0 1 0 of 2");
  CHECK(divide({{"a", {0, 1}}, {"a", {2, 3}}}) == "01 23 of 4");
}

}  // namespace
}  // namespace ferry::dsm
