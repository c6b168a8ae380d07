#include "hwbridge/toolchain/interfaces.h"

#include <algorithm>
#include <cctype>
#include <regex>

namespace ferry::hwbridge {
namespace {

constexpr const char* kAxiSignals =
    "(a[rw](valid|ready|addr|len|size|burst|id|lock|cache|prot|qos|region|user)|"
    "[rwb](valid|ready|data|strb|last|resp|id|user))";
constexpr const char* kStreamSignals = "t(valid|ready|data|last|keep|strb|user|id|dest)";

// Takes the ports that it recognises out of its list.
class Recogniser {
 public:
  explicit Recogniser(std::vector<Port> ports) : ports_(std::move(ports)) {}

  Interfaces recognise() {
    takeAxiBuses();
    takeStreams();
    takeUnsupported("(.*?)_?(cyc|cyc_[io])", "(cyc|stb|we|adr|dat|sel|ack|err|rty|stall)(_[iorw])?", "Wishbone bus");
    takeUnsupported("(.*?)_?waitrequest", "waitrequest|address|byteenable|burstcount|(read|write)(data(valid)?)?",
                    "Avalon bus");
    takeUnsupported("(.*)_address0", "(address|ce|we|d|q)[01]", "ap_memory port");
    takeUnsupported("(.*)_(empty_n|full_n)", "dout|empty_n|read|din|full_n|write", "ap_fifo port");
    found_.enables = takeBits(true, "(.*_)?(a?cl(oc)?k_?en(able)?|ce|enable|en|continue)(_i)?");
    found_.clocks = namesOf(takeBits(true, "(.*_)?[a-z]?cl(oc)?k[0-9]*(_.*)?"));
    found_.resetsLow = namesOf(takeBits(true, "(.*_)?(n_?(rst|reset)|[as]?(rst|reset)_?(n|ni|b|l))[0-9]*(_.*)?"));
    found_.otherResets = namesOf(takeBits(true, "(.*_)?[as]?(rst|reset)[0-9]*(_.*)?"));
    if (!found_.control) takeHandshake();
    for (const Port& port : ports_) (port.isInput ? found_.inputs : found_.outputs).push_back(port);
    return found_;
  }

 private:
  static std::vector<std::string> namesOf(const std::vector<Port>& ports) {
    std::vector<std::string> names(ports.size());
    std::ranges::transform(ports, names.begin(), &Port::name);
    return names;
  }

  // The first port that matches, renamed to what the pattern's first group holds.
  std::optional<Port> findBus(const std::string& pattern) const {
    std::regex expression(pattern, std::regex::icase);
    for (const Port& port : ports_) {
      if (std::smatch match; std::regex_match(port.name, match, expression)) {
        return Port{match[1], "", port.bits, port.isInput};
      }
    }
    return std::nullopt;
  }

  template <typename Predicate>
  std::vector<Port> takeIf(Predicate matches) {
    std::vector<Port> taken, rest;
    for (const Port& port : ports_) (matches(port) ? taken : rest).push_back(port);
    ports_ = std::move(rest);
    return taken;
  }

  std::vector<Port> takeBus(const std::string& prefix, const std::string& signals) {
    std::regex expression("_?(" + signals + ")", std::regex::icase);
    return takeIf([&](const Port& port) {
      return lowerCase(port.name).starts_with(lowerCase(prefix)) &&
             std::regex_match(port.name.substr(prefix.size()), expression);
    });
  }

  std::vector<Port> takeBits(bool isInput, const std::string& pattern, size_t most = SIZE_MAX) {
    std::vector<std::string> names;
    for (const Port& port : ports_) {
      bool fits = port.bits == 1 && port.isInput == isInput && isNamedLike(port.name, pattern);
      if (fits && names.size() < most) names.push_back(port.name);
    }
    return takeIf([&](const Port& port) { return std::ranges::count(names, port.name) != 0; });
  }

  void takeAxiBuses() {
    while (std::optional<Port> address = findBus("(.*?)_?a[rw]addr")) {
      takeBus(address->name, kAxiSignals);
      if (!address->isInput) {
        found_.addressBits = found_.masters.empty() ? address->bits : std::min(found_.addressBits, address->bits);
        found_.masters.push_back(address->name);
      } else if (found_.control) {
        found_.unsupported.push_back(fmt::format("the second AXI slave `{}`", address->name));
      } else {
        found_.control = address->name;
      }
    }
  }

  // Without a TVALID, a port such as `outdata` is no stream.
  void takeStreams() {
    while (std::optional<Port> valid = findBus("(?:(.*)_)?tvalid")) takeStream(*valid);
    while (std::optional<Port> valid = findBus("(.*axis.*)tvalid")) takeStream(*valid);
  }

  void takeStream(const Port& valid) {
    std::vector<Port> signals = takeBus(valid.name, kStreamSignals);
    auto data = std::ranges::find_if(signals, [](const Port& port) { return isNamedLike(port.name, ".*tdata"); });
    if (valid.bits != 1 || data == signals.end()) {
      found_.unsupported.push_back(fmt::format("the stream `{}`, which lacks TDATA or is several in one", valid.name));
    } else {
      found_.streams.push_back({valid.name, "", data->bits, data->isInput});
      if (std::ranges::any_of(signals, [](const Port& port) { return isNamedLike(port.name, ".*tlast"); })) {
        found_.streamsWithLast.push_back(valid.name);
      }
    }
  }

  void takeUnsupported(const std::string& mark, const std::string& signals, const char* kind) {
    while (std::optional<Port> bus = findBus(mark)) {
      takeBus(bus->name, signals);
      found_.unsupported.push_back(fmt::format("the {} `{}`", kind, bus->name));
    }
  }

  void takeHandshake() {
    auto takeOne = [&](bool isInput, const std::string& pattern) -> std::optional<std::string> {
      std::vector<Port> taken = takeBits(isInput, pattern, 1);
      return taken.empty() ? std::nullopt : std::optional(taken[0].name);
    };
    if (found_.clocks.empty()) return;
    found_.start = takeOne(true, "(.*_)?(start|go|in_valid|valid_in|i_valid|valid_i)(_i|_in|_port)?");
    found_.done = takeOne(false, "(.*_)?(done|finished|out_valid|valid_out|o_valid|valid_o)(_o|_out|_port)?");
    if (found_.start) found_.ready = takeOne(false, "ap_ready|in_ready");
    takeBits(false, "(.*_)?(idle|busy|ap_vld)(_o)?");
    for (const Port& port : takeBits(true, "out_ready")) found_.enables.push_back(port);
  }

  std::vector<Port> ports_;
  Interfaces found_;
};

}  // namespace

std::string lowerCase(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return text;
}

bool isNamedLike(const std::string& name, const std::string& pattern) {
  return std::regex_match(name, std::regex(pattern, std::regex::icase));
}

Interfaces recogniseInterfaces(const std::vector<Port>& ports) { return Recogniser(ports).recognise(); }

}  // namespace ferry::hwbridge
