#pragma once

#include <compare>
#include <cstdint>

namespace mipfs {

/// A file or folder of the mounted tree. It converts to and from its inode number by arithmetic, so the
/// tree keeps nothing for each file, and a file has the same inode on every mount of an unchanged source.
struct Node {
  enum class Kind : uint8_t {
    root,
    table,    ///< `index` says which
    folder,   ///< a row of the index, in one view
    texture,  ///< likewise; it is a folder if the view shows the texture in parts
    part,     ///< a file in such a folder
  };

  uint8_t view = 0;
  uint32_t index = 0;
  Kind kind = Kind::root;
  uint16_t part = 0;

  /// Within one view, files compare in the order in which a walk meets them.
  auto operator<=>(const Node&) const = default;

  bool shows_pixels() const { return kind == Kind::texture || kind == Kind::part; }

  // Bits 0-26 hold the index, 27 marks a folder, 28-31 hold the view plus one, and the rest the part plus
  // one. So only parts need more than 32 bits, and `cp -r`, which goes by inode, keeps the order of a walk.
  static constexpr uint32_t folder_bit = 1 << 27;

  constexpr uint64_t inode() const {
    if (kind == Kind::root) return 1;
    if (kind == Kind::table) return 2 + index;
    return index | (kind == Kind::folder ? folder_bit : 0) | (view + uint64_t{1}) << 28 |
           (kind == Kind::part ? (part + uint64_t{1}) << 32 : 0);
  }

  static constexpr Node from_inode(uint64_t inode) {
    if (inode == 1) return {};
    const auto index = static_cast<uint32_t>(inode % folder_bit);
    if (inode < folder_bit) return {.index = index - 2, .kind = Kind::table};
    const auto view = static_cast<uint8_t>((inode >> 28 & 15) - 1);
    if ((inode & folder_bit) != 0) return {view, index, Kind::folder};
    if (inode >> 32 == 0) return {view, index, Kind::texture};
    return {view, index, Kind::part, static_cast<uint16_t>((inode >> 32) - 1)};
  }
};

}  // namespace mipfs
