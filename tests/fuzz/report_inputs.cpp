// The text as an input of `vm report`: a trace, statistics, an exploration or a chart.
#include "tests/fuzz/memory_file.h"
#include "tools/cli/report/inputs.h"
#include "tools/cli/support/failure.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace ferry::tools;
  static const report::Json kShapes = report::Json::parse(readFile(FERRY_SHAPES));
  std::string_view text(reinterpret_cast<const char*>(data), size);
  // With this key an exploration names another file to read.
  if (text.find("\"trace\"") != std::string_view::npos) return 0;
  try {
    FERRY_ASSERT(report::readInputs({ferry::fileWith(text)}, kShapes).data.at("files").size() == 1);
  } catch (const Failure&) {
    return 0;
  }
  return 0;
}
