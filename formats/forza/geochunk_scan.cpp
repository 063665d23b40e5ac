#include "formats/core/text.hpp"
#include "formats/forza/archives.hpp"
#include "formats/forza/contents_list.hpp"
#include "formats/forza/entry_scanner.hpp"
#include "formats/forza/geochunk_index.hpp"

namespace mipfs::forza {
namespace {

// Resource types in `ChunkMap<n>.dat`, which has one 32-bit word an entry with the type in its top byte.
constexpr uint8_t bundle_type = 5;
constexpr uint8_t dds_type = 14;

/// The "2" of `GeoChunk2.minizip`.
std::string_view chunk_number(std::string_view path) {
  const std::string_view stem = stem_of(path);
  return stem.substr(stem.find_last_not_of("0123456789") + 1);
}

void scan_named(Scan& scan, const GeoChunkIndex& index, const std::deque<NamedEntry>& entries) {
  const Place place = GameFolder(scan.root(), scan.path()).media_place();
  scan.in_parallel(entries.size(), [&](size_t begin, size_t end, Findings& findings) {
    EntryScanner scanner(scan, place, findings);
    for (size_t at = begin; at < end; ++at) {
      scanner.scan(entries[at].name, [&] { return index.entry(entries[at].index); });
    }
  });
}

/// The type map, if there is one, spares a look at every entry and says which damage matters.
void scan_numbered(Scan& scan, const GeoChunkIndex& index) {
  const SourcePtr map = scan.companion(fmt::format("ChunkMap{}.dat", chunk_number(scan.path())));
  const bool has_types = map && map->size() == 4 * index.size();
  const SharedBytes types = has_types ? map->view(0, map->size()) : SharedBytes();
  const Place place = GameFolder(scan.root(), scan.path()).unnamed_place();
  scan.in_parallel(index.size(), [&](size_t begin, size_t end, Findings& findings) {
    EntryScanner scanner(scan, place, findings);
    for (size_t at = begin; at < end; ++at) {
      const uint8_t type = has_types ? types.bytes()[4 * at + 3] : 0;
      if (has_types && type != bundle_type && type != dds_type) continue;
      scanner.scan(fmt::format("entry{:06}{}", at, type == bundle_type ? ".pb" : ""),
                   [&] { return index.entry(at); });
    }
  });
}

}  // namespace

void scan_geochunk(Scan& scan) {
  const GeoChunkIndex index(scan.file());
  const SourcePtr list = scan.companion(fmt::format("ChunkContentsMiniZip{}.txt", chunk_number(scan.path())));
  if (const auto entries = list ? read_contents_list(*list, index.size()) : std::nullopt) {
    scan_named(scan, index, *entries);
  } else {
    scan_numbered(scan, index);
  }
}

}  // namespace mipfs::forza
