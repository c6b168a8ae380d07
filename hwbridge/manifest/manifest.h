// A kernel's kernel.toml, parsed: which methods it fits, what it needs from each call, and how it is wired.
// docs/kernels.md describes the format.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hwbridge/manifest/expression.h"

namespace ferry::hwbridge {

// One manifest may describe several ways to run its kernel. `NAME:model` picks one; a bare name, the first.
enum class Implementation : uint8_t { Rtl, Model, Plugin, Native };

// For --verify-kernels: a number passes if it is within absolute + relative * |Java's value|.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

// What a kernel promises. A call's size is the bytes of its array arguments.
struct Capabilities {
  // How far a result may be from Java's, as a share of the largest result. Infinite if only a tolerance is given.
  double error = 0;
  // The least that a call takes, for choosing before any has been timed.
  double latencyCycles = 0;
  double bytesPerCycle = 0;  // Zero if not given.
  double clockHertz = 0;     // The fastest that the hardware is known to reach. Zero if not given.
};

// Of a kernel that checks its own bounds: whether it is right when an object that it writes can be reached in two ways.
enum class Aliases : uint8_t { None, Any };

// What must hold of a call's inputs for the kernel to take it.
struct Precondition {
  std::string text;
  Expression condition;
};

// A name from the manifest, which can be checked only against the sources.
struct Mention {
  std::string name;
  Place place;
};

// The ports that say when a value on a plain port is offered, and when it is taken.
struct Handshake {
  std::optional<Mention> valid, ready;
};

// Where a value enters or leaves the design: a register of a slave, or else a port.
struct Location {
  std::optional<uint32_t> offset;
  Mention port;
  unsigned bits = 0;                  // 32 or 64; 0 leaves it to the value's type.
  std::optional<Mention> slave = {};  // By default the control interface.
  Handshake handshake = {};
};

struct Register {
  Location location;
  Expression value;
};

// An AXI4-Stream or ap_fifo port, or a plain one with a `valid`, fed from an array or drained into one.
struct Stream {
  Mention port;
  Handshake handshake;
  std::optional<Mention> last;  // With `valid`, what TLAST would be.
  bool hasArray = true;         // Else the stream only carries the result.
  Expression array;
  std::string arrayText;
  std::optional<Expression> skipped;  // Beats of an output before its first element.
  std::optional<Expression> padding;  // Beats of zeros after an input's last.
  std::optional<Expression> length;   // In elements; by default the whole array.
  Expression packet;                  // Elements from one TLAST to the next; 0 makes it all one packet.
  unsigned elementsPerBeat = 0;       // 0: as many as fit.
  bool isSigned = false;              // How an output narrower than its element is extended.
  bool endsAtLast = false;            // An output is complete at TLAST, however short.
  bool marksFirstBeat = false;        // With TUSER, as video cores expect.
};

struct ResultSource {
  enum class Kind : uint8_t { None, Location, LastBeat, ElementCount, NewArray };
  Kind kind = Kind::None;
  Location location;
  size_t stream = 0;
  Expression length;  // Of the new array, which expressions call `result`.
};

// A register or port that is not zero if the kernel could not do its job.
struct Status {
  Location location;
  std::map<uint64_t, std::string> reasons;
};

// Zeroed FPGA memory that lasts for one call.
struct Scratch {
  std::string name;
  Expression bytes;
};

// Paths are relative to the manifest's folder.
struct Sources {
  std::vector<std::string> files;
  std::vector<std::string> includeFolders;
  std::vector<std::string> defines;
};

// Into RtlDesign::values.
using ValueIndex = size_t;

// An array that is copied into the design before it starts, or out of it afterwards.
struct ArrayBinding {
  Location location;
  ValueIndex array;
  std::optional<ValueIndex> length;  // Without it, the array must have just as many elements as there is room for.
  uint32_t depth = 0;                // In elements. 0 leaves it to the ports.
  unsigned elementBits = 0;          // In the design. 0 leaves it to the array's type.
  bool goesIn = true;                // As far as the ports allow.
  bool comesOut = true;
  bool isSigned = false;     // How an output narrower than its element is extended.
  bool isBigEndian = false;  // The first element of a word has its highest bits.
};

// Where a master that is told no addresses finds an array.
struct FixedAddress {
  Mention master;
  uint64_t address;
  ValueIndex array;
};

// Registers behind an address, data each way and strobes.
struct PlainBus {
  Mention address, writeData, readData, write;
  std::optional<Mention> read, select;
  unsigned readLatency = 0;
  bool hasWordAddresses = false;
};

struct SequenceStep {
  enum class Kind : uint8_t { Write, Read, Wait, Cycles, Repeat, OpenStreams };

