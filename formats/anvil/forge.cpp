#include "formats/anvil/forge.hpp"

#include <algorithm>
#include <atomic>
#include <unordered_set>

#include "formats/anvil/entry.hpp"
#include "formats/anvil/payload.hpp"

namespace mipfs::anvil {
namespace {

constexpr std::string_view forge_magic{"scimitar\0", 9};
constexpr size_t max_table_sets = 65536;

/// Read at a time while looking for an entry that names the game. The first nearly always does.
constexpr uint64_t rows_to_probe = 64;

struct TableSet {
  uint64_t rows;
  uint64_t index_at;
  uint64_t names_at;
};

class Tables {
 public:
  /// Damage to the chain of table sets is a problem row, and the sets before it are kept.
  Tables(const ByteSource& file, Findings& findings) : file_(file) {
    const SharedBytes header = file.view(0, forge_magic.size() + 12);
    require(starts_forge(header.bytes()), "the forge does not start with \"scimitar\"");
    Cursor in = Cursor(header.bytes(), "the forge header").at(forge_magic.size());
    const uint32_t version = in.u32();
    const auto generation = std::ranges::find(generations(), version, &Generation::forge_version);
    require(generation != generations().end(), "forge version {} belongs to no supported Anvil game",
            version);
    generation_ = &*generation;

    const SharedBytes archive = file.view(in.u64(), generation_->first_set_at + 8U);
    const Cursor fields(archive.bytes(), "the archive header");
    report_damage(findings, "",
                  [&] { read_chain(fields.at(generation_->first_set_at).u64(), fields.at(0).u32()); });
  }

  const Generation& generation() const { return *generation_; }
  const std::vector<TableSet>& sets() const { return sets_; }

  /// Calls `visit(entry)` for the ordinary entries among these rows.
  template <typename Visit>
  void for_rows(const TableSet& set, uint64_t begin, uint64_t end, const Visit& visit) const {
    const size_t name_row = generation_->name_row_bytes;
    const SharedBytes index = file_.view(set.index_at + begin * index_row(), (end - begin) * index_row());
    const SharedBytes names = file_.view(set.names_at + begin * name_row, (end - begin) * name_row);
    Cursor in(index.bytes(), "the index table");
    for (const uint8_t* row = names.begin(); row != names.end(); row += name_row) {
      const uint64_t offset = in.u64();
      const uint64_t id = read_number(in, generation_->id_bytes);
      const uint32_t size = in.u32();
      if (std::ranges::count(generation_->reserved_ids, id) != 0) continue;
      const std::string_view name = as_text({row + 44, 128});
      const Listing listing{id, name.substr(0, name.find('\0')), load<uint32_t>(row + 16)};
      visit(Entry{offset, size, &listing});
    }
  }

 private:
  size_t index_row() const { return 12U + generation_->id_bytes; }

  void read_chain(uint64_t at, uint32_t declared_rows) {
    const uint64_t name_row = generation_->name_row_bytes;
    std::unordered_set<uint64_t> seen;
    uint64_t rows = 0;
    while (at != UINT64_MAX) {
      require(seen.insert(at).second, "the chain of table sets loops back to the one at {}", at);
      require(seen.size() <= max_table_sets, "the forge has over {} table sets", max_table_sets);
      require(fits(at, 48, file_.size()), "the forge ends at {}, before the table set at {}", file_.size(),
              at);
      const SharedBytes bytes = file_.view(at, 48);
      const Cursor in(bytes.bytes(), "the table set");
      const TableSet set{in.at(0).u32(), in.at(8).u64(), in.at(32).u64()};
      at = in.at(16).u64();
      if (set.rows == 0) continue;
      rows += set.rows;
      require(fits(set.index_at, set.rows * index_row(), file_.size()) &&
                  fits(set.names_at, set.rows * name_row, file_.size()) && rows * name_row <= file_.size(),
              "the forge ends at {}, inside the tables of {} rows at {} and {}", file_.size(), set.rows,
              set.index_at, set.names_at);
      sets_.push_back(set);
    }
    require(rows >= declared_rows, "the tables hold {} of the forge's {} entries", rows, declared_rows);
  }

  const ByteSource& file_;
  const Generation* generation_ = nullptr;
  std::vector<TableSet> sets_;
};

/// The forge's version leaves the game open, so its first intact entry decides. Null for a forge of streamed
/// sounds, whose entries are not blocks.
const Game* find_game(const Tables& tables, const ByteSource& file) {
  const uint64_t prefix = tables.generation().entry_prefix_bytes;
  const Game* game = nullptr;
  std::string refusal;
  const auto probe = [&](const Entry& entry) {
    if (game != nullptr) return;
    try {
      require(fits(entry.offset, prefix + entry.size, file.size()),
              "the forge ends at {}, inside the entry at {}", file.size(), entry.offset);
      const SharedBytes head = file.view(entry.offset + prefix, std::min(entry.size, block_header_bytes));
      if (starts_block(head.bytes()) || kind_of_class(entry.listing->record_class)) {
        game = &game_of_block(head.bytes(), &tables.generation());
      }
    } catch (const FormatError& error) {
      if (refusal.empty()) refusal = error.what();
    }
  };
  for (const TableSet& set : tables.sets()) {
    for (uint64_t row = 0; row < set.rows && game == nullptr; row += rows_to_probe) {
      tables.for_rows(set, row, std::min(set.rows, row + rows_to_probe), probe);
    }
  }
  if (game == nullptr && !refusal.empty()) throw FormatError(refusal);
  return game;
}

void scan_listed_entry(const EntryScan& scan, const Entry& entry) {
  const Listing& listing = *entry.listing;
  try {
    scan_entry(scan, entry);
  } catch (const FormatError& error) {
    const std::optional<Kind> kind = kind_of_class(listing.record_class);
    // As a fact, the damaged record still replaces what it would have replaced.
    Fact fact{.game = &scan.game, .in_forge = true, .id = listing.id, .name = std::string(listing.name)};
    fact.damage = error.what();
    if (kind) {
      fact.kind = *kind;
      fact.give_to(scan.findings);
    } else {
      scan.findings.problem(fact.label(), fmt::format("the entry may hold textures, but {}", fact.damage));
    }
  }
}

}  // namespace

bool starts_forge(Bytes head) { return as_text(head).starts_with(forge_magic); }

void scan_forge(Scan& scan) {
  const SourcePtr file = scan.storage().file(scan.file_id());
  const Tables tables(*file, scan.findings());
  const Game* game = find_game(tables, *file);
  if (game == nullptr) return;

  const bool checksums = scan.storage().verifies_checksums();
  // Rows that all point at one large entry would otherwise make a small file take hours.
  std::atomic<uint64_t> bytes_claimed = 0;
  for (const TableSet& set : tables.sets()) {
    scan.in_parallel(set.rows, [&](size_t begin, size_t end, Findings& findings) {
      const EntryScan entry_scan{file, *game, checksums, findings};
      tables.for_rows(set, begin, end, [&](const Entry& entry) {
        if (game->one_record_entries && !kind_of_class(entry.listing->record_class)) return;
        if (fits(entry.offset, entry.size, file->size())) {
          require((bytes_claimed += entry.size) / 4 <= file->size(),
                  "the entries overlap: together they are over four times as large as the forge");
        }
        scan_listed_entry(entry_scan, entry);
      });
    });
  }
}

}  // namespace mipfs::anvil
