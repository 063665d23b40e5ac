#include "formats/codecs/lzx.hpp"

#include "formats/codecs/packed_entry.hpp"
#include "tests/fixtures/made_texture.hpp"
#include "tests/fixtures/pack.hpp"
#include "tests/support/matchers.hpp"

namespace mipfs::testing {
namespace {

ByteVector decode(Bytes packed, size_t size) {
  ByteVector out(size);
  decode_lzx(packed, out);
  return out;
}

/// Noise between runs of one byte, so that matches of every length occur.
ByteVector patchy(Random& random, size_t size) {
  ByteWriter out;
  while (out.size() < size) out.bytes(noise(random, between(random, 1, 60))).zeros(between(random, 0, 400));
  ByteVector bytes = out.take();
  bytes.resize(size);
  return bytes;
}

/// Frames of raw blocks. A block ends at each of `ends`, which are even.
ByteVector raw_frames(Bytes bytes, const std::vector<size_t>& ends, bool translates_calls) {
  constexpr size_t frame_size = 32768;
  ByteWriter out(std::endian::big);
  ByteWriter frame;
  size_t at = 0;
  for (const size_t end : ends) {
    constexpr uint64_t raw = 3;
    constexpr uint64_t translation_size = 12'000'000;
    const uint64_t header = raw << 24 | (end - at);
    // The stream opens with a bit that says whether a translation size follows.
    uint64_t bits = header << (at == 0 ? 4 : 5);
    if (at == 0 && translates_calls) {
      bits |= uint64_t{1} << 63 | translation_size << 31;
      frame.u16(bits >> 48).u16(bits >> 32);
    }
    frame.u16(bits >> 16).u16(bits);
    frame.u32(1).u32(1).u32(1);
    while (at < end) {
      frame.u8(bytes[at++]);
      if (at % frame_size != 0 && at != bytes.size()) continue;
      out.u8(0xFF).u16((at - 1) % frame_size + 1).u16(frame.size()).bytes(frame.written());
      frame.clear();
    }
  }
  return out.take();
}

TEST(Lzx, DecodesStreamsOfEveryLength) {
  Random random(1);
  for (const size_t size : {0U, 1U, 1001U, 32767U, 32768U, 32769U, 65536U, 300'001U}) {
    for (const ByteVector& bytes : {noise(random, size), patchy(random, size), ByteVector(size)}) {
      EXPECT_TRUE(decode(pack(Codec::lzx, bytes), size) == bytes) << size;
    }
  }
}

TEST(Lzx, AShortLastFrameMayStartWhereTheDecodersInputBufferEnds) {
  Random random(2);
  const ByteVector bytes = noise(random, 33'000);
  // With 256 block headers of 16 bytes, the first frame takes a multiple of 4096.
  std::vector<size_t> ends;
  for (size_t block = 1; block < 256; ++block) ends.push_back(2 * block);
  ends.push_back(bytes.size());
  EXPECT_TRUE(decode(raw_frames(bytes, ends, false), bytes.size()) == bytes);
}

TEST(Lzx, TheStartOfTheInputGivesTheRightStartOrNothing) {
  Random random(3);
  int successes = 0;
  for (int round = 0; round < 40; ++round) {
    const ByteVector bytes = round % 2 == 0 ? noise(random, 40'000) : patchy(random, 40'000);
    const ByteVector packed = pack(Codec::lzx, bytes);
    for (int attempt = 0; attempt < 50; ++attempt) {
      ByteVector start(between(random, 1, attempt == 0 ? 40'000 : 600));
      const bool whole = attempt < 3;
      const bool decoded =
          decode_lzx_start(Bytes(packed).first(whole ? packed.size() : between(random, 700, 1700)), start);
      ASSERT_TRUE(decoded || !whole);
      ASSERT_TRUE(!decoded || std::equal(start.begin(), start.end(), bytes.begin()));
      successes += decoded && !whole ? 1 : 0;
    }
  }
  EXPECT_GT(successes, 300);
}

TEST(Lzx, AProbeStopsLongBeforeTheFirstFrameEnds) {
  Random random(4);
  const ByteVector bytes = noise(random, 100'000);
  ByteVector packed = pack(Codec::lzx, bytes);
  packed.resize(1500);
  const Buffer start =
      read_entry_start(*memory_source(packed), {0, packed.size(), bytes.size(), Codec::lzx}, 200);
  EXPECT_TRUE(std::ranges::equal(start, Bytes(bytes).first(200)));
}

TEST(Lzx, CallsAreTranslatedUpToTheEndOfAProbe) {
  ByteVector stored(2000);
  stored[100] = 0xE8;
  stored[101] = 150;
  const ByteVector packed = raw_frames(stored, {stored.size()}, true);
  EXPECT_EQ(decode(packed, stored.size())[101], 50);
  ByteVector start(102);
  ASSERT_TRUE(decode_lzx_start(packed, start));
  EXPECT_EQ(start[101], 50);
}

TEST(Lzx, ABadStreamNamesItsRule) {
  Random random(5);
  ByteVector packed = pack(Codec::lzx, noise(random, 50'000));
  EXPECT_THAT([&] { decode(packed, 49'999); }, breaks_rule("hold 50000 bytes, not the 49999"));
  EXPECT_THAT([&] { decode(packed, 90'000); }, breaks_rule("hold 50000 bytes"));
  EXPECT_THAT([&] { decode(Bytes(packed).first(packed.size() - 6), 50'000); },
              breaks_rule("cut short in frame 2"));
  EXPECT_THAT([&] { decode({}, 1); }, breaks_rule("hold 0 bytes"));
  packed[3] = 0x70;  // block type 7
  EXPECT_THAT([&] { decode(packed, 50'000); }, breaks_rule("damaged"));
}

}  // namespace
}  // namespace mipfs::testing
