#include "tests/fixtures/oodle_bits.hpp"
#include "tests/oodle/helpers.hpp"

namespace mipfs::testing {
namespace {

std::string text_of(Bytes stream, size_t size) { return std::string(as_text(decoded(stream, size))); }

void expect_refused(Bytes stream, size_t size, const std::string& rule) {
  EXPECT_THAT([&] { decoded(stream, size); }, breaks_rule(rule));
}

/// A stream of one LZ payload that opens with "abcdefgh".
ByteVector lz(OodleCodec codec, Bytes fields, bool delta = false) {
  const ByteVector payload = ByteWriter().text("abcdefgh").bytes(fields).take();
  ByteWriter out;
  out.u8(0x8C).u8(static_cast<uint8_t>(codec)).bytes(be24(payload.size() + 2));
  return out.bytes(be24((delta ? 0x800000 : 0x880000) + payload.size())).bytes(payload).take();
}

ByteVector mermaid(const std::string& fields, bool delta = false) {
  return lz(OodleCodec::mermaid, hex(fields), delta);
}
ByteVector kraken(const std::string& fields) { return lz(OodleCodec::kraken, hex(fields)); }

TEST(OodleStreams, BlocksThatAreNotPacked) {
  EXPECT_EQ(text_of({}, 0), "");
  EXPECT_EQ(text_of(hex("8C 0A 07 FF FF 2A"), 3), "***");
  EXPECT_EQ(text_of(hex("8C 8A 07 FF FF 2A"), 3), "***");
  EXPECT_EQ(text_of(hex("CC 0A 68 69"), 2), "hi");
  EXPECT_EQ(text_of(hex("8C 06 00 00 01 68 69"), 2), "hi");
  EXPECT_EQ(text_of(hex("8C 8A 00 00 01 11 22 33 68 69"), 2), "hi");
}

TEST(OodleStreams, OtherCodecsAreRefusedByName) {
  expect_refused(hex("CC 0C 68"), 1, "Leviathan");
  expect_refused(hex("CC 05 68"), 1, "LZNA");
  expect_refused(hex("CC 0B 68"), 1, "BitKnit");
  expect_refused(hex("CC 07 68"), 1, "codec 7 is unknown");
}

TEST(OodleStreams, BadFraming) {
  expect_refused(hex("CD 0A 68"), 1, "cannot start with the byte 0xcd");
  expect_refused(hex("CC 0A 68"), 2, "cut short");
  expect_refused(hex("CC 0A 68 69"), 1, "stream bytes are left over: 1");
  expect_refused(hex("8C 0A 03 FF FF"), 9, "header 0x03ffff is unknown");
  expect_refused(hex("8C 0A 00 00 09"), 9, "block of 9 bytes is stored in 10");
  expect_refused(hex("8C 0A 00 00 02 80 00 0A"), 9, "sub-chunk of 9 bytes is stored in 10");
  expect_refused(hex("8C 0A 00 00 02 88 00 09"), 9, "has mode 1, not 0");
  expect_refused(hex("8C 0A 00 00 02 90 00 00"), 9, "mode 2 is unknown");
  expect_refused(hex("8C 0A 00 00 03 00 00 01 68"), 9, "is an array of 1");
  expect_refused(hex("8C 0A 00 00 06 30 00 20 00 01 68 69"), 9, "quantum bytes are left over: 1");
}

TEST(OodleStreams, Mermaid) {
  EXPECT_EQ(text_of(mermaid("80 03 58 59 21 80 02 F8 7A 01 00 19 00 00 00 00"), 41),
            "abcdefghabcdefghabcdefgXYabcdefghabcdefg!");
  // Delta literals build on the distance from before their own command.
  EXPECT_EQ(text_of(mermaid("80 02 01 02 80 02 79 F8 01 00 01 00 00 00 00", true), 40),
            "abcdefgh" + std::string(31, 'b') + "d");
  // An extra length of three bytes: 253 + 4 * 2.
  EXPECT_EQ(text_of(mermaid("80 00 80 01 01 01 00 01 00 00 00 00 FD 02 00"), 360),
            "abcdefg" + std::string(353, 'h'));
}

TEST(OodleStreams, MoreFarOffsetsThanTwelveBitsCount) {
  // Command 3 is a far match of 8 bytes. The first half takes them from position 0, the second from 1.
  constexpr size_t first = 8191;
  constexpr size_t second = 4095;
  ByteWriter fields;
  fields.bytes(hex("80 00")).bytes(be24(first + second)).bytes(ByteVector(first + second, 3)).u16(first);
  fields.u16(0).bytes(hex("FF FF FF")).u16(first).u16(second).zeros(3 * first);
  std::string expected;
  for (size_t i = 0; i <= first; ++i) expected += "abcdefgh";
  for (size_t i = 0; i < second; ++i) {
    fields.bytes(le24(65535));
    expected += "bcdefgha";
  }
  EXPECT_TRUE(text_of(lz(OodleCodec::mermaid, fields.written()), expected.size()) == expected);
}

TEST(OodleStreams, BadMermaidPayloads) {
  const auto refused = [](const std::string& fields, const std::string& rule, size_t size = 38) {
    expect_refused(mermaid(fields), size, rule);
  };
  refused("80", "fewer than 10");
  refused("80 27", "literal array has 39 bytes, over its limit of 38");
  refused("80 00 80 27", "command array has 39 bytes");
  refused("80 00 80 00 01 00", "claims 1 of 0 commands", 70'000);
  refused("80 00 80 00 FF FF 80 14", "over its limit of 19");
  refused("80 00 80 00 FF FF 80 01 00 80 00", "1 high bytes and 0 low");
  refused("80 00 80 00 00 00 00 10 00", "far offsets do not fit");
  refused("80 00 80 00 00 00 00 10 00 01 00 00", "1 bytes back from position 0");
  refused("80 00 80 01 78 01 00 00 00 00 00 00", "position 8 has the distance 0");
  refused("80 00 80 01 78 01 00 09 00 00 00 00", "position 8 has the distance 9");
  refused("80 00 80 01 78 00 00 00 00 00", "more near distances");
  refused("80 00 80 01 03 00 00 00 00 00", "more far offsets");
  refused("80 00 80 01 81 00 00 00 00 00", "more literals");
  refused("80 00 80 01 F8 00 00 00 00 00", "more literals");
  refused("80 00 80 01 00 00 00 00 00 00", "lengths is cut short");
  refused("80 00 80 03 F8 F8 88 00 00 00 00 00", "writes 1 bytes where 0 are left");
  refused("80 00 80 01 01 01 00 01 00 08 00 00 00 00 FC 00 40", "where 65528 are left", 70'000);
  refused("80 01 21 80 02 F8 F8 00 00 00 00 00", "literals are left over");
  refused("80 00 80 02 F8 F8 01 00 08 00 00 00 00", "near distances are left over");
  refused("80 00 80 02 F8 F8 00 00 00 10 00 00 00 00", "far offsets are left over");
  refused("80 00 80 02 F8 F8 00 00 00 00 00 05", "length bytes are left over");
}

TEST(OodleStreams, Kraken) {
  // A match of 30 at the first distance, then a literal, and a match of 4 at the new distance 9.
  EXPECT_EQ(text_of(kraken("00 00 01 21 80 02 3C C9 00 00 01 01 80 01 0D 00 80"), 43),
            "abcdefghabcdefghabcdefghabcdefghabcdef!ghab");
  // Code 0x13 with the bits 00001 is the distance 283.
  expect_refused(kraken("00 00 00 80 01 C0 00 00 01 13 80 00 08 80"), 40, "the distance 283");
}

TEST(OodleStreams, BadKrakenPayloads) {
  const auto refused = [](const std::string& fields, const std::string& rule) {
    expect_refused(kraken(fields), 40, rule);
  };
  refused("00 00 00 80", "fewer than 13");
  refused("80 00 80 00 00", "variant 0x80");
  refused("00 00 00 80 00 00 00 01 00", "distance array has 1 bytes, over its limit of 0");
  refused("00 00 00 80 01 C0 81 80 01 00 80 00", "1 Oodle distances have 0 remainders");
  refused("00 00 00 80 00 00 00 00 80 0B", "length array has 11 bytes, over its limit of 10");
  refused("00 00 00 80 00 00 00 00 80 00 40 40 00", "513 long lengths, more than 512");
  refused("00 00 00 80 00 00 00 00 80 00 40", "declares 1 long lengths and has 0");
  refused("00 00 00 80 00 00 00 00 80 01 FF 80", "declares 0 long lengths and has 1");
  refused("00 00 00 80 00 00 00 00 80 01 FF 00 00 40", "long length starts with more than 12");
  refused("00 00 00 80 01 C0 80 80 01 D8 80 00 80", "27 extra bits");
  refused("00 00 00 80 00 00 00 00 80 00 00 80", "do not meet");
  refused("00 00 00 80 01 C0 00 00 00 80 00 80", "more distances");
  refused("00 00 00 80 01 3C 00 00 00 80 00 80", "more lengths");
  refused("00 00 01 21 80 02 38 38 00 00 00 80 00 80", "literals are left over");
  refused("00 00 00 80 02 38 38 00 00 01 00 80 00 00 80", "distances are left over");
  refused("00 00 00 80 02 38 38 00 00 00 80 01 00 80", "lengths are left over");
}

/// Decodes between guard bytes, all set to `filler` like the output. Nothing for a refused stream.
std::optional<ByteVector> decode_guarded(const ByteVector& stream, size_t size, uint8_t filler) {
  const ByteVector guard(64, filler);
  ByteVector buffer(size + 2 * guard.size(), filler);
  const MutableBytes out = MutableBytes(buffer).subspan(guard.size(), size);
  std::optional<ByteVector> result;
  try {
    traits_of(Codec::oodle).decode(stream, out);
    result.emplace(out.begin(), out.end());
  } catch (const FormatError& error) {
    EXPECT_THAT(error.what(), ::testing::HasSubstr("Oodle"));
  }
  EXPECT_TRUE(std::ranges::equal(Bytes(buffer).first(guard.size()), guard));
  EXPECT_TRUE(std::ranges::equal(Bytes(buffer).last(guard.size()), guard));
  return result;
}

TEST(OodleStreams, DamageNeverEscapesTheOutputOrExposesWhatWasInIt) {
  Random random(1);
  int accepted = 0;
  int refused = 0;
  for (const OodleExample& example : oodle_examples()) {
    SCOPED_TRACE(example.name);
    for (int round = 0; round < 100; ++round) {
      ByteVector stream = example.stream;
      // Half of the damage goes near the start, where the headers and tables are.
      const size_t reach = round % 2 == 0 ? stream.size() : std::min<size_t>(stream.size(), 64);
      stream[random() % reach] ^= static_cast<uint8_t>(1 << random() % 8);
      const auto result = decode_guarded(stream, example.plain.size(), 0);
      ASSERT_TRUE(result == decode_guarded(stream, example.plain.size(), 0xA5));
      ++(result ? accepted : refused);
    }
  }
  EXPECT_GT(accepted, 100);
  EXPECT_GT(refused, 100);
}

TEST(OodleStreams, CutStreamsAreRefused) {
  Random random(2);
  for (const auto& [name, stream, plain] : oodle_examples()) {
    for (const size_t size : {stream.size() - 1, random() % stream.size()}) {
      expect_refused(Bytes(stream).first(size), plain.size(), "cut short");
    }
  }
}

}  // namespace
}  // namespace mipfs::testing
