#include "tests/support/samples.hpp"

#include "formats/core/text.hpp"
#include "tests/burnout/one_texture.hpp"
#include "tests/fixtures/files.hpp"

namespace mipfs::testing {
namespace {

/// Skate 3 keeps the same console headers in another container, so those files are put in a bundle.
ByteVector as_bundle(const std::string& path) {
  ByteVector bytes = read_file(sample_path("burnout") / path);
  const auto wrap = [&](Platform platform, ptrdiff_t header, ptrdiff_t header_size, ptrdiff_t pixels) {
    const TextureParts parts{{bytes.begin() + header, bytes.begin() + header + header_size},
                             {bytes.begin() + pixels, bytes.end()}};
    return write_bundle({{"skate", parts}}, {{Game::paradise, platform}});
  };
  if (extension_of(path) == ".rx2") return wrap(Platform::xbox360, 0x144, 0x34, 0x238);
  if (extension_of(path) == ".psg") return wrap(Platform::ps3, 0x15C, 0x30, 0x248);
  return bytes;
}

std::string summary(const Table::value_type& row) {
  const std::string& id = row.at("resource_id");
  const std::string name = row.at("name") == "-" ? id : std::string(stem_of(row.at("name")));
  return fmt::format("{} {}x{}x{} {} {} {} {}", id == "-" ? "skate" : id + " " + name, row.at("width"),
                     row.at("height"), row.at("depth"), row.at("layers"), row.at("mips"),
                     row.at("dxgi_format"), row.at("payload_sha256"));
}

std::string summary(MemoryInstall& install, const MemoryInstall::Found& found) {
  const TextureInfo& info = found.info;
  return fmt::format(
      "{} {}x{}x{} {} {} {} {}", found.name == "skate" ? found.name : found.id + " " + found.name, info.width,
      info.height, info.depth, info.layers, info.mips, info.format().name, sha256_of(install.pixels(found)));
}

TEST(RealFiles, GiveExactlyTheTexturesOfTheManifest) {
  SKIP_WITHOUT_SAMPLE("burnout/MANIFEST.tsv");
  std::map<std::string, std::vector<std::string>> expected;
  for (const auto& row : parse_table(as_text(read_file(sample_path("burnout/MANIFEST.tsv"))))) {
    std::vector<std::string>& textures = expected[row.at("file")];
    if (row.at("payload_sha256") != "-") textures.push_back(summary(row));
  }
  ASSERT_FALSE(expected.empty());
  for (const auto& [path, textures] : expected) {
    MemoryInstall install({{path, as_bundle(path)}});
    std::vector<std::string> shown;
    for (const MemoryInstall::Found& found : install.textures()) shown.push_back(summary(install, found));
    EXPECT_THAT(shown, ::testing::UnorderedElementsAreArray(textures)) << path;
    EXPECT_EQ(install.problem_text(), "");
  }
}

TEST(RealFiles, AWheelsPartsLieWhereItsTableSays) {
  constexpr std::string_view wheel = "burnout/remastered-pc/WHE_00218650_GR.BNDL";
  SKIP_WITHOUT_SAMPLE(wheel);
  const burnout::Bundle bundle = burnout::read_bundle(*memory_source(read_file(sample_path(wheel))));
  const burnout::Resource& first = bundle.textures.at(0);
  const auto place = [](const PackedEntry& part) {
    return std::tuple(part.offset, part.packed_size, part.size);
  };
  EXPECT_EQ(first.id, 0x0DA0BEEC);
  EXPECT_EQ(place(first.header), std::tuple(0x2110 + 0x160, 0x26, 0x40));
  EXPECT_EQ(place(first.body.value_or(PackedEntry{})), std::tuple(0x3100 + 0x1480, 0x32A39, 0x55580));
}

TEST(RealFiles, APrototypesResourcesAndNamesAreFound) {
  constexpr std::string_view prototype = "burnout/no-textures/prototype-x360/PVS.BNDL";
  SKIP_WITHOUT_SAMPLE(prototype);
  ByteVector bytes = read_file(sample_path(prototype));
  store(&bytes.at(0x88), 0);  // makes a texture of its one resource
  EXPECT_THAT(MemoryInstall({{"PVS.BNDL", bytes}}).problem_text(),
              HasSubstr("newgrid: the texture has a header but no"));
}

}  // namespace
}  // namespace mipfs::testing
