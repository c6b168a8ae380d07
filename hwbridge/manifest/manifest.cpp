#include "hwbridge/manifest/manifest.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <set>

#include "hwbridge/manifest/rtl_table.h"
#include "hwbridge/manifest/table_reader.h"

namespace ferry::hwbridge {
namespace {

namespace fs = std::filesystem;

constexpr int kSchema = 1;
constexpr int64_t kDefaultCycleBudget = 100'000'000;
constexpr int64_t kDefaultTimeoutMillis = 10'000;

class ManifestParser {
 public:
  explicit ManifestParser(Manifest& manifest)
      : manifest_(manifest),
        root_(TomlValue::parse(manifest.text, manifest.file)),
        scope_{manifest.signature, manifest.inputs, {}} {}

  void parse() {
    root_.requireSchema(kSchema);
    root_.allowOnly({"schema", "description", "signature", "preconditions", "cycle_budget", "tolerance", "registers",
                     "streams", "scratch", "result", "status", "rtl", "model", "plugin", "native", "capabilities",
                     "aliases"});
    if (auto description = root_.find("description")) manifest_.description = description->asString();
    manifest_.signaturePlace = root_.get("signature").place();
    manifest_.signature = Signature::parse(root_.get("signature").asString(), manifest_.signaturePlace);
    for (const TomlValue& entry : listIn(root_, "preconditions")) {
      std::string text = entry.asString();
      manifest_.preconditions.push_back({text, Expression::parseCondition(text, entry.place(), scope_)});
    }
    manifest_.cycleBudget = expressionIn(root_, "cycle_budget", scope_).value_or(Expression(kDefaultCycleBudget));
    if (auto aliases = root_.find("aliases"))
      manifest_.aliases = static_cast<Aliases>(aliases->asChoice({"none", "any"}));
    if (auto tolerance = root_.find("tolerance")) parseTolerance(*tolerance);
    if (auto capabilities = root_.find("capabilities")) parseCapabilities(*capabilities);

    parseBuffers();
    for (const TomlValue& entry : listIn(root_, "registers")) {
      entry.allowOnly({"offset", "slave", "port", "valid", "ready", "bits", "value"});
      if (entry.find("ready")) entry.get("valid");
      manifest_.registers.push_back({locationIn(entry), expressionOf(entry.get("value"))});
    }
    for (const TomlValue& entry : listIn(root_, "streams")) manifest_.streams.push_back(parseStream(entry));
    if (auto result = root_.find("result")) parseResult(*result);
    if (auto status = root_.find("status")) manifest_.status = parseStatus(*status);

    if (auto rtl = root_.find("rtl")) manifest_.rtl = parseRtlTable(*rtl, manifest_, scope_);
    if (auto model = root_.find("model")) manifest_.model = parseModel(*model);
    if (auto plugin = root_.find("plugin")) manifest_.plugin = parsePlugin(*plugin);
    if (auto native = root_.find("native")) manifest_.native = parseNative(*native);
    checkCompleteness();
  }

 private:
  Expression expressionOf(const TomlValue& value) { return hwbridge::expressionOf(value, scope_); }

  void parseTolerance(const TomlValue& table) {
    table.allowOnly({"absolute", "relative"});
    if (auto absolute = table.find("absolute")) manifest_.tolerance.absolute = absolute->asQuantity();
    if (auto relative = table.find("relative")) manifest_.tolerance.relative = relative->asQuantity();
    if (manifest_.tolerance.absolute + manifest_.tolerance.relative > 0) {
      manifest_.capabilities.error = std::numeric_limits<double>::infinity();
    }
  }

