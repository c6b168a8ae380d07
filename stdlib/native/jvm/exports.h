// What the JDK's libraries import from libjvm.so, which this executable poses as (see cmake/libjvm.map).
//
// Invariant: every symbol that any of them imports is defined in this folder, because they are linked BIND_NOW and
// would not load otherwise. Each is called with its thread blocked.
#pragma once

#define FERRY_JVM_EXPORT extern "C" [[gnu::visibility("default")]]
