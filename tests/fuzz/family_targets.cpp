// The game families share one harness, and differ only in their seeds.
//
// An input is a byte whose lowest bit turns checksums on, then files. Each is a mark, its path, a NUL and its
// content, so that a mutation may change one file's size without harming the others.
#include "formats/texture/dds_header.hpp"
#include "tests/fixtures/anvil_install.hpp"
#include "tests/fixtures/burnout_install.hpp"
#include "tests/fixtures/forza_durango.hpp"
#include "tests/fixtures/forza_install.hpp"
#include "tests/fuzz/target.hpp"

namespace mipfs::fuzz {
namespace {

using namespace testing;

constexpr std::string_view file_mark = "<file>";

ByteVector input_of(const Files& files, bool checksums = false) {
  ByteWriter out;
  out.u8(checksums ? 1 : 0);
  for (const auto& [path, bytes] : files) out.text(file_mark).text(path).u8(0).bytes(bytes);
  return out.take();
}

Files files_in(std::string_view input) {
  Files files;
  for (size_t start = input.find(file_mark); start != std::string_view::npos;) {
    start += file_mark.size();
    const size_t end = input.find(file_mark, start);
    const std::string_view file = input.substr(start, end - start);
    if (const size_t nul = file.find('\0'); nul != std::string_view::npos && nul > 0) {
      files[std::string(file.substr(0, nul))].assign(file.begin() + nul + 1, file.end());
    }
    start = end;
  }
  return files;
}

bool scan_and_read(Bytes input) {
  if (input.empty()) return false;
  MemoryInstall install(files_in(as_text(input)), (input[0] & 1) != 0);
  for (const MemoryInstall::Problem& row : install.problems())
    insist(!row.reason.empty(), "a problem says why");

  bool all_read = true;
  size_t budget = 32;
  for (const MemoryInstall::Found& found : install.textures()) {
    // Only the pixels may turn out to be damaged after the scan, so nothing here may throw.
    found.info.check();
    const Texture texture = install.open(found);
    insist(texture.pixels->size() == found.info.total_bytes(), "sizes are exact");
    try {
      read_twice(*texture.pixels);
    } catch (const FormatError&) {
      all_read = false;
    }
    if (--budget == 0) break;
  }
  return all_read && !install.textures().empty() && install.problems().empty();
}

/// Large seeds waste most mutations on pixels.
void add_each_small_file(Inputs& seeds, const Files& files) {
  for (const auto& file : files) {
    if (file.second.size() < 48 << 10) seeds.push_back(input_of({file}));
  }
}

std::vector<MadeTexture> tiny_textures() {
  Random random(1);
  return {make_texture(random, {Dxgi::bc1_unorm, 8, 4, 4}), make_texture(random, {Dxgi::rgba8_unorm, 3, 2}),
          make_texture(random, {Dxgi::bc6h_uf16, 4, 4, 2, Shape::cube, 6}),
          make_texture(random, {Dxgi::r8_unorm, 4, 4, 2, Shape::array, 3}),
          make_texture(random, {Dxgi::rgba16_float, 2, 2, 1, Shape::volume, 1, 2})};
}

ByteVector dds_of(const MadeTexture& texture, DdsStyle style) {
  return ByteWriter().bytes(dds_header(texture.info, style)).bytes(texture.pixels).take();
}

std::vector<ArchiveEntry> tiny_entries(Codec codec) {
  const std::vector<MadeTexture> textures = tiny_textures();
  return {{"cars/a_quality1.pb", swatchbin(textures[0]), codec},
          {"notes.unknown", ByteVector(9), codec},
          {"cars/b.swatchbin", swatchbin(textures[1])},
          {"c.dds", dds_of(textures[1], DdsStyle::compatible), Codec::stored}};
}

Inputs grub_seeds() {
  Inputs seeds;
  const std::vector<MadeTexture> textures = tiny_textures();
  for (const MadeTexture& texture : textures) seeds.push_back(input_of({{"media/a.pb", swatchbin(texture)}}));
  seeds.push_back(input_of({{"a.swatchbin", grub_bundle({pc_texture_blob(textures[3], {.stacked_layers = 3}),
                                                         pc_texture_blob(textures[0])})}}));
  seeds.push_back(input_of({{"a.swatchbin", grub_bundle({durango_texture_blob(textures[0])})}}));
  Random random(1);
  add_each_small_file(seeds, make_durango_install(random).files);
  return seeds;
}

Inputs zip_seeds() {
  Inputs seeds;
  for (const Codec codec : {Codec::stored, Codec::deflate, Codec::lzx}) {
    for (const ZipOptions& options :
         {ZipOptions{}, ZipOptions{.alignment = 16, .zip64 = true}, ZipOptions{.local_headers = false},
          ZipOptions{.data_descriptors = true, .comment = "made by a tool"}}) {
      seeds.push_back(input_of({{"media/a.zip", forza_zip(tiny_entries(codec), options)}}, options.zip64));
    }
  }
  return seeds;
}

Inputs geochunk_seeds() {
  Inputs seeds;
  for (const Codec codec : {Codec::stored, Codec::lz4}) {
    for (const uint32_t version : {100U, 101U}) {
      Files files = geochunk("media/Tracks", 0, tiny_entries(codec), {version, 2});
      seeds.push_back(input_of(files));
      for (const char* list : {"ChunkContentsMiniZip0.txt", "ChunkMap0.dat"}) {
        files.erase(std::string("media/Tracks/") + list);
        seeds.push_back(input_of(files));
      }
    }
  }
  return seeds;
}

Inputs dds_seeds() {
  Inputs seeds;
  for (const MadeTexture& texture : tiny_textures()) {
    for (const DdsStyle style : {DdsStyle::compatible, DdsStyle::dx10}) {
      seeds.push_back(input_of({{"a.dds", dds_of(texture, style)}}));
    }
  }
  return seeds;
}

Inputs burnout_seeds() {
  Inputs seeds;
  // Whether a bundle is compressed and named is drawn at random, so several installs give each kind.
  Random random(1);
  for (int install = 0; install < 6; ++install)
    add_each_small_file(seeds, make_burnout_install(random).files);
  return seeds;
}

Inputs anvil_seeds() {
  Inputs seeds;
  Random random(1);
  for (const AnvilGame game : anvil_games) {
    AnvilMaker make(game, random);
    const AnvilMap map = make.map("Wall", {Dxgi::bc1_unorm, 8, 8, 4}, 1);
    const AnvilMap inside = make.map("Sky", {Dxgi::bc1_srgb, 4, 4, 1, Shape::cube, 6});
    for (const bool raw : {true, false}) {
      const AnvilPacking packing{game, 128, raw};
      Files forges{
          {"DataPC.forge", ForgeWriter(packing, 2).add_texture(map).add(make.cell({inside})).finish()}};
      seeds.push_back(input_of(forges, !raw));
      forges["DataPC_patch_01.forge"] = ForgeWriter(packing, 2).add_texture(make.remake(map)).finish();
      seeds.push_back(input_of(forges));
      seeds.push_back(input_of({{"1_-_Cell.data", anvil_entry(packing, make.cell({inside}))}}));
    }
    Files loose{{"0_-_Wall.TextureMap", texture_map_record(game, map).loose_bytes()}};
    if (!map.mip_ids.empty()) loose["1_-_Wall.CompiledMip"] = compiled_mip_record(game, map, 0).loose_bytes();
    seeds.push_back(input_of(loose));
    seeds.push_back(input_of(anvil_install(game, random).files));
  }
  return seeds;
}

}  // namespace

std::vector<Target> family_targets() {
  return {{"grub", scan_and_read, grub_seeds},         {"zip", scan_and_read, zip_seeds},
          {"geochunk", scan_and_read, geochunk_seeds}, {"dds", scan_and_read, dds_seeds},
          {"burnout", scan_and_read, burnout_seeds},   {"anvil", scan_and_read, anvil_seeds}};
}

}  // namespace mipfs::fuzz
