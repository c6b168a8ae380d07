#include "jit/rtl/explanation.h"

#include <algorithm>

#include "jit/rtl/loops/polynomial.h"
#include "jit/rtl/text.h"

namespace ferry::jit::rtl {
namespace {

std::string counted(unsigned count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

// A load that goes to another object in each iteration, and whose address is not known in time to prefetch it.
const Memory* findObjectWalk(const Segment& segment) {
  auto walk = std::ranges::find_if(segment.operations, [&](const Operation* operation) {
    auto prefetches = [&](const Operation* other) {
      return other->role == Role::Prefetch && other->value == operation->value;
    };
    return operation->computes(Kind::Load) && segment.loop->contains(operation->value->object()) &&
           std::ranges::none_of(segment.operations, prefetches);
  });
  return walk != segment.operations.end() ? (*walk)->value->memory : nullptr;
}

std::string explainPipeline(const Engine& engine, const Segment& segment) {
  std::string text = fmt::format("II {}, {}, {}", segment.interval, counted(engine.lanes, "lane"),
                                 counted(segment.depth + 1, "stage"));
  if (segment.interval > 1) {
    text += "; " + segment.limit;
    if (!engine.isMain()) text += "; other threads fill the cycles between";
  }
  if (segment.skew > 0) text += fmt::format("; threads follow each other by {}", counted(segment.skew, "cycle"));
  if (segment.loop->parent->onlyRestarts) text += "; it drains when a store comes near a load";
  if (const Memory* memory = findObjectWalk(segment)) {
    text += fmt::format("; the first use of `{}` in each object waits for memory", memory->name);
  }
  return text;
}

std::string explainLoop(const Design& design, const Loop& loop) {
  for (const Engine& engine : design.engines) {
    if (engine.loop == &loop) {
      return fmt::format("its iterations run as threads, {} in each of {}{}", 1U << engine.threadsLog,
                         counted(engine.lanes, "lane"),
                         loop.parallelism->ordered.empty() ? "" : ", since they share cells and must stay in order");
    }
  }
  for (const Engine& engine : design.engines) {
    auto segment = std::ranges::find_if(engine.segments, [&](const Segment& other) {
      return other.loop == &loop && other.shape == Segment::Shape::Loop;
    });
    if (segment != engine.segments.end()) return explainPipeline(engine, *segment);
  }
  if (!loop.whySequential.empty()) return "its iterations run one at a time, since " + loop.whySequential;
  const Parallelism* inner = loop.children.front()->parallelism;
  return inner != nullptr && inner->scope == &loop ? "its iterations overlap"
                                                   : "each thread runs its iterations in order";
}

void explainChildren(Text& out, const Design& design, const Loop& outer, size_t depth) {
  for (const Loop* loop : outer.children) {
    if (!loop->onlyRestarts) out.line("{:{}}{}: {}", "", 2 * depth, loop->line.text(), explainLoop(design, *loop));
    explainChildren(out, design, *loop, loop->onlyRestarts ? depth : depth + 1);
  }
}

}  // namespace

std::string explain(const Design& design) {
  Text out;
  explainChildren(out, design, design.dataflow.root(), 1);
  return out.str();
}

}  // namespace ferry::jit::rtl
