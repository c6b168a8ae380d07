// Drafts the manifest for RTL that a user already has, for `vm kernel import`.
//
// Invariant: whatever the names in the design and the method do not settle is marked in the text as a guess.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hwbridge/manifest/java_method.h"
#include "hwbridge/toolchain/interfaces.h"

namespace ferry::hwbridge {

struct Draft {
  std::string manifest;
  std::vector<std::string> remarks;  // What the user should check.
};

// `design` gives the sources, the top module and its parameters, and `verilog` is the sources' text. Without a method,
// the signature is drafted too. Throws an InputError if the design has no interface that a kernel can be called
// through.
Draft draftManifest(const RtlDesign& design, const Interfaces& interfaces, const std::string& verilog,
                    const std::optional<JavaMethod>& method);

}  // namespace ferry::hwbridge
