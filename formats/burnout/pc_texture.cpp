// The Direct3D 9 and 11 headers. Behind all of them, the pixels are in DDS order.
#include "formats/burnout/stored_texture.hpp"

namespace mipfs::burnout {
namespace {

constexpr uint32_t d3d_a8r8g8b8 = 21;

Dxgi from_d3d_format(uint32_t number) {
  using enum Dxgi;
  constexpr auto formats = std::to_array<std::pair<uint32_t, Dxgi>>({
      {fourcc("DXT1"), bc1_unorm},
      {fourcc("DXT2"), bc2_unorm},
      {fourcc("DXT3"), bc2_unorm},
      {fourcc("DXT4"), bc3_unorm},
      {fourcc("DXT5"), bc3_unorm},
      {d3d_a8r8g8b8, bgra8_unorm},
      {22, bgrx8_unorm},
      {23, b5g6r5_unorm},
      {25, b5g5r5a1_unorm},
      {26, bgra4_unorm},
      {28, a8_unorm},
      {32, rgba8_unorm},
      {36, rgba16_unorm},
      {50, r8_unorm},
      {113, rgba16_float},
  });
  for (const auto& [d3d, dxgi] : formats) {
    if (d3d == number) return dxgi;
  }
  fail("Direct3D 9 format {:#x} is not supported", number);
}

/// Every Direct3D 9 header has its format, width and height in a row.
StoredTexture read_d3d9(Cursor fields, uint8_t mips) {
  const uint32_t format = fields.u32();
  StoredTexture texture{{from_d3d_format(format), fields.u16(), fields.u16(), mips}};
  if (format == fourcc("DXT2") || format == fourcc("DXT4")) texture.notes.emplace_back("premultiplied");
  return texture;
}

void make_cube(TextureInfo& info) {
  info.shape = Shape::cube;
  info.layers = 6;
}

void make_volume(TextureInfo& info, uint32_t depth) {
  info.shape = Shape::volume;
  info.depth = depth;
}

StoredTexture read_ultimate_box(const Cursor& header) {
  StoredTexture texture = read_d3d9(header.at(0x10), header.at(0x19).u8());
  const uint8_t kind = header.at(0x1A).u8();
  require(kind <= 3, "texture type {} is unknown", kind);
  if (kind == 1) make_cube(texture.info);
  if (kind == 2) make_volume(texture.info, header.at(0x18).u8());
  return texture;
}

StoredTexture read_hot_pursuit(const Cursor& header, uint64_t part_size) {
  StoredTexture texture = read_d3d9(header.at(0x0C), header.at(0x19).u8());
  texture.info.check();
  // How this header marks a cube is not known, and one face must not pass for the whole.
  require(part_size <= round_up(texture.info.total_bytes(), 128),
          "{} bytes of pixels are stored where a flat texture takes {}, and Hot Pursuit's other shapes are "
          "not supported",
          part_size, texture.info.total_bytes());
  return texture;
}

StoredTexture read_decompilation(const Cursor& header) {
  StoredTexture texture = read_d3d9(header.at(0x1C), header.at(0x25).u8());
  const uint8_t depth = header.at(0x24).u8();
  require(depth <= 1 || depth == 6, "depth {} is neither that of a flat texture nor of a cube", depth);
  if (depth == 6) make_cube(texture.info);
  return texture;
}

/// `fields` starts at the format. What lies before it depends on the size of a pointer.
StoredTexture read_d3d11(Game game, uint32_t dimension, Cursor fields) {
  constexpr uint32_t argb_bytes = 255;
  constexpr uint32_t srgb_flag = 0x10;
  constexpr uint32_t placed_flag = 0x200;
  const uint32_t format = fields.u32();
  const uint32_t flags = fields.u32();
  require((flags & placed_flag) == 0,
          "the texture is laid out for PS4, Switch or Xbox One, which is not supported");

  // Mod tools write two numbers that do not have their DXGI meaning.
  const bool bgra = format == d3d_a8r8g8b8 || format == argb_bytes;
  StoredTexture texture{{bgra ? Dxgi::bgra8_unorm : dxgi_from_number(format), fields.u16(), fields.u16()}};
  if (format == argb_bytes) texture.conversion = tiling::Conversion::swap_32;
  if (game == Game::most_wanted && (flags & srgb_flag) != 0) texture.notes.emplace_back("srgb");

  TextureInfo& info = texture.info;
  const uint16_t depth = fields.u16();
  info.layers = std::max<uint32_t>(1, fields.u16());
  info.mips = fields.skip(1).u8();
  require(dimension >= 6 && dimension <= 9, "texture dimension {} is unknown", dimension);
  if (info.layers > 1) info.shape = Shape::array;
  if (dimension == 8) make_volume(info, depth);
  if (dimension == 9) info.shape = Shape::cube;
  return texture;
}

/// Only the header's size tells the editions of one game apart.
StoredTexture read_by_size(Edition edition, Bytes bytes, uint64_t part_size) {
  const Cursor header(bytes, "the texture's header");
  if (edition.platform == Platform::decompilation) return read_decompilation(header);
  const Game game = edition.game;
  const size_t size = round_up(bytes.size(), 16);
  if (size == 0x20 && game == Game::hot_pursuit) return read_hot_pursuit(header, part_size);
  if (size == 0x20 && game != Game::most_wanted) return read_ultimate_box(header);
  if ((size == 0x40 && game == Game::paradise) || (size == 0x30 && game == Game::most_wanted)) {
    return read_d3d11(game, header.at(0x08).u32(), header.at(0x1C));
  }
  if (size == 0x60 && game == Game::hot_pursuit)
    return read_d3d11(game, header.at(0x0C).u32(), header.at(0x2C));
  require(size != 0x60 || game != Game::paradise,
          "the 64-bit header is that of PS4, Switch or Xbox One, whose layout is not supported");
  fail("no texture header of {} bytes is known for this game", bytes.size());
}

}  // namespace

StoredTexture read_pc_header(Edition edition, Bytes header, uint64_t part_size) {
  StoredTexture texture = read_by_size(edition, header, part_size);
  texture.info.check();
  require_part_holds(texture.info.total_bytes(), part_size);
  texture.layer_stride = texture.info.chain_bytes(texture.info.mips);
  return texture;
}

}  // namespace mipfs::burnout
