# Everything comes from the distribution's packages; tools/setup.sh names them.
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_library(FFI_LIBRARY ffi REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
find_library(ISAL_LIBRARY isal REQUIRED)
find_library(MIMALLOC_LIBRARY mimalloc REQUIRED)
find_library(MINIZIP_LIBRARY minizip REQUIRED)
find_library(ZYDIS_LIBRARY Zydis REQUIRED)

# Used as a header-only library, so that no run of vm pays for loading it.
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
add_library(toml_headers INTERFACE)
target_include_directories(toml_headers SYSTEM INTERFACE "${TOML_INCLUDE_DIR}")

find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto SSL)

# Asio 1.22 does not see that newer versions of clang have coroutines.
find_path(ASIO_INCLUDE_DIR asio/io_context.hpp REQUIRED)
add_library(asio_headers INTERFACE)
target_include_directories(asio_headers SYSTEM INTERFACE "${ASIO_INCLUDE_DIR}")
target_compile_definitions(asio_headers INTERFACE ASIO_HAS_CO_AWAIT ASIO_HAS_STD_COROUTINE)
# It would choose its allocator by the order of includes, and one file would free with another what the next allocated.
target_compile_definitions(asio_headers INTERFACE ASIO_DISABLE_STD_ALIGNED_ALLOC)

# The library itself is loaded only under a launcher.
find_path(PMIX_INCLUDE_DIR pmix.h HINTS "/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/pmix2/include" REQUIRED)
add_library(pmix_headers INTERFACE)
target_include_directories(pmix_headers SYSTEM INTERFACE "${PMIX_INCLUDE_DIR}")

find_path(XBYAK_INCLUDE_DIR xbyak/xbyak.h REQUIRED)
add_library(xbyak_headers INTERFACE)
target_include_directories(xbyak_headers SYSTEM INTERFACE "${XBYAK_INCLUDE_DIR}")
target_compile_definitions(xbyak_headers INTERFACE XBYAK_NO_OP_NAMES)

find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
add_library(llvm_library INTERFACE)
target_include_directories(llvm_library SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(llvm_library INTERFACE LLVM)

function(ferry_is_jdk_17 result candidate)
  set(version "")
  if(EXISTS "${candidate}/release")
    file(STRINGS "${candidate}/release" version REGEX "^JAVA_VERSION=\"17[.\"]")
  endif()
  if(NOT version)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

file(GLOB installed_jdks /usr/lib/jvm/java-17-openjdk-* /usr/lib/jvm/*)
find_path(FERRY_JDK include/jni.h PATHS ${installed_jdks} ENV JAVA_HOME VALIDATOR ferry_is_jdk_17 NO_DEFAULT_PATH
          REQUIRED DOC "The JDK 17 that supplies jni.h, and that vm uses by default")
add_library(jdk_headers INTERFACE)
target_include_directories(jdk_headers SYSTEM INTERFACE "${FERRY_JDK}/include" "${FERRY_JDK}/include/linux")
