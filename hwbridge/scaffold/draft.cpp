#include "hwbridge/scaffold/draft.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <regex>

#include "hwbridge/manifest/toml_value.h"
#include "hwbridge/toolchain/verilog_text.h"

namespace ferry::hwbridge {
namespace {

constexpr const char* kLengthNames = "n|n_.*|num.*|.*(len|length|size|count|elements|words|bytes)(_.*)?";
constexpr const char* kResultNames = "(.*_)?(return|ret|retval|result|res)(_o|_out|_port)?";
constexpr const char* kAddressNames = ".*(addr|address|ptr|pointer|base).*";

// A register, port, stream or memory that the manifest must bind.
struct Need {
  enum class Kind : uint8_t { Number, Address, StreamIn, StreamOut, Memory };

  Kind kind;
  std::string name;
  unsigned bits;
  std::optional<uint32_t> offset = {};
  std::string value = {};
  unsigned valueBits = 32;
  bool isGuess = false;
  const NamedMemory* memory = nullptr;

  bool isRegister() const { return kind == Kind::Number || kind == Kind::Address; }
  bool isStream() const { return kind == Kind::StreamIn || kind == Kind::StreamOut; }
};

// Without what HLS tools and naming rules add: `s_axis_in`, `in_r` and `this.in` are all `in`.
std::string stem(const std::string& name) {
  static const std::regex kAffixes(R"(^(this\.|[sm][0-9]*_axis_|i_|arg_)|_(r|v|i|offset|ptr|addr|base)$|_)",
                                   std::regex::icase);
  return lowerCase(std::regex_replace(name, kAffixes, ""));
}

std::string integerType(unsigned bits) { return bits > 32 ? "long" : "int"; }

std::string elementType(unsigned bits) {
  return bits <= 8 ? "byte" : bits <= 16 ? "short" : bits == 64 ? "long" : "int";
}

std::string listOf(const std::vector<std::string>& names) {
  std::vector<std::string> quoted(names.size());
  std::ranges::transform(names, quoted.begin(), tomlString);
  return fmt::format("[{}]", fmt::join(quoted, ", "));
}

// From words such as NAME=VALUE.
std::string tableOf(const std::vector<std::string>& settings) {
  std::vector<std::string> members;
  for (const std::string& setting : settings) {
    size_t equals = setting.find('=');
    std::string value = equals == std::string::npos ? "1" : setting.substr(equals + 1);
    std::string key = setting.substr(0, equals);
    members.push_back((isNamedLike(key, "\\w+") ? key : tomlString(key)) + " = " +
                      (isNamedLike(value, "0|-?[1-9][0-9]{0,17}") ? value : tomlString(value)));
  }
  return fmt::format("{{ {} }}", fmt::join(members, ", "));
}

class Drafter {
 public:
  Drafter(const RtlDesign& design, const Interfaces& interfaces, const std::string& verilog)
      : design_(design), interfaces_(interfaces), verilog_(verilog) {}

  Draft draft(const std::optional<JavaMethod>& method) {
    if (interfaces_.control) {
      addresses_ = addressMapIn(verilog_);
      if (addresses_.registers.empty() && addresses_.memories.empty()) addresses_.registers = assumeRegisters(method);
    }
    listNeeds();
    method_ = method ? *method : inventMethod();
    unused_ = method_.values();
    bindByName();
    bindArraysInOrder();
    bindNumbersInOrder();
    refuseUnreachableArrays();
    for (const Parameter& value : unused_) remark("nothing in the design is bound to `{}`", value.name);
    for (const std::string& what : interfaces_.unsupported) remark("{} is not supported, and is left idle", what);

    line("schema = 1");
    line("signature = {}{}", tomlString(method_.signature.text()), guessIf(!method));
    writeBindings("registers", &Need::isRegister);
    writeBindings("streams", &Need::isStream);
    writeResult();
    writeRtl();
    if (draft_.manifest.find("# guess") != std::string::npos) remark("check each line that is marked as a guess");
    return draft_;
  }

 private:
  template <typename... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    draft_.manifest += fmt::format(format, std::forward<Arguments>(arguments)...) + "\n";
  }

  template <typename... Arguments>
  void remark(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    draft_.remarks.push_back(fmt::format(format, std::forward<Arguments>(arguments)...));
  }

  static const char* guessIf(bool isGuess) { return isGuess ? "  # guess" : ""; }

