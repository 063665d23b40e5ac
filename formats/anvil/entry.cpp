#include "formats/anvil/entry.hpp"

#include <algorithm>

#include "formats/anvil/payload.hpp"

namespace mipfs::anvil {
namespace {

constexpr size_t record_header_bytes = 12;
constexpr uint32_t max_name_bytes = 1024;
/// 65,535 rows with a few dozen links each. Mod tools append more, which is not needed.
constexpr uint64_t max_directory_bytes = 4 << 20;

/// The entry's blocks. The first bytes are fetched at once, since the headers there are read in small steps.
SourcePtr open_blocks(const EntryScan& scan, const Entry& entry, uint64_t prefix) {
  const uint64_t size = prefix + entry.size;
  require(fits(entry.offset, size, scan.file->size()), "the file ends at {}, inside the {} bytes at {}",
          scan.file->size(), size, entry.offset);
  ByteVector start(std::min<uint64_t>(size, prefix + 512));
  scan.file->read(entry.offset, start);
  if (prefix != 0) {
    Cursor in(start, "the FILEDATA header");
    require(in.text(8) == "FILEDATA" && in.seek(391).u32() == entry.listing->id && in.u32() == entry.size,
            "the FILEDATA header does not repeat the entry's id and size");
  }
  const uint64_t fetched = start.size();
  return join({{memory_source(std::move(start)), prefix, fetched - prefix},
               {scan.file, entry.offset + fetched, size - fetched}});
}

struct DirectoryRow {
  uint64_t id;
  uint32_t size;
};

std::vector<DirectoryRow> read_directory(const ByteSource& block, const Generation& generation) {
  const SharedBytes bytes = block.view(0, std::min(block.size(), max_directory_bytes));
  Cursor in(bytes.bytes(), "the directory");
  std::vector<DirectoryRow> rows;
  for (uint32_t count = in.u16(); count > 0; --count) {
    rows.push_back({read_number(in, generation.id_bytes), in.u32()});
    if (generation.directory_links) in.skip(2 * uint64_t{in.u16()});
  }
  return rows;
}

/// Reads the name into `fact`, and checks that the payload is that of the record which `fact` describes.
Region open_payload(const Region& record, Fact& fact) {
  const SharedBytes header = record.view(0, record_header_bytes);
  Cursor in(header.bytes(), "the record header");
  const uint32_t record_class = in.u32();
  require(kind_of_class(record_class) == fact.kind, "the record's class {:08X} is not that in the name table",
          record_class);
  const uint32_t payload_size = in.u32();
  const uint32_t name_size = in.u32();
  require(name_size <= max_name_bytes, "a name of {} bytes is past the limit of {}", name_size,
          max_name_bytes);
  fact.name = as_text(record.view(record_header_bytes, name_size).bytes());

  uint64_t at = record_header_bytes + name_size;
  const uint8_t form = *record.view(at, 1).data();
  require(form <= 1, "the record's extra header starts with {}, not 0 or 1", form);
  at += form == 0 ? 1 : 8 + 12 * uint64_t{load<uint32_t>(record.view(at + 4, 4).data())};
  require(at + payload_size == record.size(), "the record has {} bytes, but the directory gives it {}",
          at + payload_size, record.size());

  const Region payload = record.part(at, payload_size);
  const Generation& generation = *fact.game->generation;
  const auto start =
      read_payload_start(payload.view(0, generation.payload_start_bytes()).bytes(), generation);
  require(start && start->kind == fact.kind && start->id == fact.id,
          "the payload does not repeat the record's class and its id {}", id_text(fact.id));
  return payload;
}

/// A CompiledMip's head shares a chunk with pixels, so it is dear to decode, and all it adds is where they
/// start. If the listed name leaves a whole number of pages for the image, that is settled without it.
std::optional<Region> listed_mip_payload(const Region& record, const Listing& listing) {
  const uint64_t at = record_header_bytes + listing.name.size() + 1;
  const uint64_t overhead = at + mip_head_bytes + mip_tail_bytes;
  if (record.size() <= overhead || (record.size() - overhead) % 4096 != 0) return std::nullopt;
  return record.part(at, record.size() - at);
}

void read_record(const Region& record, const Listing* listing, Fact& fact) {
  if (fact.kind == Kind::texture_map) {
    fact.map = read_texture_map(open_payload(record, fact), *fact.game);
    return;
  }
  require(fact.game->map.mip_list_at != 0, "{} has no CompiledMips", fact.game->name);
  const auto payload = listing != nullptr ? listed_mip_payload(record, *listing) : std::nullopt;
  fact.mip = payload ? read_compiled_mip_tail(*payload) : read_compiled_mip(open_payload(record, fact));
}

/// `listing` is given if it has the record's class. Throws only if the class cannot be read.
void scan_record(const EntryScan& scan, const Region& record, const Listing* listing, Fact fact) {
  const auto kind =
      kind_of_class(listing != nullptr ? listing->record_class : load<uint32_t>(record.view(0, 4).data()));
  if (!kind) return;
  fact.kind = *kind;
  if (listing != nullptr) fact.name = listing->name;
  try {
    read_record(record, listing, fact);
  } catch (const FormatError& error) {
    fact.damage = error.what();
  }
  fact.give_to(scan.findings);
}

}  // namespace

void scan_entry(const EntryScan& scan, const Entry& entry) {
  const Generation& generation = *scan.game.generation;
  const uint64_t prefix = entry.listing ? generation.entry_prefix_bytes : 0;
  const SourcePtr blocks = open_blocks(scan, entry, prefix);
  const BlockScanner directory(*blocks, 0, scan.game, scan.checksums);
  const std::vector<DirectoryRow> rows = read_directory(directory, generation);

  const Listing* first = entry.listing && entry.listing->record_class != 0 ? entry.listing : nullptr;
  if (first != nullptr && rows.size() == 1 && !kind_of_class(first->record_class)) return;
  require(first == nullptr || !rows.empty(), "the directory lists no record");

  const BlockScanner records(*blocks, directory.stored_end(), scan.game, scan.checksums);
  uint64_t total = 0;
  for (const DirectoryRow& row : rows) total += row.size;
  require(total == records.size(), "the directory's records add up to {} bytes, but their block holds {}",
          total, records.size());

  Extent extent{&scan.game, entry.offset + prefix + directory.stored_end()};
  size_t unread = 0;
  std::string first_reason;
  for (const DirectoryRow& row : rows) {
    extent = extent.part(extent.size, row.size);
    const bool leads = &row == rows.data();
    try {
      scan_record(
          scan, {records, extent}, leads ? first : nullptr,
          {.game = &scan.game, .in_forge = entry.listing != nullptr, .leads_entry = leads, .id = row.id});
    } catch (const FormatError& error) {
      if (unread++ == 0) first_reason = error.what();
    }
  }
  if (unread == 0) return;
  scan.findings.problem(entry.listing ? entry.listing->name : "",
                        fmt::format("{} of {} records cannot be read, and may be textures: {}", unread,
                                    rows.size(), first_reason));
}

}  // namespace mipfs::anvil
