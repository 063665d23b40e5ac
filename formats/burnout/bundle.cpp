#include "formats/burnout/bundle.hpp"

#include <algorithm>
#include <array>

namespace mipfs::burnout {
namespace {

constexpr size_t longest_header = 0x80;
constexpr uint64_t longest_name_table = 16 << 20;

SharedBytes read_table(const ByteSource& file, std::string_view name, uint64_t offset, uint64_t count,
                       uint64_t entry_size) {
  require(fits(offset, count * entry_size, file.size()),
          "the {} of {} resources at {} passes the end of the bundle, at {}", name, count, offset,
          file.size());
  return file.view(offset, count * entry_size);
}

/// Parts are added in the order of their chunks.
void add_part(Resource& resource, uint32_t chunk, PackedEntry part, bool compressed) {
  part.codec = compressed ? Codec::zlib : Codec::stored;
  // Mod tools disagree on what the stored size of a raw part should be.
  if (!compressed) part.packed_size = part.size;
  if (chunk == 0) {
    resource.header = part;
  } else if (part.size != 0 && !resource.body) {
    resource.body = part;
  }
}

/// Where one version of `bnd2` keeps its fields.
struct Bundle2Version {
  Game game;
  uint32_t chunks;
  uint32_t tables_at;  ///< in the header: the name table, count, entry table, chunks and flags
  uint32_t sizes_at;   ///< in an entry
  uint32_t entry_size;
  uint32_t texture_type;
};

constexpr Bundle2Version version_2{Game::paradise, 3, 0x0C, 0x10, 0x40, 0};
constexpr Bundle2Version version_3{Game::hot_pursuit, 4, 0x0C, 0x10, 0x50, 1};
constexpr Bundle2Version version_5{Game::most_wanted, 4, 0x08, 0x08, 0x48, 1};

const Bundle2Version& version_of(const Cursor& header) {
  if (header.at(4).u16() == 5) return version_5;
  const uint32_t number = header.at(4).u32();
  require(number == 2 || number == 3, "bundle version {} is not supported", number);
  return number == 2 ? version_2 : version_3;
}

Platform platform_of(const Cursor& header, Game game) {
  using enum Platform;
  constexpr std::array older{pc, xbox360, ps3, decompilation};
  constexpr std::array newer{pc, ps3, xbox360, vita, wii_u};
  const bool is_newer = game == Game::most_wanted;
  const auto platforms = is_newer ? std::span<const Platform>(newer) : std::span<const Platform>(older);
  const uint32_t number = is_newer ? header.at(6).u16() : header.at(8).u32();
  require(number >= 1 && number <= platforms.size(), "bundle platform {} is unknown", number);
  return platforms[number - 1];
}

/// The offset looks plausible even when there is no table, so the text itself decides.
std::string read_bundle2_names(const ByteSource& file, uint64_t offset, uint64_t entries_at) {
  constexpr std::string_view opening = "<ResourceStringTable";
  if (!fits(offset, opening.size(), file.size())) return {};
  if (as_text(file.view(offset, opening.size()).bytes()) != opening) return {};
  const uint64_t end = offset < entries_at ? entries_at : file.size();
  const SharedBytes bytes = file.view(offset, std::min(end - offset, longest_name_table));
  const std::string_view text = as_text(bytes.bytes());
  return std::string(text.substr(0, text.find('\0')));
}

Bundle read_bundle2(const ByteSource& file, Bytes head) {
  const bool little = Cursor(head, "the bundle's header").at(4).u8() != 0;
  const std::endian order = little ? std::endian::little : std::endian::big;
  Cursor header(head, "the bundle's header", order);
  const Bundle2Version& version = version_of(header);
  Bundle bundle{{version.game, platform_of(header, version.game)}, {}, {}};

  const uint32_t names_at = header.seek(version.tables_at).u32();
  const uint32_t count = header.u32();
  const uint32_t entries_at = header.u32();
  std::array<uint64_t, 4> chunk_starts{};
  for (uint32_t chunk = 0; chunk < version.chunks; ++chunk) chunk_starts[chunk] = header.u32();
  const bool compressed = (header.u32() & 1) != 0;

  const SharedBytes table = read_table(file, "entry table", entries_at, count, version.entry_size);
  for (Cursor entries(table.bytes(), "the entry table"); entries.remaining() > 0;) {
    const Cursor entry(entries.bytes(version.entry_size), "an entry", order);
    // Three arrays with a value for each chunk, then the import table's offset and the type.
    const auto value = [&](uint32_t array, uint32_t index) {
      return entry.at(version.sizes_at + 4 * (array * version.chunks + index)).u32();
    };
    Resource resource{entry.at(0).u64(), value(3, 1),
                      entry.at(version.sizes_at + 12 * version.chunks + 11).u8()};
    if (resource.type != version.texture_type) continue;
    constexpr uint32_t size_mask = 0x0FFFFFFF;  // the rest is an alignment
    for (uint32_t chunk = 0; chunk < version.chunks; ++chunk) {
      add_part(
          resource, chunk,
          {chunk_starts[chunk] + value(2, chunk), value(1, chunk) & size_mask, value(0, chunk) & size_mask},
          compressed);
    }
    bundle.textures.push_back(resource);
  }
  if (!bundle.textures.empty()) bundle.name_table = read_bundle2_names(file, names_at, entries_at);
  return bundle;
}

/// The platform sets the number of chunks in a `bndl`, and with it the place of the field that names it.
struct PrototypePlatform {
  Platform platform;
  uint32_t number;
  uint32_t chunks;
  std::endian order;

