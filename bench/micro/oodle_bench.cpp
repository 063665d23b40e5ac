// usage: oodle_bench [BENCHMARK_OPTIONS] [STREAM_FILE DECODED_SIZE]...
// Decodes each bare Oodle stream, and the same bytes as an LZ4 block for comparison. Without a file, it
// uses made-up chunks of the size that games store.
#include <benchmark/benchmark.h>

#include <iostream>

#include "tests/fixtures/files.hpp"
#include "tests/fixtures/oodle_examples.hpp"
#include "tests/fixtures/pack.hpp"

namespace mipfs::testing {
namespace {

/// A branch predictor learns one small stream by heart, so a case may take several in turn.
using Streams = std::vector<ByteVector>;

void decode_all(benchmark::State& state, Codec codec, const Streams& streams, size_t size) {
  const auto decode = traits_of(codec).decode;
  ByteVector out(size);
  while (state.KeepRunning()) {
    for (const ByteVector& stream : streams) decode(stream, out);
    benchmark::DoNotOptimize(out.data());
  }
  state.SetBytesProcessed(state.iterations() * static_cast<int64_t>(size * streams.size()));
}

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what is registered with it
void add_case(const std::string& name, const Streams& streams, size_t size) {
  Streams as_lz4;
  ByteVector plain(size);
  for (const ByteVector& stream : streams) {
    traits_of(Codec::oodle).decode(stream, plain);
    as_lz4.push_back(pack(Codec::lz4, plain));
  }
  benchmark::RegisterBenchmark((name + "/oodle").c_str(), decode_all, Codec::oodle, streams, size);
  benchmark::RegisterBenchmark((name + "/lz4").c_str(), decode_all, Codec::lz4, as_lz4, size);
}

void add_made_up_case(const std::string& name, const OodleStyle& style) {
  constexpr size_t size = 32768;
  Random random(1);
  Streams streams(64);
  for (ByteVector& stream : streams) {
    stream = pack_oodle(style.matches ? repetitive(random, size, 200) : noise(random, size), style);
  }
  add_case(name, streams, size);
}

void add_cases(std::span<char*> arguments) {
  if (arguments.size() % 2 != 0) throw std::invalid_argument("each stream file needs its decoded size");
  for (size_t i = 0; i < arguments.size(); i += 2) {
    const std::filesystem::path path = arguments[i];
    add_case(path.filename(), {read_file(path)}, std::stoul(arguments[i + 1]));
  }
  if (!arguments.empty()) return;
  add_made_up_case("mermaid", {});
  add_made_up_case("mermaid_delta", {.delta_literals = true});
  add_made_up_case("selkie", {.arrays = OodleArray::raw});
  add_made_up_case("kraken", {.codec = OodleCodec::kraken});
  add_made_up_case("huffman_one_part", {.two_parts = false, .matches = false});
  add_made_up_case("huffman_two_parts", {.matches = false});
  add_made_up_case("tans", {.arrays = OodleArray::tans_grouped, .matches = false});
}

}  // namespace
}  // namespace mipfs::testing

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  try {
    mipfs::testing::add_cases({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "oodle_bench: " << error.what() << '\n';
    return 1;
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
