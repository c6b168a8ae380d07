# Each folder of C++ is one target, and CMakeLists.txt says which other folders it may use. That is the layering rule:
# the build links by it, and `tools/lint includes` holds every #include to it, by way of layers.txt in the build directory.
#
# The targets are object libraries, so a program gets each of them whole: the JDK's libraries and the JIT call functions
# that nothing in the executable itself refers to.
set(ferry_layers_file "${PROJECT_BINARY_DIR}/layers.txt")
file(WRITE "${ferry_layers_file}" "")

# "vm/heap" becomes "ferry_vm_heap".
function(ferry_targets_of result)
  list(TRANSFORM ARGN REPLACE "/" "_")
  list(TRANSFORM ARGN PREPEND ferry_)
  set(${result} ${ARGN} PARENT_SCOPE)
endfunction()

# ferry_folder(FOLDER [CORE] [ABOVE folders...] [SEES folders...] [USES libraries...] [OPTIONS options...])
#   ABOVE  It may include these and all that they may, and is linked with them.
#   SEES   The same, but it is not linked with them: it finds their symbols in the executable.
#   CORE   Its .cpp files, but not its headers, may include any other CORE folder.
function(ferry_folder folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "CORE" "" "ABOVE;SEES;USES;OPTIONS")
  ferry_targets_of(target ${folder})
  ferry_targets_of(linked ${layer_ABOVE})
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp" "${folder}/*.S")
  if(sources)
    add_library(${target} OBJECT ${sources})
    target_link_libraries(${target} PUBLIC ${linked} ${layer_USES})
    target_compile_options(${target} PRIVATE ${layer_OPTIONS})
  else()
    add_library(${target} INTERFACE)
    target_link_libraries(${target} INTERFACE ${linked} ${layer_USES})
  endif()
  # CMake links the objects of direct dependencies only.
  set_property(TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES_DIRECT ${linked})

  set(kind plain)
  if(layer_CORE)
    set(kind core)
  endif()
  string(JOIN " " line ${folder} ${kind} ${layer_ABOVE} ${layer_SEES})
  file(APPEND "${ferry_layers_file}" "${line}\n")
endfunction()

# The JDK's libraries ask for versioned symbols of libjvm.so. An executable with that soname answers in its place.
function(ferry_pose_as_libjvm executable)
  set(versions "${PROJECT_SOURCE_DIR}/cmake/libjvm.map")
  set_target_properties(${executable} PROPERTIES ENABLE_EXPORTS ON LINK_DEPENDS "${versions}")
  target_link_options(${executable} PRIVATE LINKER:-soname,libjvm.so "LINKER:--version-script=${versions}")
endfunction()
