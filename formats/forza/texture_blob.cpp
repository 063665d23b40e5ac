#include "formats/forza/texture_blob.hpp"

#include "formats/forza/durango.hpp"
#include "formats/forza/pc_header.hpp"

namespace mipfs::forza {
namespace {

/// The games take any other blob version for PC.
constexpr uint8_t durango_version = 2;

}  // namespace

TextureHeader read_texture_blob(const TextureBlob& blob, ByteWriter& locator) {
  locator.u32(blob.data_offset).u32(blob.data_size).u8(blob.version);
  if (blob.version == durango_version) {
    const DurangoHeader header = read_durango_header(blob.header, blob.data_size);
    locator.bytes(blob.header.first(durango_header_size));
    return {header.info, header.guid, header.addressing, header.premultiplied};
  }
  const PcHeader header = read_pc_header(blob.header, blob.data_size);
  locator.u16(header.stacked_layers);
  return {header.info, header.guid, header.addressing, header.premultiplied};
}

SourcePtr open_texture_blob(const TextureInfo& info, SourcePtr bundle, Cursor& locator) {
  const uint32_t offset = locator.u32();
  const uint32_t size = locator.u32();
  const SourcePtr data = slice(std::move(bundle), offset, size);
  if (locator.u8() != durango_version) return pc_pixels(info, locator.u16(), data);
  DurangoHeader header = read_durango_header(locator.bytes(durango_header_size), size);
  require(header.info == info, "the locator describes another texture");
  return tiling::untile(data, info, std::move(header.levels));
}

}  // namespace mipfs::forza
