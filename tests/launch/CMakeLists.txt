# Starting and ending jobs, tested with a small program in the place of vm.
foreach(program node round_trip)
  add_executable(launch_${program} ${program}.cpp)
  target_link_libraries(launch_${program} PRIVATE ferry_dsm_network ferry_vm_support)
  set_target_properties(launch_${program} PROPERTIES OUTPUT_NAME ${program})
endforeach()

add_test(NAME launch COMMAND python3 -B -m unittest discover -v -s "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(launch PROPERTIES ENVIRONMENT "FERRY_NODE=$<TARGET_FILE:launch_node>;FERRY_JDK=${FERRY_JDK}")
