#include "formats/forza/game_path.hpp"

#include <algorithm>

#include "formats/codecs/checksum.hpp"
#include "formats/core/text.hpp"

namespace mipfs::forza {
namespace {

constexpr std::string_view media = "/media/";
constexpr size_t tier_suffix_size = std::string_view("_quality1.pb").size();

/// The older games lay `Cars_pri_2.zip` over `Cars.zip`.
std::string_view without_priority(std::string_view archive) {
  const std::string_view rest = archive.substr(0, archive.find_last_not_of("0123456789") + 1);
  constexpr std::string_view mark = "_pri_";
  const bool has_priority = rest.size() < archive.size() && ends_with_ignoring_case(rest, mark);
  return has_priority ? rest.substr(0, rest.size() - mark.size()) : archive;
}

/// Forza Motorsport lays these two folders over each other to make its `media`.
std::string_view without_layer(std::string_view below_media) {
  for (const std::string_view layer : {"base/", "pcfamily/"}) {
    if (starts_with_ignoring_case(below_media, layer)) return below_media.substr(layer.size());
  }
  return below_media;
}

}  // namespace

GameFolder::GameFolder(std::string_view root, std::string_view path) : path_(path) {
  if (const size_t at = ("/" + ascii_lower(path)).rfind(media); at != std::string::npos) {
    media_in_tree_ = path.substr(0, at + media.size() - 2);
    below_media_ = path.substr(at + media.size() - 1);
    return;
  }
  // Linux mounts removable disks under /media or /run/media, which are no game's.
  const std::string above = std::string(root) + "/";
  const size_t at = ascii_lower(above).rfind(media);
  if (at == std::string::npos || at == 0 || above.substr(0, at) == "/run") return;
  below_media_ = above.substr(at + media.size()).append(path);
}

Place GameFolder::loose_place() const {
  Place place{std::string(parent_of(path_)), {}};
  if (below_media_) place.game_folder = parent_of(without_layer(*below_media_));
  return place;
}

Place GameFolder::zip_place() const {
  Place place = unnamed_place();
  if (below_media_) place.game_folder = without_priority(without_extension(without_layer(*below_media_)));
  return place;
}

Place GameFolder::media_place() const { return {media_in_tree_, ""}; }

Place GameFolder::unnamed_place() const { return {std::string(without_extension(path_)), {}}; }

uint8_t quality_tier(std::string_view entry) {
  if (entry.size() <= tier_suffix_size || !ends_with_ignoring_case(entry, ".pb")) return 0;
  const std::string_view suffix = entry.substr(entry.size() - tier_suffix_size);
  const char digit = suffix[8];
  const bool is_tier = starts_with_ignoring_case(suffix, "_quality") && digit >= '1' && digit <= '9';
  return is_tier ? static_cast<uint8_t>(digit - '0') : 0;
}

uint32_t game_path_hash(std::string_view game_folder, std::string_view entry) {
  std::string path;
  path.reserve(game_folder.size() + entry.size() + 16);
  path.append("game:/media/").append(game_folder).append(game_folder.empty() ? "" : "/").append(entry);
  if (quality_tier(entry) != 0) path.replace(path.size() - tier_suffix_size, tier_suffix_size, ".swatchbin");
  for (char& c : path) c = c == '/' ? '\\' : ascii_lower(c);
  return crc32_of(bytes_of(path));
}

}  // namespace mipfs::forza
