# Starting and ending jobs are tested by run.py, mostly with this small program in the place of vm.
add_executable(launch_node node.cpp)
target_link_libraries(launch_node PRIVATE ferry_dsm_launch ferry_vm_support)
set_target_properties(launch_node PROPERTIES OUTPUT_NAME node)

add_library(fast_clock MODULE fast_clock.cpp)
