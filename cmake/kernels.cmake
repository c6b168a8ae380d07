# What `vm` needs at run time to build and run kernels. The build directory gets links, so that it has an installed tree's shape.
function(ferry_ship_folder source destination)
  cmake_path(GET destination PARENT_PATH parent)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${parent}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${source}" "${PROJECT_BINARY_DIR}/${destination}" SYMBOLIC)
  install(DIRECTORY "${source}/" DESTINATION "${destination}")
endfunction()

ferry_ship_folder(hwbridge/plugin include/ferry)
ferry_ship_folder(hwbridge/kernels share/ferry/kernels)
ferry_ship_folder(hwbridge/platforms share/ferry/platforms)
ferry_ship_folder(hwbridge/toolchain/support share/ferry/support)
ferry_ship_folder(jit/rtl/library share/ferry/rtl)

# The public headers include each other as <ferry/...>.
target_include_directories(ferry_hwbridge_plugin INTERFACE "${PROJECT_BINARY_DIR}/include")

# RTL and C models run in this program, so that their mistakes cannot harm the VM.
add_executable(ferry-emulator)
target_link_libraries(ferry-emulator PRIVATE ferry_hwbridge_emulator)
target_link_options(ferry-emulator PRIVATE LINKER:--as-needed)
if(FERRY_SANITIZE)
  target_compile_definitions(ferry_hwbridge_emulator PRIVATE FERRY_SANITIZED)
endif()
set_target_properties(ferry-emulator PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
install(TARGETS ferry-emulator RUNTIME DESTINATION lib)
