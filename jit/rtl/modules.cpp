#include "jit/rtl/modules.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "jit/rtl/engine_writer.h"
#include "jit/rtl/loops/loop_passes.h"

namespace ferry::jit::rtl {
namespace {

// From a cache through its lane and the top module to ferry_call.
constexpr unsigned kQuietCycles = 4;

struct AxiSignal {
  std::string_view name;
  unsigned bits;
  bool isInput;
};

constexpr AxiSignal kAxiSignals[] = {
    {"arvalid", 1, false}, {"arready", 1, true},  {"arid", 12, false},   {"araddr", 64, false}, {"arlen", 8, false},
    {"arsize", 3, false},  {"arburst", 2, false}, {"rvalid", 1, true},   {"rready", 1, false},  {"rid", 12, true},
    {"rlast", 1, true},    {"rdata", 512, true},  {"awvalid", 1, false}, {"awready", 1, true},  {"awid", 12, false},
    {"awaddr", 64, false}, {"awlen", 8, false},   {"awsize", 3, false},  {"awburst", 2, false}, {"wvalid", 1, false},
    {"wready", 1, true},   {"wlast", 1, false},   {"wstrb", 64, false},  {"wdata", 512, false}, {"bvalid", 1, true},
    {"bready", 1, false},  {"bid", 12, true}};

std::vector<const Operation*> reductionsOf(const Engine& engine) {
  std::vector<const Operation*> reductions;
  for (const Operation& operation : engine.operations) {
    if (operation.computes(Kind::Reduce)) reductions.push_back(&operation);
  }
  return reductions;
}

unsigned argumentBitsOf(const Engine& engine) {
  unsigned bits = 0;
  for (const Value* argument : engine.arguments) bits += argument->bits;
  return std::max(bits, 1U);
}

unsigned portBitsOf(const Value& value) { return value.bits == kHandleBits ? 64 : value.bits; }

class ModuleWriter {
 public:
  ModuleWriter(const Design& design, const std::string& topName, std::set<std::string>& files)
      : design_(design), topName_(topName), files_(files) {}

  std::string write(std::string_view heading) {
    out_.line("{}", heading);
    writeTop();
    for (const Engine& engine : design_.engines) {
      if (!engine.isMain()) writeLane(engine);
    }
    return out_.str();
  }

 private:
  std::string moduleOf(const Engine& engine) const { return fmt::format("{}_lane{}", topName_, engine.index); }

  void writeTopPorts() {
    out_.line("module {} (", topName_);
    out_.line("    input  logic ap_clk,\n    input  logic ap_rst_n,\n    input  logic ap_start,");
    out_.line("    output logic ap_ready,\n    output logic ap_idle,\n    output logic ap_done,\n");
    for (const auto& [path, value] : design_.dataflow.inputs) {
      out_.line("    input  {} {},  // {}", typeOf(portBitsOf(*value)), portOf(*value), printable(path));
    }
    if (design_.result != nullptr) out_.line("    output {} ap_return,", typeOf(portBitsOf(*design_.result)));
    out_.line("    output {} status,  // Not 0 if the Java body must run instead.\n", typeOf(kStatusBits));
    for (const AxiSignal& signal : kAxiSignals) {
      out_.line("    {} {} m_axi_{}{}", signal.isInput ? "input " : "output", typeOf(signal.bits), signal.name,
                &signal == std::end(kAxiSignals) - 1 ? "" : ",");
    }
    out_.line(");");
  }

  void writeTop() {
    const Engine& main = design_.engines.front();
    files_.insert({"ferry_call.sv", "ferry_axi_port.sv"});
    writeTopPorts();
    out_.line("  logic clock, reset, clear, begins_call, starts, halted, flush, quiet, passes_barrier;");
    out_.line("  logic read_valid, read_ready, write_valid, write_ready;");
    out_.line(
        "  logic [86:0] read_request;\n  logic [525:0] read_reply;\n  logic [651:0] write_request;\n  logic [12:0] "
        "write_reply;");
    out_.line("  localparam logic [11:0] first_id = 0;");
    out_.line("  assign clock = ap_clk;\n  assign reset = !ap_rst_n;\n  assign begins_call = clear;");
    for (const auto& [path, value] : design_.dataflow.inputs) {
      if (value->bits != kHandleBits) continue;
      out_.line("  logic [23:0] {0};\n  assign {0} = {1}[63:40];", holderOf(*value), portOf(*value));
    }
    for (const Engine& engine : design_.engines) {
      for (const Operation* reduction : reductionsOf(engine)) {
        out_.line("  {} lanes{}_total{};", typeOf(reduction->value->inputs[1]->bits), engine.index,
                  reduction->value->immediate);
      }
    }
    EngineWriter writer(out_, design_, main, files_);
    writer.writePipelines();
    nextId_ = countIds(main);
    for (const Operation& operation : main.operations) {
      if (operation.role == Role::Fork) writeLanes(writer, operation);
    }
    writer.finish();
    writeCall(main);
    out_.line("endmodule");
  }

