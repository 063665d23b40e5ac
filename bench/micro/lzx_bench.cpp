// LZX as a scan and a read use it. A Forza Motorsport install has 1.4 million entries to probe.
#include <benchmark/benchmark.h>

#include "formats/codecs/packed_entry.hpp"
#include "tests/fixtures/made_texture.hpp"
#include "tests/fixtures/pack.hpp"

namespace mipfs::testing {
namespace {

constexpr size_t entry_size = 1 << 20;

void read_start_of_entry(benchmark::State& state) {
  Random random(1);
  std::vector<SourcePtr> files(32);
  for (SourcePtr& file : files) file = memory_source(pack(Codec::lzx, noise(random, entry_size)));
  for (size_t index = 0; state.KeepRunning(); ++index) {
    const ByteSource& file = *files[index % files.size()];
    const PackedEntry entry{0, file.size(), entry_size, Codec::lzx};
    benchmark::DoNotOptimize(read_entry_start(file, entry, static_cast<size_t>(state.range())));
  }
  state.SetBytesProcessed(state.iterations() * state.range());
}

// A texture's header, the whole first frame, and the whole entry.
BENCHMARK(read_start_of_entry)->Arg(320)->Arg(32768)->Arg(entry_size)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace mipfs::testing

BENCHMARK_MAIN();
