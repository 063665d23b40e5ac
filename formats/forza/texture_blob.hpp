#pragma once

#include "formats/forza/grub.hpp"
#include "formats/forza/texture_header.hpp"

// Picks the platform's reader for a texture blob, when it is scanned and when it is opened.
namespace mipfs::forza {

/// Checks the blob's header, and appends to `locator` what `open_texture_blob` needs.
TextureHeader read_texture_blob(const TextureBlob& blob, ByteWriter& locator);

/// The pixels in DDS order.
SourcePtr open_texture_blob(const TextureInfo& info, SourcePtr bundle, Cursor& locator);

}  // namespace mipfs::forza
