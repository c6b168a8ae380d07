# shellcheck shell=bash
# Set-up shared by the scripts in this folder: Debian packages, then the build. Source it and call `ferry_set_up`
# or `ferry_set_up_tests`. It prints to stderr only and never reads stdin, since both streams belong to the program.

ferry_root=$(readlink -f -- "${BASH_SOURCE[0]}")
ferry_root=${ferry_root%/tools/*}
ferry_build=$ferry_root/build

ferry_packages=(
  ccache clang-19 cmake lld-19 llvm-19-dev ninja-build openjdk-17-jdk-headless
  libcli11-dev libffi-dev libfmt-dev libmimalloc-dev libminizip-dev libtomlplusplus-dev nlohmann-json3-dev zlib1g-dev
  libasio-dev libpmix-dev libssl-dev libgmp-dev libisal-dev libxbyak-dev libzydis-dev
  g++ libfftw3-dev verilator yosys libjs-chart.js
)
ferry_test_packages=(
  clang-format-19 clang-tidy-19 doctest-dev ecj emboss-test libh2-java mypy parasail python3 rhino shellcheck
  ant antlr4 bsh clojure groovy jython libguava-java libhsqldb-java libjackson2-databind-java
  libjetty9-java liblucene8-java libxalan2-java scala
  dpkg-dev file git libclang-19-dev libclang-rt-19-dev llvm-19-tools man-db
  chromium chromium-driver node-typescript python3-selenium
  dropbear-bin iproute2 netpipe-openmpi openmpi-bin openssh-client
)

ferry_say() { echo "ferry: $*" >&2; }

ferry_fail() {
  ferry_say "$@"
  exit 1
}

# Installs those of the named packages that are missing.
ferry_install() {
  if ! command -v dpkg-query >/dev/null; then
    ferry_say "this system has no dpkg; assuming that it has the equivalents of: $*"
    return
  fi
  local installed package missing=() as_root=()
  installed=$(dpkg-query --show --showformat='${db:Status-Status}=${Package} ' "$@" 2>/dev/null || true)
  for package in "$@"; do
    [[ " $installed" == *" installed=$package "* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  ferry_say "installing missing packages: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
  "${apt[@]}" update || ferry_say "could not refresh the package lists; trying those at hand"
  "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" ||
    ferry_fail "could not install them. As root, run: apt-get install ${missing[*]}"
}

# Arguments go to cmake. CC and CXX choose the compilers of a new build directory.
ferry_configure() {
  local fresh=()
  # CMake refuses a build directory that has been moved along with its checkout.
  if ! ferry_is_configured; then fresh=(--fresh); fi
  CC=${CC:-clang-19} CXX=${CXX:-clang++-19} \
    cmake "${fresh[@]}" --log-level=WARNING -G Ninja -S "$ferry_root" -B "$ferry_build" "$@" ||
    ferry_fail "could not configure the build"
}

ferry_is_configured() {
  [[ -f $ferry_build/build.ninja ]] &&
    grep -qsFx "CMAKE_HOME_DIRECTORY:INTERNAL=$ferry_root" "$ferry_build/CMakeCache.txt"
}

# ccache fails every compilation if it cannot write its folder, which is in the home by default.
ferry_choose_compiler_cache() {
  local folder
  folder=$(ccache --get-config cache_dir 2>/dev/null) && mkdir -p "$folder" 2>/dev/null && [[ -w $folder ]] && return
  export CCACHE_DIR=$ferry_build/ccache
}

ferry_build_target() {
  ferry_choose_compiler_cache
  # The stamp takes the time from before the build, so a file saved meanwhile counts as newer.
  touch "$ferry_build/building"
  cmake --build "$ferry_build" --target "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" ||
    ferry_fail "the build failed"
  mv "$ferry_build/building" "$ferry_build/built"
}

# One `find` is all that a run pays when nothing has changed. Folders count too, as they show a deleted file.
ferry_is_fresh() {
  [[ -f $ferry_build/built && -x $ferry_build/bin/vm ]] || return 1
  [[ -z $(find "$ferry_root"/{CMakeLists.txt,cmake,gc,vm,jit,dsm,hwbridge,stdlib,tools} -name __pycache__ -prune -o \
    -newer "$ferry_build/built" -print -quit 2>/dev/null) ]]
}

# Runs a command while no other set-up of this checkout does.
ferry_alone() {
  mkdir -p "$ferry_build" || ferry_fail "cannot create $ferry_build; the checkout must be writable"
  {
    flock 9
    "$@" 9>&-
  } 9>"$ferry_build/lock" </dev/null >&2
}

ferry_build_product() {
  ! ferry_is_fresh || return 0 # Another set-up may have held the lock.
  ferry_install "${ferry_packages[@]}"
  ferry_say "building in $ferry_build"
  ferry_is_configured || ferry_configure -DFERRY_TESTS=OFF
  ferry_build_target product
}

ferry_configure_tests() {
  ferry_install "${ferry_packages[@]}" "${ferry_test_packages[@]}"
  ferry_configure -DFERRY_TESTS=ON
}

# Afterwards build/bin/vm is up to date.
ferry_set_up() { ferry_is_fresh || ferry_alone ferry_build_product; }

# Afterwards the unit tests are too, and the tools that tests use are installed.
ferry_set_up_tests() {
  ferry_alone ferry_configure_tests
  ferry_alone ferry_build_target all
}
