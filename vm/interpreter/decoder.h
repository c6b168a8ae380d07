// Turns bytecode into the interpreter's instructions, at first all at once and then, as each is linked, one by one.
#pragma once

#include "vm/calls/decoded_code.h"

namespace ferry::vm {

enum class Operation : uint8_t {
#define OPERATION(name) name,
#define PLAIN(name) name,
#include "vm/interpreter/operations.def"
#undef PLAIN
#undef OPERATION
};

// Checks the code of a class that is not the JDK's, and sets Method::decoded. Throws VerifyError.
Result<void> decodeMethod(Thread& thread, Method& method);

// Links the instruction and initialises the class that it needs. Gives the operation to run now, which also replaces
// `link` unless this thread is still initialising that class.
Result<Operation> quicken(Thread& thread, Method& method, Instruction& instruction);

}  // namespace ferry::vm
