// Usage: bench SEED COUNT. Feeds COUNT operands to every unit, with stalls, and compares with the host's arithmetic.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <deque>
#include <limits>
#include <optional>
#include <random>

#include "Vtop.h"
#include "cases.h"

namespace ferry::jit::rtl {
namespace {

using enum UnitKind;
using Wide = unsigned __int128;
using Random = std::mt19937_64;

struct Operands {
  uint64_t a;
  uint64_t b;
};

uint64_t ones(uint64_t count) { return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1; }
int64_t signedOf(uint64_t value, unsigned bits) { return bits == 32 ? int32_t(value) : int64_t(value); }
unsigned fractionBits(unsigned bits) { return bits == 32 ? 23 : 52; }
uint64_t bitsOf(float value) { return std::bit_cast<uint32_t>(value); }
uint64_t bitsOf(double value) { return std::bit_cast<uint64_t>(value); }
float floatOf(uint64_t value) { return std::bit_cast<float>(uint32_t(value)); }
double doubleOf(uint64_t value) { return std::bit_cast<double>(value); }
double numberOf(uint64_t value, unsigned bits) { return bits == 32 ? floatOf(value) : doubleOf(value); }
uint64_t nearest(auto value, unsigned bits) { return bits == 32 ? bitsOf(float(value)) : bitsOf(double(value)); }

bool takesIntegers(UnitKind kind) { return kind == FloatFromInteger || kind >= Multiply; }
bool givesFloat(const UnitShape& shape) {
  return shape.kind < Multiply && shape.kind != FloatToInteger && shape.resultBits > 1;
}

uint64_t saturated(double value, unsigned bits) {
  double limit = std::ldexp(1, int(bits) - 1);
  if (std::isnan(value)) return 0;
  if (std::abs(value) >= limit) return ones(bits - 1) + (value < 0);
  return int64_t(value) & ones(bits);
}

template <class Float>
uint64_t floatResult(const UnitShape& shape, Float a, Float b) {
  bool isBefore = a < b || (a == b && std::signbit(a));
  switch (shape.kind) {
    case FloatAdd: return bitsOf(a + b);
    case FloatMultiply: return bitsOf(a * b);
    case FloatDivide: return bitsOf(a / b);
    case FloatSqrt: return bitsOf(std::sqrt(a));
    case FloatFloor: return bitsOf(std::floor(a));
    case FloatCeil: return bitsOf(std::ceil(a));
    case FloatRint: return bitsOf(std::rint(a));
    case FloatMin: return bitsOf(std::isunordered(a, b) ? a + b : isBefore ? a : b);
    case FloatMax: return bitsOf(std::isunordered(a, b) ? a + b : isBefore ? b : a);
    case FloatEqual: return a == b;
    case FloatLess: return a < b;
    case FloatLessOrEqual: return a <= b;
    case FloatToInteger: return saturated(a, shape.resultBits);
    default: return nearest(a, shape.resultBits);
  }
}

// Empty if any result will do.
std::optional<Wide> expectedOf(const UnitShape& shape, Operands operands) {
  auto [a, b] = operands;
  if (!takesIntegers(shape.kind)) {
    return shape.firstBits == 32 ? floatResult(shape, floatOf(a), floatOf(b))
                                 : floatResult(shape, doubleOf(a), doubleOf(b));
  }
  if (shape.kind == FloatFromInteger) return nearest(signedOf(a, shape.firstBits), shape.resultBits);
  if (shape.kind == Multiply) return Wide{a} * b & ~Wide{0} >> (128 - shape.resultBits);
  if (b == 0) return std::nullopt;
  __int128 dividend = signedOf(a, shape.firstBits);
  __int128 divisor = signedOf(b, shape.secondBits);
  return (shape.kind == Divide ? dividend / divisor : dividend % divisor) & ones(shape.resultBits);
}

std::vector<uint64_t> edgesOf(const UnitShape& shape) {
  unsigned bits = shape.firstBits;
  std::vector<uint64_t> edges;
  if (takesIntegers(shape.kind)) {
    for (unsigned power : {0, 1, 16, 24, 25, 31, 32, 53, 54, 62, 63}) {
      for (uint64_t step = 0; step < 3; step++) edges.insert(edges.end(), {ones(power) + step, -ones(power) - step});
    }
    return edges;
  }
  unsigned point = fractionBits(bits);
  uint64_t top = ones(bits - 1 - point);
  uint64_t bias = top / 2;
  for (uint64_t exponent : {0UL, 1UL, 2UL, bias - 2, bias - 1, bias, bias + 1, bias + point - 1, bias + point,
                            bias + 30, bias + 31, bias + 63, top - 1, top}) {
    for (uint64_t fraction : {0UL, 1UL, ones(point - 1) + 1, ones(point)}) {
      uint64_t magnitude = exponent << point | fraction;
      edges.insert(edges.end(), {magnitude, magnitude | uint64_t{1} << (bits - 1)});
    }
  }
  return edges;
}

// Long runs of equal bits make ties, exact results and long carries.
uint64_t pattern(Random& random, unsigned bits) {
  uint64_t choice = random();
  uint64_t first = (choice >> 8 & 0xffff) % (bits + 1);
  uint64_t second = (choice >> 24 & 0xffff) % (bits + 1);
  uint64_t value = random();
  switch (choice % 8) {
    case 0: value &= ones(first); break;
    case 1: value &= ~ones(first); break;
    case 2: value = ones(first) ^ ones(second); break;
    case 3: value = (ones(first) + 1) | (ones(second) + 1); break;
    case 4: value = (value & ~ones(first) & ones(second)) + (choice >> 40) % 3 - 1; break;
    default: break;
  }
  return (choice >> 62 == 0 ? ~value : value) & ones(bits);
}

uint64_t randomFloat(Random& random, unsigned bits) {
  unsigned point = fractionBits(bits);
  uint64_t top = ones(bits - 1 - point);
  uint64_t choice = random();
  uint64_t any = choice >> 8;
  // The last two are where a double leaves the range of a float.
  uint64_t exponents[] = {
      any, any, 0, any % 64, top - any % 4, top / 2 - 4 + any % 72, top / 2 - 153 + any % 30, top / 2 + 125 + any % 5};
  return (choice >> 7 & 1) << (bits - 1) | (exponents[choice % 8] & top) << point | pattern(random, point);
}

Operands randomOperands(Random& random, const UnitShape& shape) {
  unsigned bits = shape.firstBits;
  uint64_t choice = random();
  if (choice % 8 == 0) return {random(), random()};
  if (takesIntegers(shape.kind)) return {pattern(random, bits), pattern(random, shape.secondBits)};
  uint64_t a = randomFloat(random, bits);
  uint64_t b = randomFloat(random, bits);
  uint64_t nudge = (choice >> 8) % 5 - 2;
  uint64_t sign = (choice >> 7 & 1) << (bits - 1);
  double x = numberOf(a, bits);
  double y = numberOf(b, bits);
  unsigned point = fractionBits(bits);
  switch (choice % 8) {
    case 1: return {a, (a ^ sign) + nudge};  // They cancel.
    case 2: return {a, a ^ sign ^ pattern(random, point + 1)};
    case 3:
      return {a, ((a >> point) + (choice >> 16) % 140 - 70) << point ^ sign ^ (b & ones(point))};  // They overlap.
    case 4:  // The result is close to a chosen number, or to half of it.
      if (shape.kind == FloatSqrt) return {nearest(x * x, bits) + nudge, 0};
      if (shape.kind == FloatDivide) return {nearest(x * y, bits) + nudge, nearest(sign ? 2 * y : y, bits)};
      return {a, nearest(shape.kind == FloatMultiply ? y / x / 2 : y - x, bits) + nudge};
    default: return {a, b};
  }
}

// One unit, with the operands that are on their way through it.
class Lane {
 public:
  explicit Lane(Case tested) : case_(std::move(tested)), edges_(edgesOf(case_.shape)) {}

