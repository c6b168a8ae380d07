# ferry.jar, the Java package that programs may use.
file(GLOB_RECURSE ferry_java_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/stdlib/java/*.java")
set(ferry_classes "${PROJECT_BINARY_DIR}/ferry-classes")
set(ferry_jar "${PROJECT_BINARY_DIR}/lib/ferry.jar")
add_custom_command(
  OUTPUT "${ferry_jar}"
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${ferry_classes}"
  COMMAND "${FERRY_JDK}/bin/javac" -g -encoding UTF-8 -d "${ferry_classes}" ${ferry_java_sources}
  COMMAND "${FERRY_JDK}/bin/jar" --create --file "${ferry_jar}" -C "${ferry_classes}" .
  DEPENDS ${ferry_java_sources}
  COMMENT "Building ferry.jar"
  VERBATIM)
add_custom_target(ferry-jar ALL DEPENDS "${ferry_jar}")
add_dependencies(vm ferry-jar)
install(FILES "${ferry_jar}" DESTINATION lib)
