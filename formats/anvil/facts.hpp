#pragma once

#include <string>
#include <vector>

#include "formats/anvil/block_source.hpp"
#include "formats/findings.hpp"

// What the scan of one file knows of a record. Only the link, which sees all files, can tell whether a
// patch replaces it and where its other levels are.
namespace mipfs::anvil {

struct TextureMap {
  TextureInfo info{};
  std::vector<uint64_t> mip_ids{};  ///< the CompiledMips that hold the first levels
  Extent pixels{};                  ///< the other levels
  bool lower_levels_omitted = false;
};

struct CompiledMip {
  uint64_t parent = 0;
  uint32_t level = 0;
  Extent pixels{};
};

enum class Kind : uint8_t { texture_map, compiled_mip };

struct Fact {
  Kind kind = Kind::texture_map;
  const Game* game = nullptr;
  bool in_forge = false;
  bool leads_entry = true;
  uint64_t id = 0;
  std::string name{};

  /// Why the record cannot be read. If this is empty, the member that `kind` names is set.
  std::string damage{};
  TextureMap map{};
  CompiledMip mip{};

  /// The name, or the id for a record without one.
  std::string label() const;

  void give_to(Findings& findings) const;
  static Fact parse(Bytes bytes);
};

/// An id as the catalog shows it.
std::string id_text(uint64_t id);

}  // namespace mipfs::anvil
