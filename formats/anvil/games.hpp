#pragma once

#include <span>
#include <string_view>

#include "formats/codecs/codec.hpp"
#include "formats/texture/pixel_format.hpp"

// All that differs between the games. The readers consult these tables and never ask which game it is.
namespace mipfs::anvil {

// A class is the CRC-32 of its name.
inline constexpr uint32_t texture_map_class = 0xA2B7E917;
inline constexpr uint32_t compiled_texture_map_class = 0x13237FE9;
inline constexpr uint32_t compiled_mip_class = 0x1D4B87A3;

/// What changed when ids grew from 32 to 64 bits.
struct Generation {
  uint32_t forge_version;
  uint8_t id_bytes;
  uint8_t first_set_at;  ///< in the archive header
  uint8_t name_row_bytes;
  std::span<const uint64_t> reserved_ids;  ///< of the entries that describe the forge, and hold no records
  uint16_t entry_prefix_bytes;             ///< of the FILEDATA header before each entry of a forge
  bool directory_links;                    ///< each directory row ends in a list
  // The start of every payload: an id, a class and a byte that is 1, in some order.
  uint8_t id_at;
  uint8_t class_at;
  uint8_t marker_at;

  constexpr uint32_t payload_start_bytes() const { return id_bytes + 5U; }
};

/// Where one copy of a TextureMap's description lies. An offset of 0 means that there is no such field.
struct DescriptionLayout {
  uint8_t size_at;  ///< width, height and depth
  uint8_t array_size_at = 0;
  uint8_t format_at;
  uint8_t dimension_at;
  uint8_t mips_at;
};

/// Offsets in a TextureMap's payload, as if it listed no CompiledMips. 0 means that there is no such field.
struct MapLayout {
  DescriptionLayout first;
  uint8_t gamma_at;
  uint8_t mip_list_at = 0;
  uint8_t tag_at;
  uint8_t compiled_class_at;
  uint8_t padded_length_at = 0;  ///< of the pixels plus 4
  uint8_t length_at;             ///< of the pixels, which follow it
  uint8_t tail_bytes = 0;        ///< after the pixels. If there are any, `second` lies in them
  DescriptionLayout second;
};

/// How a texture of several layers and several levels is stored.
enum class LayerOrder : uint8_t { unknown, by_layer, by_level };

struct CodecId {
  uint8_t id;
  Codec codec;
};

struct FormatCode {
  uint8_t code;
  Dxgi dxgi;
};

struct Game {
  std::string_view name;
  const Generation* generation;

  uint16_t block_version;
  std::span<const CodecId> codecs;
  uint8_t chunk_count_bytes;
  uint8_t chunk_size_bytes;
  /// So the name table tells all that an entry holds.
  bool one_record_entries = false;

  MapLayout map;
  std::span<const FormatCode> formats;
  LayerOrder layer_order = LayerOrder::unknown;
  /// Whether one id may stand for several textures.
  bool reuses_ids = false;
  /// Mod tools copy a CompiledMip under a new id, and leave its old parent in it.
  bool mods_copy_mips = false;
};

std::span<const Generation> generations();
std::span<const Game> games();

/// For facts and locators. `game_at` throws a `FormatError` for an index that is out of range.
uint8_t index_of(const Game& game);
const Game& game_at(uint8_t index);

}  // namespace mipfs::anvil
