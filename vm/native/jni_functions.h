// The JNI function table is filled in by topic, each in the file of that name.
#pragma once

#include <jni.h>

namespace ferry::vm {

void addReferenceFunctions(JNINativeInterface_& table);
void addClassFunctions(JNINativeInterface_& table);
void addMemberFunctions(JNINativeInterface_& table);
void addStringFunctions(JNINativeInterface_& table);
void addArrayFunctions(JNINativeInterface_& table);
void addCriticalFunctions(JNINativeInterface_& table);
void addInvocationFunctions(JNINativeInterface_& table);

}  // namespace ferry::vm

// Calls X(the type's name in JNI's functions, its C type) for each primitive type.
#define FERRY_JNI_PRIMITIVES(X) \
  X(Boolean, jboolean)          \
  X(Byte, jbyte)                \
  X(Char, jchar)                \
  X(Short, jshort)              \
  X(Int, jint)                  \
  X(Long, jlong)                \
  X(Float, jfloat)              \
  X(Double, jdouble)
