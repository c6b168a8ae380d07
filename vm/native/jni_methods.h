// Native methods whose code lies in a JNI library: finding it, and calling it.
#pragma once

#include <string>

#include "vm/objects/method.h"
#include "vm/support/result.h"

namespace ferry::vm {

// Looks for the method's symbol in the libraries of its class loader. Throws UnsatisfiedLinkError.
Result<void> linkJniMethod(Thread& thread, Method& method);
// RegisterNatives; with null, UnregisterNatives. A method that is bound in the VM stays as it is.
void setJniCode(Method& method, void* code);
bool isBoundInVm(const Method& method);

// Null if libjava exports no such symbol.
void* findInLibjava(const char* symbol);

// "Java_java_lang_Object_wait", and what an overloaded method adds to that: "__J".
std::string jniShortName(std::string_view className, std::string_view methodName);
std::string jniOverloadSuffix(std::string_view descriptor);

}  // namespace ferry::vm
