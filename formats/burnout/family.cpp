#include "formats/burnout/family.hpp"

#include "formats/burnout/names.hpp"
#include "formats/burnout/stored_texture.hpp"
#include "formats/codecs/checksum.hpp"
#include "formats/core/text.hpp"

namespace mipfs::burnout {
namespace {

std::string_view name_of(Game game) {
  constexpr std::array<std::string_view, 4> names{"burnout-prototype", "burnout-paradise", "nfs-hot-pursuit",
                                                  "nfs-most-wanted"};
  return names.at(static_cast<size_t>(game));
}

std::string notes_of(const StoredTexture& texture) {
  std::string notes;
  for (const std::string_view note : texture.notes) notes.append(note).append(",");
  notes += remap_note(texture.info.swizzle);
  if (notes.ends_with(',')) notes.pop_back();
  return notes;
}

/// Decoded whole, so that its checksum is tested.
Buffer read_header_part(const ByteSource& file, const PackedEntry& part) {
  require(part.size <= longest_texture_header && part.packed_size <= 4 * longest_texture_header,
          "no texture header of {} bytes, stored in {}, is known", part.size, part.packed_size);
  part.check(file.size());
  Buffer header(part.size);
  traits_of(part.codec).decode(file.view(part.offset, part.packed_size).bytes(), header);
  return header;
}

class BurnoutFamily final : public Family {
 public:
  bool claims(std::string_view path, Bytes head) const override {
    return is_bundle(head) || ends_with_ignoring_case(path, ".bndl");
  }

  void scan(Scan& scan) const override {
    const Bundle bundle = read_bundle(scan.file());
    const NameTable names(bundle.name_table);
    for (const Resource& resource : bundle.textures) {
      const std::string name = names.file_name(resource.id);
      report_damage(scan.findings(), name, [&] { scan_texture(scan, bundle.edition, resource, name); });
    }
  }

  SourcePtr open(const TextureInfo& info, Bytes locator, FileId file, Storage& storage) const override {
    Cursor in(locator, "the locator");
    const Edition edition{Game{in.u8()}, Platform{in.u8()}};
    const PackedEntry part = PackedEntry::read_from(in);
    const StoredTexture texture = read_texture_header(edition, in.bytes(in.remaining()), part.size);
    require(texture.info == info, "the locator describes another texture");
    return texture.pixels(open_entry(storage, file, part));
  }

 private:
  void scan_texture(Scan& scan, Edition edition, const Resource& resource, std::string_view name) const {
    if (!resource.body) fail("the texture has a header but no pixels");
    const Buffer header = read_header_part(scan.file(), resource.header);
    const StoredTexture texture = read_texture_header(edition, header, resource.body->size);
    resource.body->check(scan.file().size());

    ByteWriter locator;
    locator.u8(static_cast<uint8_t>(edition.game)).u8(static_cast<uint8_t>(edition.platform));
    resource.body->write_to(locator);
    locator.bytes(header);
    // Bundles that differ only in their extension share a folder, and may share ids.
    const uint64_t identity =
        hash_of(fmt::format("{}:{}", extension_of(scan.path()), resource.stream), resource.id);
    scan.findings().texture({.folder = without_extension(scan.path()),
                             .name = name,
                             .info = texture.info,
                             .identity = identity,
                             .family = this,
                             .locator = locator.written(),
                             .game = name_of(edition.game),
                             .id = id_text(resource.id),
                             .notes = notes_of(texture)});
  }
};

}  // namespace

const Family& family() {
  static const BurnoutFamily instance;
  return instance;
}

}  // namespace mipfs::burnout