  // As Vitis HLS lays them out: the result first, and a spare word after each.
  std::vector<NamedRegister> assumeRegisters(const std::optional<JavaMethod>& method) {
    remark("the sources name no registers of `{}`, so the offsets are those that Vitis HLS would choose",
           *interfaces_.control);
    offsetsAreGuesses_ = true;
    std::vector<NamedRegister> registers;
    uint32_t offset = 0x10;
    auto add = [&](const std::string& name, unsigned bits) {
      registers.push_back({name, offset, bits});
      offset += bits / 8 + 4;
    };
    unsigned addressBits = interfaces_.addressBits > 32 ? 64 : 32;
    if (!method) {
      for (const std::string& master : interfaces_.masters) add(master, addressBits);
      add("length", 32);
      return registers;
    }
    const JavaType& result = method->signature.result;
    if (result.element != "void" && result.dimensions == 0) add("ap_return", registerBitsOf(result));
    bool hasLength = false;
    for (const auto& [type, name] : method->values()) {
      hasLength |= isNamedLike(name, kLengthNames);
      if (type.basicType() != vm::BasicType::Reference) {
        add(name, registerBitsOf(type));
      } else if (!interfaces_.masters.empty()) {
        add(name, addressBits);
      }
    }
    if (method->returnsPrimitiveArray() && !interfaces_.masters.empty()) add("result_address", addressBits);
    if (!hasLength && !interfaces_.masters.empty()) add("length", 32);
    return registers;
  }

  Need::Kind kindOf(const std::string& name, unsigned bits) const {
    if (interfaces_.masters.empty() || isNamedLike(name, kLengthNames)) return Need::Kind::Number;
    bool isAddress = bits == 0 || bits >= interfaces_.addressBits || isNamedLike(name, kAddressNames);
    return isAddress ? Need::Kind::Address : Need::Kind::Number;
  }

  void listNeeds() {
    for (Need::Kind kind : {Need::Kind::StreamIn, Need::Kind::StreamOut}) {
      for (const Port& stream : interfaces_.streams) {
        if (stream.isInput == (kind == Need::Kind::StreamIn)) needs_.push_back({kind, stream.name, stream.bits});
      }
    }
    for (const NamedMemory& memory : addresses_.memories) {
      if (memory.bits > 64)
        refuse("the memory `{}` has elements of {} bits, and no array has more than 64", memory.name, memory.bits);
      unsigned bits = memory.bits != 0 ? std::bit_ceil(std::max(memory.bits, 8U)) : 32;
      needs_.push_back(
          {.kind = Need::Kind::Memory, .name = memory.name, .bits = bits, .offset = memory.offset, .memory = &memory});
    }
    for (const auto& [name, offset, bits, isReadOnly] : addresses_.registers) {
      bool isResult = isReadOnly || (isNamedLike(name, kResultNames) && kindOf(name, bits) == Need::Kind::Number) ||
                      name == "ap_return";
      (isResult ? results_ : needs_).push_back({kindOf(name, bits), name, bits, offset});
    }
    for (const Port& port : interfaces_.inputs) needs_.push_back({kindOf(port.name, port.bits), port.name, port.bits});
    for (const Port& port : interfaces_.enables) needs_.push_back({Need::Kind::Number, port.name, 1, {}, "1"});
    for (const Port& port : interfaces_.outputs) {
      if (!isNamedLike(port.name, "interrupt|irq|ap_.*(?:idle|ready|done)")) {
        results_.push_back({Need::Kind::Number, port.name, port.bits});
      }
    }
    auto likeliest = std::ranges::min_element(results_, {}, [](const Need& result) {
      return isNamedLike(result.name, kResultNames) ? 0 : result.bits != 1 ? 1 : 2;
    });
    if (!results_.empty()) std::swap(results_[0], *likeliest);
  }

  JavaMethod inventMethod() const {
    bool hasArray = std::ranges::any_of(needs_, [](const Need& need) { return need.kind != Need::Kind::Number; });
    bool hasResult = !results_.empty() && (!hasArray || results_[0].offset || interfaces_.done);
    JavaMethod method{{{hasResult ? integerType(results_[0].bits) : "void"}, {}}, {}};
    for (const Need& need : needs_) {
      bool isNumber = need.kind == Need::Kind::Number;
      if (!need.value.empty() || (isNumber && hasArray && isNamedLike(need.name, kLengthNames))) continue;
      std::string name = std::regex_replace(need.name, std::regex("\\W|^(?=[0-9]|$|this$)"), "_");
      JavaType type{isNumber            ? integerType(need.bits)
                    : need.isRegister() ? "int"
                                        : elementType(need.bits),
                    isNumber ? 0 : 1};
      method.signature.parameters.push_back({type, name});
    }
    return method;
  }

