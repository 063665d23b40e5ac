#include "tests/promises/installs.hpp"

#include "formats/codecs/checksum.hpp"
#include "formats/texture/dds_header.hpp"
#include "tests/fixtures/anvil_install.hpp"
#include "tests/fixtures/burnout_install.hpp"
#include "tests/fixtures/forza_durango.hpp"
#include "tests/fixtures/forza_install.hpp"

namespace mipfs::testing {
namespace {

template <auto Make>
Files made_by(uint64_t seed) {
  Random random(seed);
  return Make(random).files;
}

template <AnvilGame Game>
Files anvil_files(uint64_t seed) {
  Random random(seed);
  return anvil_install(Game, random).files;
}

Files dds_files(uint64_t seed) {
  Random random(seed);
  return {{"wall.dds", dds_of(make_texture(random, Dxgi::bc3_unorm, 200, 120))},
          {"sky/day.dds", dds_of(make_texture(random, {Dxgi::bc6h_uf16, 16, 16, 2, Shape::cube, 6}))},
          {"sky/fog.dds", dds_of(make_texture(random, {Dxgi::r8_unorm, 5, 5, 1, Shape::volume, 1, 3}))}};
}

using Textures = const std::vector<NamedTexture>&;

std::vector<ArchiveEntry> forza_entries(Textures textures, Codec codec) {
  std::vector<ArchiveEntry> entries;
  entries.reserve(textures.size());
  for (const auto& [name, texture] : textures) entries.push_back({name + ".pb", swatchbin(texture), codec});
  return entries;
}

Files write_zip(const std::string& stem, Textures textures, bool compressed) {
  const auto entries = forza_entries(textures, compressed ? Codec::deflate : Codec::stored);
  return {{stem + ".zip", forza_zip(entries, {.zip64 = true})}};
}

Files write_geochunk(const std::string& stem, Textures textures, bool compressed) {
  auto entries = forza_entries(textures, compressed ? Codec::lz4 : Codec::stored);
  // The list has a line for each name.
  for (ArchiveEntry& entry : entries) std::erase(entry.name, '\n');
  return geochunk(stem, 0, entries);
}

Files write_forge(const std::string& stem, Textures textures, bool compressed) {
  ForgeWriter forge({AnvilGame::wildlands, 0, !compressed},
                    static_cast<uint32_t>(std::min<size_t>(textures.size() + 1, 5000)));
  // The forges of one folder share their ids.
  uint64_t id = hash_of(stem) / 2;
  for (const auto& [name, texture] : textures) forge.add_texture({++id, name, texture});
  return {{stem + ".forge", forge.finish()}};
}

Files write_burnout(const std::string& stem, Textures textures, bool compressed) {
  std::vector<BundleResource> resources;
  resources.reserve(textures.size());
  for (const auto& [name, texture] : textures) {
    resources.push_back({name, remastered_parts(texture), 0x1000 + resources.size()});
  }
  return {{stem + ".bndl",
           write_bundle(resources, {{burnout::Game::paradise, burnout::Platform::pc}, compressed})}};
}

}  // namespace

std::span<const SmallInstall> small_installs() {
  static constexpr auto all = std::to_array<SmallInstall>({
      {"forza", [](uint64_t seed) { return ForzaInstall(seed).files; }},
      {"durango", made_by<make_durango_install>},
      {"skateboarding", anvil_files<AnvilGame::skateboarding>},
      {"wildlands", anvil_files<AnvilGame::wildlands>},
      {"breakpoint", anvil_files<AnvilGame::breakpoint>},
      {"riders", anvil_files<AnvilGame::riders>},
      {"unpacked", made_by<anvil_loose_files>},
      {"burnout", made_by<make_burnout_install>},
      {"dds", dds_files},
  });
  return all;
}

Files mixed_install(uint64_t seed) {
  Files all;
  // A seed of its own for each, since Anvil's games would otherwise share ids.
  for (const SmallInstall& install : small_installs()) {
    add_below(all, std::string(install.name), install.files(100 * seed + all.size()));
  }
  return all;
}

std::span<const Container> containers() {
  static constexpr auto all = std::to_array<Container>({{"zip", true, write_zip},
                                                        {"geochunk", false, write_geochunk},
                                                        {"forge", true, write_forge},
                                                        {"bundle", true, write_burnout}});
  return all;
}

void add_below(Files& all, const std::string& folder, const Files& files) {
  for (const auto& [path, bytes] : files) all[fmt::format("{}/{}", folder, path)] = bytes;
}

ByteVector dds_of(const MadeTexture& texture) {
  return ByteWriter().bytes(dds_header(texture.info, DdsStyle::dx10)).bytes(texture.pixels).take();
}

}  // namespace mipfs::testing
