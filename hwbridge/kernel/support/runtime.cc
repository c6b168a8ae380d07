// Verilator's runtime, made fit to live in another program's process: left alone, it prints on stdout, exits at a
// second $finish, and aborts at $fatal or a combinational loop.
#include "simulation.h"

// clang-format off
#include "verilated.cpp"
#include "verilated_threads.cpp"
#include "verilated_dpi.cpp"
#if VM_TRACE
#include "verilated_vcd_c.cpp"
#endif
// clang-format on

thread_local const char* ferry::hwbridge::kernelFolder = nullptr;

namespace {

// The text of $fatal or of a failed assertion, which is printed just before the design is stopped.
thread_local char lastComplaint[256];

[[noreturn]] void stop(const char* what, const char* file, int line, const char* detail) {
  ferry::hwbridge::SimulationStopped stopped;
  std::snprintf(stopped.reason, sizeof stopped.reason, "%s at %s:%d%s%s", what, file, line, *detail ? ": " : "",
                detail);
  lastComplaint[0] = '\0';
  throw stopped;
}

void noteComplaint(std::string_view text) {
  lastComplaint[0] = '\0';
  size_t start = text.find("Assertion failed in ");
  if (start != text.npos) start = text.find(": ", start);
  if (start == text.npos) return;
  text = text.substr(start + 2, text.find('\n', start) - start - 2);
  lastComplaint[text.copy(lastComplaint, sizeof lastComplaint - 1)] = '\0';
}

}  // namespace

int ferryPrint(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char* text = nullptr;
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (length < 0) return length;
  std::fputs(text, stderr);
  noteComplaint(text);
  std::free(text);
  return length;
}

void vl_finish(const char* file, int line, const char*) { stop("$finish", file, line, ""); }

void vl_stop(const char* file, int line, const char*) {
  stop("$fatal, $error, $stop or a failed assertion", file, line, lastComplaint);
}

void vl_fatal(const char* file, int line, const char*, const char* message) {
  if (std::strstr(message, "did not converge"))
    stop("a combinational loop does not settle in the module", file, line, "");
  stop("the simulation failed", file ? file : "", line, message);
}

// The linker sends the runtime's fopen here, so that a design finds its ROM's contents from any working directory.
extern "C" FILE* __real_fopen(const char* path, const char* mode);
extern "C" FILE* __wrap_fopen(const char* path, const char* mode) {
  const char* folder = ferry::hwbridge::kernelFolder;
  bool isRelativeRead = folder != nullptr && path[0] != '/' && mode[0] == 'r';
  FILE* file = isRelativeRead ? __real_fopen((std::string(folder) + "/" + path).c_str(), mode) : nullptr;
  return file != nullptr ? file : __real_fopen(path, mode);
}
