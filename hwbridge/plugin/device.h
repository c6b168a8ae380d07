// The interface between Ferry and a device: something that runs kernels. Installed as <ferry/device.h>; plain C.
//
// A device gets register values, never Java objects. Either it has `run`, and asks the host for the bursts that it
// needs, or it has memory banks, and Ferry drives it step by step. docs/devices.md describes both.
//
// Invariant: a structure that starts with `size` only grows, at its end, and no other structure changes. So Ferry
// loads plug-ins of its own version and of every earlier one. FERRY_HAS tells whether a structure has a member.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FERRY_DEVICE_VERSION 2
#define FERRY_HAS(pointer, Type, member) ((pointer)->size >= offsetof(Type, member) + sizeof((pointer)->member))

// A handle in the upper 24 bits names an object wherever the collector moves it; handle 0 is null. The lower 40 bits
// are a byte offset. An array's first element is at offset 0. A reference in memory reads as an 8-byte address.
typedef uint64_t FerryAddress;
#define FERRY_OFFSET_BITS 40
// An array's length is the 8-byte word at this offset, which no int index can reach.
#define FERRY_LENGTH_OFFSET (UINT64_C(1) << 39)

// Types are the letters of Java's descriptors (Z B C S I J F D V), with L for every reference. A value travels in
// 64 bits: integers extended as Java would, and a float as its bits in the lower half.
typedef char FerryType;

#define FERRY_OK 0
#define FERRY_BUSY 1
#define FERRY_FAULT (-1)

typedef struct FerryBurst {
  FerryAddress address;
  uint32_t bytes;
  uint32_t slack;  // A wide beat may overhang the object: so many bytes at the end of a read may, and read as zeros.
  uint64_t cycle;  // When the kernel asks, counted from the start of the call.
} FerryBurst;

typedef struct FerryArray {
  uint64_t length;
  uint32_t elementBytes;
  FerryType elementType;
} FerryArray;

// Each function but `fail` returns FERRY_FAULT once the call has faulted. The device should then return at once.
typedef struct FerryHost FerryHost;
struct FerryHost {
  size_t size;
  // Both return the cycles from `burst->cycle` until the last byte has arrived. Bursts in flight overlap.
  int64_t (*read)(FerryHost* host, const FerryBurst* burst, void* data);
  // `strobes` is null, or has one byte for each byte of data: zero leaves that byte alone, even past the end.
  int64_t (*write)(FerryHost* host, const FerryBurst* burst, const void* data, const uint8_t* strobes);
  // What a driver would know of an array. It takes no cycles.
  int (*describe)(FerryHost* host, FerryAddress address, FerryArray* array);
  // Ends the call: its writes are discarded and the Java body runs. The first reason is the one reported.
  void (*fail)(FerryHost* host, const char* reason);
  // Version 2. Reads a whole array of primitives where it lies: `*data` is valid until the call ends, and must not be
  // written. It does not show the call's own writes. Returns cycles as `read` does.
  int64_t (*expose)(FerryHost* host, FerryAddress array, uint64_t cycle, const void** data);
};

// The strings and arrays live until `close`.
typedef struct FerryKernel {
  size_t size;
  const char* name;
  const char* manifestPath;
  const char* manifestText;
  const char* imagePath;  // What the device loads: a bitstream, or a library that Ferry built. May be empty.
  const char* wavesPath;  // Null unless waveforms are wanted.
  // One for each register of the manifest, then array, length (INT64_MAX for all of it) and packet for each stream.
  // Then the array of each bank. Or one for each argument of a C model or native function.
  size_t valueCount;
  const FerryType* valueTypes;
  const uint32_t* valueOffsets;  // In the control interface; UINT32_MAX for a value that is not a register there.
  FerryType resultType;
  uint32_t resultOffset;  // Likewise.
} FerryKernel;