  void parseCapabilities(const TomlValue& table) {
    table.allowOnly({"error", "latency_cycles", "bytes_per_cycle", "clock_mhz"});
    Capabilities& capabilities = manifest_.capabilities;
    if (auto error = table.find("error")) capabilities.error = error->asQuantity();
    if (auto latency = table.find("latency_cycles")) capabilities.latencyCycles = latency->asQuantity();
    if (auto rate = table.find("bytes_per_cycle")) capabilities.bytesPerCycle = rate->asQuantity();
    if (auto clock = table.find("clock_mhz")) {
      if (clock->asQuantity() < 1e-3) clock->place().refuse("`clock_mhz` must be at least 0.001");
      capabilities.clockHertz = clock->asQuantity() * 1e6;
    }
  }

  // The scratch memories, then the new array: Kernel allocates them in this order.
  void parseBuffers() {
    std::vector<std::string> names;
    if (auto scratch = root_.find("scratch")) {
      for (const TomlValue& member : scratch->members()) {
        if (std::ranges::count(manifest_.signature.parameters, member.key(), &Parameter::name) != 0) {
          member.place().refuse("`{}` is already the name of a parameter", member.key());
        }
        manifest_.scratch.push_back({member.key(), expressionOf(member)});
        names.push_back(member.key());
      }
    }
    if (auto result = root_.find("result"); result && result->find("new_array")) {
      const JavaType& type = manifest_.signature.result;
      if (type.dimensions != 1 || type.component().basicType() == vm::BasicType::Reference) {
        result->place().refuse("`new_array` makes an array of primitives, but the signature returns {}", type.text());
      }
      manifest_.result.length = expressionOf(result->get("new_array"));
      names.emplace_back("result");
    }
    scope_.buffers = names;
  }

  Stream parseStream(const TomlValue& table) {
    table.allowOnly({"port", "array", "length", "packet", "per_beat", "signed", "ends_at_last", "marks_first_beat",
                     "skip", "pad", "valid", "ready", "last"});
    Stream stream;
    stream.port = mentionOf(table.get("port"));
    std::optional<TomlValue> result = root_.find("result");
    std::optional<Mention> carrier = result ? mentionIn(*result, "last_beat") : std::nullopt;
    stream.hasArray = table.find("array") || !carrier || carrier->name != stream.port.name;
    if (stream.hasArray) stream.array = expressionOf(table.get("array"));
    if (stream.hasArray && table.get("array").isString()) stream.arrayText = table.get("array").asString();
    stream.handshake = handshakeIn(table);
    stream.last = mentionIn(table, "last");
    if (stream.handshake.ready || stream.last) table.get("valid");
    stream.skipped = expressionIn(table, "skip", scope_);
    stream.padding = expressionIn(table, "pad", scope_);
    stream.length = expressionIn(table, "length", scope_);
    stream.packet = expressionIn(table, "packet", scope_).value_or(Expression());
    if (auto perBeat = table.find("per_beat")) stream.elementsPerBeat = perBeat->asInteger(1, 1024);
    stream.isSigned = flagIn(table, "signed");
    stream.endsAtLast = flagIn(table, "ends_at_last");
    stream.marksFirstBeat = flagIn(table, "marks_first_beat");
    return stream;
  }

  void parseResult(const TomlValue& table) {
    using Kind = ResultSource::Kind;
    table.allowOnly({"offset", "slave", "port", "valid", "ready", "bits", "last_beat", "element_count", "new_array"});
    if (manifest_.signature.result.basicType() == vm::BasicType::Void) {
      table.place().refuse("the signature returns void, so there can be no `result`");
    }
    auto isGiven = [&](const char* key) { return table.find(key).has_value(); };
    if (std::ranges::count_if(std::array{"offset", "port", "last_beat", "element_count", "new_array"}, isGiven) != 1) {
      table.place().refuse("`result` needs exactly one of offset, port, last_beat, element_count and new_array");
    }
    ResultSource& result = manifest_.result;
    if (table.find("new_array")) {
      result.kind = Kind::NewArray;
    } else if (table.find("last_beat") || table.find("element_count")) {
      result.kind = table.find("last_beat") ? Kind::LastBeat : Kind::ElementCount;
      std::vector<std::string> ports;
      ports.reserve(manifest_.streams.size());
      for (const Stream& stream : manifest_.streams) ports.push_back(stream.port.name);
      result.stream = table.get(result.kind == Kind::LastBeat ? "last_beat" : "element_count").asChoice(ports);
    } else {
      result.kind = Kind::Location;
      result.location = locationIn(table);
    }
  }

