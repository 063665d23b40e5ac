#include "tests/fixtures/forza_archives.hpp"
#include "tests/fixtures/forza_bundle.hpp"
#include "tests/support/matchers.hpp"

namespace mipfs::testing {
namespace {

using ::testing::HasSubstr;

class GeoChunk : public ::testing::Test {
 protected:
  GeoChunk() {
    for (size_t at = 0; at < 20; ++at) {
      const Codec codec = std::array{Codec::lz4, Codec::stored, Codec::deflate}[at % 3];
      if (at % 5 == 2) {
        entries.push_back(
            {fmt::format("__{}.pvsz", at), noise(random, at == 7 ? 0 : 50 + at), Codec::stored});
        continue;
      }
      textures[at] = make_texture(random, Dxgi::bc1_unorm, between(random, 4, 90), 32);
      entries.push_back({fmt::format("tracks/brio/t{}_quality3.pb", at), swatchbin(textures[at]), codec});
    }
  }

  void expect_all_shown(const Files& files, bool named, const std::string& problem = "") {
    MemoryInstall install(files);
    EXPECT_EQ(install.problems().size(), problem.empty() ? 0U : 1U) << install.problem_text();
    EXPECT_THAT(install.problem_text(), HasSubstr(problem));
    EXPECT_EQ(install.textures().size(), textures.size());
    for (const auto& [at, texture] : textures) {
      const std::string name = named ? fmt::format("t{}_quality3", at) : fmt::format("entry{:06}", at);
      EXPECT_EQ(install.pixels(name), texture.pixels) << name;
      EXPECT_EQ(install.texture(name).folder, named ? "Media/tracks\\brio" : "Media/Brio/GeoChunk2/");
      EXPECT_EQ(install.texture(name).tier, named ? 3 : 0);
    }
  }

  Files write(const GeoChunkOptions& options = {}) const {
    return geochunk("Media/Brio", 2, entries, options);
  }

  static constexpr const char* archive = "Media/Brio/GeoChunk2.minizip";
  static constexpr const char* list = "Media/Brio/ChunkContentsMiniZip2.txt";
  Random random{1};
  std::map<size_t, MadeTexture> textures;
  std::vector<ArchiveEntry> entries;
};

TEST_F(GeoChunk, ReadsBothVersionsWithFullAndPartPages) {
  for (const uint32_t version : {100U, 101U}) {
    for (const uint32_t page_size : {1U, 4U, 7U, 512U}) expect_all_shown(write({version, page_size}), true);
  }
}

TEST_F(GeoChunk, EntriesMayShareAStream) {
  for (const size_t at : {9U, 15U}) {
    textures[at] = textures[0];
    entries[at].data = entries[0].data;
  }
  expect_all_shown(write({.version = 100}), true);
}

TEST_F(GeoChunk, EmptyEntriesMayShareAStream) {
  entries[12].data = entries[7].data;
  expect_all_shown(write({.version = 100}), true);
}

TEST_F(GeoChunk, AListThatWasResavedReadsTheSame) {
  Files files = write();
  ByteVector& text = files[list];
  std::erase(text, '\r');
  text.pop_back();
  expect_all_shown(files, true);
  text.insert(text.end(), {'\n', '\n', ' ', '\n'});
  text.insert(text.begin(), {0xEF, 0xBB, 0xBF});
  expect_all_shown(files, true);
}

TEST_F(GeoChunk, WithoutAFittingListEntriesAreNumbered) {
  Files files = write();
  files[list].erase(files[list].begin(), std::ranges::find(files[list], '\n'));
  expect_all_shown(files, false, "it has 19 lines for the archive's 20 entries");
  files[list] = {0, 'a', 0, '\n'};
  expect_all_shown(files, false, "it is not ASCII or UTF-8 text");
  files.erase(list);
  expect_all_shown(files, false);
  files.erase("Media/Brio/ChunkMap2.dat");
  expect_all_shown(files, false);
}

TEST_F(GeoChunk, AListWhoseLinesHaveMovedHidesNoTexture) {
  Files files = write();
  std::ranges::rotate(files[list], std::ranges::find(files[list], '\n') + 1);
  expect_all_shown(files, false, "entry 1 is a texture, but its line names none");
}

TEST_F(GeoChunk, TruncationCostsOnlyTheEntriesThatAreLost) {
  Files files = write({.version = 100});
  files[archive].resize(files[archive].size() - 9);
  const MemoryInstall install(files);
  EXPECT_EQ(install.textures().size(), textures.size() - 1);
  EXPECT_THAT(install.problem_text(),
              ::testing::ContainsRegex("t19_quality3.pb: .* pass the end of the archive"));
}

TEST_F(GeoChunk, ABrokenHeaderIsNamed) {
  for (const auto& [at, value, rule] :
       std::vector<std::tuple<size_t, uint32_t, const char*>>{{0, 0, "does not start with PGZP"},
                                                              {4, 102, "version 102"},
                                                              {12, 0xFFFFFFFF, "past the limit"},
                                                              {16, 0xFFFFFFFF, "cannot hold the table"},
                                                              {20, 0, "pages of 0"},
                                                              {28, 0x100, "16-byte records"}}) {
    Files files = write();
    store(&files[archive][at], value);
    EXPECT_THAT(MemoryInstall(files).problem_text(), HasSubstr(rule));
  }
}

}  // namespace
}  // namespace mipfs::testing
