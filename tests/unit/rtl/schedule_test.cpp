// Schedules of small dataflows, as text. A pass that stops firing still gives right results, so only this notices.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "jit/rtl/dataflow/integers.h"
#include "jit/rtl/loops/loop_passes.h"
#include "jit/rtl/schedule/steps.h"

namespace ferry::jit::rtl {
namespace {

constexpr double kStageNanos = 2.22;

// Builds loops as the lowering would, over arrays that are as long as they need to be.
class Method {
 public:
  Value* input(unsigned bits) { return out.pure(Kind::Input, bits, {}, inputs_++); }
  Value* number(int value) { return out.constant(32, value); }
  Value* plus(Value* value, int amount) { return out.binary(Kind::Add, value, amount); }

  Memory& array(const std::string& name, unsigned cellBits) {
    auto id = static_cast<unsigned>(dataflow.memories.size());
    Memory& memory = dataflow.memories.emplace_back(Memory{name, id, cellBits, /*isArray=*/true});
    objects_[&memory] = input(kHandleBits);
    return memory;
  }

  // for (int i = 0; i < limit; i++) body(i)
  void count(Value* limit, const std::function<void(Value*)>& body) {
    Loop& inner = dataflow.loops.emplace_back();
    inner.parent = loop;
    inner.enters = here();
    inner.counter = out.pinned(Kind::Counter, 32, {}, inner, 0);
    Value* index = out.phi(inner, number(0));
    index->inputs.push_back(plus(index, 1));
    inner.repeats = out.compare(Kind::Less, index, limit);
    loop = &inner;
    body(index);
    loop = inner.parent;
    loop->children.push_back(&inner);
  }

  Value* load(Memory& memory, Value* index) { return access(Kind::Load, memory, index); }
  void store(Memory& memory, Value* index, Value* data) { access(Kind::Store, memory, index)->inputs.push_back(data); }

  // A line for each pipelined loop.
  std::string listSchedule() {
    promoteScalars(out);
    removeDeadValues(dataflow);
    chooseThreadedLoops(out);
    coverHazards(out);
    partition(design);
    schedule(design);
    std::string text;
    for (const Engine& engine : design.engines) {
      for (const Segment& segment : engine.segments) {
        CHECK(findScheduleFault(segment, kStageNanos).value_or("") == "");
        if (segment.shape != Segment::Shape::Loop || segment.forked != nullptr) continue;
        text +=
            fmt::format("{} II={}{}{}{}\n", engine.isMain() ? "alone" : "threads", segment.interval,
                        segment.skew > 0 ? " in turn" : "", segment.loop->parent->onlyRestarts ? " interlocked" : "",
                        segment.limit.empty() ? "" : ": " + segment.limit);
      }
    }
    return text;
  }

  Dataflow dataflow;
  Builder out{dataflow};
  Design design{dataflow, kStageNanos, 45};
  Loop* loop = &dataflow.root();

 private:
  Value* here() { return loop->parent != nullptr ? loop->repeats : out.truth(true); }

  Value* access(Kind kind, Memory& memory, Value* index) {
    std::vector operands = {here(), objects_[&memory], index, number(INT32_MAX)};
    Value* made = out.pinned(kind, kind == Kind::Load ? memory.cellBits : 0, operands, *loop, loop->children.size());
    made->memory = &memory;
    return loop->effects.emplace_back(made);
  }