  void writeCall(const Engine& main) {
    std::vector<std::string> barriers;
    for (const Segment& segment : main.segments) {
      if (segment.shape == Segment::Shape::Barrier) barriers.push_back(nameOf(segment) + "_is_awaited");
    }
    // A total passes through one lane a cycle.
    unsigned chain = 0;
    for (const Engine& engine : design_.engines)
      chain = std::max(chain, reductionsOf(engine).empty() ? 0 : engine.lanes);
    out_.line("  ferry_call #({}) call (", kQuietCycles + chain);
    out_.line(
        "      .clock(clock), .reset(reset), .ap_start(ap_start), .ap_ready(ap_ready), .ap_idle(ap_idle), "
        ".ap_done(ap_done),");
    out_.line("      .clear(clear), .starts(starts), .ends({}_leaves), .has_fault(status != 0), .halted(halted),",
              nameOf(main.segments.back()));
    out_.line("      .awaits_barrier({}), .quiet(quiet), .flush(flush),", fmt::join(barriers, " || "));
    out_.line("      .has_threads({}), .passes_barrier(passes_barrier));",
              busy_.empty() ? "1'd0" : fmt::to_string(fmt::join(busy_, " || ")));
    out_.line("  ferry_axi_port port (\n      .clock(clock), .reset(reset),");
    for (std::string_view side : {"read", "write"}) {
      out_.line("      .{0}_valid({0}_valid), .{0}_ready({0}_ready), .{0}_request({0}_request), .{0}_reply({0}_reply),",
                side);
    }
    for (const AxiSignal& signal : kAxiSignals) {
      out_.line("      .{0}(m_axi_{0}){1}", signal.name, &signal == std::end(kAxiSignals) - 1 ? ");" : ",");
    }
    if (const Value* result = design_.result) {
      std::string holder = result->isConstant() ? literal(result->bits, result->immediate) : holderOf(*result);
      out_.line("  assign ap_return = {};",
                result->bits == kHandleBits ? fmt::format("{{{}, 40'd0}}", holder) : holder);
    }
  }

  void writeLanes(EngineWriter& writer, const Operation& fork) {
    const Engine& engine = *fork.segment->forked;
    std::string name = fmt::format("lanes{}", engine.index);
    files_.insert({"ferry_dispatcher.sv", "ferry_threads.sv"});
    out_.line("\n  // --- The lanes of the loop at {} ---\n", printable(engine.loop->line.text()));
    out_.line("  logic {0}_stall, {0}_forks;\n  logic [{1}:0] {0}_has_room, {0}_starts, {0}_busy;", name,
              engine.lanes - 1);
    out_.line("  {} {}_arguments;", fmt::format("logic [{}:0]", argumentBitsOf(engine) - 1), name);
    std::vector<std::string> arguments;
    for (size_t index = 0; index < fork.operands.size(); index++)
      arguments.insert(arguments.begin(), operandOf(fork, index));
    if (arguments.empty()) arguments.emplace_back("1'd0");
    out_.line("  ferry_dispatcher #({}, {}, {}) {}_dispatcher (", engine.lanes, argumentBitsOf(engine), engine.chunk,
              name);
    out_.line("      .clock(clock), .clear(clear || passes_barrier), .run(run), .stall({}_stall),", name);
    out_.line("      .forks({}), .forked({{{}}}), .busy({}_forks),", isActive(fork), fmt::join(arguments, ", "), name);
    out_.line("      .has_room({0}_has_room), .starts({0}_starts), .arguments({0}_arguments));", name);
    writer.addStall(name + "_stall");
    busy_.push_back(fmt::format("{0}_forks || {0}_busy != 0", name));
    for (unsigned lane = 0; lane < engine.lanes; lane++) writeInstance(writer, engine, name, lane);
    for (const Operation* reduction : reductionsOf(engine)) {
      out_.line("  always_ff @(posedge clock) if (passes_barrier) {0}_total{1} <= {0}_{2}_total{1};", name,
                reduction->value->immediate, engine.lanes - 1);
    }
  }

