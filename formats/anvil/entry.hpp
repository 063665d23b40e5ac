#pragma once

#include "formats/anvil/games.hpp"
#include "formats/core/storage.hpp"
#include "formats/findings.hpp"

namespace mipfs::anvil {

/// What a forge's tables say of an entry. Its name and class are those of the first record.
struct Listing {
  uint64_t id = 0;
  std::string_view name{};
  uint32_t record_class = 0;  ///< 0 if the table does not say
};

/// A block with a directory, then a block with the records that it lists.
struct Entry {
  uint64_t offset = 0;
  uint64_t size = 0;
  const Listing* listing = nullptr;  ///< null for an entry that is a file of its own
};

struct EntryScan {
  SourcePtr file;
  const Game& game;
  bool checksums;
  Findings& findings;
};

/// Gives a fact for each TextureMap and CompiledMip in the entry, the damaged ones too.
/// Throws a `FormatError` if it cannot tell where the records are.
void scan_entry(const EntryScan& scan, const Entry& entry);

}  // namespace mipfs::anvil
