#include "formats/forza/archives.hpp"
#include "formats/forza/entry_scanner.hpp"
#include "formats/forza/zip_directory.hpp"

namespace mipfs::forza {

void scan_zip(Scan& scan) {
  const ByteSource& file = scan.file();
  const std::vector<ZipEntry> entries =
      read_zip_directory(file, [](std::string_view name) { return kind_of(name) != EntryKind::other; });
  if (entries.empty()) return;

  const Place place = GameFolder(scan.root(), scan.path()).zip_place();
  scan.in_parallel(entries.size(), [&](size_t begin, size_t end, Findings& findings) {
    EntryScanner scanner(scan, place, findings);
    for (const ZipEntry& entry : std::span(entries).subspan(begin, end - begin)) {
      const bool is_nested = scanner.scan(entry.name, [&] {
        require(entry.packed_size > 0, "the entry is empty");
        const Codec codec = codec_for(entry.encrypted ? encrypted_method : entry.method);
        return PackedEntry{find_zip_data(file, entry), entry.packed_size, entry.size, codec, entry.crc};
      });
      // Mods are shipped as a zip around the game's own archives.
      if (is_nested) findings.problem(entry.name, "an archive inside a zip is not opened: unpack it first");
    }
  });
}

}  // namespace mipfs::forza
