#include "formats/anvil/library.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "formats/anvil/names.hpp"
#include "formats/core/text.hpp"

namespace mipfs::anvil {
namespace {

/// The least is preferred.
auto preference(const Copy& copy) {
  return std::tuple(~copy.place->priority, !copy.fact.damage.empty(), !copy.fact.leads_entry,
                    copy.place->rank, copy.position);
}

auto identity(const Copy& copy) { return std::pair(copy.place->rivals, copy.fact.id); }

}  // namespace

Library::Library(std::span<const LinkedFile> files) {
  places_.reserve(files.size());  // copies point at them
  for (const LinkedFile& file : files) {
    const Place* place = nullptr;
    report_damage(*file.findings, "", [&] {
      for (size_t position = 0; position < file.facts.size(); ++position) {
        Fact fact = Fact::parse(file.facts[position]);
        if (place == nullptr) place = &places_.emplace_back(place_of(file, fact));
        (fact.kind == Kind::texture_map ? maps_ : mips_).push_back({std::move(fact), place, position});
      }
    });
  }
  rank_places();
  std::ranges::sort(maps_, [](const Copy& a, const Copy& b) {
    return identity(a) != identity(b) ? identity(a) < identity(b) : preference(a) < preference(b);
  });

  for (const Copy& mip : mips_) {
    for (const uint32_t scope : mip.place->reach) offers_.push_back({scope, mip.fact.id, &mip});
  }
  std::ranges::sort(offers_, [](const Offer& a, const Offer& b) {
    if (a.scope != b.scope || a.id != b.id) return std::tie(a.scope, a.id) < std::tie(b.scope, b.id);
    return preference(*a.mip) < preference(*b.mip);
  });
}

Place Library::place_of(const LinkedFile& file, const Fact& first) {
  if (first.in_forge) {
    const ForgeName name = parse_forge_name(file.path);
    const uint32_t install = index_of({name.install, first.game});
    return {&file, name.base, name.priority, 0, install, {install}};
  }
  // The tool that repacks a folder keeps the lowest number. A file that it did not name has no rival.
  const std::optional<uint64_t> number = parse_loose_name(file.path).number;
  const std::string_view folder = parent_of(file.path);
  Place place{&file, folder, number ? ~*number : 0, 0, index_of({number ? folder : file.path}), {}};
  for (std::string_view above = file.path; !above.empty();) {
    above = parent_of(above);
    place.reach.push_back(index_of({above}));
  }
  return place;
}

uint32_t Library::index_of(const Scope& scope) {
  return scopes_.try_emplace(scope, static_cast<uint32_t>(scopes_.size())).first->second;
}

void Library::rank_places() {
  std::vector<Place*> sorted;
  sorted.reserve(places_.size());
  for (Place& place : places_) sorted.push_back(&place);
  std::set<std::string_view> bases;
  for (const Place& place : places_) {
    if (place.priority == 0) bases.insert(place.folder);
  }
  // Modders keep copies such as "Copy of DataPC", "DataPC_old_patch_01" and "DataPC_patch_01 - Copy".
  // An unpacked entry is a folder, which has the number that its file had.
  std::ranges::sort(sorted, {}, [&](const Place* place) {
    const std::string_view path = place->file->path;
    const bool is_forge = named_like_forge(path);
    return std::tuple(is_forge && !named_as_shipped(path), is_forge && !bases.contains(place->folder),
                      parse_loose_name(parent_of(path)).number.value_or(UINT64_MAX), stem_of(path), path);
  });
  for (uint32_t rank = 0; Place * place : sorted) place->rank = rank++;
}

std::vector<std::span<const Copy>> Library::texture_maps() const {
  std::vector<std::span<const Copy>> groups;
  for (auto first = maps_.begin(); first != maps_.end();) {
    const auto end =
        std::find_if(first, maps_.end(), [&](const Copy& c) { return identity(c) != identity(*first); });
    const auto replaced =
        std::find_if(first, end, [&](const Copy& c) { return c.place->priority != first->place->priority; });
    groups.emplace_back(first, replaced);
    first = end;
  }
  return groups;
}

const Copy* Library::find_mip(const Place& place, uint64_t id) const {
  for (const uint32_t scope : place.reach) {
    const auto key = [](const Offer& offer) { return std::pair(offer.scope, offer.id); };
    const auto found = std::ranges::lower_bound(offers_, std::pair(scope, id), {}, key);
    if (found != offers_.end() && key(*found) == std::pair(scope, id)) return found->mip;
  }
  return nullptr;
}

}  // namespace mipfs::anvil
