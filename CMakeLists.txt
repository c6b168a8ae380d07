# Dependencies point one way: tools -> {jit, dsm, hwbridge, stdlib} -> vm -> gc.
cmake_minimum_required(VERSION 3.25)
project(Ferry VERSION 0.1.0 LANGUAGES C CXX ASM)

option(FERRY_TESTS "Build the unit tests" ON)

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

ferry_layer(ferry_gc gc USES Threads::Threads)

ferry_layer(ferry_vm_support vm/support ABOVE ferry_gc USES fmt::fmt nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
ferry_layer(ferry_vm_classfile vm/classfile ABOVE ferry_vm_support)
ferry_layer(ferry_vm_bytecode vm/bytecode ABOVE ferry_vm_classfile)
# The verifier knows nothing of the running VM, so `vm verify` and its tests do without it.
ferry_layer(ferry_vm_verifier vm/verifier ABOVE ferry_vm_bytecode EXCEPT "/loaded_classes\\.cpp$")
ferry_layer(ferry_vm vm ABOVE ferry_vm_verifier USES jdk_headers ${FFI_LIBRARY} EXCEPT "/vm/(support|classfile|bytecode|verifier)/")
target_sources(ferry_vm PRIVATE vm/verifier/loaded_classes.cpp)

# Both compilers would otherwise merge the handlers' computed gotos into one badly predicted jump.
file(GLOB interpreter_sources CONFIGURE_DEPENDS vm/interpreter/*.cpp)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  set(separate_dispatch -mllvm -tail-dup-pred-size=5000 -mllvm -tail-dup-succ-size=5000)
else()
  set(separate_dispatch -fno-gcse -fno-crossjumping)
endif()
set_source_files_properties(${interpreter_sources} PROPERTIES COMPILE_OPTIONS "${separate_dispatch}")

ferry_layer(ferry_stdlib stdlib ABOVE ferry_vm)

# The cluster's code is a module like the JIT, so `vm run` never loads OpenSSL. Only its last layer knows the running VM.
ferry_layer(ferry_dsm_protocol dsm/protocol)
ferry_layer(ferry_dsm_channels dsm/channels)
ferry_layer(ferry_dsm_network dsm USES fmt::fmt asio_headers pmix_headers OpenSSL::SSL ONLY "/dsm/(transport|launch)/")
ferry_layer(ferry_dsm dsm ABOVE ferry_dsm_protocol ferry_dsm_channels ferry_dsm_network USES jdk_headers
            EXCEPT "/dsm/(protocol|channels|transport|launch)/")
foreach(layer ferry_dsm_protocol ferry_dsm_channels ferry_dsm_network ferry_dsm)
  ferry_compile_options(${layer} -fPIC -fno-semantic-interposition)
endforeach()
add_library(ferry-dsm MODULE)
target_link_libraries(ferry-dsm PRIVATE ferry_dsm)
target_link_options(ferry-dsm PRIVATE LINKER:-Bsymbolic-functions)
set_target_properties(ferry-dsm PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
install(TARGETS ferry-dsm LIBRARY DESTINATION lib)

# Kernels and devices know nothing of the running VM, so `vm kernel` and their tests do without it.
ferry_layer(ferry_hwbridge_device hwbridge ABOVE ferry_vm_classfile USES toml_headers ${FFI_LIBRARY}
            ONLY "/hwbridge/(kernel/|device/|manager/|model/profile)" EXCEPT "/emulator_main\\.cpp$")
ferry_layer(ferry_hwbridge hwbridge ABOVE ferry_vm ferry_hwbridge_device
            EXCEPT "/hwbridge/(kernels?/|device/|manager/|model/profile)")
include(cmake/kernels.cmake)
include(cmake/report.cmake)

ferry_layer(ferry_tools tools ABOVE ferry_vm_verifier ferry_hwbridge_device USES CLI11::CLI11 ${MINIZIP_LIBRARY}
            EXCEPT "/tools/(tidy/|(main|allocator|calibrate)\\.cpp$)")
ferry_compile_options(ferry_tools -fvisibility=hidden -DFERRY_VERSION="${PROJECT_VERSION}")
# A link such as default-java may be missing where the package is installed, or lead to another version.
file(REAL_PATH "${FERRY_JDK}" default_jdk)
set_source_files_properties(tools/jdk.cpp PROPERTIES COMPILE_DEFINITIONS FERRY_DEFAULT_JDK="${default_jdk}")

file(GLOB entry_sources CONFIGURE_DEPENDS tools/main.cpp tools/allocator.cpp tools/calibrate.cpp)
if(FERRY_SANITIZE)
  list(FILTER entry_sources EXCLUDE REGEX "/allocator\\.cpp$")
  set(MIMALLOC_LIBRARY "")
endif()
if(entry_sources)
  add_executable(vm ${entry_sources})
  # Debian's mimalloc also defines malloc. With libc ahead of it, it serves only the calls in tools/allocator.cpp.
  target_link_libraries(vm PRIVATE ferry_tools ferry_stdlib ferry_hwbridge)
  target_link_options(vm PRIVATE -lc)
  target_link_libraries(vm PRIVATE ${MIMALLOC_LIBRARY})
  ferry_pose_as_libjvm(vm)
  add_dependencies(vm ferry-emulator)
  set_target_properties(vm PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  install(TARGETS vm RUNTIME DESTINATION bin)
endif()

# Each tier of the JIT is loaded on first need, so short programs never pay for LLVM. A module finds the VM's symbols in
# the executable.
ferry_layer(ferry_jit jit USES jdk_headers fmt::fmt ${GMP_LIBRARY} ${ISAL_LIBRARY} ${ZYDIS_LIBRARY}
            EXCEPT "/jit/(backend|quick)/")
ferry_layer(ferry_jit_quick jit/quick ABOVE ferry_jit USES xbyak_headers)
ferry_layer(ferry_jit_backend jit/backend ABOVE ferry_jit USES llvm_library)
foreach(layer ferry_jit ferry_jit_quick ferry_jit_backend)
  ferry_compile_options(${layer} -fPIC -fno-semantic-interposition)
endforeach()
add_library(ferry-quick-jit MODULE)
target_link_libraries(ferry-quick-jit PRIVATE ferry_jit_quick)
add_library(ferry-jit MODULE)
target_link_libraries(ferry-jit PRIVATE ferry_jit_backend)
set_target_properties(ferry-quick-jit ferry-jit PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
                                                           INSTALL_RPATH "${LLVM_LIBRARY_DIR}")
install(TARGETS ferry-quick-jit ferry-jit LIBRARY DESTINATION lib)

# All that running a program needs.
add_custom_target(product)
if(TARGET vm)
  add_dependencies(product vm ferry-dsm ferry-quick-jit ferry-jit)
endif()
include(cmake/ferry_jar.cmake OPTIONAL)
include(cmake/package.cmake)

if(FERRY_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
  add_subdirectory(tests/launch)
  add_subdirectory(tests/fuzz)
  add_library(skip_system_headers MODULE EXCLUDE_FROM_ALL tools/tidy/skip_system_headers.cpp)
  target_link_libraries(skip_system_headers PRIVATE llvm_library)
endif()
