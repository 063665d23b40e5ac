#include "formats/core/byte_source.hpp"

#include "formats/core/cursor.hpp"
#include "tests/fixtures/made_texture.hpp"
#include "tests/fixtures/memory_install.hpp"
#include "tests/support/matchers.hpp"

namespace mipfs::testing {
namespace {

TEST(Cursor, ReadsBothByteOrders) {
  const ByteVector bytes{1, 2, 3, 4, 5, 6};
  EXPECT_EQ(Cursor(bytes, "it").at(2).u32(), 0x06050403U);
  EXPECT_EQ(Cursor(bytes, "it", std::endian::big).skip(1).u16(), 0x0203U);
}

TEST(Cursor, NamesWhatIsCutShort) {
  const ByteVector bytes(6);
  const Cursor cursor(bytes, "the table");
  EXPECT_THAT([&] { cursor.at(3).u32(); }, breaks_rule("the table is cut short"));
  EXPECT_THAT([&] { cursor.at(7); }, breaks_rule("cut short"));
  EXPECT_THAT([&] { cursor.at(2).bytes(UINT64_MAX); }, breaks_rule("cut short"));
}

TEST(ByteSource, RefusesRangesPastTheEnd) {
  const SourcePtr source = memory_source(ByteVector(10));
  EXPECT_EQ(source->view(10, 0).size(), 0U);
  EXPECT_THAT([&] { source->view(9, 2); }, breaks_rule("cut short"));
  EXPECT_THAT([&] { source->view(UINT64_MAX, 2); }, breaks_rule("cut short"));
  EXPECT_THAT([&] { slice(source, 4, 7); }, breaks_rule("cut short"));
}

TEST(ByteSource, AnyReadOfJoinedRangesMatchesTheirConcatenation) {
  Random random(1);
  const ByteVector bytes = noise(random, 64);
  const std::array sources{memory_source(bytes), memory_source(bytes)};
  for (int round = 0; round < 300; ++round) {
    std::vector<Range> ranges;
    ByteVector expected;
    uint32_t offset = 0;
    for (uint32_t count = between(random, 0, 6); count > 0; --count) {
      if (random() % 2 == 0) offset = between(random, 0, 64);  // otherwise adjacent to the last
      const uint32_t size = between(random, 0, std::min(20U, 64 - offset));
      ranges.push_back({sources[random() % 2], offset, size});
      expected.insert(expected.end(), bytes.begin() + offset, bytes.begin() + offset + size);
      offset += size;
    }
    const SourcePtr joined = join(ranges);
    ASSERT_EQ(read_all(*joined), expected);
    const uint32_t start = between(random, 0, static_cast<uint32_t>(expected.size()));
    const uint32_t size = between(random, 0, static_cast<uint32_t>(expected.size()) - start);
    EXPECT_TRUE(std::ranges::equal(joined->view(start, size), Bytes(expected).subspan(start, size)));
  }
}

}  // namespace
}  // namespace mipfs::testing
