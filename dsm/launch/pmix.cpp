// The ticket by way of PMIx. Its library is large and most jobs have no launcher, so it is loaded only here.
#include <dlfcn.h>
#include <pmix.h>

#include <cstdlib>

#include "dsm/launch/launcher.h"
#include "dsm/transport/error.h"

namespace ferry::dsm {
namespace {

constexpr const char* kLibrary = "libpmix.so.2";
constexpr const char* kTicketKey = "ferry.ticket";

#define FERRY_PMIX(function, ...) check(#function, find<decltype(function)>(#function)(__VA_ARGS__))

class Pmix final : public Launcher {
 public:
  Pmix() {
    if (library_ == nullptr) throw ClusterError("joining under this launcher needs PMIx: {}", dlerror());
    finalize_ = find<decltype(PMIx_Finalize)>("PMIx_Finalize");
    FERRY_PMIX(PMIx_Init, &self_, nullptr, 0);
    rank = self_.rank;
    size = get(PMIX_RANK_WILDCARD, PMIX_JOB_SIZE)->data.uint32;
    spansHosts = get(PMIX_RANK_WILDCARD, PMIX_LOCAL_SIZE)->data.uint32 < size;
  }

  ~Pmix() override { finalize_(nullptr, 0); }

  void publish(const std::string& text) override {
    pmix_value_t value{.type = PMIX_STRING, .data = {.string = const_cast<char*>(text.c_str())}};
    FERRY_PMIX(PMIx_Put, PMIX_GLOBAL, kTicketKey, &value);
    FERRY_PMIX(PMIx_Commit);
    fence();
  }

  std::string fetch() override {
    fence();
    Owned<char> text(get(0, kTicketKey)->data.string);
    return text.get();
  }

 private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };
  template <typename T>
  using Owned = std::unique_ptr<T, Free>;

  template <typename Function>
  Function* find(const char* name) const {
    void* address = dlsym(library_, name);
    if (address == nullptr) throw ClusterError("{} has no {}", kLibrary, name);
    return reinterpret_cast<Function*>(address);
  }

  void check(const char* function, pmix_status_t status) const {
    if (status == PMIX_SUCCESS) return;
    throw ClusterError("cannot join through the launcher: {} failed with {}", function,
                       find<decltype(PMIx_Error_string)>("PMIx_Error_string")(status));
  }

  Owned<pmix_value_t> get(pmix_rank_t owner, const char* key) const {
    pmix_proc_t process = self_;
    process.rank = owner;
    pmix_value_t* value = nullptr;
    FERRY_PMIX(PMIx_Get, &process, key, nullptr, 0, &value);
    return Owned<pmix_value_t>(value);
  }

  void fence() const {
    pmix_info_t collect{.key = PMIX_COLLECT_DATA, .flags = 0, .value = {.type = PMIX_BOOL, .data = {.flag = true}}};
    FERRY_PMIX(PMIx_Fence, nullptr, 0, &collect, 1);
  }

  // Global, since its plug-ins look for its symbols.
  void* library_ = dlopen(kLibrary, RTLD_LAZY | RTLD_GLOBAL);
  decltype(&PMIx_Finalize) finalize_ = nullptr;
  pmix_proc_t self_{};
};

}  // namespace

std::unique_ptr<Launcher> connectToPmix() { return std::make_unique<Pmix>(); }

}  // namespace ferry::dsm
