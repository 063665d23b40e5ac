#include "formats/anvil/block.hpp"
#include "tests/anvil/anvil_testing.hpp"
#include "tests/fixtures/files.hpp"
#include "tests/fixtures/pack.hpp"
#include "tests/support/samples.hpp"

namespace mipfs::testing {
namespace {

ByteVector decoded(Codec codec, Bytes packed, size_t size) {
  ByteVector out(size);
  traits_of(codec).decode(packed, out);
  return out;
}

TEST(AnvilCodecs, GiveExactlyTheDeclaredSizeOrFail) {
  Random random(1);
  for (const Codec codec : {Codec::zstd, Codec::lzo1x, Codec::lzo2a}) {
    for (const ByteVector& plain : {noise(random, 1), noise(random, 5000), ByteVector(32768)}) {
      const ByteVector packed = pack(codec, plain);
      EXPECT_EQ(decoded(codec, packed, plain.size()), plain);
      EXPECT_LE(plain.size(), packed.size() * traits_of(codec).max_expansion);
      EXPECT_THROW(decoded(codec, packed, plain.size() + 1), FormatError);
      EXPECT_THROW(decoded(codec, packed, plain.size() - 1), FormatError);
      EXPECT_THROW(decoded(codec, Bytes(packed).first(packed.size() - 1), plain.size()), FormatError);
      EXPECT_THROW(decoded(codec, {}, plain.size()), FormatError);
    }
  }
}

TEST(AnvilCodecs, ZstandardStopsEarlyAndRecovers) {
  Random random(1);
  const ByteVector plain = noise(random, 262144);
  const ByteVector packed = pack(Codec::zstd, plain);
  const CodecTraits& zstd = traits_of(Codec::zstd);
  ByteVector start(300);
  EXPECT_FALSE(zstd.decode_start(Bytes(packed).first(100), start));
  EXPECT_FALSE(zstd.decode_start(Bytes(packed).subspan(1), start));
  ASSERT_TRUE(zstd.decode_start(Bytes(packed).first(packed.size() * 2 / 3), start));
  EXPECT_TRUE(std::ranges::equal(start, Bytes(plain).first(300)));
  EXPECT_TRUE(decoded(Codec::zstd, packed, plain.size()) == plain);
}

TEST(AnvilCodecs, DecodeARealFileOfBrotherhood) {
  SKIP_WITHOUT_SAMPLE("anvil/acb_gamesettings.cxb");
  const ByteVector file = read_file(sample_path("anvil/acb_gamesettings.cxb"));
  const SourcePtr source = memory_source(file);
  constexpr std::string_view magic = "\x33\xAA\xFB\x57\x99\xFA\x04\x10";
  ByteWriter all;
  // Its blocks have no chunk table, unlike those of textures, but the chunks are the same.
  for (size_t at = as_text(file).find(magic); at != std::string_view::npos;
       at = as_text(file).find(magic, at + 1)) {
    EXPECT_FALSE(anvil::starts_block(Bytes(file).subspan(at)));
    Cursor in = Cursor(file, "the sample").at(at - 4);
    const size_t end = all.size() + in.u32();
    for (in.skip(anvil::block_header_bytes); all.size() < end;) {
      anvil::Chunk chunk{.stored_size = in.skip(1).u32(), .size = in.u32(), .codec = Codec::lzo2a};
      chunk.stored_at = in.position();
      in.skip(4 + chunk.stored_size);
      all.bytes(anvil::decode_chunk(*source, chunk, chunk.size, true));
    }
  }
  EXPECT_EQ(sha256_of(all.written()), "e1606538a548d264a223bd70397261b4a488fb9e84d74835f004a6d52d67550b");
}

TEST(AnvilCodecs, DecodeAForgeFromAnotherWriterAndEncoder) {
  SKIP_WITHOUT_SAMPLE("oodle/grb");
  MemoryInstall install({{"DataPC.forge", read_file(sample_path("oodle/grb/DataPC_Resources.forge"))}});
  const Table expected = parse_table(as_text(read_file(sample_path("oodle/grb/expected.tsv"))));
  EXPECT_EQ(install.problem_text(), "");
  EXPECT_EQ(install.textures().size(), expected.size());
  for (const auto& row : expected) EXPECT_EQ(sha256_of(install.pixels(row.at("stem"))), row.at("sha256"));
}

}  // namespace
}  // namespace mipfs::testing