  template <typename Predicate>
  bool bindFirst(Need& need, Predicate fits) {
    auto found = std::ranges::find_if(unused_, fits);
    if (found == unused_.end()) return false;
    need.value = found->name;
    need.valueBits = registerBitsOf(found->type);
    unused_.erase(found);
    return true;
  }

  std::vector<Parameter> arrays() const {
    std::vector<Parameter> all = method_.values();
    std::erase_if(all, [](const Parameter& value) { return value.type.dimensions == 0; });
    return all;
  }

  static bool isReference(const Parameter& value) { return value.type.basicType() == vm::BasicType::Reference; }

  void bindByName() {
    for (Need& need : needs_) {
      if (!need.value.empty()) continue;
      bindFirst(need, [&](const Parameter& value) {
        bool canCarry =
            need.isRegister() ? !isReference(value) || !interfaces_.masters.empty() : value.type.dimensions == 1;
        return canCarry && stem(value.name) == stem(need.name);
      });
      for (const Parameter& array : arrays()) {
        for (const char* suffix : {"len", "length", "size"}) {
          if (need.value.empty() && stem(need.name) == stem(array.name) + suffix) need.value = array.name + ".length";
        }
      }
    }
  }

  void bindArraysInOrder() {
    for (Need& need : needs_) {
      if (!need.value.empty() || need.kind == Need::Kind::Number) continue;
      need.isGuess = true;
      if (bindFirst(need, isReference)) continue;
      if (need.kind != Need::Kind::StreamIn && method_.returnsPrimitiveArray() && !makesArray_) {
        makesArray_ = true;
        need.value = "result";
        need.valueBits = 64;
      } else if (need.kind == Need::Kind::StreamOut && returnsNumber() && !resultStream_ && !hasNamedResult()) {
        resultStream_ = need.name;
      } else if (need.kind == Need::Kind::Address && std::ranges::any_of(unused_, std::not_fn(isReference))) {
        need.kind = Need::Kind::Number;
      } else if (need.kind == Need::Kind::Memory && (arrays().empty() || need.memory->isRead)) {
        refuse("the method has no array for the memory `{}` in `{}`", need.name, *interfaces_.control);
      } else if (!arrays().empty()) {
        need.value = arrays().back().name;  // The method may work in place.
        need.valueBits = 64;
      } else if (need.isStream()) {
        refuse("the method has no array for the stream `{}`", need.name);
      } else {
        need.kind = Need::Kind::Number;
      }
    }
  }

  void bindNumbersInOrder() {
    auto isOpen = [](const Need& need) { return need.value.empty() && need.kind == Need::Kind::Number; };
    for (Need& need : needs_) {
      if (!isOpen(need)) continue;
      need.isGuess = true;
      bool isLength = isNamedLike(need.name, kLengthNames) && !arrays().empty();
      bool areEnough =
          std::ranges::count_if(unused_, std::not_fn(isReference)) >= std::ranges::count_if(needs_, isOpen);
      bool isBound = bindFirst(need, [&](const Parameter& value) {
        return !isReference(value) && isNamedLike(value.name, kLengthNames) == isLength;
      });
      if (isBound || (areEnough && bindFirst(need, std::not_fn(isReference)))) continue;
      need.value = isLength ? arrays()[0].name + ".length" : "0";
      if (isLength && isNamedLike(need.name, ".*bytes.*")) {
        need.value += fmt::format(" * {}", 1 << vm::sizeShift(arrays()[0].type.component().basicType()));
      }
    }
  }

  // The design would run without the array's elements, and give a wrong result.
  void refuseUnreachableArrays() const {
    for (const Parameter& value : unused_) {
      bool isArrayParameter = value.type.dimensions != 0 && !value.name.starts_with("this.");
      bool isMeasured =
          std::ranges::any_of(needs_, [&](const Need& need) { return need.value.starts_with(value.name + "."); });
      if (!isArrayParameter || !interfaces_.masters.empty() || (isMeasured && !interfaces_.control)) continue;
      refuse(
          "`{}` has no master, stream or memory that could carry the array `{}`. A memory in an AXI4-Lite slave is "
          "found by constants such as ADDR_X_BASE and _HIGH; else import without --method, and edit the manifest",
          design_.top.name, value.name);
    }
  }

