// Reads a tiled install through a fresh mount, and the same textures stored linear, in turns.
// `of_linear` is the median ratio of the two wall-clock times.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <chrono>

#include "tests/fixtures/burnout_texture.hpp"
#include "tests/fixtures/forza_archives.hpp"
#include "tests/fixtures/forza_durango.hpp"
#include "tests/fixtures/process.hpp"

namespace mipfs::testing {
namespace {

namespace fs = std::filesystem;

using burnout::Platform;
using Textures = std::vector<MadeTexture>;

/// Full chains of 256 to 2,048 pixels a side, about 100 MiB in all.
Textures make_textures(std::initializer_list<Dxgi> formats) {
  Random random(1);
  Textures textures;
  for (size_t bytes = 0; bytes < size_t{100} << 20; bytes += textures.back().pixels.size()) {
    constexpr std::array sides{256U, 512U, 512U, 512U, 1024U, 1024U, 2048U};
    const uint32_t side = sides[textures.size() % sides.size()];
    textures.push_back(
        make_texture(random, std::data(formats)[textures.size() % formats.size()], side, side));
  }
  return textures;
}

Files bundle_of(const Textures& textures, Platform platform, bool compressed) {
  std::vector<BundleResource> resources;
  for (const MadeTexture& texture : textures) {
    TextureParts& parts = resources.emplace_back(std::to_string(resources.size())).parts;
    if (platform == Platform::pc) parts = remastered_parts(texture);
    if (platform == Platform::ps3) parts = ps3_parts(texture);
    if (platform == Platform::xbox360) parts = xbox360_parts(texture);
  }
  return {{"WORLDTEX.BIN", write_bundle(resources, {{burnout::Game::paradise, platform}, compressed})}};
}

/// Tile mode 0 stands for the PC header.
Files zip_of(const Textures& textures, uint32_t tile_mode, Codec codec) {
  std::vector<ArchiveEntry> entries;
  for (const MadeTexture& texture : textures) {
    const GrubBlob blob =
        tile_mode == 0 ? pc_texture_blob(texture) : durango_texture_blob(texture, {tile_mode});
    entries.push_back({fmt::format("{}.swatchbin", entries.size()), grub_bundle({blob}), codec});
  }
  return {{"Textures.zip", forza_zip(entries)}};
}

void must_run(const Words& words) {
  const Outcome outcome = run(words);
  if (outcome.exit_code != 0) throw std::runtime_error(words.front() + " failed: " + outcome.err);
}

double seconds_to_read(const TempFolder& scratch, const std::string& install) {
  const std::string mipfs = fs::canonical("/proc/self/exe").parent_path() / "../mipfs";
  const std::string mount = scratch / "mount";
  fs::create_directory(mount);
  must_run({mipfs, scratch / install, mount, "-o", "index_dir=" + (scratch / "index").string()});
  const auto start = std::chrono::steady_clock::now();
  // A texture that became a problem row would make the read look fast.
  const Outcome read = run(
      {"sh", "-c", R"sh(cat "$0"/dds/*/*.dds >/dev/null && [ $(wc -l <"$0"/problems.tsv) = 1 ])sh", mount});
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  must_run({mipfs, "unmount", mount});
  if (read.exit_code != 0) throw std::runtime_error("not every texture could be read: " + read.err);
  return time.count();
}

void race(benchmark::State& state, const Files& tiled, const Files& linear) {
  const TempFolder scratch;
  write_files(scratch / "tiled", tiled);
  write_files(scratch / "linear", linear);
  std::vector<double> ratios;
  while (state.KeepRunning()) {
    const double seconds = seconds_to_read(scratch, "tiled");
    state.SetIterationTime(seconds);
    ratios.push_back(seconds / seconds_to_read(scratch, "linear"));
  }
  std::ranges::sort(ratios);
  state.counters["of_linear"] = ratios[ratios.size() / 2];
}

void burnout_install(benchmark::State& state, Platform platform, std::initializer_list<Dxgi> formats) {
  const Textures textures = make_textures(formats);
  const bool compressed = state.range() != 0;
  race(state, bundle_of(textures, platform, compressed), bundle_of(textures, Platform::pc, compressed));
}

void forza_install(benchmark::State& state, uint32_t tile_mode, std::initializer_list<Dxgi> formats) {
  const Textures textures = make_textures(formats);
  const Codec codec = state.range() != 0 ? Codec::deflate : Codec::stored;
  race(state, zip_of(textures, tile_mode, codec), zip_of(textures, 0, codec));
}

void settings(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgName("compressed")
      ->Arg(1)
      ->Arg(0)
      ->Iterations(11)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(burnout_install, xbox360, Platform::xbox360, {Dxgi::bc1_unorm, Dxgi::bc3_unorm})
    ->Apply(settings);
BENCHMARK_CAPTURE(burnout_install, ps3_morton, Platform::ps3, {Dxgi::bgra8_unorm})->Apply(settings);
BENCHMARK_CAPTURE(forza_install, durango13, 13, {Dxgi::bc1_unorm, Dxgi::bc7_unorm})->Apply(settings);
BENCHMARK_CAPTURE(forza_install, durango14, 14, {Dxgi::bc7_unorm})->Apply(settings);

}  // namespace
}  // namespace mipfs::testing

BENCHMARK_MAIN();
