// The small parsers of text. The first letter says which of them gets the rest.
#include <cmath>
#include <sstream>

#include "dsm/launch/ticket.h"
#include "dsm/transport/error.h"
#include "dsm/transport/network.h"
#include "hwbridge/manager/control_request.h"
#include "hwbridge/mapping/names.h"
#include "hwbridge/mapping/requirements.h"
#include "tests/fuzz/memory_file.h"
#include "tools/cli/explore/parameter_range.h"
#include "tools/cli/options/argument_files.h"
#include "tools/cli/options/command_line.h"
#include "tools/cli/program/source_outline.h"
#include "tools/cli/support/failure.h"

namespace ferry {
namespace {

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> words;
  std::istringstream in(text + separator);
  for (std::string word; std::getline(in, word, separator);) words.push_back(word);
  return words;
}

// No argument of a process has a zero byte. A word that names an @file is left out, so that only the input counts.
void checkCommandLine(const std::string& text) {
  std::vector<std::string> words = split(text.substr(0, text.find('\0')), '\n');
  std::erase_if(words, [](const std::string& word) { return word.starts_with('@'); });
  tools::parseCommandLine(words);
}

void checkArgumentFile(const std::string& text) {
  size_t bytes = 0;
  for (const std::string& word : tools::readArgumentFile(fileWith(text))) bytes += word.size();
  FERRY_ASSERT(bytes <= text.size());
  tools::splitVariable("JAVA_TOOL_OPTIONS", text);
}

// All that a VM does with a request before it looks the names up.
void checkControlRequest(const std::string& text) {
  using Verb = hwbridge::ControlRequest::Verb;
  auto [verb, method, operands] = hwbridge::ControlRequest::parse(split(text, '\t'));
  if (verb < Verb::Add) return;
  hwbridge::MemberName name(method);
  FERRY_ASSERT(!operands.empty() && name.className + "." + name.member == method);
  if (verb != Verb::Require) return;
  hwbridge::Requirements requirements;
  for (const std::string& setting : operands) requirements.change(setting);
  FERRY_ASSERT(requirements.mostSeconds(1000) >= 0 && requirements.text().empty() == requirements.empty());
}

// The package becomes a path in the cache of compiled sources.
void checkSource(const std::string& text) {
  std::string package = tools::outlineOf(text).package;
  FERRY_ASSERT(!package.starts_with('/') && package.find('.') == std::string::npos);
}

void checkPattern(const std::string& text) { vm::Pattern(text).matchesMethod("app/Align$Row", "align"); }

void checkTicket(const std::string& text) {
  dsm::Ticket ticket = dsm::Ticket::parse(text);
  FERRY_ASSERT(dsm::Ticket::parse(ticket.text()).text() == ticket.text());
  FERRY_ASSERT(ticket.first <= ticket.nodes && ticket.count <= ticket.nodes);
}

void checkMember(const std::string& text) {
  dsm::Member member;
  std::istringstream(text) >> member;
}

void checkPorts(const std::string& text) {
  auto [first, last] = dsm::PortRange::parse(text);
  FERRY_ASSERT(first <= last);
}

void checkSweep(const std::string& text) {
  for (double value : tools::explore::ParameterRange::parse(text).values) FERRY_ASSERT(std::isfinite(value));
}

void check(char kind, const std::string& text) {
  switch (kind) {
    case 'a': return checkArgumentFile(text);
    case 'c': return checkCommandLine(text);
    case 'g': return checkPattern(text);
    case 'j': return checkSource(text);
    case 'm': return checkMember(text);
    case 'p': return checkPorts(text);
    case 'r': return checkControlRequest(text);
    case 's': return checkSweep(text);
    case 't': return checkTicket(text);
    default: return;
  }
}

}  // namespace
}  // namespace ferry

// Any other exception would end vm without a message.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    if (size > 0) ferry::check(static_cast<char>(data[0]), {data + 1, data + size});
  } catch (const ferry::tools::Failure&) {
    return 0;
  } catch (const ferry::hwbridge::InputError&) {
    return 0;
  } catch (const ferry::dsm::ClusterError&) {
    return 0;
  }
  return 0;
}
