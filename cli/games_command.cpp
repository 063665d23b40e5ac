#include <array>

#include "cli/commands.hpp"
#include "cli/steam.hpp"
#include "cli/terminal.hpp"
#include "fs/table.hpp"

namespace mipfs {

ExitCode run_games(const Arguments& /*arguments*/) {
  const std::vector<SteamGame> games = steam_games();
  if (games.empty()) {
    complain("no supported game is in your Steam libraries; any folder works as a SOURCE too");
    return ExitCode::success;
  }
  constexpr auto columns = std::to_array<std::string_view>({"name", "title", "path"});
  const Table table{"", columns, static_cast<uint32_t>(games.size()), [&](uint32_t row, CellSink& cells) {
                      cells.text(games[row].name);
                      cells.text(games[row].title);
                      cells.text(games[row].folder);
                    }};
  std::string text;
  table.append_header(text);
  for (uint32_t row = 0; row < table.rows; ++row) table.append_line(text, row);
  print(text);
  return ExitCode::success;
}

}  // namespace mipfs
