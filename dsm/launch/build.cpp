#include "dsm/launch/build.h"

#include <link.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <span>

#include "dsm/transport/error.h"
#include "gc/base/address.h"

namespace ferry::dsm {
namespace {

using Segment = ElfW(Phdr);

// The linker's hash of the file.
std::string_view buildIdOf(const dl_phdr_info& file) {
  for (const Segment& segment : std::span(file.dlpi_phdr, file.dlpi_phnum)) {
    Address at = file.dlpi_addr + segment.p_vaddr;
    for (Address end = at + segment.p_memsz; segment.p_type == PT_NOTE && at < end;) {
      const auto* note = pointerAt<const ElfW(Nhdr)>(at);
      Address contents = alignUp(at + sizeof *note + note->n_namesz, segment.p_align);
      if (note->n_type == NT_GNU_BUILD_ID) return {pointerAt<const char>(contents), note->n_descsz};
      at = alignUp(contents + note->n_descsz, segment.p_align);
    }
  }
  throw ClusterError("this vm was linked without --build-id, so nodes cannot compare their builds");
}

bool holdsThisCode(const dl_phdr_info& file) {
  auto here = reinterpret_cast<Address>(&holdsThisCode);
  return std::ranges::any_of(std::span(file.dlpi_phdr, file.dlpi_phnum), [&](const Segment& segment) {
    return here - (file.dlpi_addr + segment.p_vaddr) < segment.p_memsz;
  });
}

// Of the executable, which is listed first, and of the module that the cluster's code is in.
Digest digestOfFerry() {
  std::vector<dl_phdr_info> files;
  dl_iterate_phdr(
      [](dl_phdr_info* file, size_t, void* list) {
        static_cast<decltype(files)*>(list)->push_back(*file);
        return 0;
      },
      &files);
  return digestOf(std::string(buildIdOf(files.front())).append(buildIdOf(*std::ranges::find_if(files, holdsThisCode))));
}

// Reading all the classes would take longer than starting a job. Their size tells apart two builds of one release.
Digest digestOfJdk(const std::filesystem::path& home) {
  std::error_code error;
  uintmax_t classBytes = std::filesystem::file_size(home / "lib/modules", error);
  std::ifstream release(home / "release");
  if (error || !release) throw ClusterError("{} is not a JDK: it lacks release or lib/modules", home.string());
  return digestOf(std::string(std::istreambuf_iterator(release), {}) + std::to_string(classBytes));
}

}  // namespace

Build buildOfThisProcess(const std::string& jdkHome) { return {digestOfFerry(), digestOfJdk(jdkHome)}; }

}  // namespace ferry::dsm
