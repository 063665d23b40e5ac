// Writes a small, made-up Forza install for the demo.
#include <fmt/core.h>

#include "tests/fixtures/files.hpp"
#include "tests/fixtures/forza_archives.hpp"
#include "tests/fixtures/forza_bundle.hpp"
#include "tests/sample/pictures.hpp"

namespace mipfs::testing {
namespace {

constexpr PcOptions clamped{.addressing = 1};

ByteVector square(Dxgi dxgi, uint32_t size, const Painter& painter, const PcOptions& options = {}) {
  return swatchbin(paint(dxgi, size, size, {painter}), options);
}

ByteVector car(const Rgba& body, const Rgba& stripes) {
  return forza_zip({{"paint.swatchbin", square(Dxgi::bc7_srgb, 512, car_paint(body, stripes))},
                    {"carbon.swatchbin", square(Dxgi::bc1_srgb, 512, carbon_weave)},
                    {"wheel.swatchbin", square(Dxgi::bc7_srgb, 512, wheel, clamped)},
                    {"dial.swatchbin", square(Dxgi::rgba8_srgb, 256, dial, clamped)},
                    {"tyre_normal.swatchbin", square(Dxgi::bc5_snorm, 512, tyre_normals)},
                    {"tyre_occlusion.swatchbin", square(Dxgi::bc4_unorm, 256, tyre_occlusion)}});
}

ByteVector decals() {
  return forza_zip({{"flames.swatchbin", swatchbin(paint(Dxgi::bc3_srgb, 1024, 512, {flames}), clamped)},
                    {"flag.swatchbin", square(Dxgi::bc3_srgb, 512, chequered_flag, clamped)},
                    {"star.swatchbin", square(Dxgi::bc7_srgb, 512, star_roundel, clamped)},
                    {"sunset.swatchbin", square(Dxgi::bc7_srgb, 512, sunset_badge, clamped)}});
}

ByteVector skies() {
  const auto cube = [](float sun_height) {
    return swatchbin(paint(Dxgi::bc6h_uf16, 256, 256, sky(sun_height)));
  };
  return forza_zip({{"sky_dusk.swatchbin", cube(0.14F), Codec::stored},
                    {"sky_noon.swatchbin", cube(0.7F), Codec::stored}});
}

Files track() {
  std::vector<ArchiveEntry> entries;
  for (const auto& [name, painter] :
       {std::pair("road", &road), std::pair("kerb", &kerb), std::pair("cobbles", &cobbles)}) {
    for (uint32_t tier = 1; tier <= 3; ++tier) {
      entries.push_back({fmt::format("Tracks/Coast/{}_quality{}.pb", name, tier),
                         square(Dxgi::bc1_srgb, 64U << tier, painter), Codec::lz4});
    }
  }
  return geochunk("media/Tracks/Coast", 0, entries);
}

Files sample_install() {
  Files files = track();
  files["media/Cars/Coupe.zip"] = car({0.8F, 0.05F, 0.08F, 1}, {0.95F, 0.95F, 0.92F, 1});
  files["media/Cars/Roadster.zip"] = car({0.4F, 0.72F, 0.92F, 1}, {1, 0.45F, 0.08F, 1});
  files["media/Livery/Decals.zip"] = decals();
  files["media/Skies.zip"] = skies();
  return files;
}

}  // namespace
}  // namespace mipfs::testing

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: write_sample FOLDER");
  mipfs::testing::write_files(argv[1], mipfs::testing::sample_install());
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::fputc('\n', stderr);
  return 1;
}
