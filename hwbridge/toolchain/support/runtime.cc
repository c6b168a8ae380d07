// Verilator's runtime, with the hooks that its manual offers: what would end the simulation stops only the design,
// and gives the reason.
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "simulation.h"

// clang-format off
#include "verilated.cpp"
#include "verilated_threads.cpp"
#include "verilated_dpi.cpp"
#if VM_TRACE
#include "verilated_vcd_c.cpp"
#endif
// clang-format on

namespace {

thread_local ferry::hwbridge::SimulationEnvironment* environment = nullptr;
thread_local bool designHasReadmem = false;

// What Verilator prints for $fatal or a failed assertion. It is held back until the stop that follows proves to count.
thread_local std::string complaint;
constexpr std::string_view kComplaintMark = "Assertion failed in ";

[[noreturn]] void stop(const std::string& reason) {
  ferry::hwbridge::SimulationStopped stopped;
  std::snprintf(stopped.reason, sizeof stopped.reason, "%s", reason.c_str());
  throw stopped;
}

// Empty if Verilator gives none.
std::string placeOf(const char* file, int line) {
  return file == nullptr || *file == '\0' ? "" : std::string(" at ") + file + ":" + std::to_string(line);
}

// The design's own words in the complaint, from their colon on.
std::string detailOf(const std::string& text) {
  size_t start = text.find(": ", text.find(kComplaintMark));
  return start == text.npos ? "" : text.substr(start, text.find('\n', start) - start);
}

void printComplaint() {
  if (!complaint.empty()) environment->print(std::exchange(complaint, "").c_str());
}

}  // namespace

void ferry::hwbridge::attachRuntime(SimulationEnvironment& given, bool hasReadmem) {
  environment = &given;
  designHasReadmem = hasReadmem;
}

int ferryPrint(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char* text = nullptr;
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (length < 0) return length;
  std::unique_ptr<char, void (*)(void*)> owner(text, std::free);
  printComplaint();
  // $display can say the same words, but only Verilator puts a severity before them.
  const char* mark = std::strstr(text, kComplaintMark.data());
  if (mark != nullptr && (std::strstr(text, "] %Error: ") != nullptr || std::strstr(text, "] %Fatal: ") != nullptr)) {
    complaint = text;
  } else {
    environment->print(text);
  }
  return length;
}

void vl_finish(const char* file, int line, const char*) { stop("$finish" + placeOf(file, line)); }

void vl_stop(const char* file, int line, const char*) {
  if (environment->excuses(file, line)) {
    complaint.clear();
    return;
  }
  std::string detail = detailOf(complaint);
  printComplaint();
  stop("$fatal, $error, $stop or a failed assertion" + placeOf(file, line) + detail);
}

void vl_fatal(const char* file, int line, const char*, const char* message) {
  if (std::strstr(message, "did not converge")) stop("a combinational loop does not settle" + placeOf(file, line));
  stop("the simulation failed" + placeOf(file, line) + ": " + message);
}

// Verilator would go on with a memory of zeros.
void vl_warn(const char* file, int line, const char*, const char* message) {
  if (std::strstr(message, "file not found")) {
    stop(std::string("$readmem finds no file `") + file +
         "` beside the manifest, beside the sources or in the working directory");
  }
  environment->print(("%Warning" + placeOf(file, line) + ": " + message + "\n").c_str());
}

// The linker sends the runtime's fopen here.
extern "C" FILE* __real_fopen(const char* path, const char* mode);
extern "C" FILE* __wrap_fopen(const char* path, const char* mode) {
  if (mode[0] != 'r' || std::strchr(mode, '+') != nullptr) return __real_fopen(path, mode);
  return environment->openToRead(path, designHasReadmem && std::strchr(mode, 'b') == nullptr);
}
