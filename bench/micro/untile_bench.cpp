// Each untiler on a level of 16 MiB, read as the kernel reads a DDS file. `of_memcpy` is its speed as a share
// of memcpy's on the same reads; the two take turns, so that a busy machine slows both alike.
#include <benchmark/benchmark.h>

#include <ctime>

#include "formats/tiling/untile.hpp"
#include "tests/fixtures/made_texture.hpp"

namespace mipfs {
namespace {

using tiling::Conversion;

constexpr size_t request_size = 128 << 10;
constexpr size_t dds_header_size = 128;

/// Lends its bytes without a copy, as a decoded entry does.
class Decoded final : public ByteSource {
 public:
  explicit Decoded(Buffer bytes) : ByteSource(bytes.size()), bytes_(std::move(bytes)) {}

  std::string origin(uint64_t /*offset*/) const override { return "memory"; }

 private:
  void read_range(uint64_t offset, MutableBytes out) const override {
    std::memcpy(out.data(), bytes_.data() + offset, out.size());
  }
  SharedBytes view_range(uint64_t offset, size_t size) const override { return bytes_.slice(offset, size); }

  SharedBytes bytes_;
};

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

double seconds_to_read(const ByteSource& source, MutableBytes request) {
  const double start = thread_seconds();
  size_t size = request_size - dds_header_size;
  for (uint64_t at = 0; at < source.size(); at += std::exchange(size, request_size)) {
    source.read(at, request.first(std::min(size, source.size() - at)));
    benchmark::ClobberMemory();
  }
  return thread_seconds() - start;
}

void untile(benchmark::State& state, const TextureInfo& info, const tiling::Layout& layout,
            Conversion conversion = Conversion::none) {
  testing::Random random(1);
  Buffer bytes(layout.size);
  std::ranges::copy(testing::noise(random, bytes.size()), bytes.begin());
  const SourcePtr stored = std::make_shared<Decoded>(std::move(bytes));
  const SourcePtr linear = slice(stored, 0, info.total_bytes());
  Buffer request(request_size);
  double copying = 0;
  double untiling = 0;
  while (state.KeepRunning()) {
    copying += seconds_to_read(*linear, request);
    const double seconds = seconds_to_read(*tiling::untile(stored, info, {{layout}}, conversion), request);
    state.SetIterationTime(seconds);
    untiling += seconds;
  }
  state.SetBytesProcessed(state.iterations() * static_cast<int64_t>(info.total_bytes()));
  state.counters["of_memcpy"] = copying / untiling;
}

constexpr TextureInfo bc1{Dxgi::bc1_unorm, 8192, 4096};
constexpr TextureInfo bc3{Dxgi::bc3_unorm, 4096, 4096};
constexpr TextureInfo bgra{Dxgi::bgra8_unorm, 2048, 2048};

BENCHMARK_CAPTURE(untile, pitched_bc1, bc1, tiling::pitched(8, 16384 + 64, 1024))->UseManualTime();
BENCHMARK_CAPTURE(untile, pitched_bc3, bc3, tiling::pitched(16, 16384 + 64, 1024))->UseManualTime();
// The PS3 keeps only plain pixels in Morton order, so the last of these is the case that occurs.
BENCHMARK_CAPTURE(untile, morton_bc1, bc1, tiling::morton(8, 2048, 1024))->UseManualTime();
BENCHMARK_CAPTURE(untile, morton_bc3, bc3, tiling::morton(16, 1024, 1024))->UseManualTime();
BENCHMARK_CAPTURE(untile, morton_bgra, bgra, tiling::morton(4, 2048, 2048), Conversion::swap_32)
    ->UseManualTime();
BENCHMARK_CAPTURE(untile, xbox360_bc1, bc1, tiling::xbox360(8, 2048, 1024), Conversion::swap_16)
    ->UseManualTime();
BENCHMARK_CAPTURE(untile, xbox360_bc3, bc3, tiling::xbox360(16, 1024, 1024), Conversion::swap_16)
    ->UseManualTime();
BENCHMARK_CAPTURE(untile, xbox360_bgra, bgra, tiling::xbox360(4, 2048, 2048), Conversion::swap_32)
    ->UseManualTime();
BENCHMARK_CAPTURE(untile, durango13_bc1, bc1, tiling::durango_1d_thin(8, 2048, 1024))->UseManualTime();
BENCHMARK_CAPTURE(untile, durango13_bc3, bc3, tiling::durango_1d_thin(16, 1024, 1024))->UseManualTime();
BENCHMARK_CAPTURE(untile, durango14_bc3, bc3, tiling::durango_2d_thin(1024, 1024))->UseManualTime();

}  // namespace
}  // namespace mipfs

BENCHMARK_MAIN();
