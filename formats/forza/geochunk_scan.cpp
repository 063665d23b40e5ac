#include "formats/core/text.hpp"
#include "formats/forza/archives.hpp"
#include "formats/forza/contents_list.hpp"
#include "formats/forza/entry_scanner.hpp"
#include "formats/forza/geochunk_index.hpp"
#include "formats/forza/grub.hpp"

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

/// The map's word for each entry, or nothing if it is missing or does not fit.
SharedBytes read_types(Scan& scan, size_t count) {
  const SourcePtr map = scan.companion(fmt::format("ChunkMap{}.dat", chunk_number(scan.path())));
  return map && map->size() == 4 * count ? map->view(0, map->size()) : SharedBytes();
}

uint8_t type_at(Bytes types, size_t at) { return types[4 * at + 3]; }

bool holds_texture(const ByteSource& file, const GeoChunkIndex& index, size_t at) {
  try {
    return starts_with_texture(read_entry_start(file, index.entry(at), usual_header_size));
  } catch (const FormatError&) {
    return false;
  }
}

/// A list whose lines have moved would hide some textures and misname the rest. The map only says where
/// to look, since its numbers are known for one game.
void require_textures_listed(const ByteSource& file, const GeoChunkIndex& index, Bytes types,
                             const std::deque<NamedEntry>& entries) {
  auto listed = entries.begin();
  for (size_t at = 0; at < types.size() / 4; ++at) {
    if (listed != entries.end() && listed->index == at) {
      ++listed;
    } else if (type_at(types, at) == bundle_type) {
      require(!holds_texture(file, index, at), "entry {} is a texture, but its line names none", at);
    }
  }
}

/// The types, if there are any, spare a look at every entry and say which damage matters.
void scan_numbered(Scan& scan, const GeoChunkIndex& index, Bytes types) {
  const Place place = GameFolder(scan.root(), scan.path()).unnamed_place();
  scan.in_parallel(index.size(), [&](size_t begin, size_t end, Findings& findings) {
    EntryScanner scanner(scan, place, findings);
    for (size_t at = begin; at < end; ++at) {
      const uint8_t type = types.empty() ? 0 : type_at(types, at);
      if (!types.empty() && type != bundle_type && type != dds_type) continue;
      scanner.scan(fmt::format("entry{:06}{}", at, type == bundle_type ? ".pb" : ""),
                   [&] { return index.entry(at); });
    }
  });
}

std::optional<std::deque<NamedEntry>> read_names(Scan& scan, const GeoChunkIndex& index, Bytes types) {
  const std::string name = fmt::format("ChunkContentsMiniZip{}.txt", chunk_number(scan.path()));
  const SourcePtr list = scan.companion(name);
  if (!list) return std::nullopt;
  try {
    std::deque<NamedEntry> entries = read_contents_list(*list, index.size());
    require_textures_listed(scan.file(), index, types, entries);
    return entries;
  } catch (const FormatError& error) {
    scan.findings().problem(
        name, fmt::format("the list does not fit, so the textures are numbered: {}", error.what()));
    return std::nullopt;
  }
}

}  // namespace

void scan_geochunk(Scan& scan) {
  const GeoChunkIndex index(scan.file());
  const SharedBytes types = read_types(scan, index.size());
  if (const auto entries = read_names(scan, index, types)) {
    scan_named(scan, index, *entries);
  } else {
    scan_numbered(scan, index, types);
  }
}

}  // namespace mipfs::forza
