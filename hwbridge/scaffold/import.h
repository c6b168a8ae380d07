// `vm kernel import`: reads a user's RTL, and drafts a manifest for it.
#pragma once

#include <filesystem>

#include "hwbridge/scaffold/draft.h"

namespace ferry::hwbridge {

// The paths in `design` are as the user typed them, a source may be a folder, and the top module may be left unnamed.
// The manifest refers to the sources where they are, from `folder`. Throws an InputError.
Draft importRtl(RtlDesign design, const std::filesystem::path& folder, const std::optional<JavaMethod>& method);

}  // namespace ferry::hwbridge
