#include "tools/cli/program/javac.h"

#include <unistd.h>

#include <algorithm>
#include <sstream>
#include <system_error>

#include "tools/cli/program/source_outline.h"
#include "tools/cli/support/failure.h"
#include "vm/os/child_process.h"

namespace ferry::tools {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// A path that javac is given in place of one of the user's.
struct StandIn {
  Path given;
  Path original;

  void restoreIn(std::string& text) const {
    for (size_t at = 0; (at = text.find(given.native(), at)) != std::string::npos; at += original.native().size()) {
      text.replace(at, given.native().size(), original.native());
    }
  }
};

// javac finds a package's sources only in a folder named like it, so a link gives the source's folder that name.
StandIn linkSources(const Path& sourcePath, const Path& folder, const Path& package) {
  std::optional<Path> root = packageRoot(folder, package);
  StandIn link = root ? StandIn{sourcePath, *root} : StandIn{sourcePath / package, folder};
  fs::create_directories(link.given.parent_path());
  fs::create_directory_symlink(link.original, link.given);
  return link;
}

// Returns whether javac succeeded. All that it prints goes to `log`; the program's standard input is kept from it.
bool runJavac(std::vector<std::string> command, const Path& log) {
  // Under a plain C locale javac cannot open a file whose name is not ASCII. The options are the program's.
  command.insert(command.begin(),
                 {"/usr/bin/env", "--unset=JAVA_TOOL_OPTIONS", "--unset=JDK_JAVAC_OPTIONS", "LC_ALL=C.UTF-8"});
  os::ChildOptions options{.redirections = {os::Redirection::fromFile(STDIN_FILENO, "/dev/null"),
                                            os::Redirection::toFile(STDOUT_FILENO, log),
                                            os::Redirection::copyOf(STDERR_FILENO, STDOUT_FILENO)},
                           .keepsOtherDescriptors = true};
  try {
    return os::ChildProcess::spawn(command, options).wait() == 0;
  } catch (const std::system_error& error) {
    failToStart("cannot start javac: {}", error.code().message());
  }
}

// The output of `javac -verbose`, split into what it read and what it has to say.
struct JavacReport {
  std::set<Path> inputs;
  std::string diagnostics;
};

JavacReport parseLog(const std::string& log) {
  constexpr std::string_view kLoading = "[loading ";
  constexpr std::string_view kProgress[] = {"[parsing ", "[search path ", "[checking ", "[wrote ", "[total "};
  JavacReport report;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(kLoading)) {
      std::string file = line.substr(kLoading.size(), line.size() - kLoading.size() - 1);
      if (file.ends_with(')')) file = file.substr(0, file.rfind('('));  // "library.jar(/a/B.class)"
      if (fs::exists(file)) report.inputs.insert(file);  // The JDK's classes have paths inside its image.
    } else if (std::ranges::none_of(kProgress, [&](std::string_view prefix) { return line.starts_with(prefix); })) {
      report.diagnostics += line + "\n";
    }
  }
  return report;
}

[[noreturn]] void failToCompile(const Path& source, const std::string& diagnostics) {
  std::string_view fix = "fix the errors below";
  if (diagnostics.find("illegal character: '\\ufeff'") != std::string::npos) {
    fix = "a source that it uses starts with a byte order mark (BOM), so save that one as UTF-8 without it";
  } else if (diagnostics.find("for encoding UTF-8") != std::string::npos) {
    fix = "a source is not in UTF-8, so save it in that encoding";
  } else if (diagnostics.find("class file has wrong version") != std::string::npos) {
    fix = "a class on the class path is newer than Java 17, so compile that one with --release 17";
  }
  failToStart("{} does not compile; {}\n{}", source.string(), fix,
              diagnostics.substr(0, diagnostics.find_last_not_of('\n') + 1));
}

bool declaresMain(const Path& classFile) {
  if (!fs::exists(classFile)) return false;
  return std::ranges::any_of(readClass(classFile)->methods, [](const vm::MethodInfo& method) {
    return method.name == "main" && method.descriptor == "([Ljava/lang/String;)V" && (method.flags & vm::kStatic) != 0;
  });
}

// The first class, as in `java Main.java`, unless it has no main method and the file is named after another.
std::string chooseMainClass(const SourceOutline& outline, const std::string& namesake, const Path& classes) {
  auto classFile = [&](const std::string& type) { return classes / outline.package / (type + ".class"); };
  bool takeFirst = declaresMain(classFile(outline.firstType)) || !fs::exists(classFile(namesake));
  std::string name = Path(outline.package) / (takeFirst ? outline.firstType : namesake);
  std::ranges::replace(name, '/', '.');
  return name;
}

}  // namespace

Compilation compile(const CompileRequest& request, const Path& classes, const Path& scratch) {
  Path javac = request.jdkHome / "bin/javac";
  if (access(javac.c_str(), X_OK) != 0) {
    failToStart("a .java file needs {}, which is missing; install a full JDK (package openjdk-17-jdk-headless)",
                javac.string());
  }

  // javac gets a copy, because it refuses a byte order mark, and a public class in a file of another name.
  std::string text = readFile(request.source);
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  SourceOutline outline = outlineOf(text);
  std::string namesake = outline.publicType.empty() ? request.source.stem().string() : outline.publicType;
  StandIn copy{scratch / (namesake + ".java"), request.source};
  writeFile(copy.given, text);
  Path sourcePath = scratch / "source-path";
  StandIn link = linkSources(sourcePath, request.source.parent_path(), outline.package);

  Path log = scratch / "log";
  std::vector<std::string> command = {javac,
                                      "-J-XX:TieredStopAtLevel=1",
                                      "-J-XX:+UseSerialGC",
                                      "-J-Duser.language=en",
                                      "-verbose",
                                      "-g",
                                      "-nowarn",
                                      "-encoding",
                                      "UTF-8",
                                      "-proc:none",
                                      "-implicit:class",
                                      "-Xprefer:source",
                                      "-sourcepath",
                                      sourcePath,
                                      "-classpath",
                                      join(request.classPath),
                                      "-d",
                                      classes,
                                      copy.given};
  command.insert(command.end(), request.moduleOptions.begin(), request.moduleOptions.end());
  bool succeeded = runJavac(command, log);
  std::string output = readFile(log);
  copy.restoreIn(output);
  link.restoreIn(output);
  JavacReport report = parseLog(output);
  if (!succeeded) failToCompile(request.source, report.diagnostics);
  if (outline.firstType.empty())
    failToStart("{} declares no class; add one with a main method", request.source.string());

  report.inputs.insert(request.source);
  return {chooseMainClass(outline, namesake, classes), std::move(report.inputs)};
}

}  // namespace ferry::tools
