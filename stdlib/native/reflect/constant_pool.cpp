// jdk.internal.reflect.ConstantPool, as far as the library's annotation parser uses it: numbers and text.
//
// The parser passes on indices from attributes that the VM has not checked, so each is checked here.
#include <bit>

#include "stdlib/native/java_values.h"
#include "stdlib/native/natives.h"
#include "vm/loading/class_loading.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

constexpr std::string_view kPool = "jdk/internal/reflect/ConstantPool";
constinit KnownClass poolClass{kPool};
// Opaque to the library, which hands it back with every request. Here it is the class's mirror.
constinit KnownField poolOwner{kPool, "constantPoolOop"};

Result<Handle> getConstantPool(Thread& thread, Handle mirror) {
  if (classFromMirror(thread, mirror).file == nullptr) return Handle();
  Handle pool = FERRY_TRY(newInstance(thread, *FERRY_TRY(poolClass.get(thread))));
  heap::store<Handle>(thread, pool, poolOwner, mirror);
  return pool;
}

Result<const ConstantPool*> poolWith(Thread& thread, Handle owner, int32_t index, ConstantTag tag) {
  const ConstantPool& pool = classFromMirror(thread, owner).pool();
  if (index <= 0 || index >= pool.size()) return throwIllegalArgument(thread, "Constant pool index out of bounds");
  if (pool.tag(index) != tag) return throwIllegalArgument(thread, "Wrong type at constant pool index");
  return &pool;
}

int32_t getSize(Thread& thread, Handle /*self*/, Handle owner) { return classFromMirror(thread, owner).pool().size(); }

template <typename Number, ConstantTag kTag>
Result<Number> getNumber(Thread& thread, Handle /*self*/, Handle owner, int32_t index) {
  using Bits = std::conditional_t<sizeof(Number) == sizeof(uint32_t), uint32_t, uint64_t>;
  const ConstantPool* pool = FERRY_TRY(poolWith(thread, owner, index, kTag));
  return std::bit_cast<Number>(static_cast<Bits>(pool->bits(index)));
}

Result<Handle> getUtf8(Thread& thread, Handle /*self*/, Handle owner, int32_t index) {
  return newString(thread, FERRY_TRY(poolWith(thread, owner, index, ConstantTag::Utf8))->utf8(index));
}

}  // namespace

void bindConstantPool(NativeRegistry& natives) {
  natives.bind<&getConstantPool>("java/lang/Class", "getConstantPool", "()Ljdk/internal/reflect/ConstantPool;",
                                 Site::Local);
  natives.bind<&getSize>(kPool, "getSize0", "(Ljava/lang/Object;)I", Site::Local);
  natives.bind<&getNumber<int32_t, ConstantTag::Integer>>(kPool, "getIntAt0", "(Ljava/lang/Object;I)I", Site::Local);
  natives.bind<&getNumber<int64_t, ConstantTag::Long>>(kPool, "getLongAt0", "(Ljava/lang/Object;I)J", Site::Local);
  natives.bind<&getNumber<float, ConstantTag::Float>>(kPool, "getFloatAt0", "(Ljava/lang/Object;I)F", Site::Local);
  natives.bind<&getNumber<double, ConstantTag::Double>>(kPool, "getDoubleAt0", "(Ljava/lang/Object;I)D", Site::Local);
  natives.bind<&getUtf8>(kPool, "getUTF8At0", "(Ljava/lang/Object;I)Ljava/lang/String;", Site::Local);
}

}  // namespace ferry::stdlib
