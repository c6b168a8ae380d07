# The package `ferry` and the VM share enums and constants. Each is declared once, in Java, so that the package
# compiles by itself. This file writes their C++ forms to <java_api.h>, for the targets that use `java_api`:
#
#   enum Status { DONE, NOT_NOW }       becomes   enum class Status : uint8_t { Done, NotNow };
#   static final int INDEX_BITS = 48;   becomes   constexpr int32_t kIndexBits = 48;
set(java_api_declarations "")

# The source of ferry.CLASS, without its one-line comments.
function(ferry_read_java result class)
  set(source "${PROJECT_SOURCE_DIR}/stdlib/java/ferry/${class}.java")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
  file(READ "${source}" text)
  string(REGEX REPLACE "//[^\n]*|/\\*[^\n]*\\*/" "" text "${text}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# "NOT_NOW" becomes "NotNow".
function(ferry_camel_case result constant)
  if(NOT constant MATCHES "^[A-Z][A-Z0-9_]*$")
    message(FATAL_ERROR "cannot give C++ the Java constant `${constant}`; it must be a plain name in capitals")
  endif()
  string(REPLACE "_" ";" words "${constant}")
  set(name "")
  foreach(word IN LISTS words)
    string(SUBSTRING "${word}" 0 1 initial)
    string(SUBSTRING "${word}" 1 -1 rest)
    string(TOLOWER "${rest}" rest)
    string(APPEND name "${initial}${rest}")
  endforeach()
  set(${result} "${name}" PARENT_SCOPE)
endfunction()

function(ferry_java_enum class enum)
  ferry_read_java(text ${class})
  if(NOT text MATCHES "enum ${enum} {([^;}]+)")
    message(FATAL_ERROR "${class}.java declares no enum ${enum}")
  endif()
  string(REGEX MATCHALL "[^, \r\n]+" constants "${CMAKE_MATCH_1}")
  string(APPEND java_api_declarations "enum class ${enum} : uint8_t {\n")
  foreach(constant IN LISTS constants)
    ferry_camel_case(name "${constant}")
    string(APPEND java_api_declarations "  ${name},\n")
  endforeach()
  string(APPEND java_api_declarations "};\n")
  return(PROPAGATE java_api_declarations)
endfunction()

function(ferry_java_constant class constant)
  ferry_read_java(text ${class})
  if(NOT text MATCHES "static final int ${constant} = (-?[0-9]+);")
    message(FATAL_ERROR "${class}.java declares no int ${constant} with a decimal value")
  endif()
  set(value "${CMAKE_MATCH_1}")
  ferry_camel_case(name ${constant})
  string(APPEND java_api_declarations "constexpr int32_t k${name} = ${value};\n")
  return(PROPAGATE java_api_declarations)
endfunction()

ferry_java_enum(Memory Memory)
ferry_java_enum(Exchange Status)
ferry_java_enum(LocalExchange Event)
ferry_java_enum(ClusterExchange Verb)
ferry_java_constant(Exchange INDEX_BITS)
ferry_java_constant(ClusterExchange IS_SWAPPED)
ferry_java_constant(ClusterExchange IS_CLOSED)
ferry_java_constant(Cluster ANYWHERE)
ferry_java_constant(LocalExchange RESERVED_BITS)
ferry_java_constant(LocalSlots DEFAULT_SLOTS)
ferry_java_constant(LocalSlots MESSAGES_PER_TURN)
ferry_java_constant(LocalSlots LONGEST_OUTBOX)
ferry_java_constant(LocalSlots MOST_PAUSED_FAULTS)

file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/java_api.h" @ONLY CONTENT [[
// Written by cmake/java_api.cmake from the sources in stdlib/java/ferry, which explain each name.
#pragma once

#include <cstdint>

namespace ferry::api {

@java_api_declarations@
}  // namespace ferry::api
]])
add_library(java_api INTERFACE)
target_include_directories(java_api INTERFACE "${PROJECT_BINARY_DIR}/generated")
