#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <thread>

#include "tests/unit/device/test_kernel.h"

namespace ferry::hwbridge {
namespace {

struct Alignment {
  std::vector<int8_t> a, b;
  std::vector<std::vector<int32_t>> matrix;
  int32_t open = 11;
  int32_t extend = 1;

  // `b` is mostly a copy of `a`, so that the best path crosses every stripe and block.
  static Alignment random(std::mt19937& random, size_t aLength, size_t bLength, size_t alphabet) {
    Alignment made;
    made.matrix.assign(alphabet, std::vector<int32_t>(alphabet));
    for (size_t row = 0; row < alphabet; ++row) {
      for (size_t column = 0; column < alphabet; ++column)
        made.matrix[row][column] = static_cast<int>(random() % 8) + (row == column ? 4 : -5);
    }
    while (made.a.size() < aLength) made.a.push_back(random() % alphabet);
    for (size_t at = random(); made.b.size() < bLength; at += random() % 16 == 0 ? random() % 5 : 1) {
      made.b.push_back(aLength == 0 || random() % 8 == 0 ? random() % alphabet : made.a[at % aLength]);
    }
    made.open = random() % 12;
    made.extend = random() % 3;
    return made;
  }

  // The whole tables, unlike the kernels.
  int32_t score() const {
    std::vector ending(a.size() + 1, std::vector<int32_t>(b.size() + 1));
    auto vertical = ending;
    auto horizontal = ending;
    int32_t best = 0;
    for (size_t i = 1; i <= a.size(); ++i) {
      for (size_t j = 1; j <= b.size(); ++j) {
        vertical[i][j] = std::max(ending[i - 1][j] - open, vertical[i - 1][j] - extend);
        horizontal[i][j] = std::max(ending[i][j - 1] - open, horizontal[i][j - 1] - extend);
        ending[i][j] =
            std::max({0, ending[i - 1][j - 1] + matrix[a[i - 1]][b[j - 1]], vertical[i][j], horizontal[i][j]});
        best = std::max(best, ending[i][j]);
      }
    }
    return best;
  }

  CallOutcome runOn(TestKernel& kernel, FakeHost& host) const {
    std::vector<FerryAddress> rows;
    rows.reserve(matrix.size());
    for (const auto& row : matrix) rows.push_back(row.empty() ? 0 : host.add('I', row));
    return kernel.call(host, {{"a", host.add('B', a)},
                              {"b", host.add('B', b)},
                              {"matrix", host.add('L', rows)},
                              {"open", open},
                              {"extend", extend}});
  }