  // First the edges, each with each.
  Operands next(Random& random) {
    const UnitShape& shape = case_.shape;
    size_t count = edges_.size();
    bool isEdge = sent_ < (shape.secondBits == 0 ? count : count * count);
    auto [a, b] = isEdge ? Operands{edges_[sent_ % count], edges_[sent_ / count]} : randomOperands(random, shape);
    sent_++;
    inFlight_.push_back({a & ones(shape.firstBits), b & ones(shape.secondBits)});
    if (inFlight_.size() > case_.unit.latency + 1) inFlight_.pop_front();
    return inFlight_.back();
  }

  void check(Wide result) {
    if (sent_ <= case_.unit.latency) return;
    auto expected = expectedOf(case_.shape, inFlight_.front());
    auto isNan = [&](Wide value) { return std::isnan(numberOf(uint64_t(value), case_.shape.resultBits)); };
    if (!expected || *expected == result || (givesFloat(case_.shape) && isNan(*expected) && isNan(result))) return;
    if (faults_++ >= 3) return;
    fmt::print("{} #({}): {:#x}, {:#x} gives {:#x}, not {:#x}\n", case_.unit.module, case_.unit.parameters,
               inFlight_.front().a, inFlight_.front().b, result, *expected);
  }

  bool hasFinished(uint64_t count) const { return sent_ >= count + case_.unit.latency; }
  bool isRight() const { return faults_ == 0; }

 private:
  Case case_;
  std::vector<uint64_t> edges_;
  std::deque<Operands> inFlight_;
  uint64_t sent_ = 0;
  uint64_t faults_ = 0;
};

bool runBench(int seed, uint64_t count) {
  VerilatedContext context;
  context.randReset(2);
  context.randSeed(seed);
  Vtop top(&context);
  Random random(seed);
  std::vector<Lane> lanes;
  for (const Case& tested : allCases()) lanes.emplace_back(tested);

  while (!std::ranges::all_of(lanes, [&](const Lane& lane) { return lane.hasFinished(count); })) {
    top.run = random() % 8 != 0;
    for (size_t index = 0; index < lanes.size(); index++) {
      Operands operands = top.run ? lanes[index].next(random) : Operands{random(), random()};
      top.a[index] = operands.a;
      top.b[index] = operands.b;
    }
    for (int level : {0, 1}) {
      top.clock = level;
      top.eval();
    }
    for (size_t index = 0; index < lanes.size(); index++)
      lanes[index].check(Wide{top.high[index]} << 64 | top.low[index]);
  }
  fmt::print("{} of {} units are right\n", std::ranges::count_if(lanes, &Lane::isRight), lanes.size());
  return std::ranges::all_of(lanes, &Lane::isRight);
}

}  // namespace
}  // namespace ferry::jit::rtl

int main(int, char** arguments) {
  return ferry::jit::rtl::runBench(std::stoi(arguments[1]), std::stoull(arguments[2])) ? 0 : 1;
}
