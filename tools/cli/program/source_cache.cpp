#include "tools/cli/program/source_cache.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <set>

#include "tools/cli/program/ferry_jar.h"
#include "tools/cli/program/javac.h"
#include "tools/cli/support/failure.h"
#include "vm/os/disk_cache.h"
#include "vm/os/files.h"

namespace ferry::tools {
namespace {

namespace fs = std::filesystem;
using Time = std::chrono::system_clock::time_point;

// The version also changes with the options that javac gets.
constexpr os::DiskCache kSourceCache{"the source cache", "sources-1"};

// Unlike the modification time, the change time cannot be set back. The epoch if there is no such file.
Time changeTimeOf(const Path& path) {
  struct stat status = {};
  stat(path.c_str(), &status);
  return Time(std::chrono::seconds(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec));
}

// Text that differs once `path` could compile differently. For a folder that means a source has come or gone:
// a new List.java takes that name from `import java.util.*`.
std::string fingerprintOf(const Path& path) {
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) {
    return fmt::format("{} {} {}", fs::canonical(path, ignored).string(), fs::file_size(path, ignored),
                       changeTimeOf(path).time_since_epoch().count());
  }
  std::set<std::string> sources;
  for (const auto& entry : fs::directory_iterator(path, ignored)) {
    if (entry.path().extension() == ".java") sources.insert(entry.path().filename());
  }
  std::string names;
  for (const std::string& name : sources) names += name + "/";
  return names;
}

// A record is a run of NUL-terminated fields: the key, the main class, then each watched path and its fingerprint.
void writeRecord(const Path& build, const std::string& key, const std::string& mainClass,
                 const std::set<Path>& watched) {
  std::string record = key + '\0' + mainClass + '\0';
  for (const Path& path : watched) record += path.string() + '\0' + fingerprintOf(path) + '\0';
  os::replaceFile(build / "record", record);
}

// The main class, if the build is complete and up to date.
std::optional<std::string> mainClassIfFresh(const Path& build, const std::string& key) {
  std::ifstream record(build / "record", std::ios::binary);
  auto next = [&](std::string& field) { return static_cast<bool>(std::getline(record, field, '\0')); };
  std::string recordedKey;
  std::string mainClass;
  if (!next(recordedKey) || recordedKey != key || !next(mainClass)) return std::nullopt;
  for (std::string path, fingerprint; next(path);) {
    if (!next(fingerprint) || fingerprint != fingerprintOf(path)) return std::nullopt;
  }
  return mainClass;
}

std::set<Path> pathsToWatch(const CompileRequest& request, const Compilation& compilation, const Path& classes) {
  std::set<Path> watched = compilation.inputs;
  for (const Path& input : compilation.inputs) {
    if (input.extension() == ".java") watched.insert(input.parent_path());
  }
  for (const std::string& entry : request.classPath) {
    if (!fs::is_directory(entry)) watched.insert(entry);
  }
  watched.insert(request.jdkHome / "lib/modules");
  // So that a cache that was partly deleted mends itself.
  for (const Path& classFile : classFilesUnder(classes)) watched.insert(classFile);
  return watched;
}

ClassPath madeAbsolute(ClassPath path) {
  for (std::string& entry : path) entry = fs::current_path() / entry;
  return path;
}

std::vector<std::string> moduleOptionsAmong(const std::vector<std::string>& javaOptions) {
  std::vector<std::string> options;
  for (const std::string& option : javaOptions) {
    std::string name = option.substr(0, option.find('='));
    if (name == "--module-path") {
      options.push_back(name + "=" + join(madeAbsolute(splitPath(option.substr(name.size() + 1)))));
    } else if (name == "--add-modules" || name == "--add-exports" || name == "--limit-modules") {
      options.push_back(option);
    }
  }
  return options;
}

CompiledSource makeBuild(const Path& entry, const std::string& key, const CompileRequest& request) {
  std::string name = entry / "build-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw fs::filesystem_error("cannot create", name, std::error_code(errno, std::generic_category()));
  }
  Path build = name;
  Path classes = build / "classes";
  Path scratch = build / "scratch";
  os::FolderLock(build).shareUntilExit();
  fs::create_directory(classes);
  fs::create_directory(scratch);

  Time start = std::chrono::system_clock::now();
  Compilation compilation;
  try {
    compilation = compile(request, classes, scratch);
  } catch (const Failure&) {
    fs::remove_all(build);
    throw;
  }
  fs::remove_all(scratch);

  writeRecord(build, key, compilation.mainClass, pathsToWatch(request, compilation, classes));
  // javac may have read either version of a file that was saved while it ran, so such a build serves this run only.
  for (const Path& input : compilation.inputs) {
    if (changeTimeOf(input) > start) fs::remove(build / "record");
  }
  return {classes, compilation.mainClass};
}

// On the way it removes the builds that are out of date and that no running program has.
CompiledSource findOrMakeBuild(const Path& entry, const std::string& key, const CompileRequest& request) {
  for (const auto& build : fs::directory_iterator(entry)) {
    if (!build.is_directory()) continue;
    os::FolderLock buildLock(build);
    if (std::optional<std::string> mainClass = mainClassIfFresh(build, key)) {
      buildLock.shareUntilExit();
      return {build.path() / "classes", *mainClass};
    }
    std::error_code ignored;
    if (buildLock.tryAcquire()) fs::remove_all(build, ignored);
  }
  return makeBuild(entry, key, request);
}

}  // namespace

CompiledSource compileCached(const Path& source, const ClassPath& classPath, const Path& jdkHome,
                             const std::vector<std::string>& javaOptions) {
  if (access(source.c_str(), R_OK) != 0) {
    failToStart("cannot read {}: {}; check the path", source.string(), std::strerror(errno));
  }
  CompileRequest request{jdkHome, folderOf(source) / source.filename(), madeAbsolute(classPath),
                         moduleOptionsAmong(javaOptions)};
  request.classPath.insert(request.classPath.begin(), ferryJarPath());

  std::string key = fmt::format("{}\n{}\n{}", request.source.string(), join(request.classPath), jdkHome.string());
  for (const std::string& option : request.moduleOptions) key += "\n" + option;
  CompiledSource compiled;
  try {
    os::useCacheEntry(kSourceCache, key, [&](const Path& entry) { compiled = findOrMakeBuild(entry, key, request); });
  } catch (const os::FileError& error) {
    failToStart("{}", error.what());
  }
  return compiled;
}

}  // namespace ferry::tools
