# A layer is the sources under one folder. Layers are object libraries, so a program gets each of them whole: the
# JDK's libraries and the JIT call functions that nothing in the executable itself refers to.

# ferry_layer(NAME FOLDER [ABOVE layers...] [USES libraries...] [ONLY regex] [EXCEPT regex]); sets NAME_sources.
function(ferry_layer name folder)
  cmake_parse_arguments(PARSE_ARGV 2 layer "" "ONLY;EXCEPT" "ABOVE;USES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp" "${folder}/*.S")
  if(layer_ONLY)
    list(FILTER sources INCLUDE REGEX "${layer_ONLY}")
  endif()
  if(layer_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "${layer_EXCEPT}")
  endif()
  if(sources)
    add_library(${name} OBJECT ${sources})
    target_link_libraries(${name} PUBLIC ${layer_ABOVE} ${layer_USES})
  else()
    add_library(${name} INTERFACE)
    target_link_libraries(${name} INTERFACE ${layer_ABOVE} ${layer_USES})
  endif()
  # CMake links the objects of direct dependencies only.
  set_property(TARGET ${name} PROPERTY INTERFACE_LINK_LIBRARIES_DIRECT ${layer_ABOVE})
  set(${name}_sources "${sources}" PARENT_SCOPE)
endfunction()

function(ferry_compile_options layer)
  if(${layer}_sources)
    target_compile_options(${layer} PRIVATE ${ARGN})
  endif()
endfunction()

# The JDK's libraries ask for versioned symbols of libjvm.so. An executable with that soname answers in its place.
function(ferry_pose_as_libjvm executable)
  set(versions "${PROJECT_SOURCE_DIR}/cmake/libjvm.map")
  set_target_properties(${executable} PROPERTIES ENABLE_EXPORTS ON LINK_DEPENDS "${versions}")
  target_link_options(${executable} PRIVATE LINKER:-soname,libjvm.so "LINKER:--version-script=${versions}")
endfunction()
