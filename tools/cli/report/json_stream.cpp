#include "tools/cli/report/json_stream.h"

#include <utility>
#include <vector>

namespace ferry::tools::report {
namespace {

// No file of Ferry's comes near these. They make a refusal quick, and keep the recursion over a document shallow.
constexpr size_t kDeepestNesting = 32;
constexpr size_t kMostKeptValues = 2'000'000;

class Builder final : public Json::json_sax_t {
 public:
  Builder(StreamedJson& result, const std::function<void(const Json&)>& takeEvent)
      : result_(result), takeEvent_(takeEvent) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(size_t /*size*/) override { return add(Json::object()); }
  bool start_array(size_t /*size*/) override { return add(Json::array()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    key_ = name;
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/, const Json::exception& error) override {
    std::string_view text = error.what();
    return stop(text.substr(text.find("] ") + 2, 200));  // Without the library's own name for the error.
  }

 private:
  bool stop(std::string_view fault) {
    result_.fault = fault;
    return false;
  }

  bool isAmongEvents() const { return open_.size() == 2 && isInEvents_; }

  bool add(Json value) {
    if (open_.size() >= kDeepestNesting) return stop("it is nested too deeply");
    if (++keptValues_ > kMostKeptValues) return stop("it has too many values");
    if (open_.size() == 1) isInEvents_ = key_ == "traceEvents" && value.is_array() && open_[0]->is_object();
    if (isAmongEvents()) keptBeforeEvent_ = keptValues_ - 1;

    Json& place = open_.empty()              ? result_.document
                  : isAmongEvents()          ? event_
                  : open_.back()->is_array() ? open_.back()->emplace_back()
                                             : (*open_.back())[key_];
    place = std::move(value);
    open_.push_back(&place);
    return place.is_structured() || close();
  }

  bool close() {
    open_.pop_back();
    if (isAmongEvents()) {
      takeEvent_(event_);
      keptValues_ = keptBeforeEvent_;
    }
    return true;
  }

  StreamedJson& result_;
  const std::function<void(const Json&)>& takeEvent_;
  std::vector<Json*> open_;
  std::string key_;
  Json event_;
  bool isInEvents_ = false;
  size_t keptValues_ = 0;
  size_t keptBeforeEvent_ = 0;
};

}  // namespace

StreamedJson streamJson(std::istream& in, const std::function<void(const Json&)>& takeEvent) {
  StreamedJson result;
  Builder builder(result, takeEvent);
  if (!Json::sax_parse(in, &builder)) result.isCut = in.eof();
  return result;
}

}  // namespace ferry::tools::report