typedef struct FerryCall {
  size_t size;
  FerryHost* host;
  const uint64_t* values;
  uint64_t cycleBudget;  // A device that passes it returns with `cycles` above it, which is a fault.
  uint64_t result;       // Set by the device. Bits beyond the result's type are ignored.
  uint64_t cycles;       // Set by the device, also after a fault.
  // Version 2.
  const char* address;  // Of the board that the manager granted, as its list of devices spells it.
  uint32_t slot;
  int deviceFailed;  // Set by the device, beside `fail`, if the fault is the board's and not the kernel's.
} FerryCall;

// Ferry zeroes these two and sets `size`. What the device leaves at zero is unknown or has no limit.
typedef struct FerryDeviceInfo {
  size_t size;
  uint32_t slots;
  uint64_t memoryBytes;
  char description[128];
} FerryDeviceInfo;

typedef struct FerryKernelInfo {
  size_t size;
  uint32_t banks;
  uint64_t bankBytes;
} FerryKernelInfo;

// Between a bank, from its start, and the host's memory.
typedef struct FerryTransfer {
  uint32_t bank;
  int toDevice;  // If so, `data` may be a Java array itself, and must not be written.
  void* data;
  uint64_t bytes;
} FerryTransfer;

// One kernel on one device, serving one call at a time. Several may be open, on several threads.
typedef struct FerryInstance FerryInstance;

typedef struct FerryDevice {
  size_t size;
  uint32_t version;  // FERRY_DEVICE_VERSION
  const char* name;
  // On failure, returns null and leaves a message for the user in `error`.
  FerryInstance* (*open)(const FerryKernel* kernel, char* error, size_t errorBytes);
  // Returns when the kernel is done or has faulted. It must accept another call in either case.
  void (*run)(FerryInstance* instance, FerryCall* call);
  void (*close)(FerryInstance* instance);

  // Version 2. An int is FERRY_OK, or FERRY_FAULT for an error of the board, unless the comment says otherwise.
  // The resource manager calls these four, perhaps in another process. Each may be null.
  int (*deviceInfo)(const char* address, FerryDeviceInfo* info);
  int (*canDo)(const char* address, const char* kernelName, const char* imagePath);  // Not zero if it can.
  int (*program)(const char* address, uint32_t slot, const char* kernelName, const char* imagePath);
  int (*recover)(const char* address);  // Afterwards every slot counts as empty.

  // If `run` is null, a call is: begin, constants in, banks in, start, poll, constants out, banks out, clear.
  int (*begin)(FerryInstance* instance, const char* address, uint32_t slot);
  int (*kernelInfo)(FerryInstance* instance, FerryKernelInfo* info);  // May be null.
  int (*putConstant)(FerryInstance* instance, uint32_t offset, uint64_t value);
  int (*getConstant)(FerryInstance* instance, uint32_t offset, uint64_t* value);
  // Transfers of several banks may be under way together. A board without DMA does all in `transferStart`, and leaves
  // the other two null.
  int (*transferStart)(FerryInstance* instance, const FerryTransfer* transfer);
  int (*transferStatus)(FerryInstance* instance, uint32_t bank);  // Or FERRY_BUSY.
  int (*transferFinish)(FerryInstance* instance, uint32_t bank);
  int (*start)(FerryInstance* instance);
  int (*poll)(FerryInstance* instance, uint64_t* cycles);  // Or FERRY_BUSY. Gives the cycles since `start`.
  // Ends every call, also a failed one. It stops all that is under way; the board then touches no memory of the call.
  void (*clear)(FerryInstance* instance);
  // Only for a board whose DMA cannot reach ordinary memory. Every transfer then costs a copy.
  void* (*allocateBuffer)(FerryInstance* instance, uint64_t bytes);
  void (*freeBuffer)(FerryInstance* instance, void* buffer);
} FerryDevice;

// The one symbol that a plug-in exports.
const FerryDevice* ferry_device(void);

#ifdef __cplusplus
}
#endif
