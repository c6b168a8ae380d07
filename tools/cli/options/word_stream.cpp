#include "tools/cli/options/word_stream.h"

#include <cstdlib>

#include "tools/cli/options/argument_files.h"

namespace ferry::tools {

const std::string* WordStream::peek() {
  while (readsFiles_ && settled_ == 0 && !words_.empty() && words_.front().size() > 1 && words_.front()[0] == '@') {
    std::string name = words_.front().substr(1);
    words_.pop_front();
    std::vector<std::string> contents = name.starts_with('@') ? std::vector{name} : readArgumentFile(name);
    words_.insert(words_.begin(), contents.begin(), contents.end());
    settled_ = contents.size();
  }
  return words_.empty() ? nullptr : &words_.front();
}

std::string WordStream::take() {
  taken_.push_back(*peek());
  words_.pop_front();
  if (settled_ > 0) settled_--;
  return taken_.back();
}

std::vector<std::string> WordStream::takeRest() {
  peek();
  std::vector<std::string> rest(words_.begin(), words_.end());
  taken_.insert(taken_.end(), rest.begin(), rest.end());
  words_.clear();
  return rest;
}

void WordStream::splitLast(std::string first, std::string second) {
  taken_.back() = std::move(first);
  words_.push_front(std::move(second));
  settled_++;
}

std::vector<OptionVariable> readOptionVariables() {
  std::vector<OptionVariable> variables;
  for (auto [name, lead] : {std::pair{"JAVA_TOOL_OPTIONS", "Picked up "}, {"JDK_JAVA_OPTIONS", "NOTE: Picked up "}}) {
    const char* text = std::getenv(name);
    if (text != nullptr) variables.push_back({name, std::string(lead) + name + ": " + text, splitVariable(name, text)});
  }
  return variables;
}

}  // namespace ferry::tools
