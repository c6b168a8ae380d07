#include "stdlib/native/reflect/widening.h"

#include "stdlib/native/java_values.h"

namespace ferry::stdlib {

using namespace vm;

namespace {

// As the letters of their descriptors.
std::string_view widerTypes(BasicType type) {
  switch (type) {
    case BasicType::Byte: return "SIJFD";
    case BasicType::Short:
    case BasicType::Char: return "IJFD";
    case BasicType::Int: return "JFD";
    case BasicType::Long: return "FD";
    case BasicType::Float: return "D";
    default: return "";
  }
}

}  // namespace

Result<Slot> widen(Thread& thread, BasicType from, Slot value, BasicType to) {
  if (from == to) return value;
  if (widerTypes(from).find(static_cast<char>(to)) == std::string_view::npos) {
    return throwIllegalArgument(thread, "argument type mismatch");
  }
  if (from == BasicType::Float) return Slot{.d = value.f};
  int64_t whole = from == BasicType::Long ? value.l : value.i;
  switch (to) {
    case BasicType::Long: return Slot{.l = whole};
    case BasicType::Float: return Slot{.f = static_cast<float>(whole)};
    case BasicType::Double: return Slot{.d = static_cast<double>(whole)};
    default: return value;
  }
}

Result<Slot> unboxAndWiden(Thread& thread, Handle box, BasicType to) {
  if (!box) return throwIllegalArgument(thread);
  Unboxed unboxed = unbox(thread, box);
  return widen(thread, unboxed.type, unboxed.value, to);
}

}  // namespace ferry::stdlib
