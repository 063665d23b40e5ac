#include "formats/texture/dds_header.hpp"
#include "tests/fixtures/burnout_bundle.hpp"
#include "tests/fixtures/burnout_texture.hpp"
#include "tests/fixtures/forza_archives.hpp"
#include "tests/fixtures/forza_bundle.hpp"
#include "tests/support/matchers.hpp"

namespace mipfs::testing {
namespace {

using ::testing::HasSubstr;

class Zip : public ::testing::Test {
 protected:
  static MemoryInstall install_of(const std::vector<ArchiveEntry>& entries, const ZipOptions& options = {}) {
    return MemoryInstall({{"media/Cars/A.zip", forza_zip(entries, options)}});
  }

  Random random{1};
  MadeTexture small = make_texture(random, Dxgi::bc7_srgb, 32, 32);
  MadeTexture large = make_texture(random, Dxgi::bc7_unorm, 1024, 1024);
};

TEST_F(Zip, ReadsAsTheGamesAndModToolsWriteIt) {
  for (const ZipOptions& options : std::vector<ZipOptions>{{},
                                                           {.alignment = 4096},
                                                           {.zip64 = true},
                                                           {.local_headers = false},
                                                           {.data_descriptors = true},
                                                           {.stale_offsets = true},
                                                           {.comment = std::string(3000, 'c')}}) {
    MemoryInstall install = install_of({{"x/", {}, Codec::stored},
                                        {"x/one.swatchbin", swatchbin(small)},
                                        {"notes.xml", noise(random, 99)},
                                        {"x\\y\\two.PB", swatchbin(small), Codec::stored}},
                                       options);
    EXPECT_EQ(install.problem_text(), "");
    EXPECT_EQ(install.texture("one").folder, "media/Cars/A/x");
    EXPECT_EQ(install.pixels("one"), small.pixels);
    EXPECT_EQ(install.pixels("two"), small.pixels);
  }
}

TEST_F(Zip, NamesAreUtf8OrCodePage437) {
  EXPECT_EQ(install_of({{"caf\x82.pb", swatchbin(small)}}).textures().at(0).name, "café");
  EXPECT_EQ(install_of({{"東京.pb", swatchbin(small)}}, {.flags = 0x800}).textures().at(0).name, "東京");
}

TEST_F(Zip, ANameThatIsWronglyMarkedAsUtf8CostsNothing) {
  MemoryInstall install = install_of(
      {{"caf\x82.pb", swatchbin(small)}, {"\x1b[2J.pb", swatchbin(small)}, {"東京.pb", swatchbin(small)}},
      {.flags = 0x800});
  EXPECT_EQ(install.textures().size(), 3U);
  EXPECT_EQ(install.pixels("café"), small.pixels);
  EXPECT_EQ(install.pixels("東京"), small.pixels);
}

TEST_F(Zip, AnEmptyTextureIsCalledEmpty) {
  EXPECT_THAT(install_of({{"a.pb", {}, Codec::stored}}).problem_text(),
              HasSubstr("a.pb: the entry is empty"));
}

TEST_F(Zip, ScrambledNamesAreFoundByTheirFirstBytes) {
  MemoryInstall install = install_of({{"q7/zk.w!x", swatchbin(small)}, {"q7/ab.c$d", noise(random, 500)}});
  EXPECT_EQ(install.pixels("zk"), small.pixels);
  EXPECT_EQ(install.textures().size(), 1U);
  EXPECT_EQ(install.problem_text(), "");
}

TEST_F(Zip, ShowsDdsEntries) {
  const auto dds = dds_file({small.info, memory_source(small.pixels)}, DdsStyle::compatible);
  EXPECT_EQ(install_of({{"water.dds", read_all(*dds)}}).pixels("water"), small.pixels);
}

TEST_F(Zip, WithoutLocalHeadersItIsNotTakenForItsFirstEntry) {
  const ByteVector dds = read_all(*dds_file({small.info, memory_source(small.pixels)}, DdsStyle::compatible));
  for (const ByteVector& first : {swatchbin(small), dds}) {
    MemoryInstall install =
        install_of({{"a.pb", first, Codec::stored}, {"b.pb", swatchbin(small)}}, {.local_headers = false});
    EXPECT_EQ(install.pixels("a"), small.pixels);
    EXPECT_EQ(install.pixels("b"), small.pixels);
  }
}

TEST_F(Zip, ABundleWithoutATextureGetsARowOnlyIfItIsNamedAsOne) {
  const ByteVector bundle = grub_bundle({{"Modl", ByteVector(16)}});
  const MemoryInstall install = install_of({{"a.swatchbin", bundle}, {"b.scrambled", bundle}});
  EXPECT_EQ(install.problems().size(), 1U);
  EXPECT_THAT(install.problem_text(), HasSubstr("a.swatchbin: the bundle has no TXCB blob"));
}

TEST_F(Zip, AnArchiveInsideGetsARow) {
  const ByteVector inner = forza_zip({{"a.pb", swatchbin(small)}});
  const ByteVector bundle =
      write_bundle({{"b", remastered_parts(make_texture(random, Dxgi::bc1_unorm, 8, 8)), 1}},
                   {{burnout::Game::paradise, burnout::Platform::pc}, true});
  const MemoryInstall install = install_of(
      {{"Car.zip", inner}, {"CAR.BIN", bundle}, {"README.docx", inner}, {"c.pb", swatchbin(small)}});
  EXPECT_EQ(install.textures().size(), 1U);
  EXPECT_EQ(install.problems().size(), 2U);
  EXPECT_THAT(install.problem_text(), HasSubstr("Car.zip: an archive inside a zip"));
  EXPECT_THAT(install.problem_text(), HasSubstr("CAR.BIN: an archive inside a zip"));
}

TEST_F(Zip, MagicBeatsAnotherFamilysExtension) {
  MemoryInstall install({{"a.dds", swatchbin(small)}, {"b.bndl", forza_zip({{"c.pb", swatchbin(small)}})}});
  EXPECT_EQ(install.pixels("a"), small.pixels);
  EXPECT_EQ(install.pixels("c"), small.pixels);
}

TEST_F(Zip, ADamagedEntryCostsOneRow) {
  const ByteVector bytes = swatchbin(small);
  MemoryInstall install =
      install_of({{.name = "secret.pb", .data = bytes, .method = 22},
                  {.name = "secret.xml", .data = bytes, .method = 22},
                  {.name = "secret.unknown", .data = bytes, .method = 22},
                  {.name = "odd.pb", .data = bytes, .method = 14},
                  {.name = "huge.pb", .data = bytes, .declared_size = 0xFFFFFF00},
                  {.name = "bomb.pb", .data = bytes, .declared_size = 1 << 30},
                  {.name = "junk.pb", .data = ByteVector(999, 7), .codec = Codec::stored, .method = 8},
                  {"good.pb", bytes}});
  EXPECT_EQ(install.pixels("good"), small.pixels);
  EXPECT_EQ(install.problems().size(), 5U);
  for (const char* row :
       {"secret.pb: the entry is encrypted", "odd.pb: compression method 14", "limit of 2 GiB",
        "bomb.pb: the entry declares 1073741824 bytes, more than", "junk.pb: the deflate stream"}) {
    EXPECT_THAT(install.problem_text(), HasSubstr(row));
  }
  EXPECT_THAT(install_of({{"a.pb", bytes}}, {.flags = 1}).problem_text(), HasSubstr("encrypted"));
}

TEST_F(Zip, ARuinedArchiveGetsARow) {
  ByteVector cut = forza_zip({{"a.pb", swatchbin(small)}});
  cut.resize(cut.size() - 30);
  const MemoryInstall install({{"cut.zip", cut}, {"empty.zip", {}}, {"none.zip", forza_zip({})}});
  EXPECT_THAT(install.problem_text(), HasSubstr("cut.zip: : the zip has no directory"));
  EXPECT_THAT(install.problem_text(), HasSubstr("empty.zip: : the zip is cut short"));
  EXPECT_EQ(install.problems().size(), 2U);
}

TEST_F(Zip, AWrongCrcFailsTheReadUnlessChecksumsAreOff) {
  for (const Codec codec : {Codec::stored, Codec::deflate}) {
    const Files files{
        {"a.zip", forza_zip({{.name = "a.pb", .data = swatchbin(large), .codec = codec, .crc = 5}})}};
    EXPECT_THAT([&] { MemoryInstall(files).pixels("a"); }, breaks_rule("CRC-32"));
    EXPECT_TRUE(MemoryInstall(files, false).pixels("a") == large.pixels);
  }
}

TEST_F(Zip, TheScanReadsOnlyTheDirectoryAndHeads) {
  const MemoryInstall install =
      install_of({{"a.pb", swatchbin(large)}, {"b.pb", swatchbin(large), Codec::stored}});
  ASSERT_EQ(install.textures().size(), 2U);
  EXPECT_LT(install.bytes_read_by_scan(), 70'000U);  // 65,600 of it is libzip's search for the end record
}

TEST_F(Zip, AHeaderReadDecodesOnlyTheStartAndAWholeReadDecodesOnce) {
  MemoryInstall install = install_of({{"a.pb", swatchbin(large)}});
  const SourcePtr pixels = install.open(install.texture("a")).pixels;
  EXPECT_TRUE(std::ranges::equal(pixels->view(0, 16384), Bytes(large.pixels).first(16384)));
  EXPECT_EQ(install.blocks_decoded(), 0U);
  EXPECT_LT(install.bytes_read(), 20'000U);
  EXPECT_TRUE(install.pixels("a") == large.pixels);
  EXPECT_TRUE(install.pixels("a") == large.pixels);
  EXPECT_EQ(install.blocks_decoded(), 1U);
}

TEST_F(Zip, ACopyReadsAStoredEntryOnceThoughItChecksTheCrc) {
  MemoryInstall install = install_of({{"a.pb", swatchbin(large), Codec::stored}});
  const SourcePtr pixels = install.open(install.texture("a")).pixels;
  for (size_t at = 0; at < pixels->size(); at += 100'000)
    pixels->view(at, std::min(100'000UL, pixels->size() - at));
  pixels->verify();
  EXPECT_EQ(install.bytes_read(), swatchbin(large).size());
}

}  // namespace
}  // namespace mipfs::testing
