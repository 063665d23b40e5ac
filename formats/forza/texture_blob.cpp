#include "formats/forza/texture_blob.hpp"

#include "formats/forza/pc_header.hpp"

namespace mipfs::forza {
namespace {

/// The games take any other blob version for PC.
constexpr uint8_t durango_version = 2;

}  // namespace

TextureHeader read_texture_blob(const TextureBlob& blob, ByteWriter& locator) {
  locator.u32(blob.data_offset).u32(blob.data_size).u8(blob.version);
  require(blob.version != durango_version, "Xbox One textures are not supported");
  const PcHeader header = read_pc_header(blob.header, blob.data_size);
  locator.u16(header.stacked_layers);
  return {header.info, header.guid, header.addressing, header.premultiplied};
}

SourcePtr open_texture_blob(const TextureInfo& info, SourcePtr bundle, Cursor& locator) {
  const uint32_t offset = locator.u32();
  const SourcePtr data = slice(std::move(bundle), offset, locator.u32());
  require(locator.u8() != durango_version, "Xbox One textures are not supported");
  return pc_pixels(info, locator.u16(), data);
}

}  // namespace mipfs::forza
