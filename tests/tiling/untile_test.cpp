#include "formats/tiling/untile.hpp"

#include <atomic>
#include <thread>

#include "formats/tiling/convert.hpp"
#include "tests/fixtures/memory_install.hpp"
#include "tests/fixtures/scatter.hpp"
#include "tests/support/matchers.hpp"

namespace mipfs::testing {
namespace {

using tiling::Conversion;
using tiling::Layout;

struct Tiled {
  MadeTexture texture;
  tiling::StoredLevel place;
  ByteVector stored;

  SourcePtr untile(SourcePtr source) const {
    return tiling::untile(std::move(source), texture.info, {place});
  }
};

Tiled tile(Random& random, const TextureInfo& info, const Layout& layout, uint32_t left = 0,
           uint32_t top = 0) {
  Tiled tiled{make_texture(random, info), {layout, 64, layout.size, left, top}, {}};
  tiled.stored = noise(random, 64 + layout.size * info.layers);
  scatter(tiled.texture, 0, tiled.place, tiled.stored);
  return tiled;
}

/// Whether a whole read, and reads of random ranges, all give `expected`.
bool reads_match(Random& random, const ByteSource& source, const ByteVector& expected) {
  const auto size = static_cast<uint32_t>(expected.size());
  bool match = read_all(source) == expected;
  for (int count = 0; match && count < 20; ++count) {
    const uint32_t offset = between(random, 0, size - 1);
    ByteVector piece(between(random, 1, std::min(size - offset, count % 2 == 0 ? 40 : size)));
    source.read(offset, piece);
    match = std::memcmp(piece.data(), &expected[offset], piece.size()) == 0;
  }
  return match;
}

Tiled any_tiled(Random& random, uint32_t kind) {
  constexpr std::array formats{Dxgi::r8_unorm, Dxgi::rg8_unorm, Dxgi::rgba8_unorm, Dxgi::rg32_float,
                               Dxgi::rgba32_float};
  TextureInfo info{formats.at(between(random, 0, 4)), between(random, 1, 150), between(random, 1, 150)};
  const uint32_t element = info.format().element_bytes;
  const uint32_t left = between(random, 0, 16);
  const uint32_t top = between(random, 0, 16);
  const uint32_t columns = left + info.width;
  const uint32_t rows = top + info.height;
  if (kind < 3) {
    info.shape = Shape::volume;
    info.depth = 1U << between(random, 0, 3);
  } else {
    info.shape = Shape::array;
    info.layers = 2;
  }
  switch (kind) {
    case 0:
      return tile(random, info, tiling::pitched(element, columns * element + left, rows, info.depth), left,
                  top);
    case 1:
      info.width = 1U << between(random, 0, 7);
      info.height = 1U << between(random, 0, 6);
      return tile(random, info, tiling::morton(element, info.width, info.height, info.depth));
    case 2:
      return tile(random, info,
                  tiling::xbox360_volume(element, round_up(columns, 32), round_up(rows, 32), info.depth));
    case 3:
      return tile(random, info, tiling::xbox360(element, round_up(columns, 32), round_up(rows, 32)), left,
                  top);
    case 4:
      return tile(random, info, tiling::durango_1d_thin(element, round_up(columns, 8), round_up(rows, 8)));
    default:
      info.dxgi = Dxgi::rgba32_float;
      return tile(random, info, tiling::durango_2d_thin(round_up(columns, 64), round_up(rows, 32)));
  }
}

/// Counts what is fetched, and fails its checksum.
class Watched final : public ByteSource {
 public:
  explicit Watched(ByteVector bytes) : ByteSource(bytes.size()), bytes_(std::move(bytes)) {}

  void verify() const override { fail("the checksum is wrong"); }
  std::string origin(uint64_t offset) const override { return std::to_string(offset); }

  mutable uint64_t fetched = 0;

 private:
  void read_range(uint64_t offset, MutableBytes out) const override {
    fetched += out.size();
    std::copy_n(&bytes_[offset], out.size(), out.begin());
  }