  void writeInstance(EngineWriter& writer, const Engine& engine, const std::string& lanes, unsigned lane) {
    std::string name = fmt::format("{}_{}", lanes, lane);
    std::string bus = writer.addClient(name, /*reads=*/true, /*writes=*/true);
    out_.line("  {} {}_status;", typeOf(kStatusBits), name);
    writer.addStatus(name + "_status");
    Text values;
    for (const Value* uniform : engine.uniforms) values.line("      .{0}({0}),", holderOf(*uniform));
    for (const Operation* reduction : reductionsOf(engine)) {
      unsigned bits = reduction->value->inputs[1]->bits;
      uint64_t index = reduction->value->immediate;
      out_.line("  {} {}_total{};", typeOf(bits), name, index);
      std::string before = lane > 0 ? fmt::format("{}_{}_total{}", lanes, lane - 1, index)
                                    : literal(bits, identityOf(engine.loop->parallelism->reductions[index], bits));
      values.line("      .total{0}_before({1}), .total{0}({2}_total{0}),", index, before, name);
    }
    out_.line("  {} {} (", moduleOf(engine), name);
    out_.line(
        "      .clock(clock), .reset(reset), .begins_call(begins_call), .passes_barrier(passes_barrier), "
        ".halted(halted),");
    out_.line("      .flush(flush), .first_id(12'd{}), .status({}_status), .arguments({}_arguments),", nextId_, name,
              lanes);
    out_.line("      .has_room({0}_has_room[{1}]), .starts({0}_starts[{1}]), .busy({0}_busy[{1}]),", lanes, lane);
    out_.add(values);
    out_.line("      {});", bus);
    nextId_ += countIds(engine);
  }

  // The marks let Verilator compile all lanes of a loop into one piece of code.
  void writeLanePorts(const Engine& engine) {
    out_.line("\n// Runs iterations of the loop at {}, as {} threads.", printable(engine.loop->line.text()),
              1U << engine.threadsLog);
    out_.line("module {} (\n    input  logic clock,", moduleOf(engine));
    auto input = [&](unsigned bits, std::string_view name) {
      out_.line("    input  {} {} /* verilator public_flat_rd */,", typeOf(bits), name);
    };
    for (std::string_view name :
         {"reset", "begins_call", "passes_barrier", "halted", "flush", "starts", "read_ready", "write_ready"})
      input(1, name);
    input(12, "first_id");
    input(526, "read_reply");
    input(13, "write_reply");
    input(argumentBitsOf(engine), "arguments");
    for (const Value* uniform : engine.uniforms) input(uniform->bits, holderOf(*uniform));
    for (const Operation* reduction : reductionsOf(engine)) {
      unsigned bits = reduction->value->inputs[1]->bits;
      input(bits, fmt::format("total{}_before", reduction->value->immediate));
      out_.line("    output {} total{},", typeOf(bits), reduction->value->immediate);
    }
    out_.line("    output logic has_room, busy, quiet, read_valid, write_valid,\n    output {} status,",
              typeOf(kStatusBits));
    out_.line("    output logic [86:0] read_request,\n    output logic [651:0] write_request\n);");
  }

  void writeLane(const Engine& engine) {
    writeLanePorts(engine);
    const Parallelism& parallelism = *engine.loop->parallelism;
    out_.line("  /* verilator no_inline_module */");
    out_.line("  logic clear;\n  assign clear = begins_call || passes_barrier;\n  logic [{}:0] starting;",
              engine.threadsLog - 1);
    EngineWriter writer(out_, design_, engine, files_);
    writer.writePipelines();

    const Segment& last = engine.segments.back();
    out_.line("\n  // --- Threads ---\n");
    out_.line("  ferry_threads #({}, {:d}) threads (", engine.threadsLog, !parallelism.ordered.empty());
    out_.line("      .clock(clock), .clear(clear), .has_room(has_room), .starts(starts), .starting(starting),");
    out_.line("      .ends({}_leaves), .ending({}), .busy(busy));", nameOf(last), threadIn(engine, last, last.depth));
    unsigned lowest = 0;
    for (const Value* argument : engine.arguments) {
      out_.line("  always_ff @(posedge clock) if (starts) {}[starting] <= arguments[{}+:{}];", holderOf(*argument),
                lowest, argument->bits);
      lowest += argument->bits;
    }
    for (const Operation* reduction : reductionsOf(engine)) {
      uint64_t index = reduction->value->immediate;
      Kind kind = parallelism.reductions[index];
      unsigned bits = reduction->value->inputs[1]->bits;
      std::string own = fmt::format("own_total{}", index);
      out_.line("  {} {};\n  always_ff @(posedge clock) begin", typeOf(bits), own);
      out_.line("    if (run && {} && {}) {} <= {};", isActive(*reduction), operandOf(*reduction, 0), own,
                combine(kind, own, operandOf(*reduction, 1)));
      out_.line("    if (clear) {} <= {};", own, literal(bits, identityOf(kind, bits)));
      out_.line("    total{} <= {};\n  end", index, combine(kind, fmt::format("total{}_before", index), own));
    }
    writer.finish();
    out_.line("endmodule");
  }

  const Design& design_;
  const std::string& topName_;
  std::set<std::string>& files_;
  Text out_;
  unsigned nextId_ = 0;
  std::vector<std::string> busy_;
};

}  // namespace

std::string writeModules(const Design& design, const std::string& topName, std::string_view heading,
                         std::set<std::string>& files) {
  return ModuleWriter(design, topName, files).write(heading);
}

}  // namespace ferry::jit::rtl
