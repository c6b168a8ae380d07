#include "vm/bytecode/monitor_balance.h"

#include <doctest/doctest.h>

#include "tests/unit/class_builder.h"

namespace ferry::test {
namespace {

using namespace vm;
using enum Opcode;

// A handler's catch type is 0 for anything, 1 for Throwable and 2 for Exception.
bool balances(const Blob& bytecode, std::vector<ExceptionHandler> handlers = {}) {
  ClassBuilder builder("Example", 49);
  const uint16_t kTypes[] = {0, builder.classNamed("java/lang/Throwable"), builder.classNamed("java/lang/Exception")};
  for (ExceptionHandler& handler : handlers) handler.catchType = kTypes[handler.catchType];
  builder.addStaticMethod("run", "([I)V", {.bytecode = bytecode, .handlers = handlers});
  auto file = builder.parse();
  return balancesMonitors(file->pool, file->methods[0].code);
}

TEST_CASE("a synchronized block balances only if its handler catches everything") {
  Blob block{aload_0, monitorenter, aload_0, arraylength, pop, aload_0, monitorexit, return_};
  block += {aload_0, monitorexit, athrow};
  CHECK(balances(block, {{2, 7, 8, 0}, {8, 10, 8, 0}}));
  CHECK(balances(block, {{2, 5, 8, 1}}));
  CHECK(balances(block, {{2, 5, 8, 0}, {0, 11, 10, 0}}));
  CHECK_FALSE(balances(block));
  CHECK_FALSE(balances(block, {{2, 5, 8, 2}}));
  CHECK_FALSE(balances(block, {{0, 5, 8, 0}}));
  CHECK_FALSE(balances(block, {{0, 11, 10, 0}, {2, 5, 8, 0}}));
}

TEST_CASE("every path must exit as often as it enters") {
  CHECK(balances({aload_0, monitorenter, aload_0, monitorexit, return_}));
  CHECK(balances({aload_0, dup, astore_1, monitorenter, aload_1, monitorexit, return_}));
  CHECK(balances({aload_0, dup, astore_1, monitorenter, aload_0, monitorexit, return_}));  // As Scala has it.
  CHECK_FALSE(balances({aload_0, dup, astore_1, monitorenter, aload_2, monitorexit, return_}));
  CHECK_FALSE(balances({aload_0, monitorenter, return_}));
  CHECK_FALSE(balances({aload_0, monitorexit, aload_0, monitorenter, return_}));
  CHECK_FALSE(balances({aload_0, monitorenter, aload_0, ifnull, u2(5), aload_0, monitorexit, return_}));
}

TEST_CASE("an exit must be from the object that was entered") {
  CHECK(balances({aload_0, monitorenter, aload_0, aconst_null, astore_0, monitorexit, return_}));  // As Clojure has it.
  CHECK(balances({aload_0, dup, astore_1, monitorenter, aconst_null, astore_0, aload_1, monitorexit, return_}));
  CHECK_FALSE(balances({aload_0, monitorenter, aconst_null, astore_0, aload_0, monitorexit, return_}));
  CHECK_FALSE(balances({aload_0, monitorenter, aconst_null, monitorexit, return_}));
  CHECK_FALSE(balances({aload_0, monitorenter, aload, 64, monitorexit, return_}));
  // Only one of two paths replaces the object.
  CHECK_FALSE(
      balances({aload_0, monitorenter, aload_0, ifnull, u2(5), aconst_null, astore_0, aload_0, monitorexit, return_}));
}

}  // namespace
}  // namespace ferry::test
