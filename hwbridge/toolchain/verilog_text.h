// What can be learnt from the text of Verilog sources, without elaborating them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ferry::hwbridge {

// Comments and strings become spaces, so every line keeps its number.
std::string withoutComments(std::string verilog);

// Whether it embeds C, starts programs, opens or writes files, or allocates memory as it runs.
bool reachesBeyondDesign(const std::string& verilog);

enum class Level : uint8_t { Low, High };

// The level at which the sources let the signal reset their registers. Nothing if they do not tell, or disagree.
std::optional<Level> activeLevelOf(const std::string& reset, const std::string& verilog);

struct NamedRegister {
  std::string name;
  uint32_t offset = 0;
  unsigned bits = 0;  // 0 if the source does not tell.
  bool isReadOnly = false;
};

// An array that a control interface holds. What the source does not tell is 0 or false.
struct NamedMemory {
  std::string name;
  uint32_t offset = 0;
  uint32_t bytes = 0;  // Of its range of addresses.
  uint32_t depth = 0;
  unsigned bits = 0;
  bool isRead = false;  // By the design.
  bool isWritten = false;
};

// Each list is ordered by offset.
struct AddressMap {
  std::vector<NamedRegister> registers;
  std::vector<NamedMemory> memories;
};

// From constants such as `ADDR_SIZE_DATA_0 = 6'h34`, or for a memory `ADDR_A_BASE` and `ADDR_A_HIGH`.
AddressMap addressMapIn(const std::string& verilog);

}  // namespace ferry::hwbridge
