#include "tests/fixtures/pack.hpp"
#include "tests/oodle/helpers.hpp"

namespace mipfs::testing {
namespace {

constexpr std::array both_codecs{OodleCodec::mermaid, OodleCodec::kraken};

OodleStyle any_style(Random& random) {
  OodleStyle style{.codec = both_codecs[random() % 2],
                   .arrays = static_cast<OodleArray>(
                       between(random, 0, static_cast<uint32_t>(OodleArray::interleaved_with_widths))),
                   .two_parts = random() % 2 == 0,
                   .plain_bits = random() % 4,
                   .state_bits = between(random, 8, 11),
                   .delta_literals = random() % 2 == 0,
                   .prefer_far = random() % 2 == 0,
                   .scale = random() % 2 == 0 ? random() % 3 : random() % 129,
                   .checksums = random() % 2 == 0};
  if (style.scale != 0) style.least_distance = between(random, 1, 8);
  return style;
}

/// Returns the size of the stream, which shows whether the writer fell back on storing.
size_t round_trip(const ByteVector& plain, const OodleStyle& style) {
  const ByteVector stream = pack_oodle(plain, style);
  EXPECT_TRUE(decoded(stream, plain.size()) == plain) << plain.size() << " bytes";
  return stream.size();
}

TEST(OodleRoundTrip, EveryKindOfArray) {
  using enum OodleArray;
  const std::vector<std::pair<OodleArray, int>> kinds{{raw, 0},
                                                      {tans_sparse, 1},
                                                      {tans_grouped, 1},
                                                      {huffman_sparse, 2},
                                                      {huffman_alternating, 2},
                                                      {huffman_grouped, 2},
                                                      {runs, 3},
                                                      {nested_runs, 3},
                                                      {joined, 5},
                                                      {interleaved, 5},
                                                      {interleaved_with_widths, 5}};
  Random random(1);
  for (const auto& [arrays, kind] : kinds) {
    SCOPED_TRACE(static_cast<int>(arrays));
    int of_that_kind = 0;
    for (int round = 0; round < 100; ++round) {
      OodleStyle style = any_style(random);
      style.arrays = arrays;
      const size_t size = round == 0 ? 1 << 17 : between(random, 0, 32U << random() % 10);
      const ByteVector plain =
          repetitive(random, size, between(random, 1, arrays == tans_sparse ? 9 : 2U << random() % 8));
      const ByteVector stored = oodle_array(plain, style);
      ASSERT_EQ(decoded_array(stored), plain);
      of_that_kind += (stored[0] >> 4 & 7) == (kind == 2 && style.two_parts ? 4 : kind);
    }
    EXPECT_GE(of_that_kind, 40);
  }
}

TEST(OodleRoundTrip, CodesOfAllSymbols) {
  Random random(2);
  ByteVector plain = repetitive(random, 5000, 20);
  for (int symbol = 0; symbol < 256; ++symbol) plain.push_back(static_cast<uint8_t>(symbol));
  plain.resize(8000);
  for (const OodleArray arrays :
       {OodleArray::huffman_alternating, OodleArray::huffman_grouped, OodleArray::tans_grouped}) {
    EXPECT_LT(round_trip(plain, {.arrays = arrays, .matches = false}), plain.size());
  }
}

TEST(OodleRoundTrip, EverySmallSize) {
  Random random(3);
  for (size_t size = 0; size < 600; ++size) round_trip(repetitive(random, size, 3), any_style(random));
}

TEST(OodleRoundTrip, ChunksInAnyStyle) {
  Random random(4);
  for (int round = 0; round < 150; ++round) {
    const ByteVector plain = repetitive(random, between(random, 8000, 32768), between(random, 2, 256));
    EXPECT_LT(round_trip(plain, any_style(random)), plain.size());
  }
}

TEST(OodleRoundTrip, AroundTheEndsOfHalvesSubChunksAndBlocks) {
  Random random(5);
  for (const size_t edge : {1U << 16, 1U << 17, 3U << 16, 1U << 18, 1U << 19}) {
    for (const size_t size : {edge - 1, edge, edge + 1, edge + 300}) {
      OodleStyle style = any_style(random);
      const ByteVector plain = repetitive(random, size, 60);
      for (const OodleCodec codec : both_codecs) {
        style.codec = codec;
        EXPECT_LT(round_trip(plain, style), size);
      }
    }
  }
}

TEST(OodleRoundTrip, StoredPartsAmongPackedOnes) {
  Random random(6);
  ByteVector plain = repetitive(random, 600'000, 60);
  // The first sub-chunk, so that the stream has no opening, and the whole second block.
  std::generate_n(plain.begin(), 1 << 17, std::ref(random));
  std::generate_n(plain.begin() + (1 << 18), 1 << 18, std::ref(random));
  for (const OodleCodec codec : both_codecs) EXPECT_LT(round_trip(plain, {.codec = codec}), plain.size());
}

TEST(OodleRoundTrip, MatchesFromManyMegabytesBack) {
  Random random(8);
  ByteVector plain(18'000'000);
  std::generate_n(plain.begin(), 3000, std::ref(random));
  std::copy_n(plain.begin(), 3000, plain.end() - 3000);
  for (const OodleCodec codec : both_codecs) EXPECT_LT(round_trip(plain, {.codec = codec}), 4500U);
}

TEST(OodleRoundTrip, TheExamples) {
  for (const OodleExample& example : oodle_examples()) {
    EXPECT_TRUE(decoded(example.stream, example.plain.size()) == example.plain) << example.name;
  }
}

TEST(OodleRoundTrip, TheCodecTableAdmitsTheDensestStream) {
  const ByteVector plain(1 << 18, 7);
  const ByteVector stream = pack(Codec::oodle, plain);
  EXPECT_TRUE(decoded(stream, plain.size()) == plain);
  EXPECT_EQ(ceil_div(plain.size(), stream.size()), traits_of(Codec::oodle).max_expansion);
}

}  // namespace
}  // namespace mipfs::testing