  CallOutcome runOn(TestKernel& kernel) const {
    FakeHost host;
    return runOn(kernel, host);
  }
};

constexpr const char* kAligners[] = {"smith-waterman", "smith-waterman-on-chip", "smith-waterman:model"};

TEST_CASE("each aligner scores sequences of every awkward length") {
  for (std::string name : kAligners) {
    TestKernel kernel(name);
    std::mt19937 random(1);
    for (size_t aLength : {0, 1, 7, 32, 33, 100, 600}) {
      for (size_t bLength : {0, 1, 9, 511, 512, 513, 769, 2100}) {
        Alignment alignment = Alignment::random(random, aLength, bLength, std::array{1, 4, 25, 128}[random() % 4]);
        FakeHost host;
        host.latency = random() % 20;
        CallOutcome outcome = alignment.runOn(kernel, host);
        INFO(name, " ", aLength, " x ", bLength);
        REQUIRE(outcome.fault.value_or("") == "");
        REQUIRE(outcome.result == alignment.score());
      }
    }
  }
}

TEST_CASE("each aligner faults where Java would throw, and then works again") {
  for (std::string name : kAligners) {
    CAPTURE(name);
    TestKernel kernel(name);
    const Alignment good{{0, 1, 2, 1}, {1, 2, 3}, std::vector(3, std::vector<int32_t>(4, 5))};
    auto faultsWith = [&](auto spoil) {
      Alignment bad = good;
      spoil(bad);
      return bad.runOn(kernel).fault.has_value() && good.runOn(kernel).result == 15;
    };
    CHECK(faultsWith([](Alignment& bad) { bad.a[1] = -1; }));
    CHECK(faultsWith([](Alignment& bad) { bad.b[2] = -128; }));
    CHECK(faultsWith([](Alignment& bad) { bad.a[3] = 3; }));
    CHECK(faultsWith([](Alignment& bad) { bad.matrix[2].pop_back(); }));
    CHECK(faultsWith([](Alignment& bad) { bad.matrix[1].clear(); }));
  }
}

TEST_CASE("the systolic array is exact up to its largest score, and reports what does not fit") {
  TestKernel kernel("smith-waterman");
  Alignment alignment{std::vector<int8_t>(256), std::vector<int8_t>(256), {{32767}}};
  CHECK(alignment.runOn(kernel).result == 256 * 32767);
  alignment.a.resize(600);
  alignment.b.resize(600);
  CHECK(mentions(alignment.runOn(kernel).fault, "the score overflows"));
  CHECK(mentions(Alignment{{0}, {0}, {{32768}}}.runOn(kernel).fault, "16 bits"));
  CHECK(mentions(Alignment{{0}, {0}, {{1}}, -1}.runOn(kernel).fault, "gap penalty"));
  CHECK(Alignment{{0, 1, 0}, {0, 0, 0}, {{9}, {-32768}}, 4}.runOn(kernel).result == 14);
}

TEST_CASE("latency costs the array a wait for each residue, and the on-chip variant only a few") {
  std::mt19937 random(2);
  Alignment alignment = Alignment::random(random, 128, 128, 20);
  auto waitsOf = [&](const std::string& name) {
    TestKernel kernel(name);
    auto cyclesAt = [&](uint64_t latency) {
      FakeHost host;
      host.latency = latency;
      return alignment.runOn(kernel, host).cycles;
    };
    return (cyclesAt(1100) - cyclesAt(100) + 500) / 1000;
  };
  CHECK(waitsOf("smith-waterman") == 4 + 4 + 128);
  CHECK(waitsOf("smith-waterman-on-chip") == 5 + 4);
}

TEST_CASE("calls on several threads get an instance each") {
  TestKernel kernel("smith-waterman");
  std::vector<int> wrong(4);
  std::vector<std::jthread> threads;
  threads.reserve(wrong.size());
  for (size_t seed = 0; seed < wrong.size(); ++seed) {
    threads.emplace_back([&, seed] {
      std::mt19937 random(seed);
      for (int round = 0; round < 10; ++round) {
        Alignment alignment = Alignment::random(random, 90, 200, 20);
        wrong[seed] += alignment.runOn(kernel).result != static_cast<uint64_t>(alignment.score()) ? 1 : 0;
      }
    });
  }
  threads.clear();
  CHECK(wrong == std::vector<int>(4));
}

std::vector<uint32_t> sharpened(const std::vector<uint32_t>& pixels, size_t width) {
  std::vector<uint32_t> result = pixels;
  for (size_t at = width; at + width < pixels.size(); ++at) {
    if (at % width == 0 || at % width == width - 1) continue;
    result[at] &= 0xFF000000;
    for (int low : {0, 8, 16}) {
      auto level = [&](size_t index) { return static_cast<int>(pixels[index] >> low & 0xFF); };
      result[at] |=
          std::clamp(5 * level(at) - level(at - 1) - level(at + 1) - level(at - width) - level(at + width), 0, 255)
          << low;
    }
  }
  return result;
}

TEST_CASE("sharpen filters images of every shape, at a pixel in each cycle") {
  TestKernel kernel("sharpen");
  std::mt19937 random(3);
  for (size_t width : {1, 2, 3, 4, 37, 8192}) {
    for (size_t height : {0, 1, 2, 3, 9}) {
      std::vector<uint32_t> pixels(width * height);
      std::ranges::generate(pixels, std::ref(random));
      FakeHost host;
      FerryAddress target = host.add('I', std::vector<uint32_t>(pixels.size()));
      CallOutcome outcome = kernel.call(host, {{"this.width", width}, {"src", host.add('I', pixels)}, {"dst", target}});
      INFO(width, " x ", height);
      REQUIRE(outcome.fault.value_or("") == "");
      REQUIRE(host.elementsOf<uint32_t>(target) == sharpened(pixels, width));
      CHECK(outcome.cycles < pixels.size() + width + 20);
    }
  }
}

TEST_CASE("sharpen says why it cannot filter an image") {
  TestKernel kernel("sharpen");
  FakeHost host;
  FerryAddress source = host.add('I', std::vector<int32_t>(12));
  auto faultOf = [&](int64_t width, FerryAddress target) {
    return kernel.call(host, {{"this.width", width}, {"src", source}, {"dst", target}}).fault;
  };
  FerryAddress target = host.add('I', std::vector<int32_t>(12));
  CHECK(mentions(faultOf(8193, target), "width"));
  CHECK(mentions(faultOf(-4, target), "width"));
  CHECK(mentions(faultOf(5, target), "whole rows"));
  CHECK(mentions(faultOf(4, source), "same array"));
  CHECK(mentions(faultOf(4, host.add('I', std::vector<int32_t>(11))), "out of bounds"));
  CHECK_FALSE(faultOf(4, target));
}

}  // namespace
}  // namespace ferry::hwbridge
