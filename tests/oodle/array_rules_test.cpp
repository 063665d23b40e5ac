#include "formats/codecs/oodle/entropy.hpp"
#include "tests/fixtures/oodle_bits.hpp"
#include "tests/oodle/helpers.hpp"

namespace mipfs::testing {
namespace {

enum Kind { tans = 1, huffman, runs, huffman_in_two_parts, compound };

/// From binary digits; spaces only separate the fields.
ByteVector bits(std::string_view digits) {
  OodleBits out;
  for (const char digit : digits) {
    if (digit != ' ') out.bits(digit == '1', 1);
  }
  return out.take();
}

ByteVector coded(Kind kind, size_t size, Bytes body, Bytes more = {}) {
  OodleBits header;
  header.bits(kind, 4).bits(size - 1, 18).bits(body.size() + more.size(), 18);
  return ByteWriter().bytes(header.take()).bytes(body).bytes(more).take();
}

std::string text_of(Bytes array) { return std::string(as_text(decoded_array(array))); }

void expect_refused(Bytes array, const std::string& rule) {
  EXPECT_THAT([&] { decoded_array(array); }, breaks_rule(rule));
}

TEST(OodleArrays, Headers) {
  EXPECT_EQ(text_of(hex("80 03 58 59 21")), "XY!");
  EXPECT_EQ(text_of(hex("00 00 01 58")), "X");
  EXPECT_EQ(text_of(hex("80 00")), "");
  EXPECT_EQ(text_of(hex("31 FF FC 00 01 2A")), std::string(32768, '*'));
  expect_refused(hex("04 00 00"), "reserved bits");
  expect_refused(hex("E0 00 00"), "kind 6 is unknown");
  expect_refused(hex("80 03 58 59"), "cut short");
  expect_refused(coded(runs, 1, hex("2A")), "of 1 bytes is stored in 1");
  expect_refused(coded(runs, (1 << 17) + 1, hex("2A")), "over its limit");
}

TEST(OodleArrays, ThreeDescriptionsOfOneHuffmanCode) {
  for (const char* description : {"00 CA 09 0A 87", "70 21 23 7F 40 BD", "B0 25 C1 BE 84"}) {
    EXPECT_EQ(text_of(coded(huffman, 12, hex(description), hex("01 00 18 0B 05"))), "ABCABAAABCAA");
  }
  EXPECT_EQ(text_of(coded(huffman, 4, bits("00 00000001 01000001"))), "AAAA");
}

TEST(OodleArrays, BadHuffmanDescriptions) {
  const auto refused = [](std::string_view digits, const std::string& rule) {
    expect_refused(coded(huffman, 100, bits(digits), ByteVector(8)), rule);
  };
  refused("11", "form 3");
  refused("00 00000000", "no symbols");
  refused("00 00000001 01000001", "Huffman bytes are left over");
  refused("00 00000010 101", "more than 4");
  refused("00 00000010 000 01000001 01000001", "repeats symbol 65");
  refused("00 00000010 100 01000001 1011", "12 bits, not 1 to 11");
  refused("00 00000010 001 01000001 0 01000010 1", "fills 1536 of 2048");
  refused("00 00000011 000 01000001 01000010 01000011", "fills 3072 of 2048");
  refused("01 00 0 00000000 1", "stretch of symbols starts with more than 7");
  refused("01 00 0 00000001 11111111", "end at 510");
  refused("01 11 1 10 0001", "Huffman length starts with more than 2");
  refused("01 11 1 10 01 111", "0 bits, not 1 to 11");
  refused("10 00 00000000", "only one symbol");
  refused("10 00 00000001 00 1", "has no end");
  refused("10 00 00000001 01 1 1 000000001", "9 bits, more than 8");
  refused("10 00 00000001 10 1 1 01 1 0 0", "lists 2 before its last stretch");
  refused("10 00 00000001 01 1 1 00000001 11111111", "past 255");
  expect_refused(coded(huffman, 100, bits("00 00000010 000 01000001 1")), "description is cut short");
}

TEST(OodleArrays, HuffmanDataMustBeUsedExactly) {
  const ByteVector code = hex("00 CA 09 0A 87");
  expect_refused(coded(huffman, 12, code, hex("02 00 18 00 0B 05")), "uses 1 of its 2 bytes");
  expect_refused(coded(huffman, 12, code, hex("01 00 18 0B 00 05")), "use 2 of 3 bytes");
  expect_refused(coded(huffman, 12, code, hex("01 00 18 0B")), "use 2 of 1 bytes");
  expect_refused(coded(huffman, 12, code, hex("04 00 18 0B 05")), "cut short");
  expect_refused(coded(huffman_in_two_parts, 24, code, hex("09 00 00 01 00 18 0B 05")), "cut short");
}

/// 256 slots, with the weights A 1, B 5 and C 250.
constexpr std::string_view tans_table = "0 00 0 001 0011 01000001 001 01000010 100 01000011";

TEST(OodleArrays, TansSlots) {
  // The states start at slots 255 (A), then 0, 1, 128 and 192 (B), whose widths are 8, 6, 6, 5 and 5 and
  // whose bases are 0, 64, 128, 0 and 32. They end as the last five bytes.
  OodleBits forward(std::endian::little);
  forward.bits(255, 8).bits(1, 8).bits(192, 8).bits('z', 8).bits(1, 6).bits(2, 6).bits(10, 5).bits(1, 5);
  OodleBits backward(std::endian::little);
  backward.bits(0, 8).bits(128, 8);
  ByteVector out(10);
  const ByteVector body =
      ByteWriter().bytes(bits(tans_table)).bytes(OodleBits::meet(forward, backward)).take();
  oodle::decode_tans(body, out);
  EXPECT_EQ(as_text(out), "ABBBBzA\x82\n!");
}

TEST(OodleArrays, BadTansArrays) {
  const auto refused = [](std::string_view digits, const std::string& rule) {
    expect_refused(coded(tans, 100, bits(digits), ByteVector(8)), rule);
  };
  expect_refused(coded(tans, 100, ByteVector(7)), "too small");
  refused("1", "reserved bit");
  refused("0 00 0 000 0000", "0 bits, not 1 to 8");
  refused("0 00 0 000 1001", "9 bits, not 1 to 8");
  refused("0 00 0 000 0001 01000001 0", "weight of 0");
  refused("0 00 0 000 0001 01000001 1 01000001", "repeats symbol 65");
  refused("0 00 0 000 1000 01000001 10000001", "is 127, less than 129");
  refused("0 00 1 000 00000001 00 1 1", "add up to 4, not 256");
  refused("0 00 1 111 00000001 00 0000000001 1", "16 bits, more than 15");
  refused(tans_table, "do not meet");

  ByteVector out(5);
  const ByteVector body =
      ByteWriter().bytes(bits("0 01 0 000 0001 01000001 1 01000010")).bytes(ByteVector(7, 0xFF)).take();
  EXPECT_THAT([&] { oodle::decode_tans(body, out); }, breaks_rule("511, which is not a byte"));
}

TEST(OodleArrays, Runs) {
  EXPECT_EQ(text_of(hex("B0 00 06 00 78 61 62 5D 01")), "abxxxxx");
  EXPECT_EQ(text_of(coded(runs, 129, hex("00 78 61 00 09 01 10 01"))), "a" + std::string(128, 'x'));
  expect_refused(coded(runs, 9, {}), "cut short");
  expect_refused(coded(runs, 9, hex("00 01")), "cross");
  expect_refused(coded(runs, 9, hex("00 10")), "cross");
  expect_refused(coded(runs, 9, hex("00 61 5D")), "cross");
  expect_refused(coded(runs, 9, hex("00 FF")), "more than the 9 bytes");
  expect_refused(coded(runs, 9, hex("00 8F")), "give 8 bytes, not the 9");
}

TEST(OodleArrays, Compounds) {
  const std::string sources = "B0 38 01 61 B0 38 01 62 ";
  const std::string mixed = std::string(5, 'a') + std::string(16, 'b') + std::string(11, 'a');
  const auto interleaved = [&](const std::string& rest) {
    return coded(compound, 32, hex("82 " + sources + rest));
  };
  EXPECT_EQ(text_of(coded(compound, 32, hex("02 " + sources))), std::string(16, 'a') + std::string(16, 'b'));
  EXPECT_EQ(text_of(interleaved("02 80 80 04 21 42 31 00 58 00")), mixed);
  EXPECT_EQ(text_of(interleaved("02 00 80 04 01 02 01 00 80 03 02 04 03 58 00")), mixed);

  expect_refused(coded(compound, 32, hex("02 80 00 80 00")), "fewer than 6");
  expect_refused(coded(compound, 32, hex("01 " + sources)), "fewer than 2");
  expect_refused(coded(compound, 32, hex("C0 " + sources)), "more than 63");
  expect_refused(coded(compound, 31, hex("02 " + sources)), "over its limit of 15");
  expect_refused(coded(compound, 33, hex("02 " + sources)), "lack 1 of its 33");
  expect_refused(coded(compound, 32, hex("02 " + sources + "00")), "compound array bytes are left over");
  expect_refused(interleaved("00 80 80 01 00"), "no pieces");
  expect_refused(interleaved("02 80 80 04 21 42 31 01 58 00"), "ends with source 1");
  expect_refused(interleaved("02 80 80 04 21 43 31 00 58 00"), "source 3 of 2");
  expect_refused(interleaved("02 80 80 04 21 40 31 00 58 00"), "source 0 of 2");
  expect_refused(interleaved("02 80 80 04 21 42 31 00 60 00"), "12 bytes from a source of 11");
  expect_refused(interleaved("02 80 80 04 21 42 31 00 50 00"), "source bytes are left over: 1");
  expect_refused(interleaved("00 80 80 04 21 42 31 00"), "run past their 0 bytes");
  expect_refused(interleaved("02 00 80 04 01 02 01 00 80 02 02 04 58 00"), "3 Oodle pieces have 2 widths");
  expect_refused(interleaved("02 00 80 04 01 02 01 00 80 03 11 04 03 58 00"), "17 bits, more than 16");
}

TEST(OodleArrays, NestingIsBounded) {
  ByteVector array = coded(runs, 1000, hex("61"));
  const auto wrap = [&] { array = coded(compound, 1000, hex("02 80 00"), array); };
  for (int level = 2; level <= 8; ++level) wrap();
  EXPECT_EQ(text_of(array), std::string(1000, 'a'));
  wrap();
  expect_refused(array, "nest more than 8 deep");
}

TEST(OodleArrays, WorkIsBounded) {
  // Each member is a quarter of a megabyte of commands that only set the run byte, and one that writes.
  const ByteVector member = coded(runs, 15, coded(runs, 1 << 18, hex("01")), hex("FF"));
  const auto joined = [&](size_t count) {
    ByteWriter body;
    body.u8(count);
    for (size_t i = 0; i < count; ++i) body.bytes(member);
    return coded(compound, 15 * count, body.written());
  };
  EXPECT_EQ(decoded_array(joined(2)), ByteVector(30));
  expect_refused(joined(20), "far more than it could use");
}

}  // namespace
}  // namespace mipfs::testing