  uint64_t inputs_ = 0;
  std::map<Memory*, Value*> objects_;
};

Value* addDoubles(Method& method, Value* left, Value* right) {
  return method.out.unit(UnitKind::FloatAdd, 64, {left, right});
}

// sums[row] += cells[row * stride + column], with `width` columns.
void sumRows(Method& method, Value* width, const std::function<Value*(Value*, Value*)>& targetOf) {
  Memory& cells = method.array("cells[]", 64);
  Memory& sums = method.array("sums[]", 64);
  method.count(method.input(32), [&](Value* row) {
    method.count(width, [&](Value* column) {
      Value* term = method.load(cells, method.out.binary(Kind::Add, multiply(method.out, row, width), column));
      Value* target = targetOf(row, column);
      method.store(sums, target, addDoubles(method, method.load(sums, target), term));
    });
  });
}

TEST_CASE("an update in place starts an iteration in each cycle") {
  Method method;
  Memory& values = method.array("values[]", 64);
  method.count(method.input(32), [&](Value* i) {
    method.store(values, i, addDoubles(method, method.load(values, i), method.input(64)));
  });
  CHECK(method.listSchedule() == "alone II=1\n");
}

TEST_CASE("a histogram forwards its counts") {
  Method method;
  Memory& keys = method.array("keys[]", 32);
  Memory& counts = method.array("counts[]", 32);
  method.count(method.input(32), [&](Value* i) {
    Value* key = method.load(keys, i);
    method.store(counts, key, method.plus(method.load(counts, key), 1));
  });
  CHECK(method.listSchedule() == "alone II=1\n");
}

TEST_CASE("a load at an unknown distance from a store is interlocked") {
  Method method;
  Memory& cells = method.array("cells[]", 64);
  Value* offset = method.input(32);
  method.count(method.input(32), [&](Value* i) {
    Value* other = method.load(cells, method.out.binary(Kind::Add, i, offset));
    method.store(cells, i, addDoubles(method, other, other));
  });
  CHECK(method.listSchedule() == "alone II=1 interlocked\n");
}

TEST_CASE("two stores to one array share its port") {
  Method method;
  Memory& pairs = method.array("pairs[]", 32);
  method.count(method.input(32), [&](Value* i) {
    Value* twice = multiply(method.out, i, method.number(2));
    method.store(pairs, twice, i);
    method.store(pairs, method.plus(twice, 1), i);
  });
  CHECK(method.listSchedule() == "alone II=2: 2 stores to `pairs[]` share one port\n");
}

TEST_CASE("the sums of rows are interleaved") {
  Method method;
  sumRows(method, method.input(32), [](Value* row, Value* /*column*/) { return row; });
  CHECK(method.listSchedule() ==
        "threads II=9: each iteration needs `sums[]` from the one before, through a double add\n");
}

TEST_CASE("rows that add to the same columns follow each other") {
  Method method;
  sumRows(method, method.input(32), [](Value* /*row*/, Value* column) { return column; });
  CHECK(method.listSchedule() == "threads II=1 in turn\n");
}

TEST_CASE("rows are threads only if their ranges are apart") {
  for (int overlap : {0, 1}) {
    Method method;
    Value* width = method.input(32);
    sumRows(method, width, [&](Value* row, Value* column) {
      return method.out.binary(Kind::Add, multiply(method.out, row, method.plus(width, -overlap)), column);
    });
    CHECK(method.listSchedule() == (overlap == 0 ? "threads II=1\n" : "alone II=1\n"));
  }
}

TEST_CASE("the checker finds a schedule that has been tampered with") {
  Method method;
  sumRows(method, method.input(32), [](Value* row, Value* /*column*/) { return row; });
  method.listSchedule();
  Segment& loop = *std::ranges::find(method.design.engines.back().segments, Segment::Shape::Loop, &Segment::shape);
  loop.interval -= 2;
  CHECK(findScheduleFault(loop, kStageNanos).value_or("").ends_with("starts too early"));
  loop.interval += 2;
  CHECK(findScheduleFault(loop, kStageNanos / 4).value_or("").ends_with("misses the clock"));
}

TEST_CASE("division by a constant agrees with the host") {
  Dataflow dataflow;
  Builder out(dataflow);
  for (int64_t divisor : {2L, 3L, 7L, 10L, 16L, 255L, 65521L, 1'000'000'007L, int64_t{INT32_MAX}}) {
    for (int64_t dividend :
         {0L, 1L, -1L, divisor - 1, -divisor, int64_t{INT32_MIN}, int64_t{INT32_MAX}, INT64_MIN, INT64_MAX}) {
      for (unsigned bits : {32, 64}) {
        Value* left = out.constant(bits, dividend);
        Value* right = out.constant(bits, divisor);
        CHECK(divide(out, left, right)->isConstant(left->signedConstant() / divisor));
        CHECK(remainder(out, left, right)->isConstant(left->signedConstant() % divisor));
      }
    }
  }
}

}  // namespace
}  // namespace ferry::jit::rtl
