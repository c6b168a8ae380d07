# What `vm` needs at run time to build kernels. The build directory gets links, so that it has an installed tree's shape.
function(ferry_ship_folder source destination)
  cmake_path(GET destination PARENT_PATH parent)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${parent}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${source}" "${PROJECT_BINARY_DIR}/${destination}" SYMBOLIC)
  install(DIRECTORY "${source}/" DESTINATION "${destination}")
endfunction()

ferry_ship_folder(hwbridge/plugin include/ferry)
ferry_ship_folder(hwbridge/kernels share/ferry/kernels)
ferry_ship_folder(hwbridge/platforms share/ferry/platforms)
ferry_ship_folder(hwbridge/kernel/support share/ferry/support)

# The public headers include each other as <ferry/...>.
target_include_directories(ferry_hwbridge_device PUBLIC "${PROJECT_BINARY_DIR}/include")
