// What the commands' parsers have in common: CLI11 for ordinary options, and java's spelling for the rest.
#pragma once

#include <CLI/CLI.hpp>
#include <algorithm>
#include <span>

#include "tools/cli/options/java_options.h"
#include "tools/cli/support/failure.h"

namespace ferry::tools {

using Words = std::vector<std::string>;

// The options of one command, which end at its first operand.
class Parser {
 public:
  Parser(const std::string& name, const std::string& operands, const std::string& description, Target& target)
      : app_(description, "vm " + name) {
    app_.option_defaults()->take_last();
    usage_ = fmt::format("Usage: vm {} [options] {}", name, operands);
    app_.add_option_function<std::string>(
            "--class-path", [&target](const std::string& path) { target.classPath = path; },
            "Also -cp. Folders, jars and dir/*, between colons; default: CLASSPATH, else .")
        ->option_text("PATH");
    app_.add_option("--jdk", target.jdk, "The JDK 17 to use; default: JAVA_HOME if it is one")->option_text("DIR");
  }

  CLI::App& app() { return app_; }

  // Returns the words from the first operand on, or nothing if help is wanted. CLI11 sees only options with two
  // dashes, since it would read -cp as -c -p; `applyOther` gets the rest.
  template <typename Apply>
  std::optional<Words> parse(std::span<const std::string> words, Apply applyOther) {
    WordStream stream(words);
    Words ordinary;
    while (stream.peek() != nullptr && stream.peek()->starts_with('-')) {
      std::string word = stream.take();
      if (word == "--") break;
      if (isHelp(word)) return std::nullopt;
      if (isOrdinary(word)) {
        takeOrdinaryOption(word, stream, ordinary);
      } else {
        applyOther(word);
      }
    }
    applyOrdinary(std::move(ordinary));
    return stream.takeRest();
  }

  // The same for a command that runs a program, and so takes java's options and reads its variables.
  std::optional<Words> parseAsJava(std::span<const std::string> words, RunCommand& command) {
    Words ordinary;
    auto takeOptions = [&](WordStream& stream) {
      while (!command.target.isModule && stream.peek() != nullptr && stream.peek()->starts_with('-')) {
        std::string word = stream.take();
        if (word == "--") break;
        if (isHelp(word)) return false;
        if (applyJavaOption(word, stream, command)) continue;
        if (!isOrdinary(word)) failUsage("unknown option {}; `{} --help` lists the options", word, app_.get_name());
        size_t first = stream.taken().size() - 1;
        const CLI::Option& option = takeOrdinaryOption(word, stream, ordinary);
        for (size_t index = first; index < stream.taken().size(); index++) optionOfWord_[index] = &option;
      }
      return true;
    };
    for (const OptionVariable& variable : readOptionVariables()) {
      WordStream stream(variable.words);
      if (!takeOptions(stream) || stream.peek() != nullptr || command.target.isJar || command.target.isModule) {
        failUsage("{} may hold only options, and none that names the program or asks for help", variable.name);
      }
      command.notices.push_back(variable.notice);
      std::ranges::copy(stream.taken(), std::back_inserter(expanded_));
    }
    optionOfWord_.clear();
    firstTyped_ = expanded_.size();
    WordStream stream(words);
    if (!takeOptions(stream)) return std::nullopt;
    applyOrdinary(std::move(ordinary));
    Words operands = stream.takeRest();
    std::ranges::copy(stream.taken(), std::back_inserter(expanded_));
    return operands;
  }

  // Words that mean the same without the variables and the @files, which another host may lack.
  const Words& expanded() const { return expanded_; }

  // The command line with its @files read, less the options that are not to be passed on.
  Words typedWords(const std::function<bool(const CLI::Option&)>& isPassedOn) const {
    Words words;
    for (size_t index = 0; firstTyped_ + index < expanded_.size(); index++) {
      auto option = optionOfWord_.find(index);
      if (option == optionOfWord_.end() || isPassedOn(*option->second)) words.push_back(expanded_[firstTyped_ + index]);
    }
    if (std::ranges::any_of(words, [](const std::string& word) { return word.starts_with('@'); })) {
      words.insert(words.begin(), expanded_.front());
    }
    return words;
  }

  std::string help() const {
    CLI::Formatter formatter;
    return fmt::format("{}\n\n{}\n{}", app_.get_description(), usage_,
                       formatter.make_groups(&app_, CLI::AppFormatMode::Normal));
  }

 private:
  static bool isHelp(const std::string& word) { return word == "-h" || word == "-help" || word == "--help"; }

  static bool isClassPath(const std::string& word) { return word == "-cp" || word == "-classpath"; }

  static bool isOrdinary(const std::string& word) {
    return word.starts_with("--") || isClassPath(word) || word == "-n" || word == "-o";
  }

  void applyOrdinary(Words ordinary) {
    try {
      std::ranges::reverse(ordinary);  // As CLI11 wants them.
      app_.parse(ordinary);
    } catch (const CLI::ParseError& error) {
      failUsage("{}", error.what());
    }
  }

  const CLI::Option& takeOrdinaryOption(const std::string& word, WordStream& rest, Words& ordinary) const {
    size_t equals = word.find('=');
    std::string name = isClassPath(word) ? "--class-path" : word.substr(0, equals);
    const CLI::Option* option = app_.get_option_no_throw(name);
    if (option == nullptr) failUsage("unknown option {}; `{} --help` lists the options", name, app_.get_name());
    ordinary.push_back(name);
    if (option->get_items_expected_max() == 0) {
      if (equals != std::string::npos) failUsage("{} takes no value", name);
      return *option;
    }
    if (equals == std::string::npos && rest.peek() == nullptr) failUsage("{} needs a value", word);
    ordinary.push_back(equals == std::string::npos ? rest.take() : word.substr(equals + 1));
    // An empty class path means the working directory.
    if (ordinary.back().empty() && name != "--class-path") failUsage("{} needs a value", name);
    return *option;
  }

  CLI::App app_;
  std::string usage_;
  Words expanded_{"--disable-@files"};
  size_t firstTyped_ = 0;                              // The words before it come from variables.
  std::map<size_t, const CLI::Option*> optionOfWord_;  // By its place among the typed ones.
};

inline std::string alternatives(std::span<const std::string_view> names) {
  std::string text;
  for (std::string_view name : names) text.append(text.empty() ? "" : "|").append(name);
  return text;
}

// Calls `choose` with the index of each name that the user gives.
inline CLI::Option* addChoice(CLI::App& app, const std::string& option, std::span<const std::string_view> names,
                              const std::function<void(size_t)>& choose, const std::string& description) {
  auto lookUp = [=](const std::string& name) {
    auto found = std::ranges::find(names, name);
    if (found == names.end()) failUsage("{} does not know `{}`; it takes {}", option, name, alternatives(names));
    choose(found - names.begin());
  };
  return app.add_option(option, description)->each(lookUp)->option_text(alternatives(names));
}

// An option that may be repeated.
inline CLI::Option* addList(CLI::App& app, const std::string& option, Words& values, const std::string& form,
                            const std::string& description) {
  auto add = [&values](const std::string& value) { values.push_back(value); };
  return app.add_option(option, description)->each(add)->take_all()->option_text(form);
}

inline bool isAnyGiven(const CLI::App& app, std::string_view group) {
  return !app.get_options([&](const CLI::Option* option) { return option->get_group() == group && !option->empty(); })
              .empty();
}

}  // namespace ferry::tools