  bool returnsNumber() const { return method_.signature.result.element != "void" && !method_.returnsPrimitiveArray(); }
  bool hasNamedResult() const { return !results_.empty() && isNamedLike(results_[0].name, kResultNames); }

  static std::string locationOf(const Need& need, unsigned valueBits) {
    if (!need.offset) return "port = " + tomlString(need.name);
    bool isUsualWidth = need.bits == 0 || need.bits == valueBits;
    return fmt::format("offset = {:#x}{}", *need.offset, isUsualWidth ? "" : fmt::format(", bits = {}", need.bits));
  }

  // A design without `done` needs another way to say that its output is shorter than the array.
  bool endsAtLast(const Need& output) const {
    auto hasLast = [&](const Need& need) { return std::ranges::count(interfaces_.streamsWithLast, need.name) != 0; };
    bool learnsOfEnd = std::ranges::any_of(
        needs_, [&](const Need& need) { return need.kind == Need::Kind::StreamIn && hasLast(need); });
    return !interfaces_.control && !interfaces_.done && learnsOfEnd && hasLast(output);
  }

  void writeBindings(const char* key, bool (Need::*belongs)() const) {
    if (std::ranges::none_of(needs_, belongs)) return;
    line("\n{} = [", key);
    for (const Need& need : needs_) {
      if (!(need.*belongs)()) continue;
      std::string value = fmt::format(", {} = {}", need.isStream() ? "array" : "value", tomlString(need.value));
      if (need.name == resultStream_) value = "";
      if (need.kind == Need::Kind::StreamOut && endsAtLast(need)) value += ", ends_at_last = true";
      bool isGuess = need.isGuess || (need.offset && offsetsAreGuesses_);
      std::string comment = !need.offset ? guessIf(isGuess) : (isGuess ? "  # guess for " : "  # ") + need.name;
      line("  {{ {}{} }},{}", locationOf(need, need.valueBits), value, comment);
    }
    line("]");
  }

  void writeResult() {
    const JavaType& type = method_.signature.result;
    auto output = std::ranges::find(needs_, Need::Kind::StreamOut, &Need::kind);
    auto holder = std::ranges::find(needs_, "result", &Need::value);
    if (makesArray_ && holder->memory != nullptr && holder->memory->depth != 0 && !lengthOf(*holder)) {
      line("result = {{ new_array = {} }}  # guess", holder->memory->depth);
    } else if (makesArray_) {
      line("result = {{ new_array = {} }}  # guess", tomlString(arrays().empty() ? "1" : arrays()[0].name + ".length"));
    } else if (resultStream_) {
      line("result = {{ last_beat = {} }}  # guess", tomlString(*resultStream_));
    } else if (type.element == "void") {
      return;
    } else if (!results_.empty()) {
      bool isSure = (hasNamedResult() || results_.size() == 1) && !(results_[0].offset && offsetsAreGuesses_);
      line("result = {{ {} }}{}", locationOf(results_[0], registerBitsOf(type)), guessIf(!isSure));
    } else if (interfaces_.control) {
      line("result = {{ offset = 0x10 }}  # guess");
    } else if (output != needs_.end()) {
      line("result = {{ element_count = {} }}  # guess", tomlString(output->name));
    } else {
      refuse("the method returns {}, but `{}` has no output left that could carry it", type.text(), design_.top.name);
    }
  }

  // How many elements to move. Nothing for all, which is right for a design that is not told a length.
  std::optional<std::string> lengthOf(const Need& memory) const {
    for (const Need& need : needs_) {
      if (need.kind == Need::Kind::Number && isNamedLike(need.name, kLengthNames)) return need.value;
    }
    return memory.memory->depth == 0 && memory.value != "result" ? std::optional(memory.value + ".length")
                                                                 : std::nullopt;
  }

  unsigned elementBitsOf(const Need& memory) const {
    for (const Parameter& array : arrays()) {
      if (memory.memory->bits == 0 && array.name == memory.value)
        return 8 << vm::sizeShift(array.type.component().basicType());
    }
    return memory.bits;
  }

