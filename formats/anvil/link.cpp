#include "formats/anvil/link.hpp"

#include <unordered_set>

#include "formats/anvil/library.hpp"
#include "formats/anvil/locator.hpp"
#include "formats/codecs/checksum.hpp"

namespace mipfs::anvil {
namespace {

void report(const Copy& copy, std::string_view reason) {
  copy.place->file->findings->problem(copy.fact.label(), reason);
}

void add_note(std::string& notes, std::string_view note) {
  notes.append(notes.empty() ? "" : ",").append(note);
}

bool names_its_place(const CompiledMip& mip, const Fact& texture, uint32_t level) {
  return mip.parent == texture.id && mip.level == level;
}

/// Why `found` cannot be this level of the texture. Empty if it can.
std::string objection_to(const Copy* found, const Fact& texture, uint32_t level) {
  if (found == nullptr) return "is missing";
  if (!found->fact.damage.empty())
    return fmt::format("in {} is damaged: {}", found->place->file->path, found->fact.damage);
  const CompiledMip& mip = found->fact.mip;
  const uint64_t size = texture.map.info.level_bytes(level) * texture.map.info.layers;
  if (mip.pixels.size != size) return fmt::format("has {} bytes of pixels, not {}", mip.pixels.size, size);
  if (names_its_place(mip, texture, level) || texture.game->mods_copy_mips) return {};
  return fmt::format("says that it is level {} of {}", mip.level, id_text(mip.parent));
}

TextureInfo without_top_levels(TextureInfo info, uint32_t count) {
  info.width = info.level_width(count);
  info.height = info.level_height(count);
  info.depth = info.level_depth(count);
  info.mips -= count;
  return info;
}

/// Equal for two copies of a TextureMap that count as the same texture.
uint64_t identity_of(const Fact& fact) {
  if (!fact.game->reuses_ids) return fact.id;
  const TextureInfo& info = fact.map.info;
  ByteWriter header;
  header.u8(static_cast<uint8_t>(info.dxgi)).u32(info.width).u32(info.height).u32(info.mips).u32(info.layers);
  return hash_of(header.text(fact.name).written(), fact.id);
}

void show(const Copy& copy, const Library& library, const Family& family) {
  const Fact& fact = copy.fact;
  const TextureMap& map = fact.map;
  Locator locator{fact.game->layer_order, {{copy.place->file->id, map.pixels}}};
  bool borrows_mips = false;

  // A chain can have no gap, so it grows upwards from the TextureMap's own levels.
  auto top = static_cast<uint32_t>(map.mip_ids.size());
  for (; top > 0; --top) {
    const uint32_t level = top - 1;
    const Copy* mip = library.find_mip(*copy.place, map.mip_ids[level]);
    if (const std::string objection = objection_to(mip, fact, level); !objection.empty()) {
      report(copy, fmt::format(
                       "the CompiledMip {} of level {} {}; {}", id_text(map.mip_ids[level]), level, objection,
                       top == map.info.mips ? "no level is left to show"
                                            : fmt::format("the texture is shown from level {}", top)));
      break;
    }
    borrows_mips |= !names_its_place(mip->fact.mip, fact, level);
    locator.pieces.insert(locator.pieces.begin(), {mip->place->file->id, mip->fact.mip.pixels});
  }
  if (top == map.info.mips) return;

  std::string notes;
  if (top > 0) add_note(notes, "top-levels-missing");
  if (map.lower_levels_omitted) add_note(notes, "lower-levels-omitted");
  if (borrows_mips) add_note(notes, "mip-parent-differs");
  copy.place->file->findings->texture({.folder = copy.place->folder,
                                       .name = fact.label(),
                                       .info = without_top_levels(map.info, top),
                                       .identity = identity_of(fact),
                                       .family = &family,
                                       .locator = locator.bytes(),
                                       .game = fact.game->name,
                                       .id = id_text(fact.id),
                                       .notes = notes});
}

/// In a forge, a CompiledMip that nothing uses is a patch's leftover. A loose one is there to be looked at.
void report_orphans(const Library& library, const std::unordered_set<uint64_t>& wanted) {
  for (const Copy& copy : library.compiled_mips()) {
    const Fact& fact = copy.fact;
    if (fact.in_forge || wanted.contains(fact.id)) continue;
    report(copy, !fact.damage.empty()
                     ? fact.damage
                     : fmt::format("a CompiledMip has no size or format of its own, and no shown "
                                   "TextureMap lists this one: it is level {} of {}",
                                   fact.mip.level, id_text(fact.mip.parent)));
  }
}

}  // namespace

void link_files(std::span<const LinkedFile> files, const Family& family) {
  const Library library(files);
  std::unordered_set<uint64_t> wanted_loose_mips;
  for (const std::span<const Copy> copies : library.texture_maps()) {
    std::unordered_set<uint64_t> shown;
    std::unordered_set<std::string_view> reported;
    for (const Copy& copy : copies) {
      const Fact& fact = copy.fact;
      if (!fact.damage.empty()) {
        if (reported.insert(fact.damage).second) report(copy, fact.damage);
      } else if (shown.insert(identity_of(fact)).second) {
        show(copy, library, family);
        if (!fact.in_forge) wanted_loose_mips.insert(fact.map.mip_ids.begin(), fact.map.mip_ids.end());
      }
    }
  }
  report_orphans(library, wanted_loose_mips);
}

}  // namespace mipfs::anvil