  Kind kind;
  Location location = {};
  ValueIndex value = 0;                  // What to write or to wait for, or the number of cycles or rounds.
  std::optional<ValueIndex> array = {};  // The same for all steps that move one array one way.
  std::optional<ValueIndex> length = {};
  uint32_t stride = 4;
  bool isBigEndian = false;
  uint64_t mask = 0;
  std::vector<SequenceStep> steps = {};  // To repeat.
};

struct RtlDesign {
  Sources sources;
  Mention top;
  std::vector<std::string> parameters;  // Each NAME=VALUE.
  std::vector<Mention> clocks;
  std::vector<Mention> resetsLow;
  std::vector<Mention> resetsHigh;
  std::optional<Mention> control;    // The prefix of an AXI4-Lite slave.
  std::optional<PlainBus> plainBus;  // In its place.
  std::optional<Mention> start;      // High for a cycle, or until `ready`.
  std::optional<Mention> ready;
  std::optional<Mention> done;
  unsigned latency = 0;  // Cycles to go on for when all else is over, for a design that does not say when it is done.
  std::vector<Mention> masters;
  std::vector<FixedAddress> fixedAddresses;
  std::vector<ArrayBinding> memories, widePorts;
  std::optional<std::vector<SequenceStep>> sequence;
  // What each call computes for the members above. Each stream's beats to skip and to pad come first.
  std::vector<Expression> values;
  bool powersUpZeroed = false;           // Even under stress.
  std::optional<int64_t> timeoutMillis;  // For one cycle.
  uint64_t quietWavesBytes = 0;          // The most waves to write while no data moves.

  // Whether the register at offset 0 starts the design, and tells when it is done.
  bool usesApCtrl() const { return (control || plainBus) && !start && !done && !sequence; }
};

struct CModel {
  Sources sources;
  Mention function;
  std::vector<Expression> arguments;
  Expression cycles;                     // Without the time spent waiting for memory.
  std::optional<int64_t> timeoutMillis;  // From one access or ferry_spend to the next.
  bool isPacked = false;                 // The function takes its arguments as an array of 64-bit values.
  bool isInProcess = false;
};

// An array that is copied to a memory bank of a board before its kernel starts, or from there afterwards.
struct Bank {
  uint32_t number;
  Expression array;
  bool goesIn;
  bool comesOut;
};

struct DevicePlugin {
  Mention library;
  std::string image;
  std::vector<Bank> banks;
  int64_t timeoutMillis;  // For each wait on the board.
};

// A C function that runs on the host, and gets arrays as pointers.
struct NativeLibrary {
  std::string library;  // If empty, it is built from the next two.
  Sources sources;
  std::vector<std::string> linkedLibraries;
  Mention function;
  std::vector<Expression> arguments;
  std::vector<bool> isWritten;  // For each argument.
  bool returnsStatus = false;
  std::map<uint64_t, std::string> reasons;
  Expression cycles;  // The host's; each takes as long as a bytecode.
};

struct Manifest {
  std::filesystem::path file;
  std::string text;
  std::string name;  // That of its folder.
  std::string description;

  Signature signature;
  Place signaturePlace;
  std::vector<Input> inputs;
  std::vector<Precondition> preconditions;
  std::optional<Aliases> aliases;
  Tolerance tolerance;
  Capabilities capabilities;
  Expression cycleBudget;

  std::vector<Register> registers;
  std::vector<Stream> streams;
  std::vector<Scratch> scratch;
  ResultSource result;
  std::optional<Status> status;

  std::optional<RtlDesign> rtl;
  std::optional<CModel> model;
  std::optional<DevicePlugin> plugin;
  std::optional<NativeLibrary> native;

  // Both throw an InputError.
  static Manifest read(const std::filesystem::path& file);
  static Manifest parse(std::string text, const std::filesystem::path& file);

  std::filesystem::path folder() const { return std::filesystem::absolute(file).parent_path(); }
  // A kernel that never mentions `this` fits static and instance methods alike.
  bool needsReceiver() const;
  std::vector<Implementation> implementations() const;
};

// What a status other than zero means.
std::string reasonFor(const std::map<uint64_t, std::string>& reasons, int64_t status);

// "rtl", "model", "plugin" or "native".
std::string nameOf(Implementation implementation);

// Refuses VHDL and a vendor's packaged core by name.
void requireVerilog(const std::vector<std::string>& files);

}  // namespace ferry::hwbridge
