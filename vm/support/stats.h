// Totals of a run. A subsystem declares each as a static object, which registers itself:
//
//   Counter collections{"gc", "collections"};
//
// --stats and --stats-file are generated from the registry, so a new total needs no other change.
// Invariant: a statistic is never destroyed before finishReporting. Updates are thread-safe.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace ferry::vm {

class Statistic {
 public:
  using Reading = std::variant<uint64_t, double, std::string, std::vector<uint64_t>, std::vector<double>>;

  Statistic(const Statistic&) = delete;
  Statistic& operator=(const Statistic&) = delete;

  std::string_view section() const { return section_; }
  std::string_view key() const { return key_; }
  virtual Reading read() const = 0;
  // Takes in what another node read.
  virtual void merge(double /*reading*/) {}

 protected:
  Statistic(std::string_view section, std::string_view key);
  ~Statistic() = default;

 private:
  std::string_view section_;
  std::string_view key_;
};

class Counter final : public Statistic {
 public:
  Counter(std::string_view section, std::string_view key) : Statistic(section, key) {}

  void add(uint64_t amount = 1) { value_.fetch_add(amount, std::memory_order_relaxed); }
  uint64_t value() const { return value_.load(std::memory_order_relaxed); }
  Reading read() const override { return value(); }
  void merge(double reading) override { add(static_cast<uint64_t>(reading)); }

 private:
  std::atomic<uint64_t> value_ = 0;
};

// A sum or a maximum of real numbers. Its key names the unit.
class Measure final : public Statistic {
 public:
  enum class OverNodes : bool { Sum, Maximum };

  Measure(std::string_view section, std::string_view key, OverNodes total = OverNodes::Sum)
      : Statistic(section, key), total_(total) {}

  void add(double amount) { value_.fetch_add(amount, std::memory_order_relaxed); }
  void raiseTo(double candidate);
  double value() const { return value_.load(std::memory_order_relaxed); }
  Reading read() const override { return value(); }
  void merge(double reading) override { total_ == OverNodes::Maximum ? raiseTo(reading) : add(reading); }

 private:
  const OverNodes total_;
  std::atomic<double> value_ = 0;
};

// A value that is set and not summed: text, or a list of numbers.
class Label final : public Statistic {
 public:
  Label(std::string_view section, std::string_view key) : Statistic(section, key) {}

  void set(std::string_view text) { assign(std::string(text)); }
  void assign(Reading value);
  Reading read() const override;

 private:
  Reading value_ = std::string();
};

// A worker's numbers, and how the master adds them to its own. Both nodes have the same statistics.
std::vector<double> exportStatistics();
void mergeStatistics(const std::vector<double>& readings);

// A section is reported only if its subsystem is in use, which it says here.
void enableSection(std::string_view section);

// A sentence about the run that no number says. It follows the totals.
void addNote(std::string text);
std::vector<std::string> exportNotes();

struct StatsSettings {
  bool printSummary = false;
  std::string file;  // Empty for none.
};

// Returns a message if the file cannot be written.
std::optional<std::string> startStats(const StatsSettings& settings);

// Ends the trace and writes the totals. The VM calls it once, just before the process ends.
void finishReporting();

}  // namespace ferry::vm
