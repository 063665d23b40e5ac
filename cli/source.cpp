#include "cli/source.hpp"

#include <systemd/sd-daemon.h>

#include "cli/steam.hpp"
#include "cli/terminal.hpp"

namespace mipfs {

std::string find_source(const std::string& argument) {
  std::error_code error;
  const std::filesystem::path path = std::filesystem::canonical(argument, error);
  if (!error) return path;
  if (argument.find('/') == std::string::npos) {
    for (const SteamGame& game : steam_games()) {
      if (game.name == argument) return game.folder;
    }
    throw std::runtime_error(fmt::format(
        "cannot open the source {}: {}, and 'mipfs games' prints no such name", argument, error.message()));
  }
  throw std::system_error(error, "cannot open the source " + argument);
}

std::unique_ptr<const Install> open_source(const std::string& path, InstallOptions options) {
  StatusLine status;
  options.scan.progress = [&, ticks = 0U](const ScanCounts& counts) mutable {
    const std::string text =
        fmt::format("Scanning: {} of {}, {}", counts.files_scanned, counted(counts.files_to_scan, "file"),
                    counted(counts.textures_found, "texture"));
    status.show(text);
    // A first scan of a cold disk can outlast any fixed start-up timeout.
    if (ticks++ % 10 == 0) sd_notify(0, fmt::format("STATUS={}\nEXTEND_TIMEOUT_USEC=30000000", text).c_str());
  };
  auto install = std::make_unique<const Install>(path, options);
  if (install->index().texture_count() == 0 && install->index().problem_count() == 0) {
    const Listing& listing = install->listing();
    const bool empty = listing.files.empty() && listing.source == listing.root;
    throw std::runtime_error(
        fmt::format("there are no textures in {}{}", path, empty ? ": it holds no files" : ""));
  }
  return install;
}

}  // namespace mipfs