  static Status parseStatus(const TomlValue& table) {
    return {locationIn(table.allowOnly({"offset", "slave", "port", "reasons"})), reasonsIn(table)};
  }

  static std::map<uint64_t, std::string> reasonsIn(const TomlValue& table) {
    std::map<uint64_t, std::string> byCode;
    if (auto reasons = table.find("reasons")) {
      for (const TomlValue& reason : reasons->members()) {
        const std::string& key = reason.key();
        uint64_t code = 0;
        if (std::from_chars(key.data(), key.data() + key.size(), code).ptr != key.data() + key.size() || code == 0) {
          reason.place().refuse("`{}` is not a status code; give a decimal number from 1 up", key);
        }
        byCode[code] = reason.asString();
      }
    }
    return byCode;
  }

  CModel parseModel(const TomlValue& table) {
    table.allowOnly(
        {"sources", "include", "defines", "function", "arguments", "cycles", "timeout_ms", "packed", "in_process"});
    CModel model{sourcesIn(table, manifest_.folder()), mentionOf(table.get("function")), {},
                 expressionOf(table.get("cycles")),    positiveIn(table, "timeout_ms"),  flagIn(table, "packed"),
                 flagIn(table, "in_process")};
    if (model.isInProcess && model.timeoutMillis) {
      table.get("timeout_ms").place().refuse("a model that is `in_process` cannot be stopped, so it has no timeout");
    }
    for (const TomlValue& argument : table.get("arguments").asList()) model.arguments.push_back(expressionOf(argument));
    return model;
  }

  DevicePlugin parsePlugin(const TomlValue& table) {
    table.allowOnly({"library", "image", "banks", "timeout_ms", "options"});  // The options are the plug-in's own.
    std::optional<TomlValue> image = table.find("image");
    DevicePlugin plugin{{existingPath(table.get("library"), manifest_.folder()), table.get("library").place()},
                        image ? existingPath(*image, manifest_.folder()) : "",
                        {},
                        positiveIn(table, "timeout_ms").value_or(kDefaultTimeoutMillis)};
    for (const TomlValue& entry : listIn(table, "banks")) {
      entry.allowOnly({"bank", "array", "direction"});
      auto number = static_cast<uint32_t>(entry.get("bank").asInteger(0, INT32_MAX));
      if (std::ranges::count(plugin.banks, number, &Bank::number) != 0)
        entry.place().refuse("bank {} is named twice", number);
      auto [goesIn, comesOut] = directionIn(entry);
      plugin.banks.push_back({number, expressionOf(entry.get("array")), goesIn, comesOut});
    }
    return plugin;
  }

  NativeLibrary parseNative(const TomlValue& table) {
    table.allowOnly({"library", "sources", "include", "defines", "link", "function", "arguments", "writes",
                     "returns_status", "reasons", "cycles"});
    NativeLibrary native;
    if (table.find("library").has_value() == table.find("sources").has_value()) {
      table.place().refuse("[native] needs either a `library` that is built or the `sources` of one");
    }
    if (auto library = table.find("library")) {
      native.library = existingPath(*library, manifest_.folder());
    } else {
      native.sources = sourcesIn(table, manifest_.folder());
    }
    for (const TomlValue& name : listIn(table, "link")) native.linkedLibraries.push_back(name.asString());
    native.function = mentionOf(table.get("function"));
    std::vector<std::string> texts;
    for (const TomlValue& argument : table.get("arguments").asList()) {
      native.arguments.push_back(expressionOf(argument));
      texts.push_back(argument.isString() ? argument.asString() : "");
    }
    native.isWritten.resize(texts.size());
    for (const TomlValue& written : listIn(table, "writes")) native.isWritten[written.asChoice(texts)] = true;
    native.returnsStatus = flagIn(table, "returns_status");
    native.reasons = reasonsIn(table);
    native.cycles = expressionOf(table.get("cycles"));
    vm::BasicType returned = manifest_.signature.result.basicType();
    if (returned == vm::BasicType::Reference && manifest_.result.kind != ResultSource::Kind::NewArray) {
      table.place().refuse("a native function can return an array only through `result = {{ new_array = LENGTH }}`");
    }
    if (native.returnsStatus && returned != vm::BasicType::Void && returned != vm::BasicType::Reference) {
      table.get("returns_status")
          .place()
          .refuse("the function returns the method's result, so it cannot return a status");
    }
    return native;
  }

