// The VM's half of java.lang.invoke. The library links each call site to a static adapter method and an appendix,
// which is passed as an extra last argument; adapters end in one of the five linkers of MethodKind.
#pragma once

#include "vm/calls/calls.h"

namespace ferry::vm {

// Declared by MethodHandle or VarHandle to take any descriptor (JVMS 2.9.3). Null if `name` is not one of those.
Method* findSignaturePolymorphic(Class& holder, std::string_view name);
// invokeBasic or a linkTo method for this descriptor; null for any other name.
Method* findLinker(std::string_view name, std::string_view descriptor);

struct LinkerId {
  uint32_t id;
  Method* linker;
};
// A MemberName may name a linker by the id that the master gave it. These are all such ids that this node knows, from
// the `first` on, in the order in which it learnt of them.
std::vector<LinkerId> mastersLinkers(size_t first);
void learnMastersLinker(LinkerId linker);

// The method that a linker calls. A linkTo method's last argument, the MemberName, is not passed on.
// `selector` is that MemberName, or invokeBasic's method handle. `receiver` is the first argument.
Result<Method*> linkerTarget(Thread& thread, MethodKind linker, Handle selector, Handle receiver);

struct Adapter {
  Method* target = nullptr;
  Handle appendix;  // May be null, and is then not passed.
};

// `index` is the instruction's operand.
Result<Adapter> linkInvokeDynamic(Thread& thread, Class& from, uint16_t index);
Result<Adapter> linkPolymorphicCall(Thread& thread, Class& from, uint16_t index);

Result<Handle> methodTypeFor(Thread& thread, Class& from, std::string_view descriptor);
Result<Handle> linkMethodHandleConstant(Thread& thread, Class& from, uint16_t index);
Result<Handle> linkDynamicConstant(Thread& thread, Class& from, uint16_t index);

}  // namespace ferry::vm
