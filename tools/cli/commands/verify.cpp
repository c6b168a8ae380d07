// A name is sought beside the class that is being verified, then in the JDK, the other operands and the class path.
#include "tools/cli/commands/verify.h"

#include <algorithm>
#include <cstdio>
#include <map>

#include "tools/cli/program/class_path.h"
#include "tools/cli/program/jar.h"
#include "tools/cli/program/jdk.h"
#include "tools/cli/support/failure.h"
#include "tools/cli/support/files.h"
#include "vm/classfile/descriptor.h"
#include "vm/support/jdk_image.h"
#include "vm/verifier/verifier.h"

namespace ferry::tools {
namespace {

namespace fs = std::filesystem;

// The class files of one jar or folder, or a single file.
class Archive {
 public:
  struct Entry {
    std::string origin;
    vm::ParsedClassFile parsed;

    // Null if it is malformed.
    const vm::ClassFile* file() const { return parsed.index() == 0 ? std::get<0>(parsed).get() : nullptr; }
  };

  explicit Archive(const std::string& path) {
    auto addFile = [&](const Path& file) {
      std::string bytes = readFile(file);
      add(file, {bytes.begin(), bytes.end()});
    };
    if (fs::is_directory(path)) {
      std::ranges::for_each(classFilesUnder(path), addFile);
    } else if (path.ends_with(".class")) {
      addFile(path);
    } else {
      Jar(path).forEachClass(
          [&](const std::string& name, std::vector<uint8_t> bytes) { add(name + " in " + path, std::move(bytes)); });
    }
  }

  const std::vector<Entry>& entries() const { return entries_; }

  const vm::ClassFile* find(std::string_view name) const {
    auto found = byName_.find(name);
    return found != byName_.end() ? found->second : nullptr;
  }

 private:
  void add(std::string origin, std::vector<uint8_t> bytes) {
    entries_.push_back({std::move(origin), vm::parseClassFile(std::move(bytes), vm::Trust::Untrusted)});
    if (const vm::ClassFile* file = entries_.back().file()) byName_.emplace(file->name, file);
  }

  std::vector<Entry> entries_;
  std::map<std::string_view, const vm::ClassFile*> byName_;
};

class Classes final : public vm::ClassSource {
 public:
  explicit Classes(const VerifyCommand& command) {
    std::string error;
    image_ = vm::JdkImage::open(findJdk(command.target.jdk), &error);
    if (image_ == nullptr) failToStart("cannot read the JDK's classes: {}; install the JDK again", error);
    for (const std::string& operand : command.operands) archives_.emplace_back(operand);
    operandCount_ = archives_.size();
    if (!command.target.classPath) return;
    for (const std::string& entry : chooseClassPath(command.target.classPath)) {
      if (fs::exists(entry.empty() ? "." : entry)) archives_.emplace_back(entry.empty() ? "." : entry);
    }
  }

  std::span<const Archive> operands() const { return std::span(archives_).first(operandCount_); }

  std::optional<vm::VerifyFault> verify(const Archive& home, const vm::ClassFile& file) {
    using Kind = vm::VerifyFault::Kind;
    home_ = &home;
    subject_ = &file;
    missing_.clear();
    vm::Lineage lineage = lineageOf(&file);
    if (!lineage.empty()) return vm::verifyClass(lineage, *this);
    std::string name = vm::dottedName(file.name);
    if (missing_.empty()) return vm::VerifyFault{Kind::Code, name + ": its superclasses form a cycle"};
    return vm::VerifyFault{Kind::MissingClass, fmt::format("{}: needs its superclass {}", name, missing_)};
  }

  vm::Lineage load(std::string_view name) override { return lineageOf(find(name)); }

 private:
  vm::Lineage lineageOf(const vm::ClassFile* file) {
    vm::Lineage lineage;
    for (; file != nullptr && std::ranges::count(lineage, file, &vm::Ancestor::file) == 0;
         file = find(file->superName)) {
      lineage.push_back({file, /*loader=*/nullptr});
      if (file->superName.empty()) return lineage;
    }
    return {};
  }

  const vm::ClassFile* find(std::string_view name) {
    const vm::ClassFile* file = name == subject_->name ? subject_ : home_->find(name);
    if (file == nullptr) file = findInJdk(name);
    for (auto archive = archives_.begin(); file == nullptr && archive != archives_.end(); ++archive) {
      file = archive->find(name);
    }
    if (file == nullptr) missing_ = vm::dottedName(name);
    return file;
  }

  const vm::ClassFile* findInJdk(std::string_view name) {
    auto [known, isNew] = jdkClasses_.try_emplace(std::string(name));
    if (auto entry = isNew ? image_->find(name) : std::nullopt) {
      known->second = parseClass(std::move(entry->bytes), known->first);
    }
    return known->second.get();
  }

  std::unique_ptr<vm::JdkImage> image_;
  std::map<std::string, std::unique_ptr<vm::ClassFile>> jdkClasses_;
  std::vector<Archive> archives_;
  size_t operandCount_;
  const Archive* home_ = nullptr;
  const vm::ClassFile* subject_ = nullptr;  // A multi-release jar may have another of its name.
  std::string missing_;
};

}  // namespace

int verify(const VerifyCommand& command) {
  Classes classes(command);
  size_t passed = 0;
  size_t failed = 0;
  size_t unchecked = 0;
  for (const Archive& archive : classes.operands()) {
    for (const Archive::Entry& entry : archive.entries()) {
      const vm::ClassFile* file = entry.file();
      if (file != nullptr && (file->flags & vm::kModule) != 0) continue;
      std::optional<vm::VerifyFault> fault =
          file != nullptr ? classes.verify(archive, *file)
                          : vm::VerifyFault{{}, std::get<vm::ClassFileError>(entry.parsed).message};
      bool lacksClass = fault && fault->kind == vm::VerifyFault::Kind::MissingClass;
      (!fault ? passed : lacksClass ? unchecked : failed)++;
      if (!fault) continue;
      std::puts(fmt::format("{} {}: {}", lacksClass ? "unchecked" : "FAILED", entry.origin, fault->message).c_str());
    }
  }
  if (passed + failed + unchecked == 0) failToStart("there are no classes in {}", command.operands.front());
  std::puts(fmt::format("{} verified, {} failed, {} unchecked{}", passed, failed, unchecked,
                        unchecked > 0 ? "; name the jars with the missing classes with -cp" : "")
                .c_str());
  return failed == 0 ? 0 : 1;
}

}  // namespace ferry::tools