  void checkLocation(const Location& location) const {
    bool isApCtrl = !manifest_.rtl || (manifest_.rtl->usesApCtrl() && !location.slave);
    if (location.offset == 0 && isApCtrl)
      location.port.place.refuse("offset 0 is the ap_ctrl register; arguments usually start at 0x10");
    if (location.slave && manifest_.plugin)
      location.slave->place.refuse("a plug-in has one space of constants, and no `slave`");
  }

  void checkCompleteness() const {
    for (const Register& entry : manifest_.registers) checkLocation(entry.location);
    checkLocation(manifest_.result.location);
    if (manifest_.status) checkLocation(manifest_.status->location);
    if (manifest_.rtl) {
      for (const ArrayBinding& memory : manifest_.rtl->memories) checkLocation(memory.location);
    }
    if (manifest_.implementations().empty()) {
      root_.place().refuse("the manifest has no [rtl], [model] or [plugin], and no [native]");
    }
    const JavaType& returned = manifest_.signature.result;
    if (manifest_.rtl && manifest_.result.kind == ResultSource::Kind::None &&
        returned.basicType() != vm::BasicType::Void) {
      manifest_.signaturePlace.refuse(
          "the signature returns {}; say where the RTL leaves it, as in `result = {{ offset = 0x10 }}`",
          returned.text());
    }
  }

  Manifest& manifest_;
  TomlValue root_;
  Scope scope_;
};

}  // namespace

Manifest Manifest::read(const fs::path& file) { return parse(readTypedFile(file), file); }

Manifest Manifest::parse(std::string text, const fs::path& file) {
  Manifest manifest;
  manifest.file = file;
  manifest.text = std::move(text);
  manifest.name = fs::absolute(file).lexically_normal().parent_path().filename();
  ManifestParser(manifest).parse();
  return manifest;
}

bool Manifest::needsReceiver() const { return std::ranges::count(inputs, Input::Root::This, &Input::root) != 0; }

std::vector<Implementation> Manifest::implementations() const {
  std::vector<Implementation> all;
  if (rtl) all.push_back(Implementation::Rtl);
  if (model) all.push_back(Implementation::Model);
  if (plugin) all.push_back(Implementation::Plugin);
  if (native) all.push_back(Implementation::Native);
  return all;
}

std::string reasonFor(const std::map<uint64_t, std::string>& reasons, int64_t status) {
  auto reason = reasons.find(status);
  return reason != reasons.end() ? reason->second : fmt::format("it reports the status {}", status);
}

std::string nameOf(Implementation implementation) {
  constexpr const char* kNames[] = {"rtl", "model", "plugin", "native"};
  return kNames[static_cast<size_t>(implementation)];
}

void requireVerilog(const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    std::string extension = fs::path(file).extension();
    std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
    if (extension == ".vhd" || extension == ".vhdl") {
      refuse(
          "{} is VHDL, and Verilator reads only Verilog and SystemVerilog; convert it, as with `ghdl synth "
          "--out=verilog`",
          file);
    }
    if (std::set<std::string>{".xci", ".xo", ".dcp", ".qsys", ".ip", ".edf", ".edif"}.contains(extension)) {
      refuse("{} is a vendor's packaged core, which cannot be simulated; give its Verilog sources", file);
    }
  }
}

}  // namespace ferry::hwbridge
