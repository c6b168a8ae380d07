// The buses, the three kinds of device and their faults, on the kernels in tests/kernels.
#include <doctest/doctest.h>

#include <numeric>

#include "hwbridge/toolchain/build.h"
#include "hwbridge/toolchain/tool.h"
#include "tests/unit/device/test_kernel.h"
#include "vm/os/files.h"

namespace ferry::hwbridge {
namespace {

// `more` goes at the end of the manifest, into its last table.
KernelChoice variantOf(const std::string& name, const std::string& more) {
  std::string file = "tests/kernels/" + name + "/kernel.toml";
  return {Manifest::parse(os::contentOf(file) + more, file), Implementation::Rtl};
}

TEST_CASE("masters of any data and address width reach just the bytes of their arrays") {
  for (std::string widths : {"BITS = 8", "BITS = 64, ADDRESS_BITS = 32", "BITS = 512"}) {
    CAPTURE(widths);
    TestKernel kernel(variantOf("brighten", "parameters = { " + widths + " }"));
    auto brighten = [&](size_t sourceLength, size_t targetLength) {
      FakeHost host;
      std::vector<uint8_t> source(sourceLength);
      std::iota(source.begin(), source.end(), 0);
      std::vector<uint8_t> expected(targetLength);
      std::iota(expected.begin(), expected.begin() + std::min(sourceLength, targetLength), 3);
      FerryAddress target = host.add('B', std::vector<uint8_t>(targetLength));
      CallOutcome outcome = kernel.call(host, {{"src", host.add('B', source)}, {"dst", target}, {"amount", 3}});
      if (!outcome.fault) CHECK(host.elementsOf<uint8_t>(target) == expected);
      return outcome.fault;
    };
    for (size_t length : {0, 1, 63, 64, 65, 5001}) {
      CHECK(brighten(length, length).value_or("") == "");
      CHECK(brighten(length, length + 9).value_or("") == "");
      if (length > 0) CHECK(mentions(brighten(length, length - 1), "out of bounds"));
    }
  }
}

TEST_CASE("streams pack several elements into a beat, and end at TLAST") {
  TestKernel kernel("scale-stream");
  auto scale = [&](size_t length, size_t room, int64_t factor) {
    FakeHost host;
    std::vector<int16_t> samples(length);
    std::iota(samples.begin(), samples.end(), -5);
    std::vector<int16_t> expected(room);
    for (size_t at = 0; at < std::min(length, room); ++at) expected[at] = static_cast<int16_t>(samples[at] * factor);
    FerryAddress scaled = host.add('S', std::vector<int16_t>(room));
    CallOutcome outcome =
        kernel.call(host, {{"samples", host.add('S', samples)}, {"scaled", scaled}, {"factor", factor}});
    if (!outcome.fault) CHECK(host.elementsOf<int16_t>(scaled) == expected);
    return outcome;
  };
  for (size_t length : {1, 4, 7, 70001}) CHECK(scale(length, length + 6, -3).result == length);
  CHECK(mentions(scale(9, 4, 2).fault, "out of bounds"));
  CHECK(mentions(scale(7, 6, 2).fault, "out of bounds"));
  CHECK(mentions(scale(4, 4, 1 << 16).fault, "does not fit the 16 bits of the port `factor`"));
  CHECK(scale(0, 0, 2).result == 0);
}

TEST_CASE("RTL that stops the simulation faults with the reason, and a fresh design takes the next call") {
  TestKernel kernel("misbehaving");
  FakeHost host;
  auto call = [&](int mode) { return kernel.call(host, {{"data", host.add('I', std::vector{1})}, {"mode", mode}}); };
  const std::map<int, std::string> reasons = {{1, "misbehaving.sv:19: the dog ate it"},
                                              {2, "$finish at misbehaving.sv:20"},
                                              {3, "assertion at misbehaving.sv:21"},
                                              {4, "combinational loop"},
                                              {5, "cycle budget of 1000"}};
  for (int round = 0; round < 2; ++round) {
    for (const auto& [mode, reason] : reasons) {
      CHECK(call(0).result == 1);
      CHECK(call(0).result == 2);
      CallOutcome outcome = call(mode);
      CHECK_MESSAGE(mentions(outcome.fault, reason), outcome.fault.value_or("no fault"));
    }
  }
}

TEST_CASE("a C model takes its formula's cycles and its waits, and does not come back from a fault") {
  TestKernel kernel("misbehaving:model");
  FakeHost host;
  auto call = [&](int mode, size_t length = 2) {
    return kernel.call(host, {{"data", host.add('I', std::vector(length, -4))}, {"mode", mode}});
  };
  CHECK(call(1).fault == "the dog ate it");
  CHECK(mentions(call(2).fault, "out of bounds"));
  CHECK(call(3).fault);
  CHECK(mentions(call(5).fault, "cycle budget"));
  CHECK(mentions(call(0, 101).fault, "cycle budget"));
  CHECK(static_cast<int64_t>(call(0).result) == -4);
  CHECK(call(0).cycles == 20 + host.latency);
}

TEST_CASE("the waves hold every call, up to the cycle of a fault") {
  TemporaryFolder folder;
  std::string file = folder.path() / "waves.vcd";
  TestKernel kernel("misbehaving", file);
  FakeHost host;
  auto call = [&](int mode) { return kernel.call(host, {{"data", host.add('I', std::vector{1})}, {"mode", mode}}); };
  call(0);
  CHECK(mentions(os::contentOf(file), " result [31:0] $end"));
  CHECK_FALSE(mentions(os::contentOf(file), "b00000000000000000000000000000010 "));
  call(0);
  CHECK(mentions(os::contentOf(file), "b00000000000000000000000000000010 "));
  CHECK(call(2).fault);
  CHECK(mentions(os::contentOf(file), "b00000010 "));
  CHECK(call(0).result == 1);
  CHECK_THROWS_WITH(TestKernel("misbehaving", "/no/such/folder.vcd"), doctest::Contains("cannot write the waves"));
}

TEST_CASE("a device plug-in in plain C serves calls") {
  TemporaryFolder folder;
  Command compile = {"-shared", "-fPIC", "-std=c99", "-I", buildRoot() / "include", "-o", folder.path() / "sum.so"};
  REQUIRE(runTool(cCompiler() + compile + Command{"tests/kernels/sum-plugin/device.c"}, ".").succeeded);
  Manifest manifest = Manifest::parse(R"toml(schema = 1
      signature = "int (int[] data)"
      registers = [{ offset = 0x10, value = "data" }]
      plugin.library = "sum.so")toml",
                                      folder.path() / "kernel.toml");
  TestKernel kernel({manifest, Implementation::Plugin});
  FakeHost host;
  CallOutcome outcome = kernel.call(host, {{"data", host.add('I', std::vector{5, -9, 1})}});
  CHECK(static_cast<int64_t>(outcome.result) == -3);
  CHECK(outcome.cycles == 3 * host.latency);
  CHECK(kernel.call(host, {{"data", 0}}).fault);
}

TEST_CASE("a kernel is built again when a file that it includes changes, and only then") {
  TemporaryFolder folder;
  store(folder.path() / "model.c", "#include \"answer.h\"\nint answer(void* model) { return ANSWER; }\n");
  store(folder.path() / "kernel.toml", R"toml(schema = 1
      signature = "int ()"
      model = { sources = "model.c", function = "answer", arguments = [], cycles = 1 })toml");
  Manifest manifest = Manifest::read(folder.path() / "kernel.toml");
  FakeHost host;
  for (uint64_t answer : {41, 42, 41}) {
    store(folder.path() / "answer.h", "#define ANSWER " + std::to_string(answer));
    CHECK(TestKernel({manifest, Implementation::Model}).call(host, {}).result == answer);
    auto builtAt = [&] { return std::filesystem::last_write_time(buildModel(manifest, buildRoot()).library()); };
    auto first = builtAt();
    CHECK(builtAt() == first);
  }
}

}  // namespace
}  // namespace ferry::hwbridge
