#pragma once

#include "tests/fixtures/burnout_texture.hpp"
#include "tests/fixtures/memory_install.hpp"
#include "tests/support/matchers.hpp"

namespace mipfs::testing {

using burnout::Game;
using burnout::Platform;
using ::testing::HasSubstr;

/// The scan of a bundle that holds one texture.
class OneTexture {
 public:
  OneTexture(const TextureParts& parts, Platform platform, Game game = Game::paradise)
      : install_({{"ONE.BNDL", write_bundle({{"one", parts}}, {{game, platform}})}}) {}

  const MemoryInstall::Found& found() const { return install_.texture("one"); }
  ByteVector pixels() { return install_.pixels("one"); }
  std::string problem() const { return install_.problem_text(); }

  void expect(const MadeTexture& texture) {
    EXPECT_EQ(found().info, texture.info);
    EXPECT_TRUE(pixels() == texture.pixels) << ::testing::PrintToString(texture.info);
  }

 private:
  MemoryInstall install_;
};

}  // namespace mipfs::testing
