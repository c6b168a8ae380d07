// The passes that take accesses out of a loop.
#include <algorithm>
#include <set>

#include "jit/rtl/dataflow/predicate.h"
#include "jit/rtl/loops/loop_passes.h"

namespace ferry::jit::rtl {
namespace {

// The store that may do the work of `first` too. No access in between may be able to tell.
Value* findAlternative(const Loop& loop, Value* first) {
  for (auto next = std::ranges::find(loop.effects, first) + 1; next != loop.effects.end(); ++next) {
    Value* other = *next;
    if (other->position != first->position) break;
    if (other->memory != first->memory) continue;
    if (!excludes(first->enable(), other->enable())) break;
    if (other->kind == Kind::Store) return other;
  }
  return nullptr;
}

Predicate sortedTermsOf(Value* condition) {
  Predicate terms = termsOf(condition);
  std::ranges::sort(terms, {}, &Value::id);
  return terms;
}

// What the two enables share stays a term of its own, since later passes look for the loop's test there.
void mergeInto(Builder& out, Value* first, Value* second) {
  Predicate terms[] = {sortedTermsOf(first->enable()), sortedTermsOf(second->enable())};
  Predicate shared;
  std::ranges::set_intersection(terms[0], terms[1], std::back_inserter(shared), {}, &Value::id, &Value::id);
  for (Predicate& own : terms) std::erase_if(own, [&](Value* term) { return std::ranges::count(shared, term) != 0; });
  Value* isFirst = conjunction(out, terms[0]);
  for (size_t input = 1; input < first->inputs.size(); input++) {
    second->inputs[input] = out.select(isFirst, first->inputs[input], second->inputs[input]);
  }
  second->inputs[0] = out.both(conjunction(out, shared), out.either(isFirst, conjunction(out, terms[1])));
}

void promote(Builder& out, Loop& loop, const std::vector<Value*>& accesses) {
  Loop& outer = *loop.parent;
  size_t position = loop.indexInParent();
  const Value model = *accesses.front();
  out.line = model.line;
  auto access = [&](Kind kind, Value* enable, size_t where) {
    unsigned bits = kind == Kind::Load ? model.memory->cellBits : 0;
    Value* made = out.pinned(kind, bits, {enable, model.object(), model.index(), model.length()}, outer, where);
    made->memory = model.memory;
    auto after = std::ranges::find_if(outer.effects, [&](const Value* effect) { return effect->position > position; });
    return *outer.effects.insert(after, made);
  };
  Value* isSafe = out.both(loop.enters, out.isAccessible(*model.memory, model.object(), model.index(), model.length()));
  Value* cell = out.phi(loop, access(Kind::Load, isSafe, position));
  Value* isDirty = out.phi(loop, out.truth(false));
  cell->name = model.memory->name;
  Value* content = cell;
  Value* hasStored = isDirty;
  for (Value* old : accesses) {
    std::erase(loop.effects, old);
    if (old->kind == Kind::Load) {
      old->become(Kind::Copy, {content});
    } else {
      content = out.select(old->enable(), old->data(), content);
      hasStored = out.either(hasStored, old->enable());
    }
  }
  cell->inputs.push_back(content);
  isDirty->inputs.push_back(hasStored);
  Value* store = access(Kind::Store, out.both(loop.enters, out.seenFrom(outer, hasStored)), position + 1);
  store->inputs.push_back(out.seenFrom(outer, content));
}

}  // namespace

void mergeStores(Builder& out) {
  out.dataflow.root().forEachLoop([&](Loop& loop) {
    for (Value* store : std::vector(loop.effects)) {
      Value* other = store->kind == Kind::Store ? findAlternative(loop, store) : nullptr;
      if (other == nullptr) continue;
      out.line = other->line;
      mergeInto(out, store, other);
      std::erase(loop.effects, store);
    }
  });
}

void promoteScalars(Builder& out) {
  out.dataflow.root().forEachLoop([&](Loop& loop) {
    if (!loop.isInnermost()) return;
    for (Memory& memory : out.dataflow.memories) {
      std::vector<Value*> accesses;
      std::ranges::copy_if(loop.effects, std::back_inserter(accesses),
                           [&](const Value* effect) { return effect->memory == &memory; });
      auto isAtFixedCell = [&](const Value* access) {
        return access->object() == accesses.front()->object() && access->index() == accesses.front()->index() &&
               !loop.contains(access->object()) && !loop.contains(access->index()) && !loop.contains(access->length());
      };
      bool hasStore = std::ranges::count(accesses, Kind::Store, &Value::kind) != 0;
      if (hasStore && std::ranges::all_of(accesses, isAtFixedCell)) promote(out, loop, accesses);
    }
  });
}

void removeDeadValues(Dataflow& dataflow) {
  std::vector<Value*> values = findLiveValues(dataflow);
  std::set<const Value*> live(values.begin(), values.end());
  dataflow.root().forEachLoop([&](Loop& loop) {
    std::erase_if(loop.effects, [&](const Value* effect) { return !live.contains(effect); });
    std::erase_if(loop.phis, [&](const Value* phi) { return !live.contains(phi); });
    std::erase_if(loop.outputs, [&](const auto& output) { return !live.contains(output.second); });
  });
}

}  // namespace ferry::jit::rtl
