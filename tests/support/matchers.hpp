#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <ostream>

#include "formats/core/error.hpp"
#include "formats/texture/texture.hpp"

namespace mipfs {

inline void PrintTo(const TextureInfo& info, std::ostream* out) {
  *out << fmt::format("{} DXGI {} {}x{}x{}, {} layers, {} mips", name_of(info.shape),
                      static_cast<int>(info.dxgi), info.width, info.height, info.depth, info.layers,
                      info.mips);
}

}  // namespace mipfs

namespace mipfs::testing {

/// For `EXPECT_THAT([&] { parse(bytes); }, breaks_rule("cut short"))`.
inline auto breaks_rule(const std::string& words) {
  return ::testing::ThrowsMessage<FormatError>(::testing::HasSubstr(words));
}

}  // namespace mipfs::testing
