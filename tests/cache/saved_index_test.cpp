#include <gmock/gmock.h>

#include "cache/install.hpp"
#include "formats/codecs/checksum.hpp"
#include "tests/fixtures/forza_install.hpp"
#include "tests/support/mount.hpp"

namespace mipfs::testing {
namespace {

namespace fs = std::filesystem;

class SavedIndex : public ::testing::Test {
 protected:
  /// Opens the source, checks every texture, and gives the number of files that were scanned.
  size_t files_scanned() {
    const Install install(box.source(), options);
    std::multiset<ByteVector> shown;
    std::multiset<ByteVector> made;
    for (uint32_t at = 0; at < install.index().texture_count(); ++at)
      shown.insert(read_all(*install.open(at).pixels));
    for (const auto& [path, texture] : forza.textures) made.insert(texture.pixels);
    EXPECT_TRUE(shown == made);
    EXPECT_EQ(install.index().problem_count(), 0U);
    return install.scan_counts().files_scanned;
  }

  fs::path index_file() const { return box.index_folder() / files_below(box.index_folder()).at(0); }

  void save_with_checksum(ByteVector bytes) const {
    store(&bytes[bytes.size() - 8], hash_of(Bytes(bytes).first(bytes.size() - 8)));
    write_file(index_file(), bytes);
  }

