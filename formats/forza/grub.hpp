#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "formats/core/cursor.hpp"

// "Grub" bundles: the container of ForzaTech's textures, models and materials.
namespace mipfs::forza {

/// Tags are stored as little-endian numbers, so they read backwards in a file.
inline constexpr std::string_view grub_magic = "burG";

/// A `TXCB` blob and its `TXCH` record.
struct TextureBlob {
  uint8_t version = 0;  ///< the major one, which selects the kind of header
  Bytes header;
  uint32_t data_offset = 0;  ///< from the start of the bundle
  uint32_t data_size = 0;
};

/// Whether the first blob is a texture. For deciding if damage deserves a problem row.
bool starts_with_texture(Bytes start);

/// How much of the bundle `texture_blobs` needs. `start` is its first 20 bytes or more.
size_t grub_header_size(Bytes start);

/// The bundle's textures; none for a model or a material. They point into `header`.
std::vector<TextureBlob> texture_blobs(Bytes header, uint64_t entry_size);

}  // namespace mipfs::forza
