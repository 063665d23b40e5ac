// The decoded views of loose DDS files, through a real mount and independent readers.
#include <gmock/gmock.h>

#include "formats/images/exr.hpp"
#include "formats/images/png.hpp"
#include "formats/images/thumbnail.hpp"
#include "formats/texture/dds_header.hpp"
#include "tests/fixtures/made_texture.hpp"
#include "tests/support/mount.hpp"
#include "tests/support/read_image.hpp"
#include "tests/support/samples.hpp"

namespace mipfs::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;

class Views : public ::testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_FUSE(); }

  Texture add(const std::string& name, const TextureInfo& info) {
    const Texture texture{info, memory_source(make_texture(random, info).pixels)};
    write_file(box.source() / name, read_all(*dds_file(texture, DdsStyle::compatible)));
    return texture;
  }

  void expect_file(const std::string& path, const SourcePtr& expected) const {
    EXPECT_EQ(fs::file_size(box / path), expected->size()) << path;
    EXPECT_TRUE(read_file(box / path) == read_all(*expected)) << path;
  }

  Random random{1};
  Sandbox box;
};

/// On a scale of 255, between images of any depth.
double largest_difference(const Image& a, const Image& b) {
  const auto value = [](const Image& image, size_t index) {
    return image.bits == 8 ? image.rgba.at(index) : load<uint16_t>(&image.rgba.at(2 * index)) / 257.0;
  };
  double largest = 0;
  for (size_t index = 0; index < size_t{a.width} * a.height * 4; ++index) {
    largest = std::max(largest, std::abs(value(a, index) - value(b, index)));
  }
  return largest;
}

TEST_F(Views, RealFilesMatchTheirReferencePictures) {
  SKIP_WITHOUT_SAMPLE("dds");
  box.mount_from(sample_path("dds"));
  const Table catalog = parse_table(as_text(read_file(box / "catalog.tsv")));
  EXPECT_EQ(catalog.size(), 37U);
  for (const auto& row : catalog) {
    const fs::path picture = fs::path(row.at("source")).replace_extension(".png");
    SCOPED_TRACE(picture);
    const Image shown = read_png(read_file(box / "png" / picture));
    const Image reference = read_png(read_file(sample_path("dds" / picture)));
    ASSERT_EQ(std::pair(shown.width, shown.height), std::pair(reference.width, reference.height));
    EXPECT_LE(largest_difference(shown, reference), row.at("format").starts_with("BC7") ? 0 : 2);
    EXPECT_EQ(shown.srgb, row.at("format").ends_with("SRGB"));
  }
  EXPECT_EQ(box.unmount(), "");
}

TEST_F(Views, LayeredTexturesAreFoldersAndOnlyFloatsHaveExr) {
  add("ui/flat.dds", {Dxgi::bc1_unorm, 8, 8});
  const Texture array = add("sky/array.dds", {Dxgi::bc6h_uf16, 8, 8, 2, Shape::array, 2});
  const Texture volume = add("volume.dds", {Dxgi::r8_unorm, 4, 4, 2, Shape::volume, 1, 2});
  box.mount();
  EXPECT_THAT(files_below(box / "png"),
              ElementsAre("sky/array/layer000.png", "sky/array/layer001.png", "ui/flat.png",
                          "volume/layer000.png", "volume/layer001.png"));
  EXPECT_THAT(files_below(box / "exr"), ElementsAre("sky/array/layer000.exr", "sky/array/layer001.exr"));
  EXPECT_FALSE(fs::exists(box / "exr/ui"));
  EXPECT_THAT(files_below(box / "thumbs"), ElementsAre("sky/array.png", "ui/flat.png", "volume.png"));
  expect_file("exr/sky/array/layer001.exr", exr_file(array, 1, false));
  expect_file("png/volume/layer001.png", png_file(volume, 1, false));
  EXPECT_EQ(box.unmount(), "");
}

TEST_F(Views, FlipTurnsOnlyTheDecodedViews) {
  // Large enough to be read in many requests at once.
  const Texture sky = add("sky.dds", {Dxgi::bc6h_sf16, 1030, 1001, 2});
  for (const bool flip : {false, true}) {
    box.mount(flip ? Words{"-o", "flip"} : Words{});
    expect_file("dds/sky.dds", dds_file(sky, DdsStyle::compatible));
    expect_file("png/sky.png", png_file(sky, 0, flip));
    expect_file("exr/sky.exr", exr_file(sky, 0, flip));
    expect_file("thumbs/sky.png", thumbnail_file(sky, flip));
    EXPECT_EQ(box.unmount(), "");
  }
}

}  // namespace
}  // namespace mipfs::testing
