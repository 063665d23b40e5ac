// usage: pixels_bench [--save=FOLDER] [Google Benchmark's options] FILE.dds...
//
// Tiles each file's top level to 4096x1024 and decodes that as the views do: in bands, into a buffer that
// stays in cache. Every instruction set gets a row, and so does bcdec if its header is installed. --save
// keeps the tiled files, with which bench/pixels_peers.py times other programs.

#include <benchmark/benchmark.h>

#include <deque>
#include <iostream>

#include "formats/dds/dds_reader.hpp"
#include "formats/pixels/decode.hpp"
#include "formats/pixels/targets.hpp"
#include "formats/texture/dds_header.hpp"
#include "tests/fixtures/files.hpp"
#include "tests/fixtures/made_texture.hpp"

#if __has_include(<bcdec.h>)
#define BCDEC_STATIC
#define BCDEC_IMPLEMENTATION
#include <bcdec.h>
#endif

namespace mipfs::testing {
namespace {

constexpr uint32_t width = 4096;
constexpr uint32_t height = 1024;
constexpr size_t band_bytes = 256 << 10;

MadeTexture tile(const std::filesystem::path& path) {
  const ByteVector file = read_file(path);
  const dds::Header header = dds::read_header(file, file.size());
  require(!header.widened_from, "{} has no DXGI format", path.string());
  const PixelFormat& format = header.info.format();
  const uint64_t row_bytes = format.row_bytes(header.info.width);
  ByteWriter tiled;
  for (uint32_t y = 0; y < format.elements(height); ++y) {
    const Bytes row =
        Bytes(file).subspan(header.size + y % format.elements(header.info.height) * row_bytes, row_bytes);
    for (uint64_t done = 0; done < format.row_bytes(width); done += row_bytes)
      tiled.bytes(row.first(std::min(row_bytes, format.row_bytes(width) - done)));
  }
  return {{.dxgi = format.dxgi, .width = width, .height = height}, tiled.take()};
}

/// `decode(elements, rows, out)` does one band.
template <typename Function>
void decode_in_bands(benchmark::State& state, const MadeTexture& texture, Function decode) {
  const PixelFormat& format = texture.info.format();
  const size_t row_bytes = 4 * bytes_in(natural_sample(format)) * width;
  const auto rows = static_cast<uint32_t>(band_bytes / row_bytes);
  // The rows of an image file have headers between them, so they do not start on cache lines.
  const size_t pitch = row_bytes + 4;
  ByteVector band(rows * pitch);
  for ([[maybe_unused]] auto iteration : state) {
    for (uint32_t y = 0; y < height; y += rows) {
      decode(Bytes(texture.pixels).subspan(format.surface_bytes(width, y), format.surface_bytes(width, rows)),
             rows, PixelRows{band.data(), static_cast<ptrdiff_t>(pitch)});
      benchmark::DoNotOptimize(band.data());
      benchmark::ClobberMemory();
    }
  }
  state.SetItemsProcessed(state.iterations() * width * height);
  state.SetLabel(std::string(format.name));
}

void time_mipfs(benchmark::State& state, const MadeTexture* texture, int64_t target) {
  hwy::SetSupportedTargetsForTest(target);
  const PixelFormat& format = texture->info.format();
  decode_in_bands(state, *texture, [&](Bytes elements, uint32_t rows, PixelRows out) {
    decode_pixels(format, elements, width, rows, natural_sample(format), out);
  });
}

#ifdef BCDEC_IMPLEMENTATION
template <bool Signed>
void bcdec_half(const void* block, void* out, int pitch) {
  bcdec_bc6h_half(block, out, pitch / 2, Signed);
}

/// bcdec writes only the channels that a format has, and is not charged for widening them to RGBA.
template <auto DecodeBlock, size_t PixelBytes>
void time_bcdec(benchmark::State& state, const MadeTexture* texture) {
  const size_t block_bytes = texture->info.format().element_bytes;
  decode_in_bands(state, *texture, [=](Bytes blocks, uint32_t rows, PixelRows out) {
    const uint8_t* block = blocks.data();
    for (uint32_t y = 0; y < rows; y += 4) {
      for (uint32_t x = 0; x < width; x += 4, block += block_bytes)
        DecodeBlock(block, out.first + y * out.pitch + x * PixelBytes, static_cast<int>(out.pitch));
    }
  });
}

void add_bcdec(const std::string& name, const MadeTexture& texture) {
  const PixelFormat& format = texture.info.format();
  const auto add = [&](Coding coding, Number number, auto time) {
    if (format.coding == coding && format.number == number)
      benchmark::RegisterBenchmark((name + "/bcdec").c_str(), time, &texture);
  };
  add(Coding::bc1, Number::unorm, time_bcdec<bcdec_bc1, 4>);
  add(Coding::bc2, Number::unorm, time_bcdec<bcdec_bc2, 4>);
  add(Coding::bc3, Number::unorm, time_bcdec<bcdec_bc3, 4>);
  add(Coding::bc4, Number::unorm, time_bcdec<bcdec_bc4, 1>);
  add(Coding::bc5, Number::unorm, time_bcdec<bcdec_bc5, 2>);
  add(Coding::bc6h, Number::ufloat, time_bcdec<bcdec_half<false>, 6>);
  add(Coding::bc6h, Number::sfloat, time_bcdec<bcdec_half<true>, 6>);
  add(Coding::bc7, Number::unorm, time_bcdec<bcdec_bc7, 4>);
}
#endif

void save(const std::filesystem::path& path, const MadeTexture& texture) {
  ByteWriter file;
  write_file(path,
             file.bytes(dds_header(texture.info, DdsStyle::compatible)).bytes(texture.pixels).written());
}

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the library keeps what is registered
void run(std::span<char*> arguments) {
  constexpr std::string_view save_option = "--save=";
  std::filesystem::path save_folder;
  std::deque<MadeTexture> textures;
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(save_option)) {
      save_folder = argument.substr(save_option.size());
      continue;
    }
    const std::string name = std::filesystem::path(argument).stem();
    const MadeTexture& texture = textures.emplace_back(tile(argument));
    if (!save_folder.empty()) save(save_folder / (name + ".dds"), texture);
    for (const int64_t target : hwy::SupportedAndGeneratedTargets())
      benchmark::RegisterBenchmark((name + "/" + hwy::TargetName(target)).c_str(), time_mipfs, &texture,
                                   target);
#ifdef BCDEC_IMPLEMENTATION
    add_bcdec(name, texture);
#endif
  }
  if (textures.empty()) throw std::invalid_argument("name at least one DDS file");
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace mipfs::testing

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  mipfs::testing::run({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::cerr << "pixels_bench: " << error.what() << '\n';
  return 1;
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