  ByteVector bytes_;
};

TEST(Untile, AnyRangeOfAnyLayoutMatchesAGatherByElement) {
  Random random(1);
  for (uint32_t round = 0; round < 240; ++round) {
    const Tiled tiled = any_tiled(random, round % 6);
    ASSERT_TRUE(reads_match(random, *tiled.untile(memory_source(tiled.stored)), tiled.texture.pixels))
        << "layout " << round % 6 << ", " << ::testing::PrintToString(tiled.texture.info);
  }
}

TEST(Untile, ThreadsShareOneSource) {
  Random random(2);
  const Tiled tiled = tile(random, {Dxgi::bc3_unorm, 1024, 1024}, tiling::xbox360(16, 256, 256));
  const SourcePtr source =
      tiled.untile(convert(memory_source(swap_bytes(tiled.stored, 1)), Conversion::swap_16));
  std::atomic<int> matches = 0;
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&, own = Random(random())]() mutable {
      if (reads_match(own, *source, tiled.texture.pixels)) ++matches;
    });
  }
  threads.clear();
  EXPECT_EQ(matches, 4);
}

TEST(Untile, FetchesOnlyTheBandsThatAreReadAndEachOnce) {
  Random random(3);
  const Tiled tiled = tile(random, {Dxgi::bc1_unorm, 1024, 1024}, tiling::xbox360(8, 256, 256));
  const auto stored = std::make_shared<Watched>(tiled.stored);
  const SourcePtr source = tiled.untile(stored);
  ByteVector piece(10'000);
  source->read(300'000, piece);
  EXPECT_EQ(std::exchange(stored->fetched, 0), 32 * 256 * 8);

  for (uint64_t at = 0; at < source->size(); at += piece.size()) {
    source->read(at, MutableBytes(piece).first(std::min(piece.size(), source->size() - at)));
  }
  EXPECT_EQ(stored->fetched, source->size());
}

TEST(Untile, ForwardsChecksumsAndOrigins) {
  Random random(4);
  const Tiled tiled = tile(random, {Dxgi::bc1_unorm, 256, 256}, tiling::xbox360(8, 64, 64));
  const SourcePtr source =
      tiled.untile(convert(std::make_shared<Watched>(tiled.stored), Conversion::swap_16));
  EXPECT_THAT([&] { source->verify(); }, breaks_rule("checksum"));
  EXPECT_EQ(source->origin((37 * 64 + 45) * 8 + 2), std::to_string(64 + 0x6558 + 2));
}

TEST(Untile, NeedsThePixelsButNotTheLastPadding) {
  Random random(5);
  const Tiled tiled = tile(random, {Dxgi::rgba8_unorm, 19, 11}, tiling::pitched(4, 128, 32));
  const auto cut_to = [&](uint64_t size) {
    return read_all(*tiled.untile(slice(memory_source(tiled.stored), 0, size)));
  };
  constexpr uint64_t used = 64 + 10 * 128 + 19 * 4;
  EXPECT_EQ(cut_to(used), tiled.texture.pixels);
  for (const uint64_t size : {used - 1, used / 2, uint64_t{10}}) {
    EXPECT_THAT([&] { cut_to(size); }, breaks_rule("outside the stored data"));
  }
}

TEST(Convert, SwapsAnyRange) {
  Random random(6);
  const ByteVector stored = noise(random, 1000);
  for (const auto& [conversion, mask] : std::map<Conversion, size_t>{{Conversion::none, 0},
                                                                     {Conversion::swap_16, 1},
                                                                     {Conversion::swap_halves, 2},
                                                                     {Conversion::swap_32, 3}}) {
    EXPECT_TRUE(reads_match(random, *convert(memory_source(stored), conversion), swap_bytes(stored, mask)))
        << mask;
  }
}

TEST(Convert, WidensAnyRangeAndDropsAnUnfinishedWord) {
  Random random(7);
  const ByteVector stored = noise(random, 1003);
  ByteWriter expected;
  for (size_t at = 0; at < 1000; at += 2) {
    expected.u8(stored[at & ~3UL]).u8(stored[at | 2]).u8(stored[at + 1]).u8(0xFF);
  }
  EXPECT_TRUE(reads_match(random, *convert(memory_source(stored), Conversion::b8r8g8r8), expected.take()));
}

}  // namespace
}  // namespace mipfs::testing
