// libFuzzer's entry points. One program serves all targets: see scripts/fuzz.sh.
#include <fmt/core.h>

#include <cstdlib>

#include "tests/fixtures/files.hpp"
#include "tests/fuzz/target.hpp"

namespace {

/// The one that MIPFS_FUZZ_TARGET names. Without it, this lists the names and ends the program.
mipfs::fuzz::Target chosen_target() {
  const char* name = secure_getenv("MIPFS_FUZZ_TARGET");
  for (const mipfs::fuzz::Target& target : mipfs::fuzz::all_targets()) {
    if (name == nullptr) {
      fmt::print("{}\n", target.name);
    } else if (target.name == name) {
      return target;
    }
  }
  if (name != nullptr) fmt::print(stderr, "there is no target called {}\n", name);
  std::exit(name == nullptr ? 0 : 2);  // NOLINT(concurrency-mt-unsafe): there is only one thread yet
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  const mipfs::fuzz::Target target = chosen_target();
  if (const char* folder = secure_getenv("MIPFS_FUZZ_SEEDS")) {
    size_t number = 0;
    for (const mipfs::ByteVector& seed : target.seeds()) {
      mipfs::testing::write_file(fmt::format("{}/seed{}", folder, number++), seed);
    }
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const mipfs::fuzz::Target target = chosen_target();
  target.run({data, size});
  return 0;
}
