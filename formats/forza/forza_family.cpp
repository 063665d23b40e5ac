#include "formats/forza/forza_family.hpp"

#include "formats/core/text.hpp"
#include "formats/forza/archives.hpp"
#include "formats/forza/entry_scanner.hpp"
#include "formats/forza/grub.hpp"
#include "formats/forza/texture_blob.hpp"

namespace mipfs::forza {
namespace {

void scan_loose(Scan& scan) {
  const uint64_t size = scan.file().size();
  EntryScanner scanner(scan, GameFolder(scan.root(), scan.path()).loose_place(), scan.findings());
  scanner.scan(file_name_of(scan.path()), [size] { return PackedEntry{0, size, size}; });
}

using Reader = void (*)(Scan&);

Reader reader_for(std::string_view path, Bytes head) {
  // Some of the older games' zips start with the bytes of their first entry.
  if (ends_with_ignoring_case(path, ".zip")) return scan_zip;
  const std::string_view magic = as_text(head).substr(0, 4);
  if (magic == "PGZP") return scan_geochunk;
  if (magic == grub_magic) return scan_loose;
  if (ends_with_ignoring_case(path, ".minizip")) return scan_geochunk;
  if (ends_with_ignoring_case(path, ".swatchbin")) return scan_loose;
  return magic == "PK\3\4" ? scan_zip : nullptr;
}

class Forza final : public Family {
 public:
  bool claims(std::string_view path, Bytes head) const override { return reader_for(path, head) != nullptr; }

  void scan(Scan& scan) const override {
    const Reader read =
        reader_for(scan.path(), scan.file().view(0, std::min<uint64_t>(4, scan.file().size())));
    require(read != nullptr, "the file is not one of Forza's");
    read(scan);
  }

  SourcePtr open(const TextureInfo& info, Bytes locator, FileId file, Storage& storage) const override {
    Cursor in(locator, "the locator");
    const PackedEntry entry = PackedEntry::read_from(in);
    return open_texture_blob(info, open_entry(storage, file, entry), in);
  }
};

}  // namespace

const Family& family() {
  static const Forza instance;
  return instance;
}

}  // namespace mipfs::forza
