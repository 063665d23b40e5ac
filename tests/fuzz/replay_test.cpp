#include <gtest/gtest.h>

#include "tests/fixtures/made_texture.hpp"
#include "tests/fuzz/target.hpp"

namespace mipfs::fuzz {

// NOLINTNEXTLINE(misc-use-internal-linkage): GoogleTest looks for it beside the type
void PrintTo(const Target& target, std::ostream* out) { *out << target.name; }

namespace {

using Replay = ::testing::TestWithParam<Target>;

// A seed that the reader turns away would leave the fuzzer at the front door.
TEST_P(Replay, EverySeedIsAccepted) {
  const Inputs seeds = GetParam().seeds();
  ASSERT_FALSE(seeds.empty());
  for (size_t at = 0; at < seeds.size(); ++at) EXPECT_TRUE(GetParam().run(seeds[at])) << "seed " << at;
}

TEST_P(Replay, DamagedSeedsBreakNoPromise) {
  const Inputs seeds = GetParam().seeds();
  testing::Random random(1);
  for (size_t round = 0; round < 200; ++round) {
    ByteVector input = seeds[round % seeds.size()];
    for (int change = 0; change < 3; ++change)
      input[random() % input.size()] = static_cast<uint8_t>(random());
    if (round % 8 == 0) input.resize(random() % input.size());
    EXPECT_NO_THROW(GetParam().run(input)) << "round " << round;
  }
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Replay, ::testing::ValuesIn(all_targets()),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace mipfs::fuzz
