# How every file is compiled and linked.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release or Debug" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -g1 -DNDEBUG")

# Paths in objects and in ccache's keys are relative to the checkout, so a clone elsewhere reuses the cache.
find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM)
  set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" CCACHE_NOHASHDIR=1 "${CCACHE_PROGRAM}")
endif()

include_directories("${PROJECT_SOURCE_DIR}")

# Unsafe reads any memory as any type, and Java forbids fusing a multiplication with an addition.
set(java_semantics -fno-strict-aliasing -ffp-contract=off)
set(warnings -Wall -Wextra -Werror -Wno-invalid-offsetof)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${java_semantics};${warnings};-ffunction-sections>")
add_link_options(LINKER:--gc-sections LINKER:-z,noexecstack)
set(FERRY_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined; see tools/sanitize")
if(FERRY_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-O1;-fsanitize=${FERRY_SANITIZE};-fno-sanitize-recover=all>")
  add_link_options(-fsanitize=${FERRY_SANITIZE})
endif()
# The nodes of a cluster compare their builds by this.
add_link_options(LINKER:--build-id)

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_link_options(-fuse-ld=lld)
endif()
