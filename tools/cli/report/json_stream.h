// Reads a JSON file of any length. The elements of its list `traceEvents` are handed over one by one and not kept.
#pragma once

#include <functional>
#include <istream>
#include <nlohmann/json.hpp>
#include <string>

namespace ferry::tools::report {

using Json = nlohmann::json;

struct StreamedJson {
  Json document;       // As much as could be read.
  std::string fault;   // Why reading stopped; empty if it reached the end.
  bool isCut = false;  // The fault is that the file ends too early.
};

StreamedJson streamJson(std::istream& in, const std::function<void(const Json&)>& takeEvent);

}  // namespace ferry::tools::report
