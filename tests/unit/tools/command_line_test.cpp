#include "tools/cli/options/command_line.h"

#include <doctest/doctest.h>

#include "tools/cli/support/failure.h"

namespace ferry::tools {
namespace {

RunCommand parseRun(std::vector<std::string> words) {
  words.insert(words.begin(), "run");
  return std::get<RunCommand>(parseCommandLine(words));
}

TEST_CASE("options end at the program") {
  RunCommand command = parseRun({"--jit", "off", "-jar", "-cp", "-odd", "app", "--stats", "-Xmx1g"});
  CHECK(command.options.jitMode == vm::JitMode::Off);
  CHECK(command.target.isJar);
  CHECK(command.target.classPath == "-odd");
  CHECK(command.target.name == "app");
  CHECK(command.arguments == std::vector<std::string>{"--stats", "-Xmx1g"});
  CHECK_FALSE(command.stats.printSummary);
}

TEST_CASE("the last of a repeated option counts, but topics and patterns add up") {
  RunCommand command = parseRun({"--gc=semispace", "--gc=generational", "-cp", "a", "-cp", "", "--trace=gc,hw",
                                 "--trace=jit", "--jit-force=A", "--jit-force=B", "Main"});
  CHECK(command.options.plan == "generational");
  CHECK(command.target.classPath == "");
  for (vm::Topic topic : {vm::Topic::Gc, vm::Topic::Hw, vm::Topic::Jit}) CHECK(command.trace.topics.contains(topic));
  CHECK_FALSE(command.trace.topics.contains(vm::Topic::Class));
  CHECK(command.options.jitForce.matchesClass("A"));
  CHECK(command.options.jitForce.matchesClass("B"));
}

TEST_CASE("stress options") {
  vm::Options options = parseRun({"--guard-stress=0", "--gc-stress=10", "--count", "Main"}).options;
  CHECK(options.guardStressSeed == 0);
  CHECK(options.gcStress == 10);
  CHECK(options.count);
  CHECK_FALSE(parseRun({"Main"}).options.guardStressSeed.has_value());
}

TEST_CASE("sizes take a unit in either case, and never wrap") {
  vm::Options options = parseRun({"-Xmx3G", "-Xms4194304", "-Xss256k", "Main"}).options;
  CHECK(options.maximumHeapBytes == 3 * kGiB);
  CHECK(options.initialHeapBytes == 4 * kMiB);
  CHECK(options.stackBytes == 256 * kKiB);
  for (const char* word :
       {"-Xmx", "-Xmxm", "-Xmx1.5g", "-Xmx1gb", "-Xmx-1g", "-Xmx16777217t", "-Xms99999999999999999999"}) {
    CAPTURE(word);
    CHECK_THROWS_AS(parseRun({word, "Main"}), Failure);
  }
}

TEST_CASE("assertion rules keep their order") {
  vm::Options options = parseRun({"-ea", "-da:app...", "-esa", "Main"}).options;
  REQUIRE(options.assertions.size() == 2);
  CHECK(options.assertions[0].enabled);
  CHECK(options.assertions[0].scope.empty());
  CHECK_FALSE(options.assertions[1].enabled);
  CHECK(options.assertions[1].scope == "app...");
  CHECK(options.systemAssertions);
}

}  // namespace
}  // namespace ferry::tools
