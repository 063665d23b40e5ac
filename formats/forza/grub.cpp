#include "formats/forza/grub.hpp"

namespace mipfs::forza {
namespace {

constexpr std::string_view texture_data_tag = "BCXT";
constexpr std::string_view texture_header_tag = "HCXT";
constexpr size_t blob_record_size = 24;
constexpr size_t metadata_record_size = 8;
/// In a record's 12-bit size, it means that the real size stands just before the payload.
constexpr uint32_t long_size_mark = 0xFFF;

/// The largest legal texture header, with 2,048 slices of 16 mips, takes 418 KB.
constexpr uint32_t max_header_size = 1 << 20;
/// The games use one of each. The caps keep a hostile header from costing blobs times records.
constexpr size_t max_textures = 256;
constexpr size_t max_metadata_records = 256;

struct BundleHeader {
  uint32_t header_size;
  uint32_t total_size;
  uint32_t blob_count;
  size_t blob_table;
};

BundleHeader read_header(Bytes start) {
  Cursor in(start, "the bundle's header");
  require(in.text(4) == grub_magic, "the data starts with neither a Grub bundle's magic nor DDS's");
  const int major = in.u8();
  const int minor = in.u8();
  require(major == 1 && minor <= 1, "bundle version {}.{} is unknown", major, minor);
  const uint16_t short_count = in.u16();
  const uint32_t header_size = in.u32();
  const uint32_t total_size = in.u32();
  const uint32_t blob_count = minor == 0 ? short_count : in.u32();
  return {header_size, total_size, blob_count, in.position()};
}

Bytes find_texture_header(const Cursor& bundle, uint32_t first_record, size_t records) {
  require(records <= max_metadata_records, "the texture has {} metadata records", records);
  for (size_t index = 0; index < records; ++index) {
    const uint64_t record_at = first_record + index * metadata_record_size;
    Cursor record = bundle.at(record_at);
    if (record.text(4) != texture_header_tag) continue;
    uint32_t size = record.u16() >> 4U;
    const uint64_t payload_at = record_at + record.u16();
    if (size == long_size_mark) size = bundle.at(payload_at - 4).u32();
    return bundle.at(payload_at).bytes(size);
  }
  fail("the texture has no TXCH header");
}

}  // namespace

bool starts_with_texture(Bytes start) {
  const std::string_view text = as_text(start);
  return text.size() >= 24 && text.starts_with(grub_magic) &&
         text.substr(start[5] == 0 ? 16 : 20, 4) == texture_data_tag;
}

size_t grub_header_size(Bytes start) {
  const uint32_t size = read_header(start).header_size;
  require(size <= max_header_size, "the bundle declares a header of {} bytes", size);
  return size;
}

std::vector<TextureBlob> texture_blobs(Bytes header, uint64_t entry_size) {
  const BundleHeader bundle = read_header(header);
  const Cursor in(header, "the bundle's header");
  Cursor table(in.at(bundle.blob_table).bytes(bundle.blob_count * uint64_t{blob_record_size}),
               "the blob table");

  std::vector<TextureBlob> blobs;
  while (table.remaining() > 0) {
    Cursor record(table.bytes(blob_record_size), "a blob record");
    if (record.text(4) != texture_data_tag) continue;
    require(blobs.size() < max_textures, "the bundle holds more than {} textures", max_textures);
    require(bundle.total_size <= entry_size, "the bundle is cut short: it declares {} bytes, and has {}",
            bundle.total_size, entry_size);
    TextureBlob& blob = blobs.emplace_back();
    blob.version = record.u8();
    const uint16_t records = record.skip(1).u16();
    blob.header = find_texture_header(in, record.u32(), records);
    blob.data_offset = record.u32();
    blob.data_size = record.u32();
    const uint32_t size_again = record.u32();
    require(size_again == blob.data_size, "the blob's two sizes differ: {} and {}", blob.data_size,
            size_again);
    require(
        blob.data_offset >= bundle.header_size && fits(blob.data_offset, blob.data_size, bundle.total_size),
        "the blob's {} bytes at {} lie outside the bundle's data, {} to {}", blob.data_size, blob.data_offset,
        bundle.header_size, bundle.total_size);
  }
  return blobs;
}

}  // namespace mipfs::forza
