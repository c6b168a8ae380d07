// Between the VM's methods and fields and their java.lang.reflect objects, for reflection and for JNI.
//
// Invariant: a reflected member's `slot` is its index in Class::methods or Class::fields.
#pragma once

#include "vm/objects/class.h"
#include "vm/threads/thread.h"

namespace ferry::vm {

// Each makes a new object, and loads the classes that the member's descriptor and `throws` clause name.
Result<Handle> newReflectedMethod(Thread& thread, Method& method);
Result<Handle> newReflectedConstructor(Thread& thread, Method& constructor);
Result<Handle> newReflectedField(Thread& thread, Field& field);

// `executable` is a Method or a Constructor.
Method& methodFromReflected(Thread& thread, Handle executable);
Field& fieldFromReflected(Thread& thread, Handle field);

// An object on which no constructor has run. Unlike `new`, throws reflection's InstantiationException.
Result<Handle> newUnconstructed(Thread& thread, Class& type);

// A Class[] of the method's parameter types.
Result<Handle> parameterTypesOf(Thread& thread, Method& method);
// A byte[] with the data of one of `holder`'s attributes; null if the table has no such attribute.
Result<Handle> attributeBytes(Thread& thread, const Class& holder, const AttributeTable& table, std::string_view name);
// The String that the table's Signature attribute names; null if there is none.
Result<Handle> genericSignature(Thread& thread, const Class& holder, const AttributeTable& table);

// A final field that not even reflection may change: a static one, or one of a record or a hidden class.
bool isTrustedFinal(const Field& field);

}  // namespace ferry::vm
