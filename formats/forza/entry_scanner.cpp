#include "formats/forza/entry_scanner.hpp"

#include "formats/codecs/checksum.hpp"
#include "formats/core/text.hpp"
#include "formats/dds/dds_family.hpp"
#include "formats/forza/forza_family.hpp"
#include "formats/forza/texture_blob.hpp"

namespace mipfs::forza {
namespace {

constexpr auto texture_extensions = std::to_array<std::string_view>({".swatchbin", ".pb", ".dds"});

// An extension that is missing from this list only costs a look at each such entry. `.zip` needs that look.
constexpr auto other_extensions = std::to_array<std::string_view>(
    {".modelbin",  ".materialbin", ".xml",    ".pgeo",  ".phys", ".lightblock", ".dxt",       ".pvsz",
     ".tz",        ".shaderbin",   ".carbin", ".owb",   ".gr2",  ".soundscape", ".bank",      ".hkx",
     ".mtxmoddxt", ".mtp",         ".gipack", ".hqdxt", ".tdft", ".fvt",        ".predeform", ".txt",
     ".json",      ".ini",         ".lua",    ".png",   ".jpg",  ".wav",        ".xaml"});

/// Many documents, such as .docx and .kra, are zips too.
bool is_game_archive(std::string_view name, Bytes start) {
  if (as_text(start).starts_with("PK")) return ends_with_ignoring_case(name, ".zip");
  return family_by_magic(start) != nullptr;
}

std::string_view notes_for(const TextureHeader& header) {
  constexpr std::array<std::array<std::string_view, 2>, 3> notes{
      {{"", "premultiplied"}, {"clamp", "clamp,premultiplied"}, {"mirror", "mirror,premultiplied"}}};
  return notes[header.addressing < notes.size() ? header.addressing : 0][header.premultiplied ? 1 : 0];
}

}  // namespace

EntryKind kind_of(std::string_view entry) {
  if (file_name_of(entry).empty()) return EntryKind::other;
  const std::string extension = ascii_lower(extension_of(entry));
  const auto listed = [&](const auto& list) { return std::ranges::find(list, extension) != list.end(); };
  if (listed(texture_extensions)) return EntryKind::texture;
  return listed(other_extensions) ? EntryKind::other : EntryKind::unknown;
}

Codec codec_for(uint32_t method) {
  switch (method) {
    case 0:
      return Codec::stored;
    case 8:
      return Codec::deflate;
    case 21:
      return Codec::lzx;
    case 31:
      return Codec::lz4;
    case encrypted_method:
      fail("the entry is encrypted");
    default:
      fail("compression method {} is not supported", method);
  }
}

EntryScanner::EntryScanner(const Scan& scan, Place place, Findings& findings)
    : file_(scan.file()),
      place_(std::move(place)),
      archive_identity_(hash_of(scan.path())),
      findings_(findings) {}

bool EntryScanner::scan(std::string_view name, const std::function<PackedEntry()>& locate) {
  bool is_texture = kind_of(name) == EntryKind::texture;
  try {
    const PackedEntry entry = locate();
    Buffer start = read_entry_start(file_, entry, usual_header_size);
    if (as_text(start).starts_with("DDS ")) {
      is_texture = true;
      dds::scan_entry(file_, entry, describe(name), findings_);
    } else if (is_texture || as_text(start).starts_with(grub_magic)) {
      is_texture = is_texture || starts_with_texture(start);
      scan_bundle(name, entry, std::move(start));
    } else {
      return is_game_archive(name, start);
    }
  } catch (const FormatError& error) {
    if (is_texture) findings_.problem(name, error.what());
  }
  return false;
}

FoundTexture EntryScanner::describe(std::string_view name) {
  folder_.assign(place_.tree_folder).append("/").append(parent_of(name));
  return {.folder = folder_, .name = stem_of(name), .identity = hash_of(name, archive_identity_)};
}

void EntryScanner::scan_bundle(std::string_view name, const PackedEntry& entry, Buffer start) {
  if (const size_t size = grub_header_size(start); size > start.size()) {
    start = read_entry_start(file_, entry, size);
  }
  const std::vector<TextureBlob> blobs = texture_blobs(start, entry.size);
  require(!blobs.empty(), "the bundle has no TXCB blob, which would hold the pixels");
  const std::string id = place_.game_folder ? std::to_string(game_path_hash(*place_.game_folder, name)) : "";

  for (size_t index = 0; index < blobs.size(); ++index) {
    report_damage(findings_, name, [&] {
      locator_.clear();
      entry.write_to(locator_);
      const TextureHeader header = read_texture_blob(blobs[index], locator_);

      FoundTexture found = describe(name);
      const std::string numbered = index == 0 ? "" : fmt::format("{}.{}", found.name, index);
      if (index > 0) found.name = numbered;
      found.info = header.info;
      found.family = &family();
      found.locator = locator_.written();
      found.game = "forza";
      found.id = id;
      found.guid = header.guid;
      found.tier = index == 0 ? quality_tier(name) : 0;
      found.notes = notes_for(header);
      findings_.texture(found);
    });
  }
}

}  // namespace mipfs::forza
