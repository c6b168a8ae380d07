#include <fmt/format.h>

#include <cctype>

#include "hwbridge/toolchain/build.h"
#include "hwbridge/toolchain/build_cache.h"
#include "hwbridge/toolchain/tool.h"
#include "vm/os/files.h"

namespace ferry::hwbridge {
namespace {

namespace fs = std::filesystem;

// The words after the colon in a rule that the compiler wrote for make.
std::vector<std::string> prerequisitesIn(const std::string& rule) {
  std::vector<std::string> files(1);
  for (size_t at = rule.find(':') + 1; at < rule.size(); ++at) {
    bool isEscaped = (rule[at] == '\\' || rule[at] == '$') && rule[++at] != '\n';
    if (isEscaped || std::isspace(static_cast<unsigned char>(rule[at])) == 0) {
      files.back() += rule[at];
    } else {
      files.emplace_back();
    }
  }
  std::erase(files, "");
  return files;
}

BuiltKernel buildC(const Manifest& manifest, std::string_view what, const Sources& sources, const Command& libraries,
                   const fs::path& root) {
  // As in Java, integers wrap and a multiplication is never fused with an addition.
  Command compile = cCompiler() + Command{"-c",      "-O2",
                                          "-g",      "-fPIC",
                                          "-fwrapv", "-ffp-contract=off",
                                          "-Wall",   "-Werror=implicit-function-declaration"} +
                    prefixed("-I", sources.includeFolders) + prefixed("-D", sources.defines);
  std::string recipe =
      fmt::format("{}\n{}\n{}{}", versionOf(cCompiler()), fmt::join(compile + sources.files + libraries, "\n"),
                  os::contentOf(root / "include/ferry/model.h"), os::contentOf(root / "include/ferry/device.h"));

  return {buildCached(recipe, manifest.folder(), [&](const fs::path& output) {
    TemporaryFolder work;
    std::string warnings;
    auto run = [&](const Command& command) {
      ToolOutcome outcome = runTool(command, manifest.folder());
      if (!outcome.succeeded) refuse("the {} of {} does not compile\n{}", what, manifest.file.string(), outcome.output);
      if (!outcome.output.empty()) warnings += outcome.output + "\n";
    };
    std::vector<std::string> inputs;
    Command objects;
    for (const std::string& file : sources.files) {
      objects.push_back(work.path() / fmt::format("{}.o", objects.size()));
      run(compile + Command{"-isystem", root / "include", "-MMD", "-MT", "object", "-MF", work.path() / "rule", "-o",
                            objects.back(), file});
      inputs = inputs + prerequisitesIn(os::contentOf(work.path() / "rule"));
    }
    // Without -Bsymbolic, a helper called `index` or `round` would lose to the C library's.
    run(cCompiler() + objects + libraries +
        Command{"-shared", "-Wl,-z,defs,-Bsymbolic", "-lm", "-o", BuiltKernel{output}.library()});
    store(BuiltKernel{output}.warnings(), warnings);
    return inputs;
  })};
}

}  // namespace

BuiltKernel buildModel(const Manifest& manifest, const fs::path& root) {
  return buildC(manifest, "C model", manifest.model->sources, {}, root);
}

BuiltKernel buildNative(const Manifest& manifest, const fs::path& root) {
  return buildC(manifest, "native library", manifest.native->sources, prefixed("-l", manifest.native->linkedLibraries),
                root);
}

}  // namespace ferry::hwbridge