  uint32_t tables_at() const { return 0x0C + 12 * chunks; }
};

PrototypePlatform prototype_platform(Bytes head) {
  for (const PrototypePlatform candidate : {PrototypePlatform{Platform::pc, 1, 4, std::endian::little},
                                            PrototypePlatform{Platform::xbox360, 2, 5, std::endian::big},
                                            PrototypePlatform{Platform::ps3, 3, 6, std::endian::big}}) {
    const Cursor header(head, "the bundle's header", candidate.order);
    if (header.at(candidate.tables_at() + 16).u32() == candidate.number) return candidate;
  }
  fail("the bundle names no known platform");
}

std::string read_prototype_names(const ByteSource& file, const PackedEntry& part) {
  try {
    const Buffer bytes = read_entry_start(file, part, longest_name_table);
    Cursor in(bytes, "the name table");  // little-endian on every platform
    const uint32_t length = in.u32();
    return std::string(in.text(std::min<size_t>(length, in.remaining())));
  } catch (const FormatError&) {
    return {};  // the textures are still there, under their ids
  }
}

Bundle read_prototype(const ByteSource& file, Bytes head) {
  constexpr uint64_t name_table_id = 0xC039284A;
  const PrototypePlatform target = prototype_platform(head);
  const uint32_t chunks = target.chunks;
  const Cursor header(head, "the bundle's header", target.order);
  const uint32_t version = header.at(4).u32();
  require(version >= 3 && version <= 5, "version {} of the older bundle format is not supported", version);
  const uint32_t count = header.at(8).u32();
  const bool compressed = version >= 4 && header.at(target.tables_at() + 20).u32() != 0;

  const auto table = [&](std::string_view name, uint32_t field, uint64_t entry_size) {
    return read_table(file, name, header.at(target.tables_at() + field).u32(), count, entry_size);
  };
  const uint64_t entry_size = 12 + 20 * chunks;
  const SharedBytes id_table = table("id list", 0, 8);
  const SharedBytes entry_table = table("entry table", 4, entry_size);
  const SharedBytes size_table = compressed ? table("size table", 28, 8 * chunks) : SharedBytes();
  Cursor ids(id_table.bytes(), "the id list", target.order);
  Cursor sizes(size_table.bytes(), "the size table", target.order);

  Bundle bundle{{Game::prototype, target.platform}, {}, {}};
  std::optional<PackedEntry> names;
  for (Cursor entries(entry_table.bytes(), "the entry table"); entries.remaining() > 0;) {
    const Cursor entry(entries.bytes(entry_size), "an entry", target.order);
    Resource resource{ids.u64(), entry.at(8).u32()};
    uint64_t chunk_start = 0;
    for (uint32_t chunk = 0; chunk < chunks; ++chunk) {
      // Each size and offset is followed by an alignment.
      const uint32_t stored = entry.at(12 + 8 * chunk).u32();
      const uint32_t offset = entry.at(12 + 8 * (chunks + chunk)).u32();
      const uint32_t size = compressed ? sizes.u32() : stored;
      if (compressed) sizes.skip(4);
      add_part(resource, chunk, {chunk_start + offset, stored, size}, compressed);
      chunk_start += header.at(0x0C + 8 * chunk).u32();
    }
    if (resource.type == 0) bundle.textures.push_back(resource);
    if (resource.type == 3 && resource.id == name_table_id) names = resource.header;
  }
  if (names && !bundle.textures.empty()) bundle.name_table = read_prototype_names(file, *names);
  return bundle;
}

}  // namespace

bool is_bundle(Bytes head) { return as_text(head).starts_with("bnd2") || as_text(head).starts_with("bndl"); }

Bundle read_bundle(const ByteSource& file) {
  const SharedBytes head = file.view(0, std::min<uint64_t>(file.size(), longest_header));
  require(is_bundle(head.bytes()), "the file starts with neither 'bnd2' nor 'bndl'");
  return head.bytes()[3] == '2' ? read_bundle2(file, head.bytes()) : read_prototype(file, head.bytes());
}

}  // namespace mipfs::burnout
