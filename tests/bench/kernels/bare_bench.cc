// The peer of KernelCalls.java: the same calls on a plain Verilator test bench, with no checks and a memory that
// answers in the next cycle. Compile it with -DALIGN for smith-waterman, and without for sharpen.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <vector>

#include "Vkernel.h"

namespace {

Vkernel* design;
uint64_t cycles = 0;
uint32_t seed = 1;

uint32_t nextRandom() { return (seed = seed * 1664525 + 1013904223) >> 8; }

void settle() {
  design->ap_clk = 0;
  design->eval();
}

void rise() {
  design->ap_clk = 1;
  design->eval();
  ++cycles;
}

#ifdef ALIGN
constexpr int kLength = 500;
constexpr int kAlphabet = 20;
// Objects: a, b, the matrix, then its rows.
std::vector<uint8_t> objects[3 + kAlphabet];
uint64_t readAddress;
unsigned beatsLeft = 0;

uint64_t addressOf(uint64_t object) { return object << 40; }

template <typename Element>
void append(std::vector<uint8_t>& object, Element element) {
  object.insert(object.end(), reinterpret_cast<uint8_t*>(&element), reinterpret_cast<uint8_t*>(&element + 1));
}

std::vector<uint32_t> prepare() {
  for (int index = 0; index < 2 * kLength; ++index) append<uint8_t>(objects[index / kLength], nextRandom() % kAlphabet);
  for (int row = 0; row < kAlphabet; ++row) {
    append(objects[2], addressOf(3 + row));
    for (int column = 0; column < kAlphabet; ++column) append<int32_t>(objects[3 + row], nextRandom() % 9 - 5);
  }
  for (std::vector<uint8_t>& object : objects) append<uint64_t>(object, 0);  // For a beat that overhangs.
  return {0, 0 << 8, 0, 1 << 8, 0, 2 << 8, 0, 0, kLength, kLength, 11, 1};
}

void tick() {
  design->m_axi_arready = beatsLeft == 0;
  design->m_axi_rvalid = beatsLeft != 0;
  design->m_axi_rlast = beatsLeft == 1;
  if (beatsLeft != 0 && (readAddress >> 39 & 1) != 0) {
    design->m_axi_rdata = kAlphabet;
  } else if (beatsLeft != 0) {
    std::memcpy(&design->m_axi_rdata, &objects[readAddress >> 40][static_cast<uint32_t>(readAddress)], 8);
  }
  settle();
  if (beatsLeft != 0) {
    --beatsLeft;
    readAddress += 8;
  } else if (design->m_axi_arvalid) {
    readAddress = design->m_axi_araddr;
    beatsLeft = design->m_axi_arlen + 1;
  }
  rise();
}

void rewind() {}
#else
constexpr uint32_t kWidth = 512;
std::vector<uint32_t> source(kWidth* kWidth + 1), target(kWidth* kWidth);
size_t taken = 0, given = 0;

std::vector<uint32_t> prepare() {
  std::generate(source.begin(), source.end(), nextRandom);
  return {kWidth, kWidth * kWidth, 0, 1, 0, 2};
}

void tick() {
  design->s_axis_tvalid = design->m_axis_tready = 1;
  design->s_axis_tdata = source[taken];
  settle();
  taken += design->s_axis_tready;
  if (design->m_axis_tvalid) target[given++] = design->m_axis_tdata;
  rise();
}

void rewind() { taken = given = 0; }
#endif

void writeRegister(uint32_t offset, uint32_t value) {
  design->s_axi_control_awaddr = offset;
  design->s_axi_control_wdata = value;
  design->s_axi_control_awvalid = design->s_axi_control_wvalid = 1;
  tick();
  design->s_axi_control_awvalid = design->s_axi_control_wvalid = 0;
  tick();
}

uint32_t readRegister(uint32_t offset) {
  design->s_axi_control_araddr = offset;
  design->s_axi_control_arvalid = 1;
  tick();
  design->s_axi_control_arvalid = 0;
  tick();
  return design->s_axi_control_rdata;
}

uint32_t checksum() {
#ifdef ALIGN
  return readRegister(0x10);
#else
  uint32_t hash = 1;
  for (uint32_t pixel : target) hash = 31 * hash + pixel;
  return hash;
#endif
}

}  // namespace

int main(int, char** arguments) {
  using Clock = std::chrono::steady_clock;
  VerilatedContext context;
  context.threads(1);
  Vkernel model(&context);
  design = &model;
  std::vector<uint32_t> registers = prepare();
  model.s_axi_control_bready = model.s_axi_control_rready = 1;
  tick();
  model.ap_rst_n = 1;

  int calls = std::atoi(arguments[1]);
  Clock::duration best = Clock::duration::max();
  for (int call = 0; call < calls; ++call) {
    Clock::time_point start = Clock::now();
    rewind();
    for (size_t word = 0; word < registers.size(); ++word) writeRegister(0x20 + 4 * word, registers[word]);
    cycles = 0;
    writeRegister(0, 1);
    while ((readRegister(0) & 2) == 0) {
    }
    best = std::min(best, Clock::now() - start);
  }
  std::printf("cycles %lu\nnanoseconds %ld\n", cycles, std::chrono::nanoseconds(best).count());
  std::printf("checksum %d\n", static_cast<int32_t>(checksum()));
}
