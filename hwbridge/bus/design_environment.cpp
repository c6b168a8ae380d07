#include "hwbridge/bus/design_environment.h"

#include <cstring>
#include <regex>
#include <sstream>

#include "hwbridge/device/host.h"
#include "hwbridge/toolchain/verilator.h"
#include "hwbridge/toolchain/verilog_text.h"
#include "vm/os/files.h"

namespace ferry::hwbridge {
namespace {

namespace fs = std::filesystem;

bool isReadable(const fs::path& file) {
  std::error_code ignored;
  return fs::exists(file, ignored) && !fs::is_directory(file, ignored);
}

// Verilator stops at a byte order mark, ends a comment only at a line feed, and in older versions drops a last word
// that no white space follows.
FILE* openMemoryImage(const fs::path& file) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::string text = os::contentOf(file);
  if (text.find('\0') != std::string::npos) return std::fopen(file.c_str(), "r");
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  if (text.find_first_not_of(" \t\r\n") == std::string::npos) {
    throw KernelFault(fmt::format("the design reads {}, which is empty", file.lexically_normal().string()));
  }
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] != '\n') text[at] = '\n';
  }
  if (!text.ends_with('\n')) text += '\n';
  FILE* copy = fmemopen(nullptr, text.size() + 1, "w+");
  if (copy == nullptr) return nullptr;
  std::fwrite(text.data(), 1, text.size(), copy);
  std::fseek(copy, 0, SEEK_SET);
  return copy;
}

// Whether the last procedure to begin, up to that line, is an initial block.
bool isInInitialBlock(const std::string& source, int lineNumber) {
  static const std::regex kKeyword(R"(\b(initial|always(_\w+)?|function|task|property)\b)");
  std::istringstream lines(withoutComments(source));
  bool isInitial = false;
  std::string line;
  for (int count = 0; count < lineNumber && std::getline(lines, line); ++count) {
    for (std::sregex_iterator match(line.begin(), line.end(), kKeyword), end; match != end; ++match) {
      isInitial = match->str() == "initial";
    }
  }
  return isInitial;
}

}  // namespace

DesignEnvironment::DesignEnvironment(const Manifest& manifest)
    : manifestFolder_(manifest.folder()), sourceFolders_(searchFolders(manifest.rtl->sources)) {}

void DesignEnvironment::print(const char* text) {
  if (!printLimit_.allows(std::strlen(text))) throw Runaway(PrintLimit::kReason);
  std::fputs(text, stderr);  // Standard output is the program's own.
}

fs::path DesignEnvironment::find(const fs::path& name) const {
  if (isReadable(manifestFolder_ / name)) return manifestFolder_ / name;
  fs::path found;
  for (const std::string& folder : sourceFolders_) {
    fs::path file = manifestFolder_ / folder / name;
    if (!isReadable(file)) continue;
    if (!found.empty() && os::contentOf(found) != os::contentOf(file)) {
      throw KernelFault(fmt::format("the design reads `{}`, which could be {} or {}; give them different names",
                                    name.string(), found.lexically_normal().string(),
                                    file.lexically_normal().string()));
    }
    found = file;
  }
  return found.empty() ? name : found;
}

FILE* DesignEnvironment::openToRead(const char* path, bool mayBeForReadmem) {
  fs::path file = find(path);
  if (!isReadable(file)) return nullptr;
  return mayBeForReadmem && fs::is_regular_file(file) ? openMemoryImage(file) : std::fopen(file.c_str(), "r");
}

bool DesignEnvironment::excuses(const char* file, int line) {
  if (!isResetting_) return false;
  auto [known, isNew] = isInitial_.try_emplace({file, line});
  if (isNew) known->second = isInInitialBlock(os::contentOf(manifestFolder_ / file), line);
  return !known->second;
}

}  // namespace ferry::hwbridge
