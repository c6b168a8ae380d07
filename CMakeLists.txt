# Dependencies point one way: tools -> {jit, dsm, hwbridge, stdlib} -> vm -> gc. The calls of ferry_folder below are
# the whole rule, folder by folder; cmake/layers.cmake says what their words mean.
cmake_minimum_required(VERSION 3.25)
project(Ferry VERSION 0.1.0 LANGUAGES C CXX ASM)

option(FERRY_TESTS "Build the unit tests" ON)

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/java_api.cmake)
include(cmake/layers.cmake)

# --- gc ---

ferry_folder(gc/base USES Threads::Threads)
ferry_folder(gc/object ABOVE gc/base)
ferry_folder(gc/space ABOVE gc/object)
ferry_folder(gc/plan ABOVE gc/space)

# --- vm ---

# These know nothing of a running VM, so `vm verify` and their tests do without one.
ferry_folder(vm/os USES fmt::fmt)
ferry_folder(vm/support ABOVE gc/plan vm/os USES fmt::fmt nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
ferry_folder(vm/api ABOVE vm/support USES java_api)
ferry_folder(vm/config ABOVE vm/support)
ferry_folder(vm/classfile ABOVE vm/support)
ferry_folder(vm/bytecode ABOVE vm/classfile)
ferry_folder(vm/verifier ABOVE vm/bytecode)

# The core calls itself in circles: an allocation may throw, which loads a class, which allocates. So only its headers
# are layered.
ferry_folder(vm/objects CORE ABOVE vm/config vm/verifier)
ferry_folder(vm/threads CORE ABOVE vm/objects)
ferry_folder(vm/runtime CORE ABOVE vm/threads)
ferry_folder(vm/heap CORE ABOVE vm/runtime)
ferry_folder(vm/calls CORE ABOVE vm/heap)
ferry_folder(vm/loading CORE ABOVE vm/calls)
ferry_folder(vm/code CORE ABOVE vm/loading)
ferry_folder(vm/remote CORE ABOVE vm/code)
ferry_folder(vm/diagnostics CORE ABOVE vm/remote)

ferry_folder(vm/native ABOVE vm/diagnostics USES jdk_headers ${FFI_LIBRARY})
# Both compilers would otherwise merge the handlers' computed gotos into one badly predicted jump.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  set(separate_dispatch "SHELL:-mllvm -tail-dup-pred-size=5000" "SHELL:-mllvm -tail-dup-succ-size=5000")
else()
  set(separate_dispatch -fno-gcse -fno-crossjumping)
endif()
ferry_folder(vm/interpreter ABOVE vm/native OPTIONS ${separate_dispatch})

# --- stdlib ---

ferry_folder(stdlib/native ABOVE vm/interpreter)
ferry_folder(stdlib/native/invoke ABOVE stdlib/native)
ferry_folder(stdlib/native/jvm ABOVE stdlib/native)
ferry_folder(stdlib/native/reflect ABOVE stdlib/native)
ferry_folder(stdlib/native/lang ABOVE stdlib/native/invoke)
ferry_folder(stdlib/native/misc ABOVE stdlib/native/lang vm/api)
ferry_folder(stdlib ABOVE stdlib/native/jvm stdlib/native/reflect stdlib/native/misc)

# --- dsm and jit ---

# The cluster and each tier of the JIT are modules that load on first need, so a short program pays for neither OpenSSL
# nor LLVM.
set(in_module OPTIONS -fPIC -fno-semantic-interposition)
function(ferry_module name folder)
  ferry_targets_of(target ${folder})
  add_library(${name} MODULE)
  target_link_libraries(${name} PRIVATE ${target})
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  install(TARGETS ${name} LIBRARY DESTINATION lib)
endfunction()

ferry_folder(dsm/protocol SEES vm/support ${in_module})
ferry_folder(dsm/channels ABOVE dsm/protocol SEES vm/api USES java_api ${in_module})
ferry_folder(dsm/balance ABOVE dsm/protocol ${in_module})
ferry_folder(dsm/transport ABOVE dsm/protocol USES fmt::fmt asio_headers OpenSSL::SSL ${in_module})
ferry_folder(dsm/launch ABOVE dsm/transport USES pmix_headers ${in_module})
ferry_folder(dsm ABOVE dsm/channels dsm/launch)
ferry_folder(dsm/scheduling ABOVE dsm/transport SEES vm/native USES jdk_headers ${in_module})
ferry_folder(dsm/heap ABOVE dsm/scheduling USES jdk_headers ${in_module})
ferry_folder(dsm/delegation ABOVE dsm/heap ${in_module})
ferry_folder(dsm/tasks ABOVE dsm/delegation ${in_module})
ferry_folder(dsm/runtime ABOVE dsm dsm/balance dsm/tasks ${in_module})
ferry_module(ferry-dsm dsm/runtime)
target_link_options(ferry-dsm PRIVATE LINKER:-Bsymbolic-functions)

ferry_folder(jit/ir SEES vm/native USES jdk_headers fmt::fmt ${in_module})
ferry_folder(jit/runtime ABOVE jit/ir USES ${GMP_LIBRARY} ${ISAL_LIBRARY} ${ZYDIS_LIBRARY} ${in_module})
ferry_folder(jit/frontend ABOVE jit/runtime ${in_module})
ferry_folder(jit/passes ABOVE jit/frontend ${in_module})
ferry_folder(jit/quick ABOVE jit/passes USES xbyak_headers ${in_module})
ferry_folder(jit/backend ABOVE jit/passes USES llvm_library ${in_module})
ferry_folder(jit/rtl/units USES fmt::fmt ${in_module})
ferry_folder(jit/rtl/dataflow ABOVE jit/rtl/units ${in_module})
ferry_folder(jit/rtl/lowering ABOVE jit/rtl/dataflow jit/passes ${in_module})
ferry_folder(jit/rtl/loops ABOVE jit/rtl/dataflow ${in_module})
ferry_folder(jit/rtl/schedule ABOVE jit/rtl/loops ${in_module})
ferry_folder(jit/rtl/model ABOVE jit/rtl/schedule ${in_module})
ferry_folder(jit/rtl ABOVE jit/rtl/lowering jit/rtl/model ${in_module})
ferry_module(ferry-rtl jit/rtl)
ferry_module(ferry-quick-jit jit/quick)
ferry_module(ferry-jit jit/backend)
set_target_properties(ferry-jit PROPERTIES INSTALL_RPATH "${LLVM_LIBRARY_DIR}")

# --- hwbridge ---

# These know nothing of a running VM, so `vm kernel`, the emulator and their tests do without one.
ferry_folder(hwbridge/plugin)
ferry_folder(hwbridge/manifest ABOVE vm/classfile hwbridge/plugin USES toml_headers)
ferry_folder(hwbridge/toolchain/support)
ferry_folder(hwbridge/toolchain ABOVE hwbridge/manifest hwbridge/toolchain/support)
ferry_folder(hwbridge/scaffold ABOVE hwbridge/toolchain)
ferry_folder(hwbridge/device ABOVE hwbridge/toolchain USES ${FFI_LIBRARY})
ferry_folder(hwbridge/bus ABOVE hwbridge/device)
ferry_folder(hwbridge/emulation ABOVE hwbridge/bus)
ferry_folder(hwbridge/emulator ABOVE hwbridge/emulation)
ferry_folder(hwbridge/manager ABOVE hwbridge/emulation)

ferry_folder(hwbridge/clock ABOVE hwbridge/manifest vm/interpreter)
ferry_folder(hwbridge/mmu ABOVE hwbridge/clock hwbridge/device)
ferry_folder(hwbridge/placement ABOVE hwbridge/mmu)
ferry_folder(hwbridge/mapping ABOVE hwbridge/placement hwbridge/manager)
ferry_folder(hwbridge/profiler ABOVE hwbridge/mapping)
ferry_folder(hwbridge ABOVE hwbridge/profiler vm/api)
include(cmake/kernels.cmake)

# --- tools ---

set(in_command OPTIONS -fvisibility=hidden -DFERRY_VERSION="${PROJECT_VERSION}")
ferry_folder(tools/cli/support ABOVE vm/verifier ${in_command})
ferry_folder(tools/cli/options ABOVE tools/cli/support hwbridge/manager SEES dsm hwbridge stdlib USES CLI11::CLI11
             java_api ${in_command})
ferry_folder(tools/cli/program ABOVE tools/cli/options USES ${MINIZIP_LIBRARY} ${in_command})
ferry_folder(tools/cli/commands ABOVE tools/cli/program hwbridge/scaffold ${in_command})
ferry_folder(tools/cli/explore ABOVE tools/cli/program ${in_command})
ferry_folder(tools/cli/report ABOVE tools/cli/options ${in_command})
ferry_folder(tools/cli ABOVE tools/cli/commands tools/cli/explore tools/cli/report hwbridge stdlib)
include(cmake/report.cmake)
# A link such as default-java may be missing where the package is installed, or lead to another version.
file(REAL_PATH "${FERRY_JDK}" default_jdk)
set_source_files_properties(tools/cli/program/jdk.cpp PROPERTIES COMPILE_DEFINITIONS FERRY_DEFAULT_JDK="${default_jdk}")

add_executable(vm)
target_link_libraries(vm PRIVATE ferry_tools_cli)
target_link_options(vm PRIVATE -lc)
if(FERRY_SANITIZE)
  set_source_files_properties(tools/cli/allocator.cpp PROPERTIES HEADER_FILE_ONLY ON)
else()
  # Debian's mimalloc also defines malloc. With libc ahead of it, it serves only the calls in tools/cli/allocator.cpp.
  target_link_libraries(vm PRIVATE ${MIMALLOC_LIBRARY})
endif()
ferry_pose_as_libjvm(vm)
add_dependencies(vm ferry-emulator)
set_target_properties(vm PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
install(TARGETS vm RUNTIME DESTINATION bin)

# All that running a program needs.
add_custom_target(product)
add_dependencies(product vm ferry-dsm ferry-quick-jit ferry-jit ferry-rtl)
include(cmake/ferry_jar.cmake)
include(cmake/package.cmake)

if(FERRY_TESTS)
  add_subdirectory(tests/unit)
  add_subdirectory(tests/launch)
  add_subdirectory(tests/fuzz)
  add_library(skip_system_headers MODULE EXCLUDE_FROM_ALL tools/checks/skip_system_headers.cpp)
  target_link_libraries(skip_system_headers PRIVATE llvm_library)
endif()
