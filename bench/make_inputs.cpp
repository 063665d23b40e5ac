// Writes the made-up installs that race.py measures. Counts and proportions are Forza Horizon 6's.
#include <cmath>
#include <iostream>

#include "tests/fixtures/files.hpp"
#include "tests/fixtures/forza_archives.hpp"
#include "tests/fixtures/forza_bundle.hpp"

namespace mipfs::testing {
namespace {

namespace fs = std::filesystem;

class Author {
 public:
  Author(fs::path root, double scale) : root_(std::move(root)), scale_(scale) {}

  /// One zip of 100,000 small deflated textures, 50 to a folder.
  void many(size_t per_folder = 50) {
    std::vector<ArchiveEntry> entries;
    for (size_t at = 0; at < scaled(100'000); ++at) {
      const size_t folder = at / per_folder;
      entries.push_back({fmt::format("{}/{}/swatches/{}.swatchbin", folder / 50, folder, name()),
                         texture(pick({32U, 64U, 64U}), pick({32U, 64U, 64U}))});
    }
    write_file(root_ / "media/Textures.zip", forza_zip(entries, {.zip64 = true}));
  }

  /// The same 250 MB of large textures in each of four kinds of storage.
  void heavy() {
    std::vector<ArchiveEntry> entries;
    for (uint64_t left = scaled(250'000'000); left > 400'000;) {
      const uint32_t side = 256U << pick({0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4});
      const TextureInfo info{
          pick({Dxgi::bc7_unorm, Dxgi::bc7_srgb, Dxgi::bc7_srgb, Dxgi::bc1_unorm, Dxgi::bc5_unorm}), side,
          side, full_chain(side, side)};
      if (info.total_bytes() > left) continue;
      left -= info.total_bytes();
      entries.push_back({name() + ".pb", swatchbin(make_texture(random_, info))});
    }
    const auto stored_as = [&](Codec codec, const std::string& folder) {
      std::vector<ArchiveEntry> copy = entries;
      for (ArchiveEntry& entry : copy) entry = {folder + "/" + entry.name, std::move(entry.data), codec};
      return copy;
    };
    const ZipOptions aligned{.alignment = 4096};
    write_file(root_ / "media/zip_deflate/Textures.zip",
               forza_zip(stored_as(Codec::deflate, "swatches"), aligned));
    write_file(root_ / "media/zip_stored/Textures.zip",
               forza_zip(stored_as(Codec::stored, "swatches"), aligned));
    write_files(root_, geochunk("media/Tracks/Brio", 0, stored_as(Codec::lz4, "tracks/brio/geochunk_lz4")));
    write_files(root_,
                geochunk("media/Tracks/Brio", 1, stored_as(Codec::stored, "tracks/brio/geochunk_stored")));
  }

  /// 9,076 zips and 4 GeoChunks with 318,129 small textures, among 579,548 other entries.
  void full() {
    zips("Cars", 671, 68'000, 150'000);
    zips("Cars/_library/Scene", 2'400, 16'058, 30'000);
    zips("_library", 2, 13'000, 0);
    zips("_library/TexturesPG", 43, 7'469, 0);
    zips("UI/Textures", 270, 22'000, 0);
    zips("Stripped", 1, 22'251, 0);
    zips("_library/Shaders", 5'689, 0, 73'505);
    chunk(0, 87'559, 323'454);
    chunk(1, 3'065, 0);
    chunk(2, 78'727, 1'113);
    chunk(3, 0, 1'476);
  }

 private:
  size_t scaled(size_t count) const {
    return static_cast<size_t>(std::llround(static_cast<double>(count) * scale_));
  }

  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return *(choices.begin() + random_() % choices.size());
  }

  const char* word() {
    return pick({"asphalt", "banner", "brick",   "carbon", "cedar", "decal", "facade",
                 "glass",   "gravel", "harbour", "kerb",   "metal", "neon",  "plaster",
                 "roof",    "shrine", "tile",    "tunnel", "wall",  "wood"});
  }

  std::string name() {
    const uint64_t a = random_();
    const uint64_t b = random_();
    return fmt::format("{}_{}_{}_bclr_{:08x}-{:04x}-{:04x}-{:04x}-{:012x}", word(), word(), word(), a >> 32,
                       a >> 16 & 0xFFFF, a & 0xFFFF, b >> 48, b & 0xFFFF'FFFF'FFFF);
  }

  ByteVector texture(uint32_t width, uint32_t height) {
    using enum Dxgi;
    const Dxgi format = random_() % 3 != 0
                            ? pick({bc7_unorm, bc7_srgb})
                            : pick({bc1_unorm, bc1_srgb, bc1_srgb, bc4_unorm, bc4_unorm, bc4_snorm, bc5_unorm,
                                    bc5_snorm, r8_unorm, bc6h_uf16, rgba8_srgb, rgba16_float});
    return swatchbin(make_texture(random_, format, width, height));
  }

  /// Textures and other entries in a random order. `folder` names the place of each.
  template <typename Folder>
  std::vector<ArchiveEntry> mixed(size_t textures, size_t others, const std::string& extension,
                                  const Folder& folder) {
    std::vector<ArchiveEntry> entries(textures + others);
    for (size_t at = 0; at < entries.size(); ++at) {
      entries[at] = at < textures ? ArchiveEntry{folder() + name() + extension,
                                                 texture(pick({16U, 32U, 64U}), pick({16U, 32U, 64U}))}
                                  : ArchiveEntry{fmt::format("{}{}_{}.modelbin", folder(), word(), at),
                                                 noise(random_, 400)};
    }
    std::ranges::shuffle(entries, random_);
    return entries;
  }

  void zips(const std::string& folder, size_t count, size_t textures, size_t others) {
    count = count > 2 ? scaled(count) : count;
    for (size_t at = 0; at < count; ++at) {
      const auto share = [&](size_t total) {
        return scaled(total) * (at + 1) / count - scaled(total) * at / count;
      };
      const auto inner = [&] {
        return fmt::format("textures{}/swatches/", random_() % (1 + share(textures) / 60));
      };
      write_file(root_ / "media" / folder / fmt::format("{}_{}.zip", word(), at),
                 forza_zip(mixed(share(textures), share(others), ".swatchbin", inner),
                           {.alignment = 4096, .zip64 = count <= 2}));
    }
  }

  void chunk(int number, size_t textures, size_t others) {
    const auto inner = [&] {
      return fmt::format("tracks/brio/textures/{}/{}/assets/swatches/", word(), word());
    };
    std::vector<ArchiveEntry> entries =
        mixed(scaled(textures), scaled(others), fmt::format("_quality{}.pb", number + 1), inner);
    for (ArchiveEntry& entry : entries) entry.codec = pick({Codec::lz4, Codec::lz4, Codec::stored});
    write_files(root_, geochunk("media/Tracks/Brio", number, entries));
  }

  fs::path root_;
  double scale_;
  Random random_{1};
};

}  // namespace
}  // namespace mipfs::testing

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv, argv + argc);
  if (words.size() != 4) throw std::invalid_argument("usage: make_inputs many|flat|heavy|full SCALE FOLDER");
  mipfs::testing::Author author(words[3], std::stod(words[2]));
  if (words[1] == "many") {
    author.many();
  } else if (words[1] == "flat") {
    author.many(SIZE_MAX);
  } else if (words[1] == "heavy") {
    author.heavy();
  } else if (words[1] == "full") {
    author.full();
  } else {
    throw std::invalid_argument("unknown kind of input: " + words[1]);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
