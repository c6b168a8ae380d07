# One libFuzzer target for each file here. tools/sanitize builds them; an ordinary build only tells the lint of them.
function(ferry_fuzz_target name)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/")
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.cpp ${ARGN} "${PROJECT_SOURCE_DIR}/gc/base/assert.cpp")
  target_link_libraries(fuzz_${name} PRIVATE fmt::fmt asio_headers)
  target_include_directories(fuzz_${name} PRIVATE "${PROJECT_BINARY_DIR}/include")
  target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

file(GLOB class_sources RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/vm/classfile/*.cpp"
     "${PROJECT_SOURCE_DIR}/vm/bytecode/*.cpp" "${PROJECT_SOURCE_DIR}/vm/verifier/*.cpp")
list(REMOVE_ITEM class_sources vm/verifier/loaded_classes.cpp)

ferry_fuzz_target(class_file ${class_sources})
ferry_fuzz_target(cluster_frames dsm/protocol/wire.cpp dsm/transport/connection.cpp)
ferry_fuzz_target(manager_messages hwbridge/manager/messages.cpp hwbridge/manager/resource_manager.cpp)
ferry_fuzz_target(host_file dsm/launch/host_file.cpp dsm/transport/network.cpp)