  void writeMemories() {
    if (addresses_.memories.empty()) return;
    line("memories = [");
    for (const Need& need : needs_) {
      if (need.kind != Need::Kind::Memory) continue;
      const NamedMemory& memory = *need.memory;
      unsigned bits = elementBitsOf(need);
      std::optional<std::string> length = lengthOf(need);
      const char* direction = memory.isRead == memory.isWritten ? "both" : memory.isRead ? "in" : "out";
      bool isGuess = need.isGuess || length || memory.depth == 0 || !(memory.isRead || memory.isWritten);
      line(R"(  {{ offset = {:#x}, array = {}, depth = {}, element_bits = {}, direction = "{}"{} }},  # {}{})",
           memory.offset, tomlString(need.value), memory.depth != 0 ? memory.depth : memory.bytes / (bits / 8), bits,
           direction, length ? ", length = " + tomlString(*length) : "", isGuess ? "guess for " : "", need.name);
    }
    line("]");
  }

  // A name such as `reset` says nothing of its level. High is usual, but Bambu's is low unless it is told otherwise.
  void writeResets() {
    std::vector<std::string> low = interfaces_.resetsLow;
    std::vector<std::string> high;
    Level usual = interfaces_.start == "start_port" ? Level::Low : Level::High;
    bool isGuess = false;
    for (const std::string& reset : interfaces_.otherResets) {
      std::optional<Level> shown = activeLevelOf(reset, verilog_);
      (shown.value_or(usual) == Level::Low ? low : high).push_back(reset);
      if (shown) continue;
      isGuess = true;
      remark("the sources do not show at which level `{}` resets; if it is not {}, move it to `reset_{}`", reset,
             usual == Level::Low ? "low" : "high", usual == Level::Low ? "high" : "low");
    }
    if (!low.empty()) line("reset_low = {}{}", listOf(low), guessIf(isGuess && usual == Level::Low));
    if (!high.empty()) line("reset_high = {}{}", listOf(high), guessIf(isGuess && usual == Level::High));
  }

  void writeRtl() {
    auto name = [&](const char* key, const std::optional<std::string>& port) {
      if (port) line("{} = {}", key, tomlString(*port));
    };
    auto names = [&](const char* key, const std::vector<std::string>& all) {
      if (!all.empty()) line("{} = {}", key, listOf(all));
    };
    line("\n[rtl]");
    name("top", design_.top.name);
    line("sources = [");
    for (const std::string& file : design_.sources.files) line("  {},", tomlString(file));
    line("]");
    names("include", design_.sources.includeFolders);
    if (!design_.sources.defines.empty()) line("defines = {}", tableOf(design_.sources.defines));
    if (!design_.parameters.empty()) line("parameters = {}", tableOf(design_.parameters));
    names("clock", interfaces_.clocks);
    writeResets();
    name("control", interfaces_.control);
    name("start", interfaces_.start);
    name("ready", interfaces_.ready);
    name("done", interfaces_.done);
    names("masters", interfaces_.masters);
    writeMemories();
    bool hasOutputStream = std::ranges::count(needs_, Need::Kind::StreamOut, &Need::kind) != 0;
    if (!interfaces_.clocks.empty() && !interfaces_.control && !interfaces_.done && !hasOutputStream) {
      line("latency = 100  # guess");
      remark("no port tells when the design is done; set `latency` to the cycles that it takes, or name one as `done`");
    }
  }

  const RtlDesign& design_;
  const Interfaces& interfaces_;
  const std::string& verilog_;
  AddressMap addresses_;
  JavaMethod method_;
  std::vector<Parameter> unused_;
  std::vector<Need> needs_;
  std::vector<Need> results_;  // The likeliest first.
  std::optional<std::string> resultStream_;
  bool makesArray_ = false;
  bool offsetsAreGuesses_ = false;
  Draft draft_;
};

}  // namespace

Draft draftManifest(const RtlDesign& design, const Interfaces& interfaces, const std::string& verilog,
                    const std::optional<JavaMethod>& method) {
  bool hasBus = interfaces.control || !interfaces.masters.empty() || !interfaces.streams.empty();
  if (!hasBus && !interfaces.unsupported.empty()) {
    refuse("`{}` has {}, and Ferry drives only AXI4, AXI4-Stream and plain ports; wrap it in a module that has those",
           design.top.name, fmt::join(interfaces.unsupported, " and "));
  }
  if (!hasBus && interfaces.outputs.empty()) {
    refuse("`{}` has no port that could carry a result; if it is a test bench, name the core with --top",
           design.top.name);
  }
  return Drafter(design, interfaces, verilog).draft(method);
}

}  // namespace ferry::hwbridge
