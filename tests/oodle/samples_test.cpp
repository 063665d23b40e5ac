#include "tests/support/samples.hpp"

#include "formats/codecs/codec.hpp"
#include "tests/fixtures/files.hpp"
#include "tests/support/matchers.hpp"

namespace mipfs::testing {
namespace {

Table manifest_of(const std::filesystem::path& folder) {
  return parse_table(as_text(read_file(sample_path(folder / "MANIFEST.tsv"))));
}

std::string hash_of_decoded(Bytes stream, const std::string& size) {
  ByteVector out(std::stoul(size));
  traits_of(Codec::oodle).decode(stream, out);
  return sha256_of(out);
}

TEST(OodleSamples, EveryVectorDecodesToItsHash) {
  SKIP_WITHOUT_SAMPLE("oodle/MANIFEST.tsv");
  const Table rows = manifest_of("oodle");
  ASSERT_FALSE(rows.empty());
  for (const auto& row : rows) {
    SCOPED_TRACE(row.at("file"));
    const ByteVector stream = read_file(sample_path("oodle") / row.at("file"));
    EXPECT_EQ(hash_of_decoded(stream, row.at("decoded size")), row.at("sha256 of decoded bytes"));
  }
}

TEST(OodleSamples, StreamsOfTheRealEncoderDecodeToTheirHashes) {
  SKIP_WITHOUT_SAMPLE("anvil/MANIFEST.tsv");
  struct Framing {
    size_t before;
    size_t after;
  };
  const std::map<std::string, Framing> streams{{"oodle_mermaid_64k.bin", {0, 5}},
                                               {"oodle_xml.mermaid", {4, 0}},
                                               {"oodle_xml.selkie", {4, 0}},
                                               {"oodle_xml.kraken", {4, 0}}};
  size_t checked = 0;
  for (const auto& row : manifest_of("anvil")) {
    if (!streams.contains(row.at("file"))) continue;
    SCOPED_TRACE(row.at("file"));
    const auto [before, after] = streams.at(row.at("file"));
    const ByteVector file = read_file(sample_path("anvil") / row.at("file"));
    EXPECT_EQ(
        hash_of_decoded(Bytes(file).subspan(before, file.size() - before - after), row.at("decoded bytes")),
        row.at("sha256 of decoded bytes"));
    ++checked;
  }
  EXPECT_EQ(checked, streams.size());
}

TEST(OodleSamples, LeviathanIsRefusedByName) {
  SKIP_WITHOUT_SAMPLE("anvil/oodle_xml.leviathan");
  const ByteVector file = read_file(sample_path("anvil/oodle_xml.leviathan"));
  EXPECT_THAT([&] { hash_of_decoded(Bytes(file).subspan(8), "5345280"); }, breaks_rule("Leviathan"));
}

}  // namespace
}  // namespace mipfs::testing
