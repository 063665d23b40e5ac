#pragma once

#include <ostream>
#include <span>

#include "tests/fixtures/made_texture.hpp"
#include "tests/fixtures/memory_install.hpp"

// What the promises are tested on. A new family adds a row to each of the two lists.
namespace mipfs::testing {

struct SmallInstall {
  std::string_view name;
  /// Other seeds give other pixels in files of the same names.
  Files (*files)(uint64_t seed);
};

std::span<const SmallInstall> small_installs();

/// All of them, each in a folder of its name.
Files mixed_install(uint64_t seed = 1);

struct NamedTexture {
  std::string name;
  MadeTexture texture;
};

/// A kind of archive that holds textures under names of its own.
struct Container {
  std::string_view name;
  /// Whether it has a checksum over the pixels when it is compressed.
  bool has_checksums;
  /// The archive is called `stem` and an extension. Beside it there may be lists.
  Files (*write)(const std::string& stem, const std::vector<NamedTexture>& textures, bool compressed);
};

std::span<const Container> containers();

void add_below(Files& all, const std::string& folder, const Files& files);

ByteVector dds_of(const MadeTexture& texture);

inline void PrintTo(const SmallInstall& install, std::ostream* out) { *out << install.name; }
inline void PrintTo(const Container& container, std::ostream* out) { *out << container.name; }

}  // namespace mipfs::testing
