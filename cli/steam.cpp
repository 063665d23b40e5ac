#include "cli/steam.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>

#include "formats/core/text.hpp"

namespace mipfs {
namespace {

namespace fs = std::filesystem;

struct KnownGame {
  std::string_view name;
  std::string_view title;
  unsigned app_id;
  std::string_view folder;  ///< for a library without the game's manifest, which has the last word
};

constexpr auto known_games = std::to_array<KnownGame>({
    {"forza-horizon-6", "Forza Horizon 6", 2483190, "ForzaHorizon6"},
    {"forza-horizon-5", "Forza Horizon 5", 1551360, "ForzaHorizon5"},
    {"forza-horizon-4", "Forza Horizon 4", 1293830, "ForzaHorizon4"},
    {"forza-motorsport", "Forza Motorsport", 2440510, "Forza Motorsport"},
    {"riders-republic", "Riders Republic", 2290180, "RidersRepublic"},
    {"ghost-recon-breakpoint", "Ghost Recon Breakpoint", 2231380, "Ghost Recon Breakpoint"},
    {"ghost-recon-wildlands", "Ghost Recon Wildlands", 460930, "Wildlands"},
    {"burnout-paradise-remastered", "Burnout Paradise Remastered", 1238080, "BurnoutPR"},
    {"burnout-paradise", "Burnout Paradise: The Ultimate Box", 24740,
     "Burnout(TM) Paradise The Ultimate Box"},
    {"nfs-hot-pursuit", "Need for Speed: Hot Pursuit", 47870, "Need for Speed Hot Pursuit"},
    {"nfs-hot-pursuit-remastered", "Need for Speed: Hot Pursuit Remastered", 1328660,
     "Need For Speed Hot Pursuit Remastered"},
    {"nfs-most-wanted", "Need for Speed: Most Wanted", 1262560, "Need for Speed(TM) Most Wanted"},
});

/// Below the home folder.
constexpr auto steam_folders = std::to_array<std::string_view>(
    {".local/share/Steam", ".steam/steam", ".var/app/com.valvesoftware.Steam/.local/share/Steam",
     ".var/app/com.valvesoftware.Steam/data/Steam"});

/// `text` starts just after the opening quote.
std::optional<std::string> take_quoted(std::string_view& text) {
  std::string token;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') {
      text.remove_prefix(at + 1);
      return token;
    }
    if (text.compare(at, 2, R"(\\)") == 0 || text.compare(at, 2, R"(\")") == 0) ++at;
    token += text[at];
  }
  text = {};
  return std::nullopt;
}

std::vector<VdfValue> read_vdf(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return parse_vdf(text.str());
}

void add_folder(std::vector<fs::path>& folders, const fs::path& path) {
  std::error_code missing;
  const fs::path real = fs::canonical(path, missing);
  if (fs::is_directory(real, missing) && std::ranges::count(folders, real) == 0) folders.push_back(real);
}

std::vector<fs::path> libraries() {
  std::vector<fs::path> found;
  if (const char* data = secure_getenv("XDG_DATA_HOME")) add_folder(found, fs::path(data) / "Steam");
  if (const char* home = secure_getenv("HOME")) {
    for (const std::string_view folder : steam_folders) add_folder(found, fs::path(home) / folder);
  }
  for (const fs::path& steam : std::vector(found)) {
    for (const char* list : {"steamapps/libraryfolders.vdf", "config/libraryfolders.vdf"}) {
      for (const VdfValue& entry : read_vdf(steam / list)) {
        // Until 2021 each library was a numbered value, and not a block.
        const bool numbered =
            entry.depth == 1 && entry.key.find_first_not_of("0123456789") == std::string::npos;
        if (numbered || equals_ignoring_case(entry.key, "path")) add_folder(found, entry.value);
      }
    }
  }
  return found;
}

fs::path folder_in(const fs::path& library, const KnownGame& game) {
  const fs::path common = library / "steamapps/common";
  for (const VdfValue& entry : read_vdf(library / fmt::format("steamapps/appmanifest_{}.acf", game.app_id))) {
    if (equals_ignoring_case(entry.key, "installdir") && !entry.value.empty()) return common / entry.value;
  }
  return common / game.folder;
}

}  // namespace

std::vector<VdfValue> parse_vdf(std::string_view text) {
  std::vector<VdfValue> values;
  std::optional<std::string> key;
  for (size_t depth = 0; !text.empty();) {
    if (text.starts_with("//")) {
      text.remove_prefix(std::min(text.size(), text.find('\n')));
      continue;
    }
    const char next = text.front();
    text.remove_prefix(1);
    if (next == '{' || next == '}') {
      depth = next == '{' ? depth + 1 : std::max<size_t>(depth, 1) - 1;
      key.reset();
    } else if (next == '"') {
      const std::optional<std::string> token = take_quoted(text);
      if (key && token) values.push_back({depth, *key, *token});
      key = key ? std::nullopt : token;
    }
  }
  return values;
}

std::vector<SteamGame> steam_games() {
  std::vector<SteamGame> games;
  const std::vector<fs::path> all_libraries = libraries();
  for (const KnownGame& game : known_games) {
    std::vector<fs::path> copies;
    for (const fs::path& library : all_libraries) add_folder(copies, folder_in(library, game));
    for (size_t at = 0; at < copies.size(); ++at) {
      games.push_back({at == 0 ? std::string(game.name) : fmt::format("{}.{}", game.name, at + 1), game.title,
                       copies[at]});
    }
  }
  return games;
}

}  // namespace mipfs
