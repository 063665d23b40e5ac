#include "formats/dds/dds_family.hpp"

#include "formats/codecs/checksum.hpp"
#include "formats/core/text.hpp"
#include "formats/dds/dds_reader.hpp"

namespace mipfs::dds {
namespace {

ByteVector locator_of(const PackedEntry& entry, const Header& header) {
  ByteWriter out;
  entry.write_to(out);
  out.u8(header.size);
  if (header.widened_from) {
    out.u8(header.widened_from->bits);
    for (const uint32_t mask : header.widened_from->rgba) out.u32(mask);
  }
  return out.take();
}

std::string notes_of(const Header& header) {
  if (header.widened_from) return "widened";
  return header.premultiplied ? "premultiplied" : remap_note(header.info.swizzle);
}

class DdsFamily final : public Family {
 public:
  bool claims(std::string_view path, Bytes head) const override {
    return starts_like_dds(head) || ends_with_ignoring_case(path, ".dds");
  }

  void scan(Scan& scan) const override {
    const uint64_t size = scan.file().size();
    scan_entry(
        scan.file(), {.packed_size = size, .size = size},
        {.folder = parent_of(scan.path()), .name = stem_of(scan.path()), .identity = hash_of(scan.path())},
        scan.findings());
  }

  SourcePtr open(const TextureInfo& info, Bytes locator, FileId file, Storage& storage) const override {
    Cursor in(locator, "the locator");
    SourcePtr contents = open_entry(storage, file, PackedEntry::read_from(in));
    Header header{info, in.u8()};
    if (in.remaining() != 0) header.widened_from = Masks{in.u8(), {in.u32(), in.u32(), in.u32(), in.u32()}};
    SourcePtr pixels = slice(std::move(contents), header.size, header.stored_bytes());
    return header.widened_from ? widen_to_bgra8(std::move(pixels), *header.widened_from) : pixels;
  }
};

}  // namespace

const Family& family() {
  static const DdsFamily instance;
  return instance;
}

void scan_entry(const ByteSource& file, const PackedEntry& entry, FoundTexture found, Findings& findings) {
  const Header header = read_header(read_entry_start(file, entry, longest_header), entry.size);
  const ByteVector locator = locator_of(entry, header);
  const std::string notes = notes_of(header);
  found.info = header.info;
  found.family = &family();
  found.locator = locator;
  found.game = "dds";
  found.notes = notes;
  findings.texture(found);
}

}  // namespace mipfs::dds
