# The manual and the shell's completion, and the Debian package: `cpack --config build/CPackConfig.cmake`.
install(FILES packaging/vm.1 DESTINATION share/man/man1)
install(FILES packaging/completion.bash DESTINATION share/bash-completion/completions RENAME vm)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/ferry)
install(DIRECTORY docs DESTINATION share/doc/ferry)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME ferry)
set(CPACK_PACKAGE_CONTACT "The Ferry maintainers <maintainers@ferry.invalid>" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Java virtual machine for clusters and FPGAs")
set(CPACK_PACKAGE_DESCRIPTION "Ferry runs Java 17 programs on OpenJDK's class library. It can spread their
threads over several machines, and run their methods on RTL kernels.")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ
                                                WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION java)
# The libraries are found from the binaries. These are the programs that vm starts, and what shipped kernels link to.
# dpkg-shlibdeps sometimes misses LLVM, which it finds through a link.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "openjdk-17-jdk-headless, g++, verilator, libfftw3-dev, libllvm${LLVM_VERSION_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "openssh-client, libpmix2, yosys")
# It has a /usr/bin/vm too.
set(CPACK_DEBIAN_PACKAGE_CONFLICTS mgetty-voice)
include(CPack)
