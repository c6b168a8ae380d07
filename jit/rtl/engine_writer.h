// What the top module and the module of a lane have in common: variables, pipelines, caches and faults.
#pragma once

#include "jit/rtl/pipeline_writer.h"

namespace ferry::jit::rtl {

constexpr unsigned kStatusBits = 16;

// The module must have declared clock, reset, clear, starts, halted, flush, begins_call, passes_barrier, first_id and
// the signals of ferry_axi_port's inner side. `finish` drives run, quiet and status.
class EngineWriter {
 public:
  EngineWriter(Text& out, const Design& design, const Engine& engine, std::set<std::string>& files)
      : out_(out), design_(design), engine_(engine), files_(files) {}

  void writePipelines();
  // What else stalls the engine, has requests or faults: the lanes that it forks.
  void addStall(std::string signal) { stalls_.push_back(std::move(signal)); }
  // Declares and returns the connections of a client of the bus, which has a `quiet` output too.
  std::string addClient(const std::string& name, bool reads, bool writes);
  void addStatus(std::string signal) { statuses_.push_back(std::move(signal)); }
  void finish();

 private:
  void writeDeclarations();
  void writeCache(const Cache& cache);
  void writeAllocator(const Operation& allocation);
  void writeArbiter(std::string_view direction, unsigned bits, std::vector<std::string> clients);
  void writeFaults();

  Text& out_;
  const Design& design_;
  const Engine& engine_;
  std::set<std::string>& files_;
  unsigned ids_ = 0;
  std::vector<std::string> stalls_, clients_, readers_, writers_, statuses_;
};

}  // namespace ferry::jit::rtl
