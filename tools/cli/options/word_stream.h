// Where the words of a command line come from: the arguments, their @files, and the variables that `java` reads.
#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

namespace ferry::tools {

// Hands out words, and reads an @file when its turn comes, since one that follows the program is the program's.
class WordStream {
 public:
  explicit WordStream(std::span<const std::string> words) : words_(words.begin(), words.end()) {}

  // Null at the end.
  const std::string* peek();
  // There must be a word.
  std::string take();
  // As they stand.
  std::vector<std::string> takeRest();
  // Splits the word that was taken last in two: `first` counts as taken, and `second` comes next.
  void splitLast(std::string first, std::string second);
  void stopReadingFiles() { readsFiles_ = false; }

  // All that has been taken, with no @file left among the options.
  const std::vector<std::string>& taken() const { return taken_; }

 private:
  std::deque<std::string> words_;
  std::vector<std::string> taken_;
  size_t settled_ = 0;  // So many of the first words are to be taken as they stand.
  bool readsFiles_ = true;
};

struct OptionVariable {
  std::string name;
  std::string notice;  // What `java` prints about it.
  std::vector<std::string> words;
};

// JAVA_TOOL_OPTIONS and JDK_JAVA_OPTIONS, those that are set.
std::vector<OptionVariable> readOptionVariables();

}  // namespace ferry::tools
