#pragma once

#include <array>
#include <string_view>

#include "formats/texture/texture.hpp"

namespace mipfs {

class Family;

/// In the order of its usual text form. All zeros means that there is none.
using Guid = std::array<uint8_t, 16>;

/// A texture as a scan reports it. The views need to live only as long as the call that takes it.
struct FoundTexture {
  /// From the source's root, with `/` or `\` between folders. Pass names as the archive has them:
  /// the index makes them safe, and tells clashing ones apart.
  std::string_view folder{};
  std::string_view name{};  ///< without an extension
  TextureInfo info{};       ///< has passed `check()`
  /// Gives the suffix if the name clashes, so it must not depend on what else the source holds.
  uint64_t identity = 0;

  /// The family that reopens the texture, and what its `open` needs. At most 65,535 bytes.
  const Family* family = nullptr;
  Bytes locator{};

  // Cells of the catalog.
  std::string_view game{};
  std::string_view id{};
  Guid guid{};
  uint8_t tier = 0;          ///< 0 for none. Tiers of one picture are named `<picture>_<anything>`
  std::string_view notes{};  ///< separated by commas
};

/// Takes what is found in one file.
class Findings {
 public:
  virtual ~Findings() = default;

  virtual void texture(const FoundTexture& texture) = 0;

  /// A texture that cannot be shown. `entry` is empty if the whole file is at fault.
  virtual void problem(std::string_view entry, std::string_view reason) = 0;

  /// Bytes of the family's own, which its `link` gets back. At most 65,535 a call.
  virtual void fact(Bytes bytes) = 0;
};

}  // namespace mipfs
