#include "formats/anvil/names.hpp"

#include <algorithm>
#include <charconv>

#include "formats/core/text.hpp"

namespace mipfs::anvil {
namespace {

bool named_like_dlc(std::string_view folder) {
  return starts_with_ignoring_case(file_name_of(folder), "dlc_");
}

/// The run of digits that starts `text`, if there is one. Larger numbers count as the largest of 32 bits.
std::optional<uint64_t> leading_number(std::string_view text) {
  uint32_t number = UINT32_MAX;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), number);
  return result.ec == std::errc::invalid_argument ? std::nullopt : std::optional<uint64_t>(number);
}

}  // namespace

bool named_like_forge(std::string_view path) { return ends_with_ignoring_case(path, ".forge"); }

bool named_as_shipped(std::string_view path) {
  return starts_with_ignoring_case(file_name_of(path), "DataPC");
}

void prune_beside_forges(std::span<FolderEntry> entries) {
  const auto is_forge = [](const FolderEntry& entry) {
    return !entry.is_folder && named_like_forge(entry.name);
  };
  // A folder of downloads may hold a patch or a stray forge beside other games' files.
  const auto marks_install = [&](const FolderEntry& entry) {
    return is_forge(entry) && named_as_shipped(entry.name) && parse_forge_name(entry.name).priority == 0;
  };
  if (std::ranges::none_of(entries, marks_install)) return;
  for (FolderEntry& entry : entries) {
    if (!is_forge(entry) && !(entry.is_folder && named_like_dlc(entry.name))) entry.left_alone = true;
  }
}

ForgeName parse_forge_name(std::string_view path) {
  const std::string_view folder = parent_of(path);
  ForgeName name{named_like_dlc(folder) ? parent_of(folder) : folder, without_extension(path)};

  constexpr std::string_view marker = "_patch_";
  const std::string stem = ascii_lower(stem_of(path));
  const size_t at = stem.find(marker);
  if (at == std::string::npos) return name;
  if (const auto number = leading_number(std::string_view(stem).substr(at + marker.size()))) {
    name.base.remove_suffix(stem.size() - at);
    name.priority = *number + 1;
  }
  return name;
}

LooseName parse_loose_name(std::string_view path) {
  constexpr std::string_view marker = "_-_";
  const std::string_view stem = stem_of(path);
  const size_t at = stem.find(marker);
  if (at == std::string_view::npos) return {std::nullopt, stem};
  return {leading_number(stem), stem.substr(at + marker.size())};
}

}  // namespace mipfs::anvil