  ForzaInstall forza;
  size_t all_files = forza.files.size();
  Sandbox box{forza.files};
  InstallOptions options{.index_folder = box.index_folder()};
};

TEST_F(SavedIndex, ASecondOpeningScansNothingAndWritesNothing) {
  EXPECT_EQ(files_scanned(), all_files);
  const auto written = fs::last_write_time(index_file());
  EXPECT_EQ(files_scanned(), 0U);
  EXPECT_EQ(fs::last_write_time(index_file()), written);
}

TEST_F(SavedIndex, OnlyWhatChangedIsScannedAgain) {
  files_scanned();
  const ForzaInstall other(2);
  write_file(box.source() / "media/Cars/Coupe.zip", other.files.at("media/Cars/Coupe.zip"));
  for (auto& [path, texture] : forza.textures) {
    if (path.starts_with("media/Cars/")) texture = other.textures.at(path);
  }
  EXPECT_EQ(files_scanned(), 1U);

  fs::remove(box.source() / "media/loose.swatchbin");
  forza.textures.erase("media/loose");
  write_file(box.source() / "a readme that shifts every file's id", {});
  EXPECT_EQ(files_scanned(), 1U);
}

TEST_F(SavedIndex, AnArchiveIsScannedAgainWhenItsListComesOrGoes) {
  files_scanned();
  const std::string list = "media/Tracks/ChunkContentsMiniZip0.txt";
  fs::remove(box.source() / list);
  EXPECT_EQ(files_scanned(), 1U);
  write_file(box.source() / list, forza.files.at(list));
  EXPECT_EQ(files_scanned(), 2U);
}

TEST_F(SavedIndex, OtherTiersNeedNoScanButOtherChecksDo) {
  files_scanned();
  const Install best(box.source(), {.index_folder = box.index_folder(), .best_tiers = true});
  EXPECT_EQ(best.index().texture_count(), forza.textures.size() - 1);
  EXPECT_EQ(best.scan_counts().files_scanned, 0U);
  EXPECT_EQ(files_scanned(), 0U);
  options.scan.checksums = false;
  EXPECT_EQ(files_scanned(), all_files);
}

TEST_F(SavedIndex, AnyTruncationOrFlippedBitCostsAScan) {
  files_scanned();
  const ByteVector good = read_file(index_file());
  Random random(1);
  for (int round = 0; round < 60; ++round) {
    ByteVector bad = good;
    const size_t at = round < 2 ? 0 : random() % (round < 20 ? sizeof(IndexHeader) : good.size());
    if (round % 2 == 0) {
      bad.resize(at);
    } else {
      bad[at] ^= static_cast<uint8_t>(1U << (random() % 8));
    }
    write_file(index_file(), bad);
    ASSERT_EQ(files_scanned(), all_files) << "damage at " << at;
  }
  EXPECT_EQ(read_file(index_file()), good);
}

TEST_F(SavedIndex, AnotherVersionsIndexIsRebuilt) {
  files_scanned();
  ByteVector bytes = read_file(index_file());
  save_with_checksum(bytes);
  EXPECT_EQ(files_scanned(), 0U);
  bytes[offsetof(IndexHeader, keys.scan)] ^= 1;
  save_with_checksum(bytes);
  EXPECT_EQ(files_scanned(), all_files);
}

TEST_F(SavedIndex, NonsenseUnderARightChecksumCostsAScan) {
  files_scanned();
  ByteVector bytes = read_file(index_file());
  const size_t files_at = sizeof(IndexHeader) + box.source().native().size();
  store(&bytes[files_at + offsetof(FileRow, records)], UINT32_MAX);
  bytes[offsetof(IndexHeader, keys.tree)] ^= 1;
  save_with_checksum(bytes);
  EXPECT_EQ(files_scanned(), all_files);
}

TEST_F(SavedIndex, IsPrivate) {
  files_scanned();
  EXPECT_EQ(fs::status(index_file()).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(fs::status(box.index_folder()).permissions(), fs::perms::owner_all);
}

TEST_F(SavedIndex, AFolderThatCannotBeMadeCostsOnlyTheSaving) {
  write_file(box.path() / "cache", {});
  EXPECT_EQ(files_scanned(), all_files);
  EXPECT_EQ(files_scanned(), all_files);
}

TEST_F(SavedIndex, IsNeverWrittenInsideTheSource) {
  fs::create_symlink(box.source() / "media", box.path() / "cache");
  EXPECT_EQ(files_scanned(), all_files);
  EXPECT_FALSE(fs::exists(box.source() / "media/mipfs"));
}

TEST_F(SavedIndex, IsNeverWrittenWhereTheSourcesLinksLead) {
  fs::create_directory(box.path() / "cache");
  fs::create_symlink(box.path() / "cache", box.source() / "linked");
  EXPECT_EQ(files_scanned(), all_files);
  EXPECT_TRUE(fs::is_empty(box.path() / "cache"));
}

TEST_F(SavedIndex, SavingClearsAwayWhatIsOfNoUseAndNothingElse) {
  for (const char* name : {"gone", "kept"}) {
    write_files(box.path() / name, forza.files);
    const Install other(box.path() / name, options);
  }
  fs::remove_all(box.path() / "gone");
  write_files(box.index_folder(), {{"0123.mipfs-index-Ab12Cd", ByteVector(9)}, {"notes.txt", {}}});
  files_scanned();
  EXPECT_THAT(files_below(box.index_folder()),
              ::testing::AllOf(::testing::SizeIs(3), ::testing::Contains("notes.txt")));
  EXPECT_EQ(Install(box.path() / "kept", options).scan_counts().files_scanned, 0U);
}

TEST_F(SavedIndex, DoesNotDependOnTheNumberOfThreads) {
  Random random(1);
  write_file(box.source() / "many.zip", zip_of_textures(random, {Dxgi::bc1_unorm, 4, 4}, 900));
  std::set<ByteVector> indexes;
  for (const unsigned threads : {1U, 7U}) {
    options.scan.threads = threads;
    EXPECT_EQ(Install(box.source(), options).index().texture_count(), 900 + forza.textures.size());
    indexes.insert(read_file(index_file()));
    fs::remove(index_file());
  }
  EXPECT_EQ(indexes.size(), 1U);
}

TEST_F(SavedIndex, TheScanReadsUnderTwoPercentOfLargeArchives) {
  Random random(1);
  const ByteVector zip = zip_of_textures(random, {Dxgi::bc7_unorm, 1024, 1024}, 8);
  write_file(box.path() / "large/a.zip", zip);
  const Install install(box.path() / "large", options);
  EXPECT_EQ(install.index().texture_count(), 8U);
  EXPECT_LT(install.scan_counts().bytes_read, zip.size() / 50);
}

}  // namespace
}  // namespace mipfs::testing
