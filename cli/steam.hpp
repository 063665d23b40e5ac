#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mipfs {

struct SteamGame {
  std::string name;  ///< short, unique, and fit for a command line
  std::string_view title;
  std::string folder;  ///< absolute, and free of links
};

/// The supported games in the user's Steam libraries, native and Flatpak.
std::vector<SteamGame> steam_games();

struct VdfValue {
  size_t depth;  ///< how many blocks it lies in
  std::string key;
  std::string value;

  bool operator==(const VdfValue&) const = default;
};

/// The text values in one of Valve's KeyValues files. What is cut short or malformed is passed over.
std::vector<VdfValue> parse_vdf(std::string_view text);

}  // namespace mipfs
