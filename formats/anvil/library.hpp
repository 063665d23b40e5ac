#pragma once

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "formats/anvil/facts.hpp"
#include "formats/family.hpp"

namespace mipfs::anvil {

/// Files among which an id means one thing: an install's forges, or the loose files in or below a folder.
struct Scope {
  std::string_view path;
  const Game* game = nullptr;  ///< of the install; null for loose files

  auto operator<=>(const Scope&) const = default;
};

/// What a file's path means for the records in it.
struct Place {
  const LinkedFile* file;
  std::string_view folder;  ///< where its textures are shown
  uint64_t priority;
  uint32_t rank;  ///< by name, which settles ties
  // Indices of scopes.
  uint32_t rivals;              ///< whose TextureMaps may replace its own
  std::vector<uint32_t> reach;  ///< where it looks for CompiledMips and offers its own, the nearest first
};

/// One of the copies of a record.
struct Copy {
  Fact fact;
  const Place* place;
  size_t position;  ///< among the facts of its file, which are in the order of their rows
};

/// The records of all files, ranked by the rules for patches and duplicates.
class Library {
 public:
  /// The files must outlive it.
  explicit Library(std::span<const LinkedFile> files);

  /// For each TextureMap, its copies that no patch replaces, the preferred one first.
  std::vector<std::span<const Copy>> texture_maps() const;

  std::span<const Copy> compiled_mips() const { return mips_; }

  /// The CompiledMip that this id means to a texture in `place`, or null.
  const Copy* find_mip(const Place& place, uint64_t id) const;

 private:
  Place place_of(const LinkedFile& file, const Fact& first);
  uint32_t index_of(const Scope& scope);
  void rank_places();

  struct Offer {
    uint32_t scope;
    uint64_t id;
    const Copy* mip;
  };

  std::map<Scope, uint32_t> scopes_;
  std::vector<Place> places_;
  std::vector<Copy> maps_;
  std::vector<Copy> mips_;
  std::vector<Offer> offers_;  ///< by scope and id, the preferred one first
};

}  // namespace mipfs::anvil
