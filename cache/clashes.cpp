#include "cache/clashes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "cache/safe_text.hpp"
#include "formats/codecs/checksum.hpp"

namespace mipfs {
namespace {

/// Equal for names that may clash. A texture `a` is the file `a.png` in one view and the folder `a` in
/// another, so the views' extensions do not count.
class ClashKey {
 public:
  uint64_t operator()(std::string_view name) {
    folded_.clear();
    append_folded(folded_, name);
    std::string_view key = folded_;
    while (key.ends_with(".dds") || key.ends_with(".png") || key.ends_with(".exr")) key.remove_suffix(4);
    return hash_of(key);
  }

 private:
  std::string folded_;
};

}  // namespace

void mark_lower_tiers(std::span<PlacedTexture> textures) {
  ClashKey key_of;
  const auto picture = [&](const PlacedTexture& t) { return key_of(t.name.substr(0, t.name.rfind('_'))); };
  std::unordered_map<uint64_t, uint8_t> best;
  for (const PlacedTexture& texture : textures) {
    if (texture.tier == 0) continue;
    uint8_t& tier = best[picture(texture)];
    tier = std::max(tier, texture.tier);
  }
  for (PlacedTexture& texture : textures)
    texture.outranked = texture.tier != 0 && texture.tier < best[picture(texture)];
}

void settle_clashes(std::span<PlacedTexture> textures, std::span<const std::string_view> subfolders,
                    std::deque<std::string>& new_names) {
  struct Keyed {
    uint64_t key;
    PlacedTexture* texture;  ///< null for a subfolder
  };
  ClashKey key_of;
  std::vector<Keyed> all;
  all.reserve(textures.size() + subfolders.size());
  for (PlacedTexture& texture : textures) all.push_back({key_of(texture.name), &texture});
  for (const std::string_view name : subfolders) all.push_back({key_of(name), nullptr});
  std::ranges::sort(all, {}, &Keyed::key);

  std::vector<Keyed> clashing;
  for (size_t at = 0; at < all.size(); ++at) {
    const bool shared =
        (at > 0 && all[at - 1].key == all[at].key) || (at + 1 < all.size() && all[at + 1].key == all[at].key);
    if (shared && all[at].texture != nullptr) clashing.push_back(all[at]);
  }
  if (clashing.empty()) return;
  std::ranges::sort(clashing, {}, [](const Keyed& k) {
    return std::tuple(k.key, k.texture->identity, k.texture->name, k.texture->row.record);
  });

  std::unordered_set<uint64_t> taken;
  for (const Keyed& keyed : all) taken.insert(keyed.key);
  // Where even identities are equal, as for one name twice in a zip, a count follows.
  std::unordered_map<uint64_t, unsigned> counts;
  for (const Keyed& keyed : clashing) {
    PlacedTexture& texture = *keyed.texture;
    const std::string suffixed = fmt::format("{}~{:08x}", texture.name, texture.identity);
    std::string& name = new_names.emplace_back(suffixed);
    while (!taken.insert(key_of(name)).second)
      name = fmt::format("{}-{}", suffixed, ++counts[key_of(suffixed)] + 1);
    texture.name = name;
    texture.renamed = true;
  }
}

}  // namespace mipfs
