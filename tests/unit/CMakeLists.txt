# Each folder here is one executable, test_FOLDER, linked with no more of Ferry than it tests.
find_package(doctest REQUIRED)

add_library(test_main OBJECT main.cpp)
target_link_libraries(test_main PUBLIC doctest::doctest)

set(layers_of_backend ferry_gc_space llvm_library)
set(layers_of_gc ferry_gc_plan)
set(layers_of_rtl ferry_jit_rtl_schedule)
set(layers_of_os ferry_vm_os)
set(layers_of_support ferry_vm_support)
set(layers_of_config ferry_vm_config)
set(layers_of_classfile ferry_vm_classfile)
set(layers_of_bytecode ferry_vm_bytecode)
set(layers_of_verifier ferry_vm_verifier)
set(layers_of_tools ferry_tools_cli_commands ferry_tools_cli_explore ferry_tools_cli_report)
set(layers_of_dsm ferry_dsm_launch ferry_vm_support)
set(layers_of_balance ferry_dsm_balance ferry_vm_support)
set(layers_of_tasks ferry_vm_support)
set(layers_of_transport ferry_dsm_launch ferry_vm_support)
set(layers_of_channels ferry_dsm_channels ferry_vm_api)
set(layers_of_device ferry_hwbridge_manager ferry_hwbridge_scaffold)
set(layers_of_slots ferry_hwbridge_manager)

file(GLOB entries CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *)
foreach(folder IN LISTS entries)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  if(NOT sources)
    continue()
  endif()
  add_executable(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE test_main ${layers_of_${folder}})
  target_compile_options(test_${folder} PRIVATE -O1)
  target_compile_definitions(test_${folder} PRIVATE FERRY_TEST_JDK="${FERRY_JDK}")
  # The JDK's libjimage.so, which tests may read classes through, needs a libjvm.so.
  target_link_options(test_${folder} PRIVATE LINKER:-soname,libjvm.so)
endforeach()
# The part of the JIT's back end that needs no graph, over a fake code cache.
set(after_llvm_ir "/(calling_convention|code_cache_memory|code_generator|linker)[.]cpp")
target_sources(test_backend PRIVATE "$<FILTER:$<TARGET_OBJECTS:ferry_jit_backend>,INCLUDE,${after_llvm_ir}>"
                                    "${PROJECT_SOURCE_DIR}/vm/code/compiled_stubs.S")
add_dependencies(test_device ferry-emulator)
target_sources(test_dsm PRIVATE "${PROJECT_SOURCE_DIR}/dsm/delegation/call_policy.cpp")
target_sources(test_tasks PRIVATE "${PROJECT_SOURCE_DIR}/dsm/tasks/rota.cpp" "${PROJECT_SOURCE_DIR}/dsm/tasks/victim.cpp")
# Over a fake VM, so that the thread sanitizer can run it.
target_sources(test_slots PRIVATE "${PROJECT_SOURCE_DIR}/hwbridge/mapping/slots.cpp"
                                  "${PROJECT_SOURCE_DIR}/vm/threads/handle_stack.cpp")
# The one part of the shared heap that needs no VM.
target_sources(test_dsm PRIVATE "${PROJECT_SOURCE_DIR}/dsm/heap/wire.cpp")
