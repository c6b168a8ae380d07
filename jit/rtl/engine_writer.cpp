#include "jit/rtl/engine_writer.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

namespace ferry::jit::rtl {
namespace {

constexpr unsigned kReadRequestBits = 87;
constexpr unsigned kWriteRequestBits = 652;

// One item for each port, with the first in the lowest bits.
template <typename Describe>
std::string pack(const std::vector<Operation*>& ports, Describe describe) {
  std::vector<std::string> items;
  for (const Operation* port : ports) items.insert(items.begin(), describe(*port));
  return items.empty() ? "'0" : items.size() == 1 ? items.front() : fmt::format("{{{}}}", fmt::join(items, ", "));
}

std::string packOperands(const std::vector<Operation*>& ports, size_t index) {
  return pack(ports, [&](const Operation& port) { return operandOf(port, index); });
}

std::string enableOf(const Operation& operation) {
  return fmt::format("{} && {}", isActive(operation), operandOf(operation, 0));
}

template <typename Test>
std::string maskOfLoads(const Cache& cache, Test test) {
  std::string digits = cache.loads.empty() ? "0" : "";
  for (size_t port = 0; port < cache.loads.size(); port++) digits.insert(0, test(port) ? "1" : "0");
  return fmt::format("{}'b{}", digits.size(), digits);
}

}  // namespace

void EngineWriter::writePipelines() {
  files_.insert({"ferry_sequencer.sv", "ferry_encoder.sv"});
  writeDeclarations();
  for (const Segment& segment : engine_.segments) writePipeline(out_, engine_, segment, files_);
  for (const Cache& cache : engine_.caches) writeCache(cache);
  for (const Operation& operation : engine_.operations) {
    if (operation.computes(Kind::Allocate)) writeAllocator(operation);
  }
}

void EngineWriter::writeDeclarations() {
  out_.line("  logic run;  // Low while the engine stalls.");
  out_.line("  logic [15:0] tick;\n  always_ff @(posedge clock) tick <= reset ? '0 : tick + 16'(run);");
  for (const Operation& operation : engine_.operations) {
    if (!operation.computes(Kind::Lookup)) continue;
    const Value& value = *operation.value;
    std::vector<std::string> entries;
    for (uint64_t entry : design_.dataflow.tables[value.immediate])
      entries.insert(entries.begin(), literal(value.bits, entry));
    out_.line("  localparam {} TABLE{} = {{{}}};", typeOf(value.bits * entries.size()), value.immediate,
              fmt::join(entries, ", "));
  }
  std::string copies = engine_.isMain() ? "" : fmt::format("[{}]", 1U << engine_.threadsLog);
  for (const std::vector<Value*>* values : {&engine_.arguments, &engine_.variables}) {
    for (const Value* value : *values) out_.line("  {} {}{};", typeOf(value->bits), holderOf(*value), copies);
  }
  for (const Segment& segment : engine_.segments) {
    std::string name = nameOf(segment);
    out_.line("  logic [{1}:0] {0}_valid, {0}_first, {0}_last;", name, segment.depth);
    out_.line("  logic [{}:0] {}_thread;", (segment.depth + 1) * std::max(engine_.threadsLog, 1U) - 1, name);
    out_.line("  logic {0}_is_awaited, {0}_leaves{1};", name,
              segment.branch != nullptr ? ", " + name + "_branches" : "");
  }
}

std::string EngineWriter::addClient(const std::string& name, bool reads, bool writes) {
  clients_.push_back(name + "_quiet");
  out_.line("  logic {}_quiet;", name);
  auto connect = [&](std::string_view direction, unsigned bits, bool isUsed, std::vector<std::string>& clients) {
    if (!isUsed) return fmt::format(".{0}_valid(), .{0}_ready(1'd0), .{0}_request(), .{0}_reply({0}_reply)", direction);
    std::string prefix = clients.emplace_back(fmt::format("{}_{}", name, direction));
    out_.line("  logic {0}_valid, {0}_ready;\n  {1} {0}_request;", prefix, typeOf(bits));
    return fmt::format(".{0}_valid({1}_valid), .{0}_ready({1}_ready), .{0}_request({1}_request), .{0}_reply({0}_reply)",
                       direction, prefix);
  };
  std::string reading = connect("read", kReadRequestBits, reads, readers_);
  return fmt::format(".quiet({}_quiet),\n      {},\n      {}", name, reading,
                     connect("write", kWriteRequestBits, writes, writers_));
}

void EngineWriter::writeCache(const Cache& cache) {
  const Memory& memory = *cache.memory;
  files_.insert({"ferry_cache.sv", "ferry_write_buffer.sv"});
  std::string name = fmt::format("{}_cache{}", identifierOf(memory.name, "memory"), ids_);
  out_.line("\n  // --- {} ---\n", printable(memory.name));
  out_.line("  logic {};", stalls_.emplace_back(name + "_stall"));
  for (const Operation* port : cache.loads) {
    if (port->role == Role::Prefetch) out_.line("  {} {};  // Always zero.", typeOf(memory.cellBits), nameOf(*port));
  }
  std::string bus = addClient(name, !cache.loads.empty(), !cache.stores.empty());
  out_.line(
      "  ferry_cache #(\n      .LOADS({}), .STORES({}), .IS_WRITTEN({:d}), .CELL_BITS({}), .CELL_BYTES_LOG({}), "
      ".IS_ARRAY({:d}), .OFFSET({}),",
      std::max<size_t>(cache.loads.size(), 1), std::max<size_t>(cache.stores.size(), 1), !cache.stores.empty(),
      memory.cellBits, std::countr_zero(cache.cellBytes()), memory.isArray, literal(40, memory.offset));
  out_.line("      .SETS_LOG({}), .BLOCK_LINES_LOG({}), .OBJECT_SETS_LOG({}), .SPREADS({:d}), .BY_THREAD({:d}),",
            cache.setsLog, cache.blockLinesLog, cache.objectSetsLog, cache.spreads, cache.isByThread);
  out_.line("      .PREFETCHES({}), .ASCENDS({}), .DESCENDS({})\n  ) {} (",
            maskOfLoads(cache, [&](size_t port) { return cache.loads[port]->role == Role::Prefetch; }),
            maskOfLoads(cache, [&](size_t port) { return cache.directions[port] > 0; }),
            maskOfLoads(cache, [&](size_t port) { return cache.directions[port] < 0; }), name);
  out_.line("      .clock(clock), .reset(reset), .clear(clear), .invalidate(begins_call{}), .flush(flush),",
            cache.isShared ? " || passes_barrier" : "");
  out_.line("      .run(run), .stall({}_stall), .id(first_id + 12'd{}),", name, ids_++);
  out_.line("      .load_enable({}),", pack(cache.loads, enableOf));
  auto threadOf = [&](const Operation& load) {
    return fmt::format("8'({})", threadIn(engine_, *load.segment, load.stage));
  };
  out_.line("      .load_thread({}),", cache.isByThread ? pack(cache.loads, threadOf) : "'0");
  out_.line("      .load_object({}),\n      .load_index({}),\n      .load_length({}),", packOperands(cache.loads, 1),
            packOperands(cache.loads, 2), packOperands(cache.loads, 3));
  out_.line("      .load_data({}),",
            cache.loads.empty() ? "" : pack(cache.loads, [](const Operation& load) { return nameOf(load); }));
  out_.line("      .store_enable({}),", pack(cache.stores, enableOf));
  out_.line("      .store_object({}), .store_index({}), .store_data({}),", packOperands(cache.stores, 1),
            packOperands(cache.stores, 2), packOperands(cache.stores, 4));
  out_.line("      {});", bus);
}

void EngineWriter::writeAllocator(const Operation& allocation) {
  files_.insert("ferry_allocator.sv");
  std::string name = fmt::format("allocator{}", ids_);
  out_.line("\n  // --- The new array at {} ---\n", printable(allocation.value->line.text()));
  out_.line("  logic {};", stalls_.emplace_back(name + "_stall"));
  std::string bus = addClient(name, /*reads=*/true, /*writes=*/false);
  out_.line("  ferry_allocator #({}) {} (", literal(64, allocation.value->immediate), name);
  out_.line("      .clock(clock), .reset(reset), .clear(clear), .run(run), .stall({}_stall), .id(first_id + 12'd{}),",
            name, ids_++);
  out_.line("      .enable({}), .length({}), .rows({}), .array({}),", enableOf(allocation), operandOf(allocation, 1),
            operandOf(allocation, 2), nameOf(allocation));
  out_.line("      {});", bus.substr(0, bus.rfind(",\n")));
}

void EngineWriter::finish() {
  out_.line("\n  // --- Stalls, the bus and faults ---\n");
  stalls_.emplace_back("halted");
  out_.line("  assign run = !({});", fmt::join(stalls_, " || "));
  out_.line("  always_ff @(posedge clock) quiet <= {};",
            clients_.empty() ? "1'd1" : fmt::to_string(fmt::join(clients_, " && ")));
  writeArbiter("read", kReadRequestBits, readers_);
  writeArbiter("write", kWriteRequestBits, writers_);
  writeFaults();
}

void EngineWriter::writeArbiter(std::string_view direction, unsigned bits, std::vector<std::string> clients) {
  if (clients.empty()) return out_.line("  assign {0}_valid = 1'd0;\n  assign {0}_request = '0;", direction);
  files_.insert("ferry_arbiter.sv");
  std::ranges::reverse(clients);
  out_.line("  ferry_arbiter #({}, {}) {}_arbiter (", clients.size(), bits, direction);
  out_.line("      .clock(clock), .reset(reset), .valid({0}_valid), .ready({0}_ready), .request({0}_request),",
            direction);
  for (std::string_view signal : {"valid", "ready", "request"}) {
    out_.line("      .client_{0}({{{1}_{0}}}){2}", signal, fmt::join(clients, fmt::format("_{}, ", signal)),
              signal == "request" ? ");" : ",");
  }
}

// An earlier check comes later here, and so wins.
void EngineWriter::writeFaults() {
  out_.line("  always_ff @(posedge clock) begin\n    if (status == 0) begin");
  for (const std::string& status : statuses_) out_.line("      if ({0} != 0) status <= {0};", status);
  for (auto operation = engine_.operations.rbegin(); operation != engine_.operations.rend(); ++operation) {
    if (!operation->computes(Kind::Fault)) continue;
    uint64_t status = operation->value->immediate;
    out_.line("      if ({}) status <= {};  // {}", enableOf(*operation), literal(kStatusBits, status),
              printable(design_.dataflow.faults[status - 1]));
  }
  out_.line("    end\n    if (begins_call || reset) status <= '0;\n  end");
}

}  // namespace ferry::jit::rtl
