#include "formats/anvil/loose.hpp"

#include <algorithm>
#include <array>

#include "formats/anvil/entry.hpp"
#include "formats/anvil/names.hpp"
#include "formats/anvil/payload.hpp"
#include "formats/core/text.hpp"

namespace mipfs::anvil {
namespace {

/// The last two are the classes in decimal.
constexpr auto record_extensions =
    std::to_array<std::string_view>({".TextureMap", ".CompiledMip", ".2729961751", ".491489187"});

bool named_like_record(std::string_view path) {
  return std::ranges::any_of(record_extensions, [&](std::string_view extension) {
    return ends_with_ignoring_case(path, extension);
  });
}

struct LooseRecord {
  const Generation* generation;
  size_t payload_at;
  PayloadStart start;
};

/// The payload follows an extra header of one zero byte, which some tools leave out.
std::optional<LooseRecord> find_payload(Bytes head) {
  for (const size_t at : {1U, 0U}) {
    if (head.empty() || (at == 1 && head[0] != 0)) continue;
    for (const Generation& generation : generations()) {
      if (const auto start = read_payload_start(head.subspan(at), generation))
        return {{&generation, at, *start}};
    }
  }
  return std::nullopt;
}

/// Nothing names the game, so each that fits the record's start is tried in turn.
void read_record(const Region& payload, const Generation& generation, Fact& fact) {
  fact.damage = "the record has the layout of no supported Anvil game";
  for (const Game& game : games()) {
    const bool is_map = fact.kind == Kind::texture_map;
    if (game.generation != &generation) continue;
    if (is_map ? !has_layout_of(payload, game) : game.map.mip_list_at == 0) continue;
    try {
      if (is_map) {
        fact.map = read_texture_map(payload, game);
      } else {
        fact.mip = read_compiled_mip(payload);
      }
      fact.game = &game;
      fact.damage.clear();
      return;
    } catch (const FormatError& error) {
      fact.damage = error.what();
    }
  }
}

}  // namespace

bool claims_loose_file(std::string_view path, Bytes head) {
  return starts_block(head) || find_payload(head) || named_like_record(path) ||
         (ends_with_ignoring_case(path, ".data") && parse_loose_name(path).number);
}

void scan_loose_file(Scan& scan, Bytes head) {
  const ByteSource& file = scan.file();
  require(file.size() <= UINT32_MAX, "{} bytes are more than an Anvil entry holds", file.size());
  if (const auto record = find_payload(head)) {
    Fact fact{.kind = record->start.kind,
              .game = &games().front(),  // until `read_record` finds it
              .id = record->start.id,
              .name = std::string(parse_loose_name(scan.path()).name)};
    read_record({file, {.offset = record->payload_at, .size = file.size() - record->payload_at}},
                *record->generation, fact);
    fact.give_to(scan.findings());
    return;
  }
  require(starts_block(head) || !named_like_record(scan.path()),
          "the file starts like neither a TextureMap nor a CompiledMip");
  Storage& storage = scan.storage();
  scan_entry({storage.file(scan.file_id()), game_of_block(head, nullptr), storage.verifies_checksums(),
              scan.findings()},
             {.size = file.size()});
}

}  // namespace mipfs::anvil
