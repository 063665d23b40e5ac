#pragma once

#include <optional>
#include <string>

#include "formats/codecs/packed_entry.hpp"

namespace mipfs::burnout {

/// The container's version, which tells the games apart.
enum class Game : uint8_t { prototype, paradise, hot_pursuit, most_wanted };

enum class Platform : uint8_t {
  pc,  ///< PS4, Switch and Xbox One bundles say this too
  xbox360,
  ps3,
  decompilation,  ///< a fan project's 64-bit port of Paradise
  vita,
  wii_u,
};

/// What decides how a texture's header is read.
struct Edition {
  Game game = Game::paradise;
  Platform platform = Platform::pc;
};

/// The parts are as the table declares them, and have not been checked.
struct Resource {
  uint64_t id = 0;
  uint32_t type = 0;
  uint8_t stream = 0;  ///< an id may occur once in each
  PackedEntry header{};
  std::optional<PackedEntry> body{};  ///< the first part after the header that is not empty
};

struct Bundle {
  Edition edition;
  std::vector<Resource> textures;
  std::string name_table;  ///< empty if there is none, or no texture to name
};

bool is_bundle(Bytes head);

/// Reads the tables of a `bnd2` or `bndl` file.
Bundle read_bundle(const ByteSource& file);

}  // namespace mipfs::burnout
